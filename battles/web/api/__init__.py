"""The API routes for battles."""
