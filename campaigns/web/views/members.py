"""Invitations, members and Zones."""

from functools import partial

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from campaigns.locating import fog_safe
from campaigns.models import Member
from campaigns.permissions import Viewer, member_of
from campaigns.queries.invitations import invited_to, require_open_to_newcomers
from campaigns.rate_limits import limit_code_guesses
from campaigns.services import founding, members, zones
from campaigns.web.confirming import confirm_then
from campaigns.web.forms.common import InviteForm
from campaigns.web.pages import (
    action,
    campaign_view,
    number,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from gangs.models import Gang
from rules.errors import Forbidden, Invalid, Refusal, why_not


def join(request: HttpRequest, code: str) -> HttpResponse:
    """One page for both kinds of link: a campaign's invitation, and a gang's claim link."""
    try:
        with limit_code_guesses(request):
            campaign, gang = invited_to(code)
    except Invalid as missing:
        return render(request, "campaigns/join.html", {"why": missing.message}, status=404)
    user = request.user if request.user.is_authenticated else None
    if not gang and member_of(campaign, user):
        return redirect(campaign)
    try:
        if not gang:
            require_open_to_newcomers(campaign)
        members.require_not_removed(campaign, user)
    except Refusal as closed:
        status = 403 if isinstance(closed, Forbidden) else 409
        return render(request, "campaigns/join.html", {"why": closed.message}, status=status)
    why_full = "" if gang else why_not(founding.require_room, campaign)
    if request.method == "POST":
        if user is None:
            return redirect_to_login(request.path)
        try:
            if gang:
                return redirect(founding.claim_gang(Viewer(campaign, user), code))
            members.join(user, code)
            if why_full:
                return redirect_saying(request, gettext("You have joined."), campaign)
            return redirect("found-gang", campaign.pk)
        except Refusal as refusal:
            messages.error(request, refusal.message)
    context = {"inviting": campaign, "gang": gang, "why_full": why_full}
    return render(request, "campaigns/join.html", context)


@campaign_view
@fog_safe
def member_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_member()
    campaign, form = viewer.campaign, InviteForm(posted(request))
    if form.is_bound:
        viewer.require_arbitrator()
    if form.is_valid():
        with refusals_on(form):
            members.invite(viewer, form.cleaned_data["emails"])
            return redirect_saying(
                request, gettext("The invitations are in the outbox."), "members", campaign.pk
            )
    everyone = list(campaign.members.select_related("user").order_by("pk"))
    gangs = list(campaign.gangs.filter(retired=False).order_by("name"))
    link = settings.SITE_URL + reverse("join", args=[campaign.invite_code])
    code = segno.make(link).svg_inline(
        light="#fff", omitsize=True, title=gettext("QR code of the link")
    )
    return show(
        request,
        viewer,
        "campaigns/members.html",
        form=form,
        link=link,
        qr=mark_safe(code),
        members=[m for m in everyone if m.is_active],
        removed=[m for m in everyone if m.standing == Member.Standing.REMOVED],
        gangs=gangs,
        gang_of={gang.player_id: gang for gang in gangs},
        zones=list(campaign.zones.all()),
        can_draw=not zones.why_no_draw(campaign),
        lacks_arbitrator=not members.has_arbitrator(campaign),
    )


@action
def renew_invitation(request: HttpRequest, viewer: Viewer) -> str:
    members.renew_invitation(viewer)
    return gettext("The old link no longer works.")


@action
def renew_claim_link(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    members.renew_claim_link(viewer, gang)
    return gettext("The old link no longer works.")


def _if_last_arbitrator(viewer: Viewer, member: Member) -> str:
    others = viewer.campaign.members.active().exclude(pk=member.pk)
    if member.role != Member.Role.ARBITRATOR or others.filter(role=member.role).exists():
        return ""
    return gettext(
        "No arbitrator will be left. Reports will stand once all sides confirm them, and any "
        "member can become the arbitrator."
    )


def _set_role(request: HttpRequest, viewer: Viewer, member: Member, role: str) -> None:
    act = partial(members.set_role, member=member, role=role)
    if role == member.role or (role == Member.Role.ARBITRATOR and not viewer.campaign.is_fogged):
        act(viewer)
    elif role == Member.Role.PLAYER and member == viewer.member:
        confirm_then(
            request,
            viewer,
            act,
            gettext("Step down as arbitrator"),
            gettext("You can then no longer approve reports or change the campaign."),
            _if_last_arbitrator(viewer, member),
            undoing=gettext("Any arbitrator can appoint you again."),
        )
    elif role == Member.Role.PLAYER:
        confirm_then(
            request,
            viewer,
            act,
            gettext("End the arbitrating of %(member)s") % {"member": member},
            gettext("They can then no longer approve reports or change the campaign."),
            _if_last_arbitrator(viewer, member),
            undoing=gettext("Any arbitrator can appoint them again."),
        )
    else:
        confirm_then(
            request,
            viewer,
            act,
            gettext("Make %(member)s an arbitrator") % {"member": member},
            gettext("They will see every gang's secrets."),
            undoing=gettext("Their arbitrating can be ended, but what they saw stays seen."),
        )


@require_POST
@campaign_view
@fog_safe
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    confirm_then(
        request,
        viewer,
        members.leave,
        gettext("Leave %(campaign)s") % {"campaign": viewer.campaign},
        gettext("Any gang of yours stays in the books, with its battles."),
        _if_last_arbitrator(viewer, viewer.require_member()),
        undoing=gettext("Join again by the invitation link, and it is yours again."),
    )
    return redirect_saying(
        request, gettext("You have left %(campaign)s.") % {"campaign": viewer.campaign}, "home"
    )


@action
@fog_safe
def change_member(request: HttpRequest, viewer: Viewer, member: Member) -> str:
    button = request.POST.get("do", "")
    if button in Member.Role.values:
        _set_role(request, viewer, member, button)
        if button == Member.Role.ARBITRATOR:
            return gettext("%(member)s is now an arbitrator.") % {"member": member}
        return gettext("%(member)s is now a player.") % {"member": member}
    viewer.require_arbitrator()
    if button == "remove":
        confirm_then(
            request,
            viewer,
            partial(members.remove_member, member=member),
            gettext("Remove %(member)s") % {"member": member},
            gettext("They stop being a member, and the invitation link no longer admits them."),
            undoing=gettext("“Allow back” lets them join again, and take back their gang."),
        )
        return gettext("%(member)s was removed. Their gang and its history stay.") % {
            "member": member
        }
    if button == "readmit":
        members.readmit(viewer, member)
        return gettext("%(member)s can use the invitation link again.") % {"member": member}
    raise Invalid(gettext("Choose what to do."))


@action
def arrange_zones(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    campaign, form = viewer.campaign, request.POST
    group = {"group": campaign.game_format.standings.grouping}
    if "draw" in form:
        confirm_then(
            request,
            viewer,
            zones.draw_zones,
            gettext("Draw the %(group)ss") % group,
            gettext("The gangs are placed at random, and the start does not draw again."),
            undoing=gettext("You can move any gang afterwards."),
        )
        return gettext("The %(group)ss are drawn.") % group
    known = list(campaign.zones.all())
    names = {z.pk: form.get(f"zone-{z.pk}", z.name) for z in known}
    places = {g.pk: zone for g in campaign.gangs.all() if (zone := number(request, f"gang-{g.pk}"))}

    def arrange(viewer: Viewer) -> None:
        zones.arrange_zones(viewer, names, places)
        if form.get("new", "").strip():
            zones.add_zone(viewer, form["new"])

    if removed := [zone.name for zone in known if not names[zone.pk].strip()]:
        confirm_then(
            request,
            viewer,
            arrange,
            gettext("Remove %(names)s") % {"names": ", ".join(removed)},
            gettext("Any gangs there are shared among the %(group)ss that are left.") % group,
            undoing=gettext("You can add it again, and move them back."),
        )
    else:
        arrange(viewer)
    return gettext("The %(group)ss are saved.") % group
