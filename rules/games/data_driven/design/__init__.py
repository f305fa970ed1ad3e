"""Designing a campaign: saying what its rules amount to, and trying them out."""
