"""Joining, leaving and roles."""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext

from campaigns import rate_limits
from campaigns.delivery import outbox
from campaigns.locking import writes
from campaigns.models import Campaign, Member, Message
from campaigns.permissions import Viewer
from campaigns.queries.invitations import require_open_to_newcomers
from campaigns.services.bookkeeping import log_notice, mark_unsettled
from gangs import clock
from gangs.compiled import compiled
from gangs.models import Gang, new_code
from gangs.services import register
from rules.errors import Conflict, Forbidden, Invalid

INVITATIONS_AT_ONCE = 100
INVITATIONS_TO_ONE_ADDRESS = 3
"""In a day, from one campaign."""

Role, Standing = Member.Role, Member.Standing


def join(user: User, invite_code: str) -> Campaign:
    campaign = Campaign.objects.filter(invite_code=invite_code).first()
    if campaign is None:
        raise Invalid(
            gettext("No campaign has that invitation code. Ask for a new link."), "invite_code"
        )
    admit(Viewer(campaign, user))
    return campaign


def require_not_removed(campaign: Campaign, user: User | None) -> None:
    if user and campaign.members.filter(user=user, standing=Standing.REMOVED).exists():
        raise Forbidden(
            gettext("You were removed from this campaign. An arbitrator can let you back in.")
        )


@writes
def admit(viewer: Viewer, claiming: bool = False) -> Member:
    """Admit someone with an invitation or a claim link. One who left gets their gang back."""
    if not claiming:
        require_open_to_newcomers(viewer.campaign)
    require_not_removed(viewer.campaign, viewer.user)
    member, _ = viewer.campaign.members.get_or_create(user=viewer.user)
    gang, member.former_gang = member.former_gang, None
    if gang and gang.player_id is None and not claiming:
        register.hand_over(gang, viewer.user)
        log_notice(viewer, f"{gang} have their player back", gang)
    member.standing = Standing.ACTIVE
    member.save()
    return member


def _depart(viewer: Viewer, member: Member, standing: str) -> None:
    """Their gang and its history stay, for an arbitrator to run, hand over or retire."""
    for gang in viewer.campaign.gangs.filter(player=member.user):
        member.former_gang = member.former_gang if gang.retired else gang
        register.hand_over(gang, None)
        log_notice(viewer, f"{gang} no longer have a player", gang)
    member.standing, member.role = standing, Role.PLAYER
    member.save()
    mark_unsettled(viewer)


@writes
def leave(viewer: Viewer) -> None:
    _depart(viewer, viewer.require_member(), Standing.LEFT)


@writes
def remove_member(viewer: Viewer, member: Member) -> None:
    viewer.require_arbitrator()
    member.refresh_from_db()
    if member == viewer.member:
        raise Conflict(gettext("You cannot remove yourself. Leave the campaign instead."))
    _depart(viewer, member, Standing.REMOVED)


@writes
def readmit(viewer: Viewer, member: Member) -> None:
    """Let a removed member use the invitation again."""
    viewer.require_arbitrator()
    Member.objects.filter(pk=member.pk, standing=Standing.REMOVED).update(standing=Standing.LEFT)


@compiled
def _arbitrators(campaign: int) -> QuerySet[Member, tuple[int]]:
    return Member.objects.active().filter(campaign=campaign, role=Role.ARBITRATOR).values_list("pk")


def has_arbitrator(campaign: Campaign) -> bool:
    return bool(_arbitrators(campaign))


@writes
def set_role(viewer: Viewer, member: Member, role: str) -> None:
    """Arbitrators appoint each other. Where none is left, a member may step up."""
    if member != viewer.member or has_arbitrator(viewer.campaign):
        viewer.require_arbitrator()
    member.refresh_from_db()
    if not member.is_active:
        raise Conflict(gettext("That person is no longer a member."))
    if viewer.campaign.is_fogged and role == Role.ARBITRATOR and member.role != role:
        for gang in viewer.campaign.gangs.filter(player=member.user, retired=False):
            log_notice(viewer, f"The player of {gang} became an arbitrator, and sees everything")
    member.role = role
    member.save()
    mark_unsettled(viewer)


def subscribe(member: Member, subscribed: bool) -> None:
    Member.objects.filter(pk=member.pk).update(subscribed=subscribed)


@writes
def renew_invitation(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    viewer.campaign.invite_code = new_code()
    viewer.campaign.save()


@writes
def renew_claim_link(viewer: Viewer, gang: Gang) -> None:
    viewer.require_arbitrator()
    gang.refresh_from_db()
    awaited = viewer.campaign.placeholders.filter(gang=gang, claim_code=gang.claim_code)
    register.hand_over(gang, gang.player)
    awaited.update(claim_code=gang.claim_code)


@writes
def invite(viewer: Viewer, addresses: Sequence[str]) -> None:
    """Mail the invitation link. One that is still in the outbox is tried now, and not doubled."""
    viewer.require_arbitrator()
    campaign, now = viewer.campaign, clock.now()
    require_open_to_newcomers(campaign)
    if len(addresses) > INVITATIONS_AT_ONCE:
        raise Invalid(
            gettext("Send at most %(most)s invitations at once.") % {"most": INVITATIONS_AT_ONCE},
            "emails",
        )
    wanted = {address.lower() for address in addresses}
    prefix = f"invite:{campaign.invite_code}:"
    earlier = campaign.messages.filter(key__startswith=prefix, recipient__in=wanted)
    waiting = earlier.filter(state=Message.State.WAITING)
    waiting.exclude(error="").update(due_at=now)
    wanted -= set(waiting.values_list("recipient", flat=True))
    today = earlier.filter(key__startswith=f"{prefix}{now:%Y-%m-%d}")
    counts = Counter(today.values_list("recipient", flat=True))
    if spent := sorted(each for each in wanted if counts[each] >= INVITATIONS_TO_ONE_ADDRESS):
        raise Invalid(
            gettext(
                "Nothing was sent, since an address gets at most %(most)s invitations a day. "
                "Leave out %(addresses)s, and pass the link on yourself."
            )
            % {"most": INVITATIONS_TO_ONE_ADDRESS, "addresses": ", ".join(spent)},
            "emails",
        )
    rate_limits.INVITATIONS.spend(viewer.require_member().user_id, len(addresses))
    link = settings.SITE_URL + reverse("join", args=[campaign.invite_code])
    context = {"campaign": campaign, "host": viewer.user, "link": link}
    outbox.post(
        Message(
            campaign=campaign,
            author=viewer.user,
            key=f"{prefix}{now:%Y-%m-%d}:{new_code()}",
            recipient=address,
            subject=gettext("You are invited to %(campaign)s") % {"campaign": campaign},
            text=render_to_string("mail/invitation.txt", context),
        )
        for address in sorted(wanted)
    )
