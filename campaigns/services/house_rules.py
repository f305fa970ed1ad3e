"""Changing a campaign's own rules. Edits gather in a draft until an arbitrator enacts them."""

from collections.abc import Sequence
from itertools import product
from textwrap import shorten

from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import house_rules as queries
from campaigns.services import setup
from campaigns.services.bookkeeping import enter, resolve_step, source_from_token
from gangs.models import Batch
from gangs.text import LONGEST_REASON, one_line
from rules.data import layers
from rules.data.schema import Ruleset
from rules.editing import amending, counters, differences, pack
from rules.editing.differences import Change
from rules.engine.effects import Adjust
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid
from rules.imports.statement import StatedGang

LONGEST_TYPE = 60
MOST_TYPES = 200


def adopt(viewer: Viewer, layer: layers.Data, title: str) -> None:
    """Add what an imported gang brings with it. The caller holds the lock, and hides each entry."""
    setup.change_rules(viewer, amending.edit(viewer.campaign.rules, layer), title)


def find_or_add_gang_type(viewer: Viewer, name: str) -> str:
    """The type with that slug or name, matched or added as an import's is, under the lock."""
    campaign = viewer.campaign
    rules, importer = campaign.rules, campaign.game_format.require_importer()
    if name not in rules.house:
        name = one_line(name, "house", LONGEST_TYPE, gettext("Choose a gang type, or type one."))
    if slug := name if name in rules.house else importer.house(rules, name):
        house = rules.house[slug]
        if house.hidden and not (viewer.arbitrates or campaign.gangs.filter(house=slug).exists()):
            message = gettext("%(type)s is not on offer in this campaign.")
            raise Invalid(message % {"type": house.name}, "house")
        return slug
    if len(rules.houses) >= MOST_TYPES:
        raise Invalid(gettext("This campaign has too many gang types to add another."), "house")
    layer = importer.additions(rules, [StatedGang(name, house=name)], []).layer
    adopt(viewer, layer, f"A new gang type: {name}")
    return str(layer["houses"][0]["slug"])


@writes
def propose(viewer: Viewer, layer: layers.Data) -> None:
    """Add to the changes that wait for an arbitrator to put them in force."""
    viewer.require_arbitrator()
    _save_draft(viewer.campaign, draft_with(viewer.campaign, layer))


def draft_with(campaign: Campaign, layer: layers.Data) -> Ruleset:
    """The draft as that change would leave it. Nothing is saved."""
    draft = amending.edit(queries.draft(campaign), layer)
    for counter in (draft.counter.get(slug) for slug in campaign.game_format.standings.columns):
        if counter and counter.hidden:
            raise Invalid(
                gettext("%(counter)s is in the standings, so it cannot be hidden.")
                % {"counter": counter.name}
            )
    return draft


def _save_draft(campaign: Campaign, draft: Ruleset) -> None:
    campaign.proposed_rules = differences.difference(campaign.rules, draft)
    campaign.save()


@writes
def propose_pack(viewer: Viewer, content: bytes, encoding: str = "") -> None:
    viewer.require_arbitrator()
    campaign, draft = viewer.campaign, queries.draft(viewer.campaign)
    blank = campaign.base_rules if campaign.game_format.starting_points else None
    propose(viewer, counters.fit_counters(pack.read(content, draft, encoding, blank), draft))


@writes
def propose_base_rules(viewer: Viewer, change: str) -> None:
    """Take back a house rule that is in force. What it added can only be hidden."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    for found in picked(queries.in_force(campaign), change):
        places = {(entry.section.slug, entry.key) for entry in found.entries}
        back = differences.changes(
            campaign.rules, amending.extend(campaign.base_rules, campaign.rules)
        )
        entries = [e for each in back for e in each.entries if (e.section.slug, e.key) in places]
        propose(viewer, Change(entries).layer)


@writes
def separate_counters(viewer: Viewer) -> None:
    """Move each counter that clashes with a built-in figure to a free slug, amounts and all."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if not (renamed := counters.clashing(campaign.rules, campaign.base_rules)):
        return
    if campaign.battles.filter(stage__in=campaign.battles.model.WAITING).exists():
        raise Conflict(gettext("Approve or reject the waiting reports first."))
    if campaign.proposed_rules:
        raise Conflict(gettext("Put the waiting changes in force, or discard them, first."))
    names = ", ".join(campaign.rules.counter[slug].name for slug in renamed)
    setup.change_rules(viewer, counters.rename(campaign.rules, renamed), f"Kept apart: {names}")
    gangs, why = list(campaign.gangs.all()), "kept apart from Turfbook's own figure"

    def step(resolution: Resolution) -> None:
        for gang, (old, new) in product(gangs, renamed.items()):
            held = gang.counters.get(old, 0)
            for slug, amount in ((old, -held), (new, held - gang.counters.get(new, 0))):
                if amount:
                    resolution.write(Adjust(gang.key, slug, amount, why, floor=None))

    resolution, _ = resolve_step(viewer, "rules", gangs, step)
    source, title = source_from_token("rules"), f"Carried over: {names}"
    enter(viewer, resolution, Batch(source=source, kind=Batch.Kind.ADJUSTMENT, title=title))


def picked(changes: Sequence[Change], seen: str) -> Sequence[Change]:
    """One change by its id, or all of them by their digest. With neither, all as they now are."""
    if not changes or seen in ("", queries.digest(changes)):
        return changes
    if found := [change for change in changes if change.id == seen]:
        return found
    raise Conflict(gettext("Those changes are not as you saw them. Look at them again."))


@writes
def enact(viewer: Viewer, seen: str = "") -> None:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    draft = queries.draft(campaign)
    waiting = queries.waiting(campaign)
    if chosen := picked(waiting, seen):
        # Laid one by one, the changes could add their records in another order than the draft's.
        layers = [campaign.proposed_rules] if chosen == waiting else [c.layer for c in chosen]
        rules = amending.amend(campaign.rules, *layers)
        title = "The house rules changed, for battles reported from now on"
        setup.change_rules(viewer, rules, title, _summary(chosen))
        _save_draft(campaign, draft)


def _summary(changes: Sequence[Change]) -> str:
    sentences = [
        f"{entry.verb}: {entry.title} ({'; '.join(entry.lines)})"
        if 0 < len(entry.lines) < 4 and not entry.is_new
        else f"{entry.verb}: {entry.title}"
        for change in changes
        for entry in change.entries
    ]
    text = shorten(". ".join(sentences) + ".", LONGEST_REASON, placeholder=" …")
    return one_line(text, "reason", LONGEST_REASON)


@writes
def discard(viewer: Viewer, seen: str = "") -> None:
    """With nothing named, even a draft that no longer fits the rules goes."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    waiting = queries.waiting(campaign) if seen else []
    dropped = picked(waiting, seen)
    kept = [change.layer for change in waiting if change not in dropped]
    _save_draft(campaign, amending.amend(campaign.rules, *kept))
