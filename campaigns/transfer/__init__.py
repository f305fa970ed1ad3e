"""A whole campaign as one file, out of one site and into another."""
