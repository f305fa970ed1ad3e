"""The forms for battles."""
