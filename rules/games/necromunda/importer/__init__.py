"""Bringing in Necromunda gangs and prices that were kept elsewhere."""
