"""The job that reads roster tools. Nothing waits for it, so an outage holds up no Cycle."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from campaigns.links import addresses, fetching, linking, status
from campaigns.links.addresses import Address
from campaigns.models import Campaign, Sync
from campaigns.outages import raise_if_site_wide
from campaigns.permissions import Viewer, job_viewer
from campaigns.queries.calendar import swept
from gangs import clock
from gangs.models import Gang
from rules.engine.state import LINKED
from rules.errors import Refusal
from rules.imports.statement import Statement

logger = logging.getLogger(__name__)

BEFORE_CLOSE = timedelta(minutes=30)
CLAIM = timedelta(minutes=2)
"""How long a request is left to the worker that took it, before another may."""


def _closing() -> QuerySet[Gang]:
    """The linked gangs whose Cycle is about to close, and which have not been asked for."""
    soon = swept().filter(
        status=Campaign.Status.RUNNING, turns_at__lte=clock.now() + BEFORE_CLOSE, arrival=None
    )
    asked = Sync.objects.filter(gang=OuterRef("pk"), closing=OuterRef("campaign__cycle"))
    linked = Gang.objects.filter(campaign__in=soon, retired=False, counters__has_key=LINKED)
    return linked.filter(~Exists(asked)).select_related("campaign")


def not_read_lately(campaign: Campaign) -> list[Gang]:
    """Those whose figures are older than they would be at a close on time."""
    since = clock.now() - BEFORE_CLOSE
    return [
        link.gang
        for link in status.all_links(campaign)
        if link.can_be_read and settings.READS_ROSTERS
        if not (link.sync and link.sync.read_at and link.sync.read_at >= since)
    ]


def _due() -> QuerySet[Sync]:
    return Sync.objects.filter(due_at__lte=clock.now()).order_by("due_at", "pk")


def has_work() -> bool:
    wanted = map(addresses.find, _due().values_list("address", flat=True))
    tools = {address.tool for address in wanted if address}
    return any(map(fetching.has_room, tools)) or _closing().exists()


def read_due() -> None:
    """As many as the tools' rate limits allow. The next sweep finds the rest."""
    for gang in _closing():
        linking.request_closing_reading(job_viewer(gang.campaign), gang)
    while claimed := _claim():
        _read(*claimed)


def _claim() -> tuple[Sync, Address] | None:
    """Campaigns come last, since one request then serves all the gangs that fell back on it."""
    wanted = [(sync, found) for sync in _due() if (found := addresses.find(sync.address))]
    wanted.sort(key=lambda each: bool(each[0].gang_id and each[1].kind.is_campaign))
    rooms = {tool: fetching.has_room(tool) for tool in {address.tool for _sync, address in wanted}}
    for sync, address in wanted:
        if rooms[address.tool] and fetching.take_turn(address.tool) and _take(sync):
            return sync, address
    return None


def _take(sync: Sync) -> bool:
    now = clock.now()
    return bool(_due().filter(pk=sync.pk).update(due_at=now + CLAIM, tried_at=now))


def _update(sync: Sync, **fields: object) -> None:
    """Unless another address has been asked for meanwhile."""
    Sync.objects.filter(pk=sync.pk, address=sync.address).exclude(due_at=None).update(**fields)


def _read(first: Sync, address: Address) -> None:
    syncs = [first, *filter(_take, _due().filter(address=first.address))]
    try:
        statement = fetching.fetch(address)
    except fetching.Unread as unread:
        for sync in syncs:
            _fail(sync, address, unread)
        return
    for sync in syncs:
        try:
            warnings = _enter(sync, address, statement)
        except Refusal as refusal:
            _update(sync, due_at=None, error=refusal.message)
        except Exception as error:  # One campaign's fault must not stop the others.
            raise_if_site_wide(error)
            logger.exception("A reading for campaign %s could not be entered", sync.campaign_id)
            _update(sync, due_at=None, error=_("It was read, but could not be entered."))
        else:
            _update(sync, due_at=None, error="", read_at=clock.now(), warnings=warnings)


def _fail(sync: Sync, address: Address, unread: fetching.Unread) -> None:
    if isinstance(unread, fetching.Throttled):
        _update(sync, due_at=clock.now(), error=str(unread))
        return
    is_worth_another = isinstance(unread, fetching.Unavailable) and not address.kind.is_campaign
    link = status.link_of(sync.campaign, sync.gang) if sync.gang and is_worth_another else None
    if link and link.listed_in:
        _update(sync, due_at=clock.now(), address=str(link.listed_in))
    else:
        _update(sync, due_at=None, error=str(unread))


def _enter(sync: Sync, address: Address, statement: Statement) -> list[str]:
    if sync.gang:
        return linking.enter_reading(job_viewer(sync.campaign), sync.gang, address, statement)
    assert sync.member is not None
    viewer = Viewer(sync.campaign, sync.member.user, sync.member)
    return linking.bring_in(viewer, address, statement, sync.mine)
