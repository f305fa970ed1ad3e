"""An import's preview, in the shape that templates show it."""

from django.utils.translation import gettext as _

from battles.queries.import_matches import GangMatch
from battles.queries.imports import ImportPreview, Review
from campaigns.models import Import
from campaigns.permissions import Viewer
from campaigns.web.rendering import Outcome
from rules.engine.changes import Changes, summarise
from rules.engine.resolution import Resolution
from rules.formats.format import Format


class GangPreview:
    """A gang as it would be."""

    def __init__(
        self,
        game_format: Format,
        resolution: Resolution,
        arrival: GangMatch,
        changes: Changes | None,
    ) -> None:
        state, rules = resolution[arrival.gang.key], resolution.rules
        self.arrival, self.house = arrival, rules.house[state.house].name
        changed = changes.by_counter if changes else ()
        shown = {"rating", "credits", *game_format.standings.columns, *changed}
        self.figures = [(c.name, state[c.slug]) for c in rules.counters if c.slug in shown]
        self.figures += [] if "wealth" in shown else [(_("Wealth"), state.wealth)]
        self.places = [place.name for place in resolution.world.places if place.gang == state.key]
        self.roster = (
            game_format.require_rosters().roster(resolution, state.key)
            if state.has_roster
            else None
        )
        self.outcome = Outcome([(None, changes)] if changes and not arrival.is_new else [], [])

    @property
    def status(self) -> str:
        if self.arrival.is_repeat:
            return _("imported already")
        if not self.arrival.is_new:
            return _("update")
        if self.arrival.gang.player:
            return _("your new gang")
        return _("new, for %s to claim") % (self.arrival.stated.player or _("a player"))


class PreviewPage:
    def __init__(self, viewer: Viewer, import_preview: ImportPreview) -> None:
        self.import_preview, resolution = import_preview, import_preview.resolution
        campaign, changes = viewer.campaign, summarise(resolution.rules, resolution.lines)
        self.gangs = [
            GangPreview(campaign.game_format, resolution, each, changes.pop(each.gang.key, None))
            for each in import_preview.arrivals
        ]
        # What it does to neutral territories and to other gangs.
        others = {gang.key: gang for gang in campaign.gangs.filter(key__in=changes)}
        self.elsewhere = Outcome([(others.get(key or ""), changes[key]) for key in changes], [])


def reviewed(viewer: Viewer, sent: Import) -> tuple[Review, PreviewPage | None]:
    review = Review(viewer, sent)
    return review, PreviewPage(viewer, review.import_preview) if review.import_preview else None
