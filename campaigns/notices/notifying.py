"""Keeping notices in step with what is needed, mailing them, and answering one with a tap."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from battles.club_night import scheduling
from battles.models import Attendance, Challenge, Side
from battles.queries import silence
from battles.services import challenges, confirmation
from campaigns.delivery import outbox
from campaigns.locking import writes
from campaigns.models import Campaign, Message, Notice, Preferences, Watch
from campaigns.notices import inbox
from campaigns.notices.needs.finding import STALE, Needs
from campaigns.notices.needs.survey import Need
from campaigns.notices.nudges import write_nudge
from campaigns.permissions import Viewer, job_viewer
from campaigns.services import cycles
from gangs import clock
from rules.errors import Conflict

State, Pace = Notice.State, Preferences.Pace

WAITS = {
    Pace.EVENING.value: (timedelta(hours=2), timedelta(hours=6)),
    Pace.PROMPT.value: (timedelta(minutes=2), timedelta(minutes=10)),
}
"""For each pace: how long mail waits after the newest notice, and after the oldest.

A game lasts up to two hours.
"""


@writes
def refresh_notices(viewer: Viewer) -> None:
    """Bring every member's notices up to date."""
    campaign = viewer.campaign
    digest = inbox.digests(Campaign.objects.filter(pk=campaign.pk))[campaign.pk]
    needs = Needs(campaign)
    _save_notices(campaign, needs)
    Watch.objects.update_or_create({"digest": digest, "wake_at": needs.wake_at}, campaign=campaign)


def _save_notices(campaign: Campaign, needs: Needs) -> None:
    chosen = Preferences.objects.filter(user__memberships__campaign=campaign)
    paces = dict(chosen.values_list("user", "pace"))
    found = {(need.member.pk, need.key): need for need in needs.all}
    listed = {(need.member.pk, need.key) for need in needs.listed}
    for about, need in found.items():
        notice = needs.notices.get(about) or Notice(member=need.member, key=need.key)
        state = State.LISTED if about in listed else State.HIDDEN
        is_new = notice.pk is None or notice.stamp != need.stamp
        if is_new:
            _schedule_mail(notice, need, paces.get(need.member.user_id, Pace.EVENING))
        if is_new or (notice.state, notice.cycle) != (state, campaign.cycle):
            notice.state, notice.cycle = state, campaign.cycle
            notice.save()
    # One that has ended is kept for its Cycle, so that it is not mailed again if it comes back.
    gone = [notice for about, notice in needs.notices.items() if about not in found]
    rows = Notice.objects.filter(pk__in=[each.pk for each in gone if each.state != State.ENDED])
    rows.filter(latest_at__isnull=False).delete()
    rows.update(state=State.ENDED)
    past = [notice.pk for notice in gone if notice.cycle < campaign.cycle]
    Notice.objects.filter(pk__in=past).delete()


def _schedule_mail(notice: Notice, need: Need, pace: str) -> None:
    # Under `tick --now`, what somebody did was done by the real time, not at the one given.
    arose: datetime = min(clock.now(), need.since or timezone.now())
    quiet, longest = WAITS[pace]
    if need.is_urgent:
        quiet = longest = WAITS[Pace.PROMPT][0]
    notice.stamp, notice.raised_at = need.stamp, arose
    notice.quiet_at = arose + quiet if need.is_mailed else None
    notice.latest_at = arose + longest if need.is_mailed else None


@writes
def _needs_now(viewer: Viewer, user_id: int) -> list[Need]:
    member = viewer.campaign.members.get(user=user_id)
    return Needs(viewer.campaign, member).all if member.is_active else []


@transaction.atomic
def nudge(user_id: int) -> None:
    """Send one message for all that a person has yet to be told, and is still needed."""
    unmailed = inbox.unmailed_notices().filter(member__user=user_id)
    # Each campaign stays locked to the end. Taking them in order rules out a deadlock.
    campaigns = list(
        Campaign.objects.filter(pk__in=unmailed.values("member__campaign")).order_by("pk")
    )
    needs = [need for campaign in campaigns for need in _needs_now(job_viewer(campaign), user_id)]
    if not inbox.people_to_nudge().filter(member__user=user_id).exists():
        return
    unmailed = unmailed.filter(member__campaign__in=campaigns)
    unsent = set(unmailed.values_list("member", "key", "stamp"))
    unmailed.update(quiet_at=None, latest_at=None)
    user = User.objects.get(pk=user_id)
    preferences = Preferences.objects.get_or_create(user=user)[0]
    needs = [
        need
        for need in needs
        if (need.member.pk, need.key, need.stamp) in unsent
        if preferences.mails(need.member, need.kind)
    ]
    if needs and user.email and user.is_active:
        outbox.post([mail := write_nudge(preferences, needs)])
        # Mail that is only kept as a file tells nobody.
        for need in needs if settings.MAIL_IS_SENT else ():
            if isinstance(need.tap, Side) and silence.is_untold(need.tap):
                saved = Message.objects.get(key=mail.key, recipient=mail.recipient)
                confirmation.note_mail(job_viewer(need.tap.battle.campaign), need.tap, saved)


def rehearse_nudge(viewer: Viewer, user_id: int) -> None:
    """Write one campaign's part of the message and send nothing, to see whether that fails."""
    if needs := _needs_now(viewer, user_id):
        write_nudge(Preferences.objects.get_or_create(user_id=user_id)[0], needs)


@writes
def answer(viewer: Viewer, key: str, stamp: str) -> str:
    """Press a need's one button, provided that it is still as it was shown."""
    member = viewer.require_member()
    cycles.catch_up(viewer)
    need = Needs(viewer.campaign, member).require(key, stamp)
    if not need.button:
        raise Conflict(str(STALE))
    if isinstance(need.tap, Side):
        confirmation.confirm_report(viewer, need.tap.battle, need.tap.gang, int(stamp))
        done = _("You have confirmed it: %(battle)s.") % {"battle": need.tap.battle}
    elif isinstance(need.tap, Challenge):
        challenges.accept(viewer, need.tap)
        done = _("You have accepted the challenge of %(challenger)s.") % {
            "challenger": need.tap.challenger
        }
    elif isinstance(need.tap, Attendance):
        night = scheduling.answer(viewer, need.tap.night.usual_day, need.tap.gang, True)
        done = _("You are down for %(when)s.") % {"when": night.when}
    else:
        refresh_notices(viewer)
        member.notices.filter(key=key).update(state=State.HIDDEN, quiet_at=None, latest_at=None)
        return _("Cleared.")
    # At once, so that the count in the next page's header is right.
    refresh_notices(viewer)
    return done
