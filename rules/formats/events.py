"""How a format rolls its campaign events, and what they do as they begin."""

from rules.data.tables import look_up, rollable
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


class RolledEvents(Events):
    """They come from the rules' D66 table."""

    roll_label = "Event"

    def draw(self, resolution: Resolution, count: int) -> list[str]:
        """A result that is hidden, in force or just drawn is rolled again."""
        events, drawn = resolution.rules.events, list[str]()
        left = {row.slug for row in rollable(events)} - {each.slug for each in resolution.events}
        while left and len(drawn) < count:
            if (roll := resolution.roll(None, "event", "D66", self.roll_label)) is None:
                break
            if (slug := look_up(events, roll).slug) in left:
                left.remove(slug)
                drawn.append(slug)
        return drawn
