"""Captives: swapped one for one, ransomed, sold or let go."""

from collections.abc import Collection, Iterator

from rules import gaps
from rules.books import Books
from rules.classic import fighters
from rules.classic.content import rules_of
from rules.classic.fighters import Fighter
from rules.errands import Errand
from rules.rosters import Chore
from rules.state import ITEM

CAPTIVITY = ("captor", "ransom", "taken_in", "taken_after")
SECTION = "Captives"


def capture(fighter: Fighter, captor: str) -> None:
    books = fighter.books
    if not fighter.captor:
        fighter.set("captor", captor, f"captured by {books[captor].name}")
        fighter.set("taken_in", books.cycle)
        fighter.set("taken_after", books[fighter.gang].battles + 1)
        books.tie(fighter.gang, captor, 1)


def release(fighter: Fighter, reason: str = "") -> None:
    if captor := fighter.captor:
        for field in CAPTIVITY:
            fighter.set(field, None, reason * (field == "captor"))
        fighter.books.tie(fighter.gang, captor, -1)


def part(fighter: Fighter, fate: str, cause: str) -> None:
    """Whatever they still carry goes with them."""
    release(fighter)
    fighter.set("fate", fate, cause)
    fighter.set("cause", cause)


def exchange(books: Books, one: str, other: str) -> None:
    """The dearest go first."""

    def held(owner: str, captor: str) -> list[Fighter]:
        return sorted(fighters.held_by(books, owner, captor), key=lambda each: -each.cost)

    for ours, theirs in zip(held(one, other), held(other, one), strict=False):
        release(ours, f"swapped for {theirs.name}")
        release(theirs, f"swapped for {ours.name}")


def free_from_the_retired(books: Books, gang: str, playing: Collection[str]) -> None:
    """Nobody could ransom or rescue them from a gang that no longer plays."""
    for each in fighters.roster(books, gang):
        if each.captor and each.captor not in playing:
            release(each, f"walked free, as {books[each.captor].name} have retired")


def _had_a_chance(captive: Fighter) -> bool:
    books = captive.books
    return books.cycle > captive["taken_in"] or books[captive.gang].battles > captive["taken_after"]


def _held(errand: Errand) -> Fighter:
    held = fighters.captives_of(errand.books, errand.gang)
    found = [captive for captive in held if captive.key == errand.order.subject]
    return errand.need(found, "That fighter is not held, or the capture awaits approval.")[0]


def name_ransom(errand: Errand) -> None:
    captive = _held(errand)
    likely, hint = captive["ransom"] or captive.cost or 1, f"{captive.name} cost {captive.cost}."
    credits = errand.ask.number("credits", "Credits that you ask", likely, least=1, hint=hint)
    captive.set("ransom", credits, f"held to ransom for {credits:,}")


def pay_ransom(errand: Errand) -> None:
    captive = fighters.subject(errand)
    asked = errand.need(captive["ransom"], "No ransom has been named.")
    # The answer is the sum, so a ransom that was raised meanwhile is never paid unseen.
    errand.ask.choice("credits", f"The ransom for {captive.name}", {str(asked): f"{asked:,}"})
    errand.pay(asked, f"ransom for {captive.name}")
    errand.books.adjust(captive.captor, "credits", asked, f"ransom for {captive.name}")
    release(captive, "ransomed")


def let_go(errand: Errand) -> None:
    captive = _held(errand)
    sure = errand.ask.flag("sure", f"Let {captive.name} go for nothing?", True)
    errand.need(sure, "Nothing to do.")
    release(captive, f"released by {errand.books[errand.gang].name}")


def sell(errand: Errand) -> None:
    books, gang, captive = errand.books, errand.gang, _held(errand)
    if not _had_a_chance(captive):
        errand.rule(f"{books[captive.gang].name} have until their next battle to try a rescue.")
    gap, label = rules_of(books).gap["slave-price"], f"The sale of {captive.name}"
    found = gaps.consult(errand.ask, gap, "price", label, can_lose=False, likely=None)
    if not gap.rows and books.asked[-1].answer is None:
        errand.refuse("price.amount", "Say what the slavers pay.")
    price = errand.known(found).amount
    books.adjust(gang, "credits", max(0, price), f"sold {captive.name}")
    gear = captive.gear
    part(captive, "sold", f"sold into slavery by {books[gang].name}")
    if gear and not books[gang].has_roster:
        books.note(gang, f"Add to your stash: {', '.join(item.name for item in gear)}.")
    for item in gear if books[gang].has_roster else ():
        why = f"taken from {captive.name}"
        books.add(gang, ITEM, item.slug, item.name, why, value=item.count("value"))


def chores(books: Books, gang: str) -> Iterator[Chore]:
    for own in (each for each in fighters.roster(books, gang) if each["ransom"]):
        detail = f"{books[own.captor].name} ask {own['ransom']:,} credits for {own.name}."
        yield Chore("pay-ransom", "Pay", own.key, detail, SECTION, {"credits": str(own["ransom"])})
    for held in fighters.captives_of(books, gang):
        detail = f"You hold {held.name} of {books[held.gang].name}."
        detail += f" You ask {held['ransom']:,} credits." * bool(held["ransom"])
        yield Chore("name-ransom", "Name a ransom", held.key, detail, SECTION)
        yield Chore(
            "sell-captive", "Sell", held.key, f"Sell {held.name}, and keep their gear.", SECTION
        )
        yield Chore("release", "Release", held.key, f"Let {held.name} go.", SECTION)
