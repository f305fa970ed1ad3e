"""A battle: the sequence before it, its casualties and rewards, and the actions after it."""
