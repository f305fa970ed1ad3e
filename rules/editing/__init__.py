"""House rules: changing rule data, whatever the game, and saying what changed."""
