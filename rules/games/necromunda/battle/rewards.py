"""A scenario's rewards, with Necromunda's limits on territories and on battles across Zones."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.data.scenarios import Reward
from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.engine.rewards import MOST_PAID, Payout, roll_amounts
from rules.games.necromunda.roster.fighters import rules_of
from rules.games.necromunda.territory import turf

MOST_TURF = 1000

TurfChange = Callable[[Resolution, Facts, SideReport, int, str], None]


@dataclass
class ZonePayout(Payout):
    """The format decides what a change of Turf means."""

    change_turf: TurfChange

    @property
    def is_halved(self) -> bool:
        option = rules_of(self.resolution).options.across_zones
        return self.facts.report.across_zones and option == "halved"

    def limit(self, reward: Reward) -> int:
        return MOST_TURF if reward.counter == "turf" else MOST_PAID

    def why_withheld(self, reward: Reward) -> str:
        if self.is_halved and (reward.counter == "turf" or reward.do in ("wreck", "territory")):
            what = "No territory gained" if reward.territory else "Turf unchanged"
            return f"{what} ({reward.why}): fought across Zones."
        return ""

    def change(self, side: SideReport, counter: str, amount: int, why: str) -> None:
        if counter == "turf":
            self.change_turf(self.resolution, self.facts, side, amount, why)
        elif counter != "reputation" or not self.is_halved:
            super().change(side, counter, amount, why)
        elif half := int(amount / 2):
            super().change(side, counter, half, f"{why}, halved across Zones")
        else:
            note = f"Reputation {amount:+} ({why}) halves to nothing across Zones."
            self.resolution.note(side.gang, note)

    def grant(self, gang: str, territory: str, why: str) -> None:
        if turf.may_find(self.resolution, gang, territory):
            super().grant(gang, territory, why)
        else:
            name = self.resolution.rules.territory[territory].name
            self.resolution.note(gang, f"No {name} gained ({why}): this gang cannot gain one.")

    def penalise(self, side: SideReport, fine: Reward, unpaid: int) -> None:
        if "reputation" not in self.resolution.rules.counter:
            return
        why = f"{fine.why}, unpaid"
        penalty = Reward(why=why, do="lose", counter="reputation", amount=fine.instead)
        if lost := sum(roll_amounts(self.resolution, side, penalty, unpaid) or []):
            self.change(side, "reputation", lost, why)
