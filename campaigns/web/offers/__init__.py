"""The pages and routes of bounties, missions, scheduled events and awards."""
