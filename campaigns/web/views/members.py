"""Invitations, members and Zones."""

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
from campaigns.queries.invitations import invited_to
from campaigns.rate_limits import limit_code_guesses
from campaigns.services import founding, members, zones
from campaigns.web.forms.common import InviteForm
from campaigns.web.pages import action, campaign_view, number, posted, refusals_on, show
from gangs.models import Gang
from rules.errors import Invalid, Refusal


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
    if request.method == "POST":
        if user is None:
            return redirect_to_login(request.path)
        try:
            if gang:
                return redirect(founding.claim_gang(Viewer(campaign, user), code))
            members.join(user, code)
            return redirect("found-gang", campaign.pk)
        except Refusal as refusal:
            messages.error(request, refusal.message)
    return render(request, "campaigns/join.html", {"inviting": campaign, "gang": gang})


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
            messages.success(request, gettext("The invitations are in the outbox."))
            return redirect("members", campaign.pk)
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
        lacks_arbitrator=not members.has_arbitrator(campaign),
        mail_is_sent=settings.MAIL_IS_SENT,
    )


@action
def renew_invitation(request: HttpRequest, viewer: Viewer) -> str:
    members.renew_invitation(viewer)
    return gettext("The old link no longer works.")


@action
def renew_claim_link(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    members.renew_claim_link(viewer, gang)
    return gettext("The old link no longer works.")


@require_POST
@campaign_view
@fog_safe
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    members.leave(viewer)
    messages.success(
        request, gettext("You have left %(campaign)s.") % {"campaign": viewer.campaign}
    )
    return redirect("home")


@action
@fog_safe
def change_member(request: HttpRequest, viewer: Viewer, member: Member) -> str:
    button = request.POST.get("do", "")
    if button in Member.Role.values:
        members.set_role(viewer, member, button)
        if button == Member.Role.ARBITRATOR:
            return gettext("%(member)s is now an arbitrator.") % {"member": member}
        return gettext("%(member)s is now a player.") % {"member": member}
    viewer.require_arbitrator()
    if button == "remove":
        members.remove_member(viewer, member)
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
    if "draw" in form:
        zones.draw_zones(viewer)
        return gettext("The %(group)ss are drawn.") % {
            "group": campaign.game_format.standings.grouping
        }
    names = {z.pk: form.get(f"zone-{z.pk}", z.name) for z in campaign.zones.all()}
    places = {g.pk: zone for g in campaign.gangs.all() if (zone := number(request, f"gang-{g.pk}"))}
    zones.arrange_zones(viewer, names, places)
    if form.get("new", "").strip():
        zones.add_zone(viewer, form["new"])
    return gettext("The %(group)ss are saved.") % {"group": campaign.game_format.standings.grouping}
