"""An import as it would be entered, worked out without saving anything."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.import_matches import GangMatch, GangMatcher
from campaigns.models import Campaign, Member
from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from campaigns.queries.calendar import require_unfinished
from gangs.compiled import compiled
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force, changes_to, world_of
from rules.data import layers
from rules.engine.resolution import Resolution
from rules.engine.state import LINKED, World
from rules.errors import Invalid, Refusal
from rules.formats.importer import Additions
from rules.games import catalogue
from rules.imports.statement import StatedFighter, StatedTerritory, Statement

TYPED = "Roster typed in"


@dataclass
class ImportPreview:
    statement: Statement
    additions: Additions
    resolution: Resolution
    warnings: list[str]
    arrivals: Sequence[GangMatch] = ()
    unclaimed: Sequence[StatedTerritory] = ()
    needs_approval: bool = False
    obstacle: str = ""
    """Why it cannot be entered just now. It can still be sent to an arbitrator."""

    @property
    def changing(self) -> list[GangMatch]:
        return [each for each in self.arrivals if not each.is_repeat]

    @property
    def updated(self) -> list[Gang]:
        return [each.gang for each in self.changing if not each.is_new]

    @property
    def changes_anything(self) -> bool:
        named = any(each.is_new or each.new_name for each in self.changing)
        return bool(named or self.resolution.effects or self.additions.layer)

    @property
    def waits(self) -> bool:
        return self.needs_approval and self.changes_anything

    @cached_property
    def basis(self) -> int:
        """The latest ledger entry of the gangs that it updates, to detect a stale preview."""
        return changes_to(self.updated).values_list("pk", flat=True).first() or 0


def why_not_restated(campaign: Campaign, gangs: Collection[Gang]) -> str:
    """Why these gangs cannot be restated yet: a pending report has them, or a gang tied to them."""
    keys = {key for gang in gangs for key in (gang.key, *gang.state.ties)}
    battle = campaign.battles.filter(stage__in=Battle.WAITING, sides__gang__key__in=keys).first()
    return (
        _("A report must be settled first, or it could count twice: %(battle)s.")
        % {"battle": battle}
        if battle
        else ""
    )


def open_questions(gangs: Collection[Gang]) -> QuerySet[Side]:
    sides = Side.objects.filter(gang__in=gangs, battle__stage=Battle.Stage.APPROVED)
    return sides.exclude(left_open=[])


def preview_import(
    viewer: Viewer, statement: Statement, gang: Gang | None = None, mine: bool = False
) -> ImportPreview:
    """`gang` is the one to update, whatever the file calls it. A player's new gang is their own."""
    viewer.require_member()
    campaign, warnings = viewer.campaign, list(statement.warnings)
    importer, rules = campaign.game_format.require_importer(), campaign.rules
    require_unfinished(campaign)
    importer.check(rules, statement)
    if statement.prices:
        viewer.require_arbitrator()
        found = importer.prices(rules, statement.prices)
        return ImportPreview(
            statement, found, Resolution(rules, World(), ""), warnings + found.warnings
        )
    if not statement.gangs:
        raise Invalid(_("There is no gang in this file."), "file")
    arrivals = GangMatcher(viewer).admit(statement, gang, mine or not viewer.arbitrates, warnings)
    changing = [each for each in arrivals if not each.is_repeat]
    unclaimed = statement.unclaimed if viewer.arbitrates and changing else ()
    unclaimed = [replace(place, name=place.name[:100]) for place in unclaimed]
    additions = importer.additions(rules, [each.stated for each in changing], unclaimed)
    if additions.layer:
        rules = catalogue.parse(layers.overlay(rules.model_dump(mode="json"), additions.layer))
    resolution = Resolution(rules, world_of(campaign.pk, campaign.gangs.all()), "founding")
    house_called = cache(partial(importer.house, rules))
    for each in (each for each in changing if each.is_new):
        each.gang.house = house_called(each.stated.house) or ""
        _found(campaign, resolution, each)
    resolution = Resolution(rules, resolution.world, "preview", cycle=campaign.cycle)
    import_preview = ImportPreview(statement, additions, resolution, warnings, arrivals, unclaimed)
    warnings += restate(campaign, resolution, import_preview)
    # A linked gang's file is only a reading, which changes nothing that a report pays.
    if updated := [each for each in import_preview.updated if not each.state[LINKED]]:
        is_file = statement.source != TYPED
        import_preview.needs_approval = bool(campaign.cycle and is_file and not viewer.arbitrates)
        if import_preview.changes_anything:
            import_preview.obstacle = why_not_restated(campaign, updated)
    if import_preview.changes_anything and open_questions(updated).exists():
        warnings.append(_("Earnings and spending of approved battles can no longer be added late."))
    return import_preview


def _found(campaign: Campaign, resolution: Resolution, arrival: GangMatch) -> None:
    gang, budget = arrival.gang, resolution.rules.budget
    world = World({**resolution.world.gangs, gang.key: gang.state}, resolution.world.holdings)
    resolution.world = campaign.game_format.seen_in_founding(world, gang.key)
    campaign.game_format.found(
        resolution, gang.key, *((0, budget) if gang.has_roster else (budget, 0))
    )
    resolution.world = world.updated(resolution.world)


def restate(campaign: Campaign, resolution: Resolution, import_preview: ImportPreview) -> list[str]:
    """Work out an import's effects. Both the preview and the entry use this."""
    stated = {each.gang.key: each.stated for each in import_preview.changing}
    new = [each.gang.key for each in import_preview.changing if each.is_new]
    return campaign.game_format.require_importer().restate(
        resolution, stated, import_preview.unclaimed, new
    )


class Review:
    """An update that waits for an arbitrator, checked against the gang as it is now."""

    def __init__(self, viewer: Viewer, sent: Import) -> None:
        assert sent.gang is not None
        self.sent, self.gang = sent, sent.gang
        self.since = list(changes_to([sent.gang]).filter(pk__gt=sent.basis))
        self.import_preview: ImportPreview | None = None
        try:
            self.import_preview = preview_import(viewer, sent.statement, sent.gang)
            self.obstacle = self.import_preview.obstacle
        except Refusal as refusal:
            self.obstacle = refusal.message
        if self.since and not self.obstacle:
            self.obstacle = _(
                "The books of %(gang)s have changed since this was sent, and it could wipe "
                "that out. Their player must check it and send it again."
            ) % {"gang": sent.gang}


@compiled
def waiting(campaign: int) -> QuerySet[Import]:
    sent = Import.objects.filter(campaign=campaign, stage=Import.Stage.WAITING)
    return sent.select_related("gang", "by")


@compiled
def sent_for(gang: int) -> QuerySet[Import]:
    return Import.objects.filter(gang=gang).only("stage", "reason")


@compiled
def flagged(campaign: int, cycle: int) -> QuerySet[Batch]:
    """A Cycle's imports and changes of tracking that no arbitrator has had to approve."""
    batches = batches_in_force(campaign).filter(kind=Batch.Kind.IMPORT, cycle=cycle)
    arbitrators = Member.objects.filter(campaign=campaign, role="arbitrator").values("user")
    return batches.exclude(Q(flags=[]) | Q(actor__in=arbitrators)).order_by("-pk")


def draft_of(campaign: Campaign, gang: Gang) -> tuple[list[StatedFighter], list[str]]:
    """The fighters and stash typed in so far. They begin as the roster that was archived."""
    if draft := campaign.imports.filter(gang=gang, stage=Import.Stage.DRAFT).first():
        stated = draft.statement.gangs[0]
        return list(stated.fighters or ()), list(stated.stash)
    resolution = Resolution(campaign.rules, world_of(campaign.pk, [gang]), "")
    return campaign.game_format.require_roster_importer().archived(resolution, gang.key)
