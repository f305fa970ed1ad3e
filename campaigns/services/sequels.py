"""Campaigns made from another: the one that follows it, and a copy."""

from datetime import datetime

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext

from campaigns.delivery import outbox
from campaigns.locking import writes
from campaigns.models import Campaign, Member, Message
from campaigns.permissions import Viewer
from campaigns.queries.lineage import sequel_of
from campaigns.queries.newsletter import subscribers
from campaigns.services import setup
from campaigns.services.bookkeeping import log_notice
from campaigns.services.front.lore import copy_pages
from rules.errors import Conflict


def _create_like(
    viewer: Viewer, name: str, starts_at: datetime | None, token: str = ""
) -> Campaign:
    campaign = viewer.campaign
    copied = {setting: getattr(campaign, setting) for setting in setup.SETTINGS}
    copied |= {"name": name, "starts_at": starts_at, "cycles": campaign.cycles}
    if campaign.game_format.standings.grouping != "Team":
        copied["zoning"] = Campaign.Zoning.DRAW
    zones = [zone.name for zone in campaign.zones.all()]
    other = setup.create_campaign(
        viewer.require_member().user, campaign.format, copied, zones, token
    )
    # A form sent again finds the campaign that it made, whose rules may have moved on.
    if not other.batches.exists():
        other.book_id, other.snapshot_id = campaign.book_id, campaign.snapshot_id
        if campaign.game_format.calendar.length == "phases":
            other.schedule = campaign.schedule
        other.night_weekday, other.night_time = campaign.night_weekday, campaign.night_time
        other.night_place = campaign.night_place
        other.save()
        copy_pages(campaign, other)
    return other


@writes
def copy_campaign(viewer: Viewer, name: str, token: str = "") -> Campaign:
    """It has the same Zones, rules and settings, and no member but its maker."""
    viewer.require_arbitrator()
    return _create_like(viewer, name, None, token and f"{token} {name}")


def untold(viewer: Viewer) -> list[Member]:
    """The other members whom no email about a sequel would reach."""
    others = viewer.campaign.members.active().exclude(user=viewer.user).select_related("user")
    return list(
        others.exclude(pk__in=subscribers(viewer.campaign)) if settings.MAIL_IS_SENT else others
    )


def require_ready_for_sequel(campaign: Campaign) -> None:
    if not campaign.game_format.labels.sequel:
        raise Conflict(
            gettext("%(format)s has no next round. Set up a new campaign instead.")
            % {"format": campaign.game_format.name}
        )
    if campaign.status != Campaign.Status.FINISHED:
        raise Conflict(gettext("This campaign is not over yet."))
    if campaign.cycle_set.filter(wound_up=False).exists():
        raise Conflict(gettext("Settle the reports that are waiting first."))


@writes
def open_sequel(viewer: Viewer, name: str, starts_at: datetime | None = None) -> Campaign:
    """It has the same members, Zones, rules and settings. Each player registers a gang afresh."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if opened := sequel_of(campaign):
        return opened
    require_ready_for_sequel(campaign)
    sequel = _create_like(viewer, name, starts_at)
    sequel.previous = campaign
    sequel.save()
    for member in campaign.members.active().select_related("user"):
        kept = {"role": member.role, "subscribed": member.subscribed}
        sequel.members.update_or_create(defaults=kept, user=member.user)
    log_notice(viewer, f"Registration opened for {sequel}")
    context = {"campaign": campaign, "sequel": sequel, "site": settings.SITE_URL}
    outbox.post(
        Message(
            campaign=sequel,
            key=f"sequel:{sequel.pk}",
            recipient=member.user.email,
            subject=gettext("Register your gang for %(sequel)s") % {"sequel": sequel},
            text=render_to_string("mail/sequel.txt", context),
        )
        for member in subscribers(campaign).exclude(user=viewer.user)
    )
    return sequel
