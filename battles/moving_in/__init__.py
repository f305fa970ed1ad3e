"""Bringing in a campaign that is under way: its gangs, territories and past results."""
