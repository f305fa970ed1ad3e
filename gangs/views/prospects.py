"""An import's preview, in the shape that templates show it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from battles.queries import imports
from battles.queries.arrivals import Arrival
from battles.queries.imports import Prospect, Review
from campaigns.permissions import Seat
from campaigns.rendering import Outcome
from gangs.models import Batch
from rules.changes import summarise
from rules.rosters import Roster


@dataclass(frozen=True)
class Portrait:
    """A gang as it would be."""

    arrival: Arrival
    house: str
    figures: list[tuple[str, int]]
    places: list[str]
    roster: Roster | None
    outcome: Outcome


@dataclass(frozen=True)
class Preview:
    prospect: Prospect
    portraits: list[Portrait]
    elsewhere: Outcome
    """What it does to neutral territories and to other gangs."""


def preview(seat: Seat, prospect: Prospect) -> Preview:
    play, books, portraits = seat.campaign.play, prospect.books, []
    changes = summarise(books.rules, books.lines)
    for each in prospect.arrivals:
        state, own = books[each.gang.key], changes.pop(each.gang.key, None)
        shown = {"rating", "credits", *play.standings.columns, *(own.by_counter if own else ())}
        figures = [(c.name, state[c.slug]) for c in books.rules.counters if c.slug in shown]
        portraits.append(
            Portrait(
                each,
                books.rules.house[state.house].name,
                [*figures, *([] if "wealth" in shown else [(_("Wealth"), state.wealth)])],
                [place.name for place in books.world.places if place.gang == state.key],
                play.require_rosters().roster(books, state.key) if state.has_roster else None,
                Outcome([(None, own)] if own and not each.is_new else [], []),
            )
        )
    others = {gang.key: gang for gang in seat.campaign.gangs.filter(key__in=changes)}
    rest = [(others.get(key or ""), changed) for key, changed in changes.items()]
    return Preview(prospect, portraits, Outcome(rest, []))


@dataclass(frozen=True)
class ImportDesk:
    """For `gangs/imports/desk.html`."""

    waiting: list[tuple[Review, Preview | None]]
    flagged: list[Batch]


def import_desk(seat: Seat) -> ImportDesk:
    reviews = [imports.review(seat, sent) for sent in imports.waiting(seat.campaign)]
    shown = [(r, preview(seat, r.prospect) if r.prospect else None) for r in reviews]
    return ImportDesk(shown, imports.flagged(seat.campaign))
