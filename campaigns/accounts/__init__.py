"""Addresses, ways into an account, and the tools of the site's owner."""
