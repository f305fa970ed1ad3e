"""Necromunda as first published, in 1995."""
