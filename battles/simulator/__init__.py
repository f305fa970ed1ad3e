"""Bots that play campaigns through the real services."""
