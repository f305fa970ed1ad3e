"""The views for battles."""
