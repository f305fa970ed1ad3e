"""The orders that a gang can give."""
