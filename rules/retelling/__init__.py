"""A report's answers as sentences."""
