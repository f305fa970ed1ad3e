"""Services: every change to gangs goes through one of these."""
