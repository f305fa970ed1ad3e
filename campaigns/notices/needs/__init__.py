"""What a campaign needs of each of its members. It is worked out afresh, and never stored."""
