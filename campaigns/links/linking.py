"""Linking gangs, and entering what their roster tools say. Nothing here uses the network."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.utils.translation import gettext as _

from battles.services.imports import enter_import
from campaigns.links import addresses, status
from campaigns.links.addresses import MUNDA_MANAGER, Address
from campaigns.links.status import TICKS, Link
from campaigns.locking import writes
from campaigns.models import Campaign, Sync
from campaigns.permissions import Viewer
from campaigns.queries.calendar import require_unfinished
from campaigns.services.bookkeeping import enter_effects, resolve_step
from campaigns.services.founding import LARGEST_FIGURE
from gangs import clock, text
from gangs.models import Batch, Gang
from gangs.services import register
from rules.engine.resolution import Resolution
from rules.engine.state import LINKED
from rules.errors import Conflict, Invalid
from rules.imports import linked
from rules.imports.name_matching import loosely
from rules.imports.statement import StatedGang, Statement

REST = timedelta(minutes=1)
"""The least time between two requests for one address."""


def _enter(
    viewer: Viewer,
    gang: Gang,
    step: Callable[[Resolution], None],
    title: str,
    kind: str = Batch.Kind.NOTICE,
    reason: str = "",
) -> None:
    gang.refresh_from_db()
    scope = f"l{viewer.campaign.batches.count()}"
    resolution, _result = resolve_step(viewer, scope, [gang], step)
    if enter_effects(viewer, resolution, scope, kind, title, reason=reason):
        gang.refresh_from_db()


def require_links(campaign: Campaign) -> None:
    if not campaign.game_format.takes_links:
        raise Conflict(
            _("Gangs cannot be linked in %(format)s. Import the gang's file instead.")
            % {"format": campaign.game_format.name}
        )
    require_unfinished(campaign)


def _require_link(viewer: Viewer, gang: Gang) -> Link:
    gang.refresh_from_db()
    viewer.require_acting_for(gang)
    if link := status.link_of(viewer.campaign, gang):
        return link
    raise Conflict(_("%(gang)s are not linked to a roster tool.") % {"gang": gang})


def _ask_for(sync: Sync, address: Address) -> None:
    """Asking again while a request is due, or under way, adds none."""
    now = clock.now()
    if not (sync.due_at and sync.address == str(address)):
        sync.due_at = max(now, sync.tried_at + REST) if sync.tried_at else now
    sync.address = str(address)
    sync.save()


def _sync_of(gang: Gang) -> Sync:
    return Sync.objects.filter(gang=gang).first() or Sync(campaign_id=gang.campaign_id, gang=gang)


def require_may_link(viewer: Viewer, gang: Gang) -> None:
    viewer.require_acting_for(gang)
    require_links(viewer.campaign)
    if gang.retired:
        raise Conflict(_("%(gang)s have retired.") % {"gang": gang})


@writes
def link_gang(viewer: Viewer, gang: Gang, url: str) -> None:
    """With a Munda Manager campaign's address, the gang is found there by its name."""
    gang.refresh_from_db()
    require_may_link(viewer, gang)
    address, known = addresses.parse(url), status.all_links(viewer.campaign)
    listed_in = None
    if address.kind.is_campaign:
        listed_in = address
        # A gang that is linked by its own address keeps that one.
        own = (each.address for each in known if each.gang == gang)
        address = next(
            (a for a in own if a.tool == MUNDA_MANAGER and not a.kind.is_campaign), address
        )
    elif address.tool == MUNDA_MANAGER:
        nearest = sorted(known, key=lambda each: each.gang != gang)
        listed_in = next((each.listed_in for each in nearest if each.listed_in), None)
    _link(viewer, gang, address, listed_in, known)
    if address.kind.data:
        _ask_for(_sync_of(gang), address)


def _link(
    viewer: Viewer, gang: Gang, address: Address, listed_in: Address | None, known: Sequence[Link]
) -> None:
    for other in known:
        if other.gang == gang and (other.address, other.listed_in) == (address, listed_in):
            return
        is_same = other.address.source_id == address.source_id and not address.kind.is_campaign
        if is_same and other.gang != gang:
            raise Conflict(
                _("%(gang)s are already linked to that address.") % {"gang": other.gang}, "url"
            )
    step = partial(
        linked.link,
        gang=gang.key,
        tool=address.tool.name,
        address=str(address),
        campaign=str(listed_in or ""),
    )
    _enter(viewer, gang, step, f"{gang} linked to {address.tool.name}")
    _forget(gang)
    if not address.kind.is_campaign:
        register.trace(gang, address.source_id)


def _forget(gang: Gang) -> None:
    """When it was last tried is kept, so that linking again is no way to ask more often."""
    Sync.objects.filter(gang=gang).update(due_at=None, read_at=None, error="", warnings=[])


@writes
def unlink_gang(viewer: Viewer, gang: Gang) -> None:
    gang.refresh_from_db()
    viewer.require_acting_for(gang)
    if gang.state[LINKED]:
        require_unfinished(viewer.campaign)
        _enter(viewer, gang, partial(linked.unlink, gang=gang.key), f"{gang} unlinked")
        _forget(gang)


@writes
def request_reading(viewer: Viewer, gang: Gang) -> None:
    link = _require_link(viewer, gang)
    require_unfinished(viewer.campaign)
    if not link.can_be_read:
        raise Conflict(
            _("%(tool)s has no export for Turfbook to read. Update the figures by hand.")
            % {"tool": link.address.tool.name}
        )
    _ask_for(_sync_of(gang), link.address)


@writes
def request_all_readings(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    require_unfinished(viewer.campaign)
    for link in status.all_links(viewer.campaign):
        if link.can_be_read:
            _ask_for(_sync_of(link.gang), link.address)


@writes
def request_closing_reading(viewer: Viewer, gang: Gang) -> None:
    gang.refresh_from_db()
    sync = _sync_of(gang)
    sync.closing = viewer.campaign.cycle
    if (link := status.link_of(viewer.campaign, gang)) and link.can_be_read:
        _ask_for(sync, link.address)
    else:
        sync.save()


@writes
def request_gangs(viewer: Viewer, url: str, mine: bool = False) -> None:
    """Bring in the gang at an address or, for an arbitrator, a whole Munda Manager campaign."""
    member = viewer.require_member()
    require_links(viewer.campaign)
    address = addresses.parse(url)
    if address.kind.is_campaign and not viewer.arbitrates:
        raise Invalid(_("That is a whole campaign's address. Paste your gang's own."), "url")
    if not address.kind.data:
        raise Invalid(
            _("%(tool)s has no export. Found the gang by hand, and then link it from its page.")
            % {"tool": address.tool.name},
            "url",
        )
    sync = Sync.objects.filter(member=member).first() or Sync(member=member)
    sync.campaign, sync.mine = viewer.campaign, mine or not viewer.arbitrates
    sync.read_at, sync.error, sync.warnings = None, "", []
    _ask_for(sync, address)


@writes
def tick_off(viewer: Viewer, /, gang: Gang, number: int, **figures: int) -> None:
    """The arguments are the list as it was shown. A second tick of that list does nothing."""
    link = _require_link(viewer, gang)
    if max(map(abs, figures.values())) > LARGEST_FIGURE:
        raise Invalid(_("That is not the list that was shown."), "credits")

    def step(resolution: Resolution) -> None:
        linked.tick_off(resolution, gang.key, **figures)
        if resolution.effects:
            resolution.adjust(gang.key, TICKS, 1, "")

    if number == link.number:
        title = f"{gang} entered their list in {link.address.tool.name}"
        _enter(viewer, gang, step, title, Batch.Kind.IMPORT)


@writes
def accept_growth(viewer: Viewer, gang: Gang, amount: int, reason: str) -> None:
    viewer.require_arbitrator()
    if amount <= 0 or amount != _require_link(viewer, gang).unexplained:
        raise Conflict(_("The figure has changed since this page was shown. Check it again."))

    def step(resolution: Resolution) -> None:
        linked.accept_growth(resolution, gang.key, amount)
        if viewer.plays(gang):
            resolution.flags.append("An arbitrator adjusted their own gang.")

    title = f"The wealth of {gang} accepted"
    _enter(viewer, gang, step, title, Batch.Kind.ADJUSTMENT, text.reason(reason))


def _read(viewer: Viewer, gang: Gang, address: Address, stated: StatedGang) -> None:
    step = partial(linked.read, gang=gang.key, stated=stated)
    _enter(viewer, gang, step, f"{gang} read from {address.tool.name}", Batch.Kind.IMPORT)


def _is_theirs(gang: Gang, stated: StatedGang) -> bool:
    if gang.source_id.startswith(f"{MUNDA_MANAGER.slug}:"):
        return gang.source_id == stated.source_id
    return loosely(gang.name) == loosely(stated.name)


@writes
def enter_reading(viewer: Viewer, gang: Gang, address: Address, statement: Statement) -> list[str]:
    """Return warnings. The link may have changed while its address was being read."""
    require_unfinished(viewer.campaign)
    link = _require_link(viewer, gang)
    if address not in (link.address, link.listed_in):
        return []
    if not address.kind.is_campaign:
        _read(viewer, gang, address, statement.gangs[0])
        return []
    listed = [each for each in statement.gangs if _is_theirs(gang, each)]
    if len(listed) != 1:
        raise Conflict(
            _("%(tool)s does not show this gang, and its campaign there does not list it by name.")
            % {"tool": address.tool.name}
        )
    if link.address.kind.is_campaign and (own := addresses.of_source(listed[0].source_id)):
        _link(viewer, gang, own, address, status.all_links(viewer.campaign))
    _read(viewer, gang, address, listed[0])
    return [_("The figures came from the campaign's list of gangs, which names no fighters.")]


@writes
def bring_in(viewer: Viewer, address: Address, statement: Statement, mine: bool) -> list[str]:
    """Found the gangs that are new, and link them all. Return warnings."""
    campaign, warnings = viewer.campaign, list[str]()
    require_links(campaign)

    def known(stated: StatedGang) -> Gang | None:
        own = filter(viewer.acts_for, campaign.gangs.filter(retired=False))
        found = [g for g in own if g.source_id == stated.source_id or _is_theirs(g, stated)]
        return max(found, key=lambda gang: gang.source_id == stated.source_id, default=None)

    if new := [stated for stated in statement.gangs if not known(stated)]:
        # Once a gang is here, its territories and the pool are Turfbook's to keep.
        pool = statement.unclaimed if len(new) == len(statement.gangs) else ()
        arriving = replace(statement, gangs=new, unclaimed=pool)
        is_own = mine and not address.kind.is_campaign
        if preview := enter_import(viewer, arriving, None, is_own)[1]:
            warnings += [*preview.warnings, *preview.additions.unmatched]
    for stated in statement.gangs:
        own = addresses.of_source(stated.source_id) if address.kind.is_campaign else address
        if (gang := known(stated)) is None or own is None:
            continue
        links = status.all_links(campaign)
        listed_in = address if address.kind.is_campaign else None
        if own.tool == MUNDA_MANAGER and not listed_in:
            listed_in = next((each.listed_in for each in links if each.listed_in), None)
        _link(viewer, gang, own, listed_in, links)
        _read(viewer, gang, own, stated)
        sync = _sync_of(gang)
        sync.address, sync.read_at, sync.error = str(own), clock.now(), ""
        # The campaign's list names no fighters, so each gang's own address is read next.
        sync.due_at = clock.now() if address.kind.is_campaign else None
        sync.save()
    return warnings
