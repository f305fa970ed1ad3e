"""Gangs with no Turf fight over Special Territories, of which there are ever fewer."""

from collections.abc import Mapping
from dataclasses import replace

from rules.engine.asking import Asker
from rules.engine.contest import Honour
from rules.engine.effects import Add
from rules.engine.facts import Facts
from rules.engine.order_handling import AvailableOrder, OrderContext, OrderType
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally
from rules.formats.calendar import Calendar
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.games.necromunda import orders
from rules.games.necromunda.battle import jobs
from rules.games.necromunda.formats.base import HOUSE_RULES
from rules.games.necromunda.formats.war import ARBITRATED, War, honour
from rules.games.necromunda.territory import income, turf

YIELD, SCAVENGING = "D6x20", "D6x10"
KEEP = "keep-territory"
TITLE = "Holder of the Last Territory"

ABANDONS = tally("abandons", "")
"""Followed by a territory's key, it marks one that the gang will give up.

It is kept on the gang, since a change to the territory would block voiding its capture."""


def _wanted(resolution: Resolution, gang: str) -> list[HoldingState]:
    return [
        p for p in resolution.world.held(gang, TERRITORY) if not resolution[gang][ABANDONS + p.key]
    ]


def _kept(resolution: Resolution, gang: str) -> HoldingState:
    return (_wanted(resolution, gang) or resolution.world.held(gang, TERRITORY))[0]


def _has_several(resolution: Resolution, gang: str) -> bool:
    return len(resolution.world.held(gang, TERRITORY)) > 1


def _holders(resolution: Resolution) -> list[GangState]:
    return [
        gang for gang in resolution.world.contenders if resolution.world.held(gang.key, TERRITORY)
    ]


def keep_territory(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(_has_several(resolution, gang), "The gang has no Territory to give up.")
    held, default = resolution.world.held(gang, TERRITORY), _kept(resolution, gang)
    hint = "The rest are lost for good when the next Cycle opens."
    kept = context.ask.one("territory", "Which do you keep?", held, default=default.key, hint=hint)
    kept = context.known(kept)
    for place in held:
        resolution.set_counter(gang, ABANDONS + place.key, int(place != kept))
    resolution.note(gang, f"They will keep the {kept.name}.")


class Holders(Standings):
    def honours(self, resolution: Resolution) -> list[Honour]:
        if not (holders := _holders(resolution)):
            return [Honour(TITLE, (), "Nobody holds one")] if resolution.world.contenders else []
        detail = "The only holder" if len(holders) == 1 else f"The best of {len(holders)} holders"
        level = "The best holders are level"
        return [honour(TITLE, holders, self.sort_key, lambda gang: detail, level)]


class Nomads(War):
    slug = "nomads"
    name = "Nomads of the Underhive"
    layers = ("no-new-territories", "nomads")
    options = ("recovery", *HOUSE_RULES)
    order_types = orders.ORDER_TYPES | {
        KEEP: OrderType("Keep a Territory", keep_territory, any_gang=True)
    }
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Gangs capture each other's Special Territories, and can keep only one each Cycle."
        ),
        victory="The gang with the last Territory wins, or the best placed holder at the end.",
    )
    standings = Holders(
        ranked_by=("territories", "reputation", "rating", "wins"),
        columns=("territories", "reputation", "rating", "credits"),
    )
    calendar = Calendar(phase="wandering")
    map = Map()

    def deal(self, resolution: Resolution) -> None:
        for gang in turf.newcomers(resolution):
            turf.discover(resolution, gang, "held at the start")

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        for gang in sorted(resolution.world.gangs):
            for place in resolution.world.held(gang, TERRITORY):
                if place != _kept(resolution, gang):
                    resolution.remove(place, "abandoned")
            for choice in sorted(c for c in resolution[gang].counters if c.startswith(ABANDONS)):
                resolution.set_counter(gang, choice, 0)

    def collect_income(
        self, resolution: Resolution, gang: str, cycle: int, answers: Mapping[str, object]
    ) -> None:
        for place in resolution.world.held(gang, TERRITORY):
            if income.is_due(resolution, gang, cycle) and not resolution.closed_by(place):
                credits = resolution.roll(
                    gang, f"yield.{place.key}", YIELD, f"Yield of {place.name}"
                )
                jobs.earn(resolution, gang, credits or 0, f"living off the {place.name}")
        super().collect_income(resolution, gang, cycle, answers)

    def pay_out(self, resolution: Resolution, facts: Facts) -> None:
        super().pay_out(resolution, facts)
        for gang in (side.gang for side in facts.report.sides):
            if not (resolution.world.held(gang, TERRITORY) or gang in resolution.unrewarded):
                credits = resolution.roll(gang, "scavenging", SCAVENGING, "Scavenging")
                resolution.adjust(gang, "credits", credits or 0, "scavenging, with no Territory")

    def change_turf(
        self, resolution: Resolution, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        """Any gain captures one Territory. None changes hands twice in a battle."""
        if amount < 0:
            return
        moved = {effect.holding.key for effect in resolution.effects if isinstance(effect, Add)}
        held = [p for foe in facts.foes(side) for p in resolution.world.held(foe.gang, TERRITORY)]
        options = {p.key: f"{p.name} of {resolution[p.gang or ''].name}" for p in held}
        options = {key: name for key, name in options.items() if key not in moved}
        if not options:
            resolution.note(side.gang, f"There was no Territory to capture ({why}).")
            return
        key = next(iter(options))
        if len(options) > 1:
            label = f"Which Territory do {resolution[side.gang].name} capture?"
            key = Asker(resolution, facts.report.answers).choice(
                f"capture.{side.gang}", label, options
            )
        self.seize(resolution, resolution.world.holdings[key], side.gang, f"captured ({why})")

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        found = super().pressing_orders(resolution, gang)
        if _has_several(resolution, gang) and len(_wanted(resolution, gang)) != 1:
            detail = "You can take only one Territory into the next Cycle."
            found.append(AvailableOrder(KEEP, "Choose", "", detail, orders.NOW, pressing=True))
        return found

    def optional_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        found = super().optional_orders(resolution, gang)
        if _has_several(resolution, gang) and len(_wanted(resolution, gang)) == 1:
            detail = f"You will keep the {_kept(resolution, gang).name}."
            found.append(AvailableOrder(KEEP, "Choose again", "", detail, orders.BEFORE))
        return found

    def phase_is_over(self, resolution: Resolution) -> bool:
        dealt = sum(turf.was_dealt(gang) for gang in resolution.world.gangs.values())
        left = sum(len(resolution.world.held(g.key, TERRITORY)) for g in _holders(resolution))
        return dealt > 1 and left <= 1
