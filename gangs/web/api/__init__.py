"""The API routes for gangs."""
