"""A roster for export to a spreadsheet, worded so that an import reads it back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM
from rules.formats.rosters import Card, Gear, Roster
from rules.games.necromunda.importer.roster import OWNED_BY
from rules.games.necromunda.roster import fighters


def exported(resolution: Resolution, gang: str, roster: Roster) -> Roster:
    return replace(
        roster,
        cards=[_card(resolution, card) for card in roster.cards],
        stash=list(_separated(resolution, gang, roster.stash)),
    )


def _card(resolution: Resolution, card: Card) -> Card:
    """Its profile lacks what a page adds for a third arm, or for one battle."""
    fighter = fighters.fighter(resolution, card.key)
    careers = fighter.rules.careers
    values = [
        f"{value}{stat.suffix}" if (value := fighter.stat(stat.slug)) else "–"
        for stat in on_offer(careers.stats)
    ]
    injuries = fighter.state.tallies("injury")
    return replace(
        card,
        role=_type(resolution, fighter),
        stats=[replace(stat, value=value) for stat, value in zip(card.stats, values, strict=True)],
        gear=list(_separated(resolution, fighter.gang, card.gear)),
        injuries=[careers.injury[slug].name for slug, n in injuries.items() for _ in range(n)],
    )


def _type(resolution: Resolution, fighter: fighters.Fighter) -> str:
    details = []
    if fighter["specialist"]:
        details.append("Specialist")
    if fighter["third_arm"]:
        details.append("third arm")
    if legacy := fighter.state.text("legacy"):
        details.append(f"{resolution.rules.house[legacy].name} legacy")
    if owner := resolution.world.holdings.get(fighter.state.text("owner")):
        details.append(OWNED_BY + owner.name)
    return fighter.kind.name + (f" ({', '.join(details)})" if details else "")


def _separated(resolution: Resolution, gang: str, gear: Sequence[Gear]) -> Iterator[Gear]:
    """Each item under its own name, and then its attachments."""
    items = resolution.world.held(gang, ITEM)
    for each in gear:
        fitted = [item for item in items if item.text("fitted") == each.key]
        for item in (resolution.world.holdings[each.key], *fitted):
            yield Gear(item.key, item.name, item.count("value"))
