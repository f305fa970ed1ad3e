"""Gangs, what they hold, and the ledger: the only code that writes a gang."""
