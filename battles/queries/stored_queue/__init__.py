"""What each waiting report resolves to. It is derived data, and can always be rebuilt."""
