"""Services: every change to campaigns goes through one of these."""
