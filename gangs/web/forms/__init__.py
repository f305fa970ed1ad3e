"""The forms for gangs."""
