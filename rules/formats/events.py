"""How a format rolls its campaign events, and what they do as they begin."""

from rules.engine.reports import InForce
from rules.engine.resolution import Resolution


class Events:
    """Used as it is, it rolls none."""

    rolled_by_default = False

    def draw(self, resolution: Resolution, count: int) -> list[str]:
        """Roll events that are not yet in force."""
        return []

    def begin(self, resolution: Resolution, slug: str) -> InForce:
        """Apply what an event does at once, and roll its details."""
        return InForce(slug)
