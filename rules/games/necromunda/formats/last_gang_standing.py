"""One Cycle in a sealed settlement, where the fallen are dead and nobody replaces them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rules.engine.asking import Asker
from rules.engine.contest import Honour, Terms
from rules.engine.reports import Report
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import GangState, tally
from rules.formats.battle_plan import BattlePlan
from rules.formats.calendar import Calendar
from rules.formats.standings import Standings
from rules.games.necromunda.formats.base import HOUSE_RULES
from rules.games.necromunda.formats.war import ARBITRATED, War, honour
from rules.games.necromunda.roster import fighters

TITLE = "Last Gang Standing"
WIPED_OUT = tally("status", "wiped-out")
FIGHTING_RANKS = (*fighters.MEMBERS, "brute", "spawn")


def _survivors(resolution: Resolution) -> list[GangState]:
    return [gang for gang in resolution.world.contenders if not gang[WIPED_OUT]]


def _set_wiped_out(resolution: Resolution, gang: str, is_wiped_out: bool) -> None:
    if resolution.set_counter(gang, WIPED_OUT, 1 if is_wiped_out else 0):
        resolution.note(gang, "Wiped out." if is_wiped_out else "Back in the fight.")


class Survivors(Standings):
    def sort_key(self, gang: GangState) -> tuple[int, ...]:
        return 0 if gang[WIPED_OUT] else 1, *super().sort_key(gang)

    def label(self, gang: GangState) -> str:
        return "Wiped out" if gang[WIPED_OUT] else ""

    def honours(self, resolution: Resolution) -> list[Honour]:
        if not (left := _survivors(resolution)):
            return [Honour(TITLE, (), "Nobody is left")] if resolution.world.contenders else []
        detail = "The only survivor" if len(left) == 1 else f"The best of {len(left)} survivors"
        level = "The best survivors are level"
        return [honour(TITLE, left, self.sort_key, lambda gang: detail, level)]


class LastGangStanding(War):
    slug = "last-gang-standing"
    joins_midway = False
    name = TITLE
    layers = ("no-new-territories", "last-gang-standing")
    options = HOUSE_RULES
    has_second_chances = False
    labels = replace(
        War.labels,
        family=ARBITRATED,
        on_retiring="Once it has fought, its player cannot found another.",
        summary="A single Cycle with no Turf and no recruits, in which Out of Action means dead.",
        victory=(
            "The last gang with fighters wins. If time runs out, the best placed survivor does."
        ),
    )
    standings = Survivors(
        ranked_by=("reputation", "rating", "wins"),
        columns=("reputation", "rating", "credits", "takedowns"),
    )
    calendar = Calendar(usual_cycles=1, length="fixed", fixed_schedule=("bloodbath",))
    map = None

    def why_out(self, gang: GangState) -> str:
        return f"{gang.name} are wiped out, and cannot fight." if gang[WIPED_OUT] else ""

    def _refuse_wiped_out(self, resolution: Resolution, gangs: Iterable[str]) -> list[str]:
        reasons = [why for gang in gangs if (why := self.why_out(resolution[gang]))]
        resolution.problems += map(Problem, reasons)
        return reasons

    def reconcile(self, resolution: Resolution) -> None:
        super().reconcile(resolution)
        for gang in sorted(resolution.world.gangs):
            if resolution[gang].has_roster and not fighters.is_founding(resolution, gang):
                _set_wiped_out(
                    resolution, gang, not fighters.roster(resolution, gang, *FIGHTING_RANKS)
                )

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        if self._refuse_wiped_out(resolution, terms.gangs):
            return BattlePlan()
        return super().prepare(resolution, terms, answers)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        gangs = [side.gang for side in report.sides]
        if self._refuse_wiped_out(resolution, gangs):
            return
        super().resolve(resolution, report)
        for gang in (gang for gang in gangs if not resolution[gang].has_roster):
            resolution.note(gang, "Everyone who went Out of Action is dead. Strike them off.")
            label = f"Have {resolution[gang].name} lost their last fighter?"
            _set_wiped_out(
                resolution, gang, Asker(resolution, report.answers).flag(f"wiped.{gang}", label)
            )
        # Only now has a gang's first battle been counted.
        self.reconcile(resolution)

    def phase_is_over(self, resolution: Resolution) -> bool:
        has_begun = any(gang.battles for gang in resolution.world.gangs.values())
        return has_begun and len(_survivors(resolution)) <= 1
