"""Read-only queries about campaigns."""
