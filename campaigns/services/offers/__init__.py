"""Bounties, missions, awards and scheduled events."""
