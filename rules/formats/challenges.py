"""Who may issue a challenge, and when."""

from collections.abc import Sequence

from rules.engine.contest import Call
from rules.engine.resolution import Resolution


class Challenges:
    """Used as it is, it lets any gang challenge at any time. Its resolution holds every gang."""

    may_object = False
    """Without it, nobody need read the gangs and their challenges to ask for an objection."""

    def order(self, resolution: Resolution) -> list[str]:
        """The gangs in the order in which they challenge in this Cycle, if they have one."""
        return []

    def objection(self, resolution: Resolution, gang: str, calls: Sequence[Call]) -> str:
        """Why the gang cannot challenge now, given the Cycle's challenges so far."""
        return ""
