"""Services: every change to battles goes through one of these."""
