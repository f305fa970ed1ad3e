"""Necromunda, the 2017 rules."""
