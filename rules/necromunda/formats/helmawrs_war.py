"""A Turf War in which half the gangs are outlaws, and the rest are paid to purge them."""

from dataclasses import replace

from rules.books import Books
from rules.contest import Honour, TeamRow, TeamTable
from rules.errands import Errand, Verb
from rules.facts import Facts
from rules.necromunda import chores, fighters, turf
from rules.necromunda.formats.war import ARBITRATED, War, WarStandings
from rules.reports import SideReport
from rules.state import TERRITORY, GangState, HoldingState, tally

OUTLAW_TURF, AID = 10, 250
FROM_THE_GUILDERS = "aid from the Guilders"

OUTLAW = turf.HEMMED_IN
"""A gang is an outlaw for just as long as it has its hideout."""
PURGED = tally("status", "purged")

CONSOLIDATION = "Consolidation"
"""The one loss of Turf that has a minimum of its own, and so never ends an outlaw."""


def _hideout(books: Books, gang: str) -> HoldingState | None:
    return next((place for place in books.world.held(gang, TERRITORY) if place.count("home")), None)


def _began_outlawed(gang: GangState) -> bool:
    return bool(gang[OUTLAW] or gang[PURGED])


def _start_over(books: Books, gang: str, size: int, why: str) -> None:
    for place in books.world.held(gang, TERRITORY):
        books.remove(place, why)
    books.adjust(gang, "turf", size - books[gang]["turf"], why)
    for status in (OUTLAW, PURGED):
        books.adjust(gang, status, -books[gang][status], "")


def _outlaw(books: Books, gang: str) -> str | None:
    """Return the hideout, unless its roll is missing."""
    _start_over(books, gang, OUTLAW_TURF, "outlawed")
    if hideout := turf.discover(books, gang, "their hideout", home=1):
        books.adjust(gang, OUTLAW, 1, "")
    return hideout


def change_side(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(fighters.is_founding(books, gang), "A gang that has fought keeps its side.")
    errand.need(turf.holds_turf(books, gang), "A gang that holds no Turf cannot be an outlaw.")
    was_outlaw = _began_outlawed(books[gang])
    label = f"{'Deputise' if was_outlaw else 'Outlaw'} {books[gang].name}?"
    hint = f"Deputies have {AID} more credits. Outlaws have Turf {OUTLAW_TURF} and a hideout."
    errand.need(errand.ask.flag("sure", label, True, hint=hint), "Nothing to do.")
    if was_outlaw:
        _start_over(books, gang, books.rules.counter["turf"].start, "deputised")
        books.adjust(gang, "credits", AID, FROM_THE_GUILDERS)
    else:
        owing = f"They must first have {AID} credits to give back to the Guilders."
        errand.need(books[gang]["credits"] >= AID, owing)
        errand.pay(AID, f"{FROM_THE_GUILDERS}, given back")
        errand.known(_outlaw(books, gang))


CHANGE_SIDE = Verb(
    "Change sides", change_side, at_once=True, arbitrator_only=True, any_gang=True, always_on="gang"
)


class PurgeStandings(WarStandings):
    has_teams = True

    def label(self, gang: GangState) -> str:
        side, title = "Outlaw" if gang[OUTLAW] else "Deputised", super().label(gang)
        return f"{side} {title}".strip()

    def honours(self, books: Books) -> list[Honour]:
        if not (gangs := books.world.contenders):
            return []
        if outlaws := tuple(gang.key for gang in gangs if gang[OUTLAW]):
            verdict = Honour("Outlasted the Purge", outlaws, "The purge has failed")
        else:
            deputies = tuple(gang.key for gang in gangs if not gang[PURGED])
            verdict = Honour("Carried Out the Purge", deputies, "No outlaw is left")
        return [verdict, *super().honours(books)]

    def team_table(self, books: Books) -> TeamTable:
        """The outlaws lead for as long as there are any."""
        gangs = books.world.contenders
        outlaws = [gang for gang in gangs if gang[OUTLAW]]
        sides = [("Outlaws", outlaws), ("Deputised", [g for g in gangs if not g[OUTLAW]])]
        rows = [
            TeamRow(
                rank,
                tuple(gang.key for gang in side),
                (len(side), *(sum(g[c] for g in side) for c in ("turf", "reputation", "wins"))),
                name,
            )
            for rank, (name, side) in enumerate(sides if outlaws else reversed(sides), 1)
        ]
        return TeamTable("The purge", ("Gangs", "Turf", "Reputation", "Wins"), rows)


class HelmawrsWar(War):
    slug = "helmawrs-war"
    name = "Helmawr's War"
    layers = ("turf-war", "helmawrs-war")
    verbs = chores.VERBS | {"change-side": CHANGE_SIDE}
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Half the gangs are outlaws with a hideout. The rest are deputised to drive them out."
        ),
        victory="The purge fails if any outlaw lasts to the end. A Showdown decides the Overlord.",
    )
    standings = PurgeStandings(War.standings.ranked_by, War.standings.columns, "Zone")

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        others = [other for other in books.world.contenders if other.key != gang]
        is_short = 2 * sum(map(_began_outlawed, others)) <= len(others)
        if is_short and books[gang].contends and turf.holds_turf(books, gang):
            super().found(books, gang, rating, credits)
            _outlaw(books, gang)
            return
        # Figures above the budget already count the aid, so it is not paid twice.
        counted = min(AID, max(0, rating + credits - books.rules.budget))
        spent = min(counted, rating)
        super().found(books, gang, rating - spent, credits - (counted - spent))
        books.adjust(gang, "rating", spent, FROM_THE_GUILDERS)
        books.adjust(gang, "credits", AID - spent, FROM_THE_GUILDERS)

    def reconcile(self, books: Books) -> None:
        super().reconcile(books)
        for gang in sorted(books.world.gangs):
            if books[gang][OUTLAW] and not _hideout(books, gang):
                books.adjust(gang, OUTLAW, -1, "")
                books.adjust(gang, PURGED, 1, "")
                books.note(gang, "With their hideout gone, they are outlaws no more: deputised.")

    def change_turf(
        self, books: Books, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        gang = side.gang
        if not books[gang][OUTLAW]:
            super().change_turf(books, facts, side, amount, why)
        elif amount > 0 and not all(books[foe.gang][OUTLAW] for foe in facts.foes(side)):
            books.note(gang, f"Turf unchanged ({why}): outlaws gain none against deputies.")
        elif why == CONSOLIDATION:
            turf.shift(books, gang, max(amount, min(0, 1 - books[gang]["turf"])), why)
        else:
            self.shift_turf(books, gang, *turf.with_bonus(books, gang, amount, why))

    def shift_turf(self, books: Books, gang: str, amount: int, why: str) -> None:
        """An outlaw who loses the last of their Turf carries on with a deputy's minimum."""
        size, is_outlaw = books[gang]["turf"], books[gang][OUTLAW]
        if is_outlaw and amount > (room := max(0, OUTLAW_TURF - size)):
            books.note(gang, f"An outlaw's Turf stops at {OUTLAW_TURF} ({why}).")
            amount = room
        turf.shift(books, gang, amount, why)
        if is_outlaw and amount <= -size and (hideout := _hideout(books, gang)):
            books.remove(hideout, "went with the last of their Turf")
