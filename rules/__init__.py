"""The games' rules: plain Python, with no Django, no clock and no hidden randomness."""
