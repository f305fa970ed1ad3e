"""Members, Zones, Cycles, events, standings, the newsletter and the outbox."""
