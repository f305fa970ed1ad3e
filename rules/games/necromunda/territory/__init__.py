"""Turf and Territories: who holds them, and what they pay."""
