"""Writes each issue from the ledger, and turns it into mail."""
