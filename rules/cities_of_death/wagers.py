"""How properties change hands after a battle."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rules.asking import Asker
from rules.books import Books
from rules.cities_of_death import estates
from rules.cities_of_death.content import Property, rules_of
from rules.reports import Report
from rules.state import GangState, HoldingState, tally

NEW = "new"


@dataclass(frozen=True)
class Lot:
    key: str
    name: str
    place: Property
    holding: HoldingState | None = None


def _stem(cycle: int) -> str:
    return tally("pot", f"{cycle}:")


def put_up(books: Books, gang: str, count: int) -> None:
    """New properties are rolled with the draw, so that a report can say who took which."""
    for _ in range(count):
        if place := estates.generate(books, gang, True, "A property to fight for"):
            books.adjust(gang, _stem(books.cycle) + place.slug, 1, "")


def pot(books: Books, gangs: Sequence[GangState], cycle: int) -> list[Property]:
    stem, estate = _stem(cycle), rules_of(books).estate
    return [
        estate[counter.removeprefix(stem)]
        for gang in gangs
        for counter, count in sorted(gang.counters.items())
        if counter.startswith(stem)
        for _ in range(count)
    ]


def _lots(books: Books, report: Report, count: int) -> list[Lot] | None:
    """Those of the draw, made up by fresh rolls for a battle outside it."""
    gangs = [books[key] for key in sorted(side.gang for side in report.sides)]
    unused = [gang for gang in gangs if not gang[tally("fought", report.cycle)]]
    found: list[Property | None] = [*pot(books, unused, report.cycle)[:count]]
    found += [
        estates.generate(books, None, True, "A new property") for _ in range(count - len(found))
    ]
    lots = [
        Lot(f"{NEW}-{n}", f"{place.name} (new)", place) for n, place in enumerate(found, 1) if place
    ]
    return lots if len(lots) == count else None


def _choose(ask: Asker, key: str, label: str, lots: list[Lot], gang: str) -> Lot:
    """Takes the lot off the list. The likely one is the best for that gang."""

    def worth(lot: Lot) -> float:
        return estates.promise(lot.place, estates.beside(ask.books, gang, lot.key))

    lot = lots[0]
    if len(lots) > 1:
        lot = ask.one(key, label, lots, likely=max(lots, key=worth).key) or lot
    lots.remove(lot)
    return lot


def _give(books: Books, lot: Lot, gang: str | None, why: str) -> str:
    if lot.holding is None:
        return estates.gain(books, gang, lot.place, why) if gang else ""
    if gang is None:
        books.remove(lot.holding, why)
    elif gang != lot.holding.gang:
        books.move(lot.holding, gang, why)
    else:
        books.note(gang, f"{lot.place.name} was wagered, and is kept.")
    return lot.key


def _duel(books: Books, report: Report) -> tuple[str, str] | None:
    """The winner and the loser."""
    results = {side.result: side.gang for side in report.sides}
    if len(report.sides) > 2:
        books.note(None, "Properties change hands only between two gangs.")
    elif "win" in results:
        return results["win"], results["loss"]
    else:
        books.note(None, "After a draw, no property changes hands.")
    return None


def wager(books: Books, report: Report, winner_destroys: bool) -> None:
    """Each names one of the other's, and a third is new. One of the three is lost to both."""
    if (duel := _duel(books, report)) is None:
        return
    (winner, loser), ask, lots = duel, Asker(books, report.answers), []
    for gang, foe in (duel, duel[::-1]):
        places = estates.best_first(books, gang, estates.held(books, gang))
        label = f"Which property of {books[gang].name} did {books[foe].name} name?"
        if places and (place := ask.one(f"wagered.{gang}", label, places)):
            name = f"{place.name} ({books[gang].name})"
            lots.append(Lot(place.key, name, rules_of(books).estate[place.slug], place))
    if (new := _lots(books, report, 1)) is None:
        return
    lots += new
    won = _choose(ask, "taken", f"Which did {books[winner].name} take?", lots, winner)
    if winner_destroys and len(lots) > 1:
        lost = [_choose(ask, "destroyed", f"Which did {books[winner].name} destroy?", lots, loser)]
        left = lots
    else:
        label = f"Which did {books[loser].name} take?"
        left = [_choose(ask, "left", label, lots, loser)] if lots else []
        lost = lots
    _give(books, won, winner, "the winner's pick")
    for lot in left:
        _give(books, lot, loser, "the loser's share")
    for lot in lost:
        _give(books, lot, None, "destroyed" if winner_destroys else "taken by neither gang")


def share_two(books: Books, report: Report) -> None:
    if duel := _duel(books, report):
        _share(books, report, [[gang] for gang in duel])


def share_by_place(books: Books, report: Report) -> None:
    ask, places, count = Asker(books, report.answers), {}, len(report.sides)
    for side in report.sides:
        places[side.gang] = 2 if side.result == "loss" else 1
        if side.result == "loss" and sum(each.result == "loss" for each in report.sides) > 1:
            label, hint = f"In which place did {books[side.gang].name} finish?", "Gangs may tie."
            places[side.gang] = ask.number(
                f"place.{side.gang}", label, 2, least=2, most=count, hint=hint
            )
    order = sorted(places, key=lambda gang: (places[gang], gang))
    _share(books, report, [list(tied) for _, tied in groupby(order, places.get)])


def _share(books: Books, report: Report, order: list[list[str]]) -> None:
    """Each takes one from the pot, and gives one up. Those level draw lots for their picks."""
    if (lots := _lots(books, report, len(report.sides))) is None:
        return
    ask = Asker(books, report.answers)
    for tied in order:
        verb = "take" if len(tied) == 1 else "set aside"
        picks = [
            _choose(ask, f"taken.{g}", f"Which did {books[g].name} {verb}?", lots, g) for g in tied
        ]
        is_known = True
        for gang in tied:
            lot = books.pick(gang, "lot", picks, "Which of those set aside") if is_known else None
            if is_known := lot is not None:
                picks = [each for each in picks if each != lot]
            _exchange(ask, gang, lot, is_sure=len(tied) == 1)


def _exchange(ask: Asker, gang: str, lot: Lot | None, is_sure: bool) -> None:
    books, figures = ask.books, rules_of(ask.books).figures
    own, dropped = estates.best_first(books, gang, estates.held(books, gang)), ""
    if own and len(own) >= figures.properties_rolled + figures.properties_picked:
        others, worst = (
            estates.beside(books, gang, own[-1].key),
            rules_of(books).estate[own[-1].slug],
        )
        is_worse = (
            lot and is_sure and estates.promise(lot.place, others) <= estates.promise(worst, others)
        )
        options = {place.key: place.name for place in own} | {NEW: "The new one"}
        label = f"Which property did {books[gang].name} give up?"
        dropped = ask.choice(f"dropped.{gang}", label, options, NEW if is_worse else own[-1].key)
    if lot and dropped == NEW:
        books.note(gang, f"{lot.place.name} was taken from the pot, and given up.")
    elif lot:
        _give(books, lot, gang, "taken from the pot")
        if dropped:
            books.remove(books.world.holdings[dropped], "given up")
