"""The views for gangs."""
