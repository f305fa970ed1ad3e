"""Under fog of war, a viewer sees only their own battles, and only their own part in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from django.db.models import QuerySet

from battles.models import Battle, Challenge, Side
from battles.queries.preview import Preview, ReportInput, preview
from battles.queries.queue import PendingReport, resolve_queue
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.fog import seen
from gangs.models import Gang

Meeting = TypeVar("Meeting", Battle, Challenge)


def known(viewer: Viewer, meetings: Iterable[Meeting]) -> list[Meeting]:
    return [each for each in meetings if not viewer.in_fog or viewer.knows_pairing(each.pairing)]


def known_battles(viewer: Viewer, battles: QuerySet[Battle]) -> QuerySet[Battle]:
    if not viewer.in_fog:
        return battles
    return battles.filter(pk__in=Side.objects.filter(gang__in=viewer.own_gangs).values("battle"))


def known_challenges(viewer: Viewer, rows: QuerySet[Challenge]) -> QuerySet[Challenge]:
    if not viewer.in_fog:
        return rows
    pairings = viewer.campaign.challenges.values_list("pairing", flat=True).distinct()
    return rows.filter(pairing__in=[each for each in pairings if viewer.knows_pairing(each)])


def seen_pending(viewer: Viewer, pending: PendingReport) -> PendingReport:
    if not viewer.in_fog:
        return pending
    own = [each for each in pending.orders if viewer.knows(each.order.gang)]
    return replace(
        pending,
        resolution=seen(viewer, pending.resolution),
        orders=[replace(each, resolution=seen(viewer, each.resolution)) for each in own],
        behind=known(viewer, pending.behind),
    )


def seen_report(viewer: Viewer, battle: Battle) -> PendingReport | None:
    """None unless it waits."""
    resolved = resolve_queue(viewer.campaign, battles=[battle] if battle.is_waiting else [])
    return (
        seen_pending(viewer, resolved.report(battle.pk)) if battle.pk in resolved.outcomes else None
    )


def seen_preview(
    viewer: Viewer,
    report_input: ReportInput,
    editing: Battle | None = None,
    read: Sequence[Gang] = (),
) -> Preview:
    """In the fog, previewing other gangs' battle is refused: it would reveal who is fighting."""
    if not viewer.in_fog:
        return preview(viewer.campaign, report_input, editing, read)
    viewer.require_reporting([side.gang for side in report_input.sides])
    shown = preview(viewer.campaign, report_input, editing, read)
    return replace(shown, resolution=seen(viewer, shown.resolution))


def gangs_rolling_own_dice(campaign: Campaign, battle: Battle) -> set[str]:
    """In the fog, a gang's dice are not rolled until its own player has confirmed the report."""
    if not campaign.is_fogged:
        return set()
    return {gang.key for gang in battle.unconfirmed if gang.player_id}
