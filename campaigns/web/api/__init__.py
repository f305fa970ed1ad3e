"""The API routes for campaigns."""
