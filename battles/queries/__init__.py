"""Read-only queries about battles."""
