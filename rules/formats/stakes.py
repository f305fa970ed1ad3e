"""What a format's territories give, and which of them a battle can be fought over."""

from rules.engine.contest import Links, Terms
from rules.engine.reports import Report
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import HoldingState


class Stakes:
    """Used as it is, it lets no territory be staked."""

    can_be_given = True
    """An arbitrator can hand a territory to a gang."""

    def __init__(self, refusal: str = "Nothing can be staked in this campaign.") -> None:
        self.refusal = refusal

    def describe(self, resolution: Resolution, place: HoldingState) -> list[str]:
        """What a place gives its holder."""
        return resolution.rules.describe_territory(place.slug)

    def is_stakeable(self, place: HoldingState) -> bool:
        return False

    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        """Whether a battle of this Cycle is normally fought over something."""
        return False

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        """Why these gangs cannot fight over that place. Without links, the map is ignored."""
        return self.refusal

    def of_report(self, resolution: Resolution, report: Report) -> HoldingState | None:
        """The report's stake. One that could not be fought over is a problem instead."""
        if report.stake is None:
            if self.is_expected(resolution, report.scenario):
                resolution.flags.append("Nothing was at stake.")
            return None
        terms = Terms(tuple(side.gang for side in report.sides), report.stake, report.scenario)
        if objection := self.objection(resolution, terms, None):
            resolution.problems.append(Problem(objection, "territory"))
            return None
        return resolution.world.holdings[report.stake]

    def can_name_another(self, resolution: Resolution, gang: str) -> bool:
        """Whether this gang, when challenged, may change the stake."""
        return False

    def is_face_down(self, resolution: Resolution, key: str) -> bool:
        """Whether `reveal` has yet to turn it."""
        return False

    def reveal(self, resolution: Resolution, place: str) -> None:
        """Turn a place face up, now that it is to be fought over."""
