"""Stinger mould: a second roll for one new Lasting Injury, or a cure for an old one."""

from dataclasses import dataclass

from rules.data.tables import look_up
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState, tally
from rules.games.necromunda.battle import allowances
from rules.games.necromunda.battle.casualties import Participants
from rules.games.necromunda.careers import Injury
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import Fighter, rules_of
from rules.games.necromunda.territories import Special
from rules.games.necromunda.territory import boons

GRAVE, CURE = "grave", "cure"


@dataclass
class Dose:
    place: HoldingState
    boon: Special
    kept_for: str
    """A fighter or `GRAVE`. Empty if it is not to be used."""

    def suits(self, fighter: Fighter, injury: Injury) -> bool:
        if injury.outcome == "death" and self.boon.rerolls_injury != "any":
            return False
        is_grave = injury.outcome in ("critical", "death")
        return self.kept_for == fighter.key or (self.kept_for == GRAVE and is_grave)


class Mould:
    """A gang's doses for one battle. Each goes to the first roll that it was kept for."""

    def __init__(self, resolution: Resolution, side: Participants) -> None:
        self.resolution, self.gang = resolution, side.gang
        self.doses = [
            Dose(place, boon, self._ask(side, place, boon))
            for place, boon in boons.working(resolution, side.gang, Special)
            if boon.rerolls_injury
        ]

    def _ask(self, side: Participants, place: HoldingState, boon: Special) -> str:
        if not side.out:
            return ""
        grave = "The first Critical Injury" + (" or death" if boon.rerolls_injury == "any" else "")
        options = {GRAVE: grave, NOBODY: "None"} | {each.key: each.name for each in side.out}
        label = f"{place.name}: which Lasting Injury is rolled again?"
        # Once a reroll is stored the choice is fixed, so a bad one cannot be dodged.
        used = (
            f.key for f in side.out if self.resolution.dice_source.peek(f.gang, _purpose(place, f))
        )
        return side.own.choice(
            f"mould.{place.key}", label, options, fixed=next(used, None), minor=True, forgiving=True
        )

    def reroll(self, fighter: Fighter, injury: Injury) -> Injury | None:
        """The result that stands, or None while its roll is missing."""
        dose = next((dose for dose in self.doses if dose.suits(fighter, injury)), None)
        if dose is None:
            return injury
        self.doses.remove(dose)
        resolution, place = self.resolution, dose.place
        resolution.note(
            self.gang, f"{place.name}: the {injury.name} of {fighter.name} is rerolled."
        )
        label = f"Lasting Injury of {fighter.name}, rerolled"
        roll = resolution.roll(self.gang, _purpose(place, fighter), "D66", label)
        return look_up(rules_of(resolution).careers.injuries, roll) if roll else None

    def keep_the_rest(self) -> None:
        allowances.grant(
            self.resolution, self.gang, CURE, sum(dose.boon.cures for dose in self.doses)
        )


def _purpose(place: HoldingState, fighter: Fighter) -> str:
    return f"mould.{place.key}.{fighter.key}"


def curable(resolution: Resolution, gang: str) -> dict[str, tuple[Fighter, Injury]]:
    """The Lasting Injuries that could be cured now. A bionic has replaced any that it mends."""
    if not allowances.left(resolution, gang, CURE):
        return {}
    rules = rules_of(resolution)
    return {
        f"{each.key}.{slug}": (each, rules.careers.injury[slug])
        for each in fighters.roster(resolution, gang)
        for slug, count in each.state.tallies("injury").items()
        if not each.captor
        if count > sum(slug in rules.item[item.slug].damaged_by for item in each.gear)
    }


def cure(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    found = context.need(
        curable(resolution, gang), "There is no mould to spare, or nothing to cure."
    )
    names = {key: f"{each.name}: {injury.name}" for key, (each, injury) in found.items()}
    patient, injury = found[context.ask.choice("injury", "Which injury is cured?", names)]
    allowances.use(resolution, gang, CURE)
    suffered, known = patient.state.tallies("injury"), rules_of(resolution).careers.injury
    resolution.count(patient.key, tally("injury", injury.slug), -1, f"cured: {injury.name}")
    for stat in injury.lowers:
        # An injury to a characteristic already at its worst lowered nothing, and goes first.
        blows = sum(count for slug, count in suffered.items() if stat in known[slug].lowers)
        if patient[tally("lowered", stat)] >= blows:
            resolution.count(patient.key, tally("lowered", stat), -1)
