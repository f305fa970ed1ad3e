"""Resolving a turn: spending, movement, battles and income."""
