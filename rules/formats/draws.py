"""The battles that a format sets by itself, as opposed to those that players arrange."""

from collections.abc import Sequence
from random import Random

from rules.engine.contest import Links, Match, Terms
from rules.engine.resolution import Resolution
from rules.engine.state import MARK
from rules.formats.programmes import Programme


class Draws:
    """Used as it is, it sets no battles."""

    every_cycle = False
    """Every Cycle's opponents are drawn. The draw has a page, and can be made again."""
    can_swap = True
    """An arbitrator can make two gangs change places."""
    allows_challenges = True
    """Players can also arrange battles of their own."""
    reads: tuple[str, ...] = (MARK,)
    """The kinds of holding that `brief` and `programmes` need loaded. Empty means all."""

    def matches(
        self, resolution: Resolution, past: Sequence[Match], links: Links, random: Random
    ) -> list[Match]:
        """The battles to be fought in the Cycle just opened, the top table first."""
        return []

    def brief(self, resolution: Resolution, terms: Terms, cycle: int) -> list[str]:
        """What the gangs at a drawn table should know before they fight."""
        return []

    def programmes(self, resolution: Resolution) -> list[Programme]:
        """The brackets or fixture lists."""
        return []
