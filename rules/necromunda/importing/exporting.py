"""A roster as a spreadsheet gives it, in the words that an import reads back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.books import Books
from rules.necromunda import fighters
from rules.necromunda.fighters import Fighter
from rules.necromunda.importing.roster import OWNED_BY
from rules.rosters import Card, Gear, Roster
from rules.state import ITEM
from rules.tables import on_offer


def exported(books: Books, gang: str, roster: Roster) -> Roster:
    return replace(
        roster,
        fighters=[_card(books, card) for card in roster.fighters],
        gone=[_card(books, card) for card in roster.gone],
        stash=list(_separated(books, gang, roster.stash)),
    )


def _card(books: Books, card: Card) -> Card:
    """Its profile lacks what a page adds for a third arm, or for one battle."""
    fighter = fighters.fighter(books, card.key)
    careers = fighter.rules.careers
    values = [
        f"{value}{stat.suffix}" if (value := fighter.stat(stat.slug)) else "–"
        for stat in on_offer(careers.stats)
    ]
    injuries = fighter.state.tallies("injury")
    return replace(
        card,
        role=_type(books, fighter),
        stats=[replace(stat, value=value) for stat, value in zip(card.stats, values, strict=True)],
        gear=list(_separated(books, fighter.gang, card.gear)),
        injuries=[careers.injury[slug].name for slug, n in injuries.items() for _ in range(n)],
    )


def _type(books: Books, fighter: Fighter) -> str:
    details = []
    if fighter["specialist"]:
        details.append("Specialist")
    if fighter["third_arm"]:
        details.append("third arm")
    if legacy := fighter.state.text("legacy"):
        details.append(f"{books.rules.house[legacy].name} legacy")
    if owner := books.world.holdings.get(fighter.state.text("owner")):
        details.append(OWNED_BY + owner.name)
    return fighter.kind.name + (f" ({', '.join(details)})" if details else "")


def _separated(books: Books, gang: str, gear: Sequence[Gear]) -> Iterator[Gear]:
    """Each item under its own name, and then its attachments."""
    items = books.world.held(gang, ITEM)
    for each in gear:
        fitted = [item for item in items if item.text("fitted") == each.key]
        for item in (books.world.holdings[each.key], *fitted):
            yield Gear(item.key, item.name, item.count("value"))
