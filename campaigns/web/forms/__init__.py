"""The forms for campaigns."""
