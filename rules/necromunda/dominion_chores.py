"""The orders that Dominion adds, and which of them make sense just now."""

from collections.abc import Iterator

from rules.asking import Asker
from rules.books import Books
from rules.errands import Errand, Verb
from rules.necromunda import (
    actions,
    allowances,
    boons,
    fighters,
    fund,
    mould,
    tenure,
    tolls,
    windfalls,
)
from rules.necromunda.brakes import over_cap
from rules.necromunda.chores import AFTER, BEFORE, CAPTIVES, NOW
from rules.rosters import Chore
from rules.state import tally


def ask_house(ask: Asker, gang: str) -> None:
    books, old = ask.books, boons.house_of(ask.books, gang)
    among = {s: books.rules.house[s].name for s in fighters.gang_list(books, gang).counts_as}
    hint = "You take its enhanced boons. This is fixed once you have fought."
    new = ask.choice("counts_as", "Which House does your gang count as?", among, old, hint=hint)
    if new != old:
        books.adjust(gang, tally(boons.COUNTS_AS, old), -bool(old), "")
        books.adjust(gang, tally(boons.COUNTS_AS, new), 1, "")
        books.note(gang, f"Counts as {among[new]} for Territory boons.")


def _has_a_choice(books: Books, gang: str) -> bool:
    return len(fighters.gang_list(books, gang).counts_as) > 1


def _choose_house(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(_has_a_choice(books, gang), "This gang has no choice of House.")
    is_fixed = boons.house_of(books, gang) and not fighters.is_founding(books, gang)
    errand.rule("The House is fixed once a gang has fought." if is_fixed else "")
    ask_house(errand.ask, gang)


VERBS = {
    "count-as": Verb("Choose a House", _choose_house, any_gang=True),
    "take-on": Verb("A Territory's recruit", tenure.fill, rating_check=over_cap),
    "volunteers": Verb(
        "Take on a volunteer", windfalls.take_volunteers, stand_in=True, rating_check=over_cap
    ),
    "haggle": Verb("Haggle", windfalls.haggle, any_gang=True, stand_in=True),
    "bargain": Verb("Take the bargain", windfalls.take_bargain),
    "cure": Verb("Stinger mould", mould.cure),
    "mine": Verb("Put a captive to work", tenure.send_to_mine, any_gang=True),
    "toll": Verb("Pay the toll", tolls.pay, any_gang=True),
    "fresh-recruits": Verb(
        "Fresh recruitment", fund.spend_on_paper, any_gang=True, rating_check=over_cap
    ),
}


def pressing(books: Books, gang: str) -> Iterator[Chore]:
    if not boons.house_of(books, gang):
        detail = "Your gang must count as one of the Houses."
        yield Chore("count-as", "Choose", "", detail, NOW, pressing=True)


def _after(books: Books, gang: str) -> Iterator[Chore]:
    for vacancy in tenure.vacancies(books, gang):
        detail = f"{vacancy.place.name}: a free {vacancy.kind.name}, while you hold it."
        yield Chore("take-on", "Recruit", vacancy.key, detail, AFTER)
    for sixes in windfalls.waiting(books, gang):
        detail = f"Waiting to join: {windfalls.describe(books, gang, sixes)}."
        yield Chore("volunteers", "Recruit", str(sixes), detail, AFTER)
    if actions.may_visit(books, gang) and not actions.traders(books, gang):
        yield Chore("trade", "Trade", "", "Look for rare equipment, with no trader's help.", AFTER)
    if allowances.left(books, gang, windfalls.HAGGLE):
        detail = "A Leader or Champion may spend their action on an item at half price."
        yield Chore("haggle", "Haggle", "", detail, AFTER)
    for roll in windfalls.struck(books, gang):
        detail = f"You haggled for {windfalls.terms(roll)}."
        yield Chore("bargain", "Choose", str(roll), detail, AFTER)
    if mould.curable(books, gang):
        yield Chore("cure", "Cure", "", "Stinger mould can remove one Lasting Injury.", AFTER)


def _before(books: Books, gang: str) -> Iterator[Chore]:
    house = boons.house_of(books, gang)
    if house and _has_a_choice(books, gang) and fighters.is_founding(books, gang):
        detail = f"Your gang counts as {books.rules.house[house].name}."
        yield Chore("count-as", "Change", "", detail, BEFORE)
    if not books[gang].has_roster and (credits := fund.left(books, gang)):
        detail = f"{credits} credits for new recruits and their gear, until the Downtime ends."
        yield Chore("fresh-recruits", "Recruit", "", detail, BEFORE)
    for toll in tolls.open_to(books, gang):
        detail = f"{toll.name}: Priority in round one of your next battle against anyone else."
        yield Chore("toll", "Pay the toll", toll.key, detail, BEFORE, price=toll.count("credits"))


def optional(books: Books, gang: str) -> Iterator[Chore]:
    yield from _after(books, gang)
    yield from _before(books, gang)
    for captive in tenure.minable(books, gang):
        detail = f"{captive.name} could work your mine, and would never be sold."
        yield Chore("mine", "Put to work", captive.key, detail, CAPTIVES)
