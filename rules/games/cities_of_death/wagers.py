"""How properties change hands after a battle."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rules.engine.asking import Asker
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally
from rules.games.cities_of_death import estates
from rules.games.cities_of_death.content import Property, rules_of

NEW = "new"


@dataclass(frozen=True)
class StakedProperty:
    key: str
    name: str
    place: Property
    holding: HoldingState | None = None


def _stem(cycle: int) -> str:
    return tally("pot", f"{cycle}:")


def add_to_pot(resolution: Resolution, gang: str, count: int) -> None:
    """New properties are rolled with the draw, so that a report can say who took which."""
    for _ in range(count):
        if place := estates.generate(resolution, gang, True, "A property to fight for"):
            resolution.adjust(gang, _stem(resolution.cycle) + place.slug, 1, "")


def pot(resolution: Resolution, gangs: Sequence[GangState], cycle: int) -> list[Property]:
    stem, estate = _stem(cycle), rules_of(resolution).estate
    return [
        estate[counter.removeprefix(stem)]
        for gang in gangs
        for counter, count in sorted(gang.counters.items())
        if counter.startswith(stem)
        for _ in range(count)
    ]


def _pot_properties(
    resolution: Resolution, report: Report, count: int
) -> list[StakedProperty] | None:
    """The properties in the pot. A battle outside the draw rolls new ones."""
    gangs = [resolution[key] for key in sorted(side.gang for side in report.sides)]
    unused = [gang for gang in gangs if not gang[tally("fought", report.cycle)]]
    found: list[Property | None] = [*pot(resolution, unused, report.cycle)[:count]]
    found += [
        estates.generate(resolution, None, True, "A new property")
        for _ in range(count - len(found))
    ]
    lots = [
        StakedProperty(f"{NEW}-{n}", f"{place.name} (new)", place)
        for n, place in enumerate(found, 1)
        if place
    ]
    return lots if len(lots) == count else None


def _choose(
    ask: Asker, key: str, label: str, lots: list[StakedProperty], gang: str
) -> StakedProperty:
    """Ask for a property and take it off the list. The default is the best for that gang."""

    def worth(lot: StakedProperty) -> float:
        return estates.expected_income(
            lot.place, estates.other_properties(ask.resolution, gang, lot.key)
        )

    lot = lots[0]
    if len(lots) > 1:
        lot = ask.one(key, label, lots, default=max(lots, key=worth).key) or lot
    lots.remove(lot)
    return lot


def _give(resolution: Resolution, lot: StakedProperty, gang: str | None, why: str) -> str:
    if lot.holding is None:
        return resolution.add_territory(gang, lot.place.slug, why) if gang else ""
    if gang is None:
        resolution.remove(lot.holding, why)
    elif gang != lot.holding.gang:
        resolution.move(lot.holding, gang, why)
    else:
        resolution.note(gang, f"{lot.place.name} was wagered, and is kept.")
    return lot.key


def _winner_and_loser(resolution: Resolution, report: Report) -> tuple[str, str] | None:
    results = {side.result: side.gang for side in report.sides}
    if len(report.sides) > 2:
        resolution.note(None, "Properties change hands only between two gangs.")
    elif "win" in results:
        return results["win"], results["loss"]
    else:
        resolution.note(None, "After a draw, no property changes hands.")
    return None


def wager(resolution: Resolution, report: Report, winner_destroys: bool) -> None:
    """Each names one of the other's, and a third is new. One of the three is lost to both."""
    if (duel := _winner_and_loser(resolution, report)) is None:
        return
    (winner, loser), ask, lots = duel, Asker(resolution, report.answers), []
    for gang, foe in (duel, duel[::-1]):
        places = estates.best_first(resolution, gang, resolution.world.held(gang, TERRITORY))
        label = f"Which property of {resolution[gang].name} did {resolution[foe].name} name?"
        if places and (place := ask.one(f"wagered.{gang}", label, places)):
            name = f"{place.name} ({resolution[gang].name})"
            lots.append(
                StakedProperty(place.key, name, rules_of(resolution).estate[place.slug], place)
            )
    if (new := _pot_properties(resolution, report, 1)) is None:
        return
    lots += new
    won = _choose(ask, "taken", f"Which did {resolution[winner].name} take?", lots, winner)
    if winner_destroys and len(lots) > 1:
        lost = [
            _choose(ask, "destroyed", f"Which did {resolution[winner].name} destroy?", lots, loser)
        ]
        left = lots
    else:
        label = f"Which did {resolution[loser].name} take?"
        left = [_choose(ask, "left", label, lots, loser)] if lots else []
        lost = lots
    _give(resolution, won, winner, "the winner's pick")
    for lot in left:
        _give(resolution, lot, loser, "the loser's share")
    for lot in lost:
        _give(resolution, lot, None, "destroyed" if winner_destroys else "taken by neither gang")


def share_two(resolution: Resolution, report: Report) -> None:
    if duel := _winner_and_loser(resolution, report):
        _share(resolution, report, [[gang] for gang in duel])


def share_by_place(resolution: Resolution, report: Report) -> None:
    ask, places, count = Asker(resolution, report.answers), {}, len(report.sides)
    for side in report.sides:
        places[side.gang] = 2 if side.result == "loss" else 1
        if side.result == "loss" and sum(each.result == "loss" for each in report.sides) > 1:
            label, hint = (
                f"In which place did {resolution[side.gang].name} finish?",
                "Gangs may tie.",
            )
            places[side.gang] = ask.number(
                f"place.{side.gang}", label, 2, least=2, most=count, hint=hint
            )
    order = sorted(places, key=lambda gang: (places[gang], gang))
    _share(resolution, report, [list(tied) for _, tied in groupby(order, places.get)])


def _share(resolution: Resolution, report: Report, order: list[list[str]]) -> None:
    """Each takes one from the pot, and gives one up. Those level draw lots for their picks."""
    if (lots := _pot_properties(resolution, report, len(report.sides))) is None:
        return
    ask = Asker(resolution, report.answers)
    for tied in order:
        verb = "take" if len(tied) == 1 else "set aside"
        picks = [
            _choose(ask, f"taken.{g}", f"Which did {resolution[g].name} {verb}?", lots, g)
            for g in tied
        ]
        is_known = True
        for gang in tied:
            lot = (
                resolution.pick(gang, "lot", picks, "Which of those set aside")
                if is_known
                else None
            )
            if is_known := lot is not None:
                picks = [each for each in picks if each != lot]
            _exchange(ask, gang, lot, is_sure=len(tied) == 1)


def _exchange(ask: Asker, gang: str, lot: StakedProperty | None, is_sure: bool) -> None:
    resolution, figures = ask.resolution, rules_of(ask.resolution).figures
    own, dropped = estates.best_first(resolution, gang, resolution.world.held(gang, TERRITORY)), ""
    if own and len(own) >= figures.properties_rolled + figures.properties_picked:
        others, worst = (
            estates.other_properties(resolution, gang, own[-1].key),
            rules_of(resolution).estate[own[-1].slug],
        )
        is_worse = (
            lot
            and is_sure
            and estates.expected_income(lot.place, others) <= estates.expected_income(worst, others)
        )
        options = {place.key: place.name for place in own} | {NEW: "The new one"}
        label = f"Which property did {resolution[gang].name} give up?"
        dropped = ask.choice(f"dropped.{gang}", label, options, NEW if is_worse else own[-1].key)
    if lot and dropped == NEW:
        resolution.note(gang, f"{lot.place.name} was taken from the pot, and given up.")
    elif lot:
        _give(resolution, lot, gang, "taken from the pot")
        if dropped:
            resolution.remove(resolution.world.holdings[dropped], "given up")
