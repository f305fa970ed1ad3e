"""The outbox, and sending its mail and Discord posts."""
