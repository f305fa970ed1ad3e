"""The last stage: plunder, takings and interest, and then the books are readied for a new turn."""

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    figures,
    fixer,
    knowledge,
    meetings,
    plans,
    premises,
    raids,
    score,
)
from rules.city_blocks.city import PLAYED
from rules.city_blocks.content import rules_of
from rules.city_blocks.figures import LEADER, MERCENARY
from rules.city_blocks.takings import Takings
from rules.rosters import DEAD
from rules.state import FIGHTER, ITEM, tally

ENDED = tally("turns", "ended")
"""It trails `PLAYED` while a turn is being resolved."""


def _mourn(books: Books, gang: str) -> bool:
    """Return whether a leader has died, in which case no business earns."""
    everyone = books.world.held(gang, FIGHTER)
    dead = [
        f
        for f in everyone
        if f.slug == LEADER and f.text("fate") == DEAD and not f.count("mourned")
    ]
    for each in dead:
        books.set(each.key, "mourned", 1)
        books.note(gang, f"With {each.name} dead, no business earns this turn.")
        for business in (b for b in premises.opened(books, gang) if not b.text("parent")):
            with clerk.step():
                label = f"The {premises.title(business)}, without its leader"
                die = clerk.roll(books, gang, f"succession.{business.key}", "D6", label)
                if die <= rules_of(books).trade.closes_on:
                    premises.close(books, business, "closed on the leader's death")
    return bool(dead)


def _crown(books: Books, gang: str) -> None:
    heirs = [
        f for f in figures.members(books, gang) if f.slug != MERCENARY and not f.count("jailed")
    ]
    if heirs and not figures.leader(books, gang):
        heir = max(
            heirs,
            key=lambda f: (figures.is_free(f), f.count("heir"), f.count("rep"), f.count("xp")),
        )
        books.set(heir.key, "slug", LEADER, "now leads the gang")


def _time_passes_for_people(books: Books, gang: str) -> None:
    rules = rules_of(books)
    for each in figures.members(books, gang):
        for field in ("out", "hid"):
            books.set(each.key, field, None)
        away, owes_bail = each.count("away"), each.count("bail")
        is_back = away == 1 and not (owes_bail or each.text("charge"))
        books.count(each.key, "away", -min(1, away), "is back" * is_back)
        bail = f"bail for {each.name}"
        if owes_bail and away <= 1 and clerk.pay(books, gang, rules.crime.bail, bail):
            books.set(each.key, "bail", None, "released on bail")
        is_between_contracts = not each.count("paid") % rules.crews.contract
        if each.slug == MERCENARY and is_between_contracts and not each.count("retained"):
            figures.lose(books, each, figures.LEFT, "contract ended")
    for chip in (item for item in books.world.held(gang, ITEM) if item.text("test")):
        if chip.text("test") in ("short", "close"):
            clerk.drop(books, chip, "ruined")
        else:
            books.set(chip.key, "test", None)


def _time_passes_for_businesses(books: Books, gang: str) -> None:
    for each in premises.owned(books, gang):
        if left := each.count("building"):
            opens = f"ready to open in {city.label(each.text('block'))}" * (left == 1)
            books.count(each.key, "building", -1, opens)
        if each.count("looted"):
            books.set(each.key, "looted", None)
            books.set(each.key, "repairs", 1)


def run(ask: Asker) -> None:
    books, gangs = ask.books, clerk.players(ask.books)
    for gang in gangs:
        for clash in books.world.held(gang, meetings.CLASH):
            if not clash.text("result"):
                books.note(gang, f"The battle in {city.label(clash.text('block'))} was not fought.")
        raids.plunder(ask, gang)
    for gang in gangs:
        is_mourning = _mourn(books, gang)
        raids.earn(books, gang, is_mourning)
        takings = Takings(books, gang)
        if not is_mourning:
            takings.collect()
        takings.note_who_ran()
        meetings.scheme(books, gang)
        fixer.charge_interest(books, gang)
    for gang in gangs:
        _time_passes_for_people(books, gang)
        _time_passes_for_businesses(books, gang)
        _crown(books, gang)
        books.adjust(gang, ENDED, books[gang][PLAYED] - books[gang][ENDED], "a turn")
    for gang in sorted(books.world.gangs):
        for spent in (*plans.of(books, gang), *books.world.held(gang, meetings.CLASH)):
            clerk.drop(books, spent)
    city.replace_retired_rivals(books)
    knowledge.publish_malls(books)
    knowledge.publish_gangs(books)
    score.judge(books)
