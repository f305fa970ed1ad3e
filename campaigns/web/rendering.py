"""Ledger entries, dice and forms in the shape that templates show them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.forms.renderers import TemplatesSetting

from battles.queries.orders import may_cancel
from battles.queries.stored_queue.outcomes import WaitingOrder
from battles.services.rehearsal import Rehearsal
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.maps import PlaceNames
from gangs.models import Batch, Gang
from gangs.queries import describe_rolls
from rules.engine.changes import Changes, summarise
from rules.engine.effects import Line, Note
from rules.engine.resolution import Resolution


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@dataclass(frozen=True)
class Outcome:
    """What a batch did, or what a resolution would do."""

    changes: list[tuple[Gang | None, Changes]]
    rolls: list[dict[str, Any]]
    flags: Sequence[str] = ()
    reason: str = ""


def _outcome(
    campaign: Campaign,
    gangs: Iterable[Gang],
    lines: Iterable[Line],
    unrolled: Iterable[Note],
    rolls: list[dict[str, Any]],
    hide: Collection[str],
) -> Outcome:
    by_key: dict[str | None, Gang | None] = {**{gang.key: gang for gang in gangs}, None: None}
    changes = summarise(campaign.rules, lines, unrolled, hide)
    return Outcome(
        [(gang, changes[key]) for key, gang in by_key.items() if key in changes],
        [roll | {"gang": by_key[roll["gang"]]} for roll in rolls if roll["gang"] in by_key],
    )


def previewed(
    campaign: Campaign,
    gangs: Iterable[Gang],
    resolution: Resolution,
    places: PlaceNames | None = None,
    whole: bool = False,
) -> Outcome:
    """Unless it is `whole`, wins and losses are left out, since a report's heading gives them."""
    rolls = describe_rolls(resolution.dice_source.rolls)
    return _outcome(
        campaign,
        gangs,
        map(places.retold, resolution.lines) if places else resolution.lines,
        resolution.unrolled,
        rolls,
        () if whole else campaign.game_format.standings.record,
    )


def of_lines(
    campaign: Campaign, gangs: Iterable[Gang], lines: Iterable[Line], rolls: list[dict[str, Any]]
) -> Outcome:
    return _outcome(campaign, gangs, lines, (), rolls, campaign.game_format.standings.record)


def recorded(
    viewer: Viewer,
    gangs: Iterable[Gang],
    batch: Batch,
    whole: bool = True,
    places: PlaceNames | None = None,
) -> Outcome:
    hide = () if whole else viewer.campaign.game_format.standings.record
    read = fog.record(viewer, batch)
    lines = map(places.retold, read.lines) if places else read.lines
    outcome = _outcome(viewer.campaign, gangs, lines, (), read.rolls, hide)
    return replace(outcome, flags=read.flags, reason=read.reason)


def rehearsed(campaign: Campaign, rehearsal: Rehearsal) -> list[tuple[str, Outcome]]:
    """Each entry that an act would make, under its title. A notice is its title and reason."""
    gangs, shown = list(campaign.gangs.all()), []
    for batch, read in rehearsal.entries:
        lines = [line for line in read.lines if line.effect.reason != batch.title]
        is_explained = batch.kind == Batch.Kind.NOTICE and read.reason
        title = f"{batch.title}. {read.reason}" if is_explained else batch.title
        shown.append((title, _outcome(campaign, gangs, lines, (), [], ())))
    return shown


def waiting_orders(
    viewer: Viewer, orders: Iterable[WaitingOrder]
) -> list[tuple[WaitingOrder, bool]]:
    """Each waiting order, and whether this person can cancel it."""
    return [(each, may_cancel(viewer, each)) for each in orders]
