"""The views for campaigns."""
