"""An import's preview, in the shape that templates show it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from battles.queries import imports
from battles.queries.import_matches import GangMatch
from battles.queries.imports import ImportPreview, Review
from campaigns.models import Import
from campaigns.permissions import Viewer
from campaigns.web.rendering import Outcome
from rules.engine.changes import summarise
from rules.formats.rosters import Roster


@dataclass(frozen=True)
class GangPreview:
    """A gang as it would be."""

    arrival: GangMatch
    house: str
    figures: list[tuple[str, int]]
    places: list[str]
    roster: Roster | None
    outcome: Outcome

    @property
    def status(self) -> str:
        if self.arrival.is_repeat:
            return _("imported already")
        if not self.arrival.is_new:
            return _("update")
        if self.arrival.gang.player:
            return _("your new gang")
        return _("new, for %s to claim") % (self.arrival.stated.player or _("a player"))


@dataclass(frozen=True)
class PreviewPage:
    import_preview: ImportPreview
    gangs: list[GangPreview]
    elsewhere: Outcome
    """What it does to neutral territories and to other gangs."""


def preview(viewer: Viewer, import_preview: ImportPreview) -> PreviewPage:
    game_format, resolution = viewer.campaign.game_format, import_preview.resolution
    gangs = []
    changes = summarise(resolution.rules, resolution.lines)
    for each in import_preview.arrivals:
        state, own = resolution[each.gang.key], changes.pop(each.gang.key, None)
        shown = {
            "rating",
            "credits",
            *game_format.standings.columns,
            *(own.by_counter if own else ()),
        }
        figures = [(c.name, state[c.slug]) for c in resolution.rules.counters if c.slug in shown]
        figures += [] if "wealth" in shown else [(_("Wealth"), state.wealth)]
        house = resolution.rules.house[state.house].name
        places = [place.name for place in resolution.world.places if place.gang == state.key]
        roster = (
            game_format.require_rosters().roster(resolution, state.key)
            if state.has_roster
            else None
        )
        outcome = Outcome([(None, own)] if own and not each.is_new else [], [])
        gangs.append(GangPreview(each, house, figures, places, roster, outcome))
    others = {gang.key: gang for gang in viewer.campaign.gangs.filter(key__in=changes)}
    rest = [(others.get(key or ""), changed) for key, changed in changes.items()]
    return PreviewPage(import_preview, gangs, Outcome(rest, []))


def reviewed(viewer: Viewer, sent: Import) -> tuple[Review, PreviewPage | None]:
    review = imports.review(viewer, sent)
    return review, review.import_preview and preview(viewer, review.import_preview)
