"""One gang at one moment, as formulas see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rules.data import formulas
from rules.data.formulas import Value
from rules.data.tables import on_offer
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally
from rules.games.data_driven import roads
from rules.games.data_driven.clauses import Grant
from rules.games.data_driven.content import CampaignRules, rules_of
from rules.games.data_driven.names import spelt

ALLEGIANCE, ASCENDANT = "allegiance", "ascendant"


def marked(rules: CampaignRules, gang: GangState, mark: str) -> str:
    """The allegiance that the gang's tally of that name stands at."""
    return next((slug for slug in rules.allegiance if gang[tally(mark, slug)]), "")


def set_mark(resolution: Resolution, gang: str, mark: str, allegiance: str) -> None:
    for slug in rules_of(resolution).allegiance:
        resolution.set_counter(gang, tally(mark, slug), int(slug == allegiance))


def allegiance_of(rules: CampaignRules, gang: GangState) -> str:
    usual = (each.slug for each in on_offer(rules.allegiances) if each.is_default)
    return marked(rules, gang, ALLEGIANCE) or next(usual, "")


@dataclass(frozen=True)
class GangFacts:
    resolution: Resolution
    gang: str
    known: dict[str, Value] = field(default_factory=dict)
    """The facts of the moment. They come before the gang's own."""
    foes: Sequence["GangFacts"] = ()
    is_switching: bool = False
    """A change of allegiance that follows from another brings no further payments."""

    @property
    def rules(self) -> CampaignRules:
        return rules_of(self.resolution)

    @property
    def held(self) -> list[HoldingState]:
        return self.resolution.world.held(self.gang, TERRITORY)

    @property
    def roads(self) -> list[roads.Road]:
        return [ends for place in self.held if (ends := self.rules.place[place.slug].joins)]

    def given(self, **more: Value) -> "GangFacts":
        return replace(self, known=self.known | more)

    def holds(self, formula: str) -> bool:
        return bool(formulas.evaluate(formula, self.fact))

    def number(self, formula: str) -> int:
        return int(formulas.evaluate(formula, self.fact))

    def earns(self, grant: Grant) -> bool:
        kinds = {self.fact("gang_type"), self.fact("allegiance")}
        if kinds & set(grant.not_for) or (grant.only_for and not kinds & set(grant.only_for)):
            return False
        return self.holds(grant.when)

    def fact(self, name: str) -> Value:
        who, _, what = name.rpartition(".")
        gang, rules = self.resolution[self.gang], self.rules
        if who == "holds":
            return sum(spelt(place.slug) == what for place in self.held)
        if who:
            return max(foe.fact(what) for foe in self.foes)
        if name in self.known:
            return self.known[name]
        match name:
            case "phase":
                return self.resolution.phase
            case "cycle":
                return self.resolution.cycle
            case "gang_type":
                return gang.house
            case "allegiance":
                return allegiance_of(rules, gang)
            case "ascendant":
                return marked(rules, gang, ASCENDANT) or NOBODY
            case "battles":
                return gang.battles
            case "battles_this_cycle":
                return gang[tally("fought", self.resolution.cycle)]
            case "longest_chain":
                return roads.longest_chain(self.roads)
            case "ruined_territories":
                return sum(place.count("ruined") for place in self.held)
        return gang[rules.counter_spelt.get(name, name)]


def meeting(
    resolution: Resolution, stake: str | None, sides: Mapping[str, Mapping[str, Value]]
) -> list[GangFacts]:
    """The facts of gangs that meet, given what else is known of each."""
    place = resolution.world.holdings.get(stake or "")
    card = rules_of(resolution).place[place.slug] if place and place.kind == TERRITORY else None
    over = {"stake": card.slug if card else "", "region": (card and card.region) or ""}
    alone = [GangFacts(resolution, gang, {**over, **known}) for gang, known in sides.items()]
    for side in alone:
        met = (resolution[side.gang][tally("met", foe)] for foe in sides if foe != side.gang)
        side.known["first_meeting"] = not all(met)
    return [replace(side, foes=[foe for foe in alone if foe is not side]) for side in alone]
