"""A gang's pages."""

from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from battles.queries.battles import LATEST, battles_of, latest_of
from battles.queries.fog import known_battles
from battles.queries.imports import sent_for, why_not_restated
from battles.queries.orders import latest_waiting, with_latest_orders
from battles.services.tracking import require_can_switch
from campaigns.links.status import link_of
from campaigns.locating import fog_safe, shows_strangers
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.queries.fog import known_batches, record
from campaigns.queries.lineage import forebears
from campaigns.services import founding
from campaigns.teams import table_for
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import (
    action,
    campaign_view,
    number,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from campaigns.web.rendering import waiting_orders
from gangs import queries
from gangs.models import Batch, Gang
from gangs.web.api.gangs import save_changes
from gangs.web.forms.gangs import (
    EditForm,
    FoundingForm,
)
from gangs.web.views.roster import GangView
from rules.data.schema import Ruleset
from rules.engine.named_fighters import serving
from rules.engine.state import TERRITORY
from rules.errors import Invalid, why_not
from rules.formats.rosters import named_card


@campaign_view
@fog_safe
def found_gang(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    member, campaign = viewer.require_member(), viewer.campaign
    query = request.GET
    arbitrated = "arbitrated" in query
    mine = not (arbitrated or "unclaimed" in query)
    if not mine:
        viewer.require_arbitrator()
    elif running := campaign.gangs.filter(player=member.user, retired=False).first():
        return redirect(running)
    if request.method != "POST":
        founding.require_may_found(viewer, mine, arbitrated)
    eligible = {} if arbitrated else forebears(campaign, member.user if mine else None)
    way = query.get("lineage", "")
    forebear = next((g for g in eligible.get(way, ()) if str(g.pk) == query.get("forebear")), None)
    lineages = campaign.game_format.lineages
    template = forebear if forebear and lineages[way].keeps_house else None
    form = FoundingForm(posted(request), campaign, template, arbitrated)
    if form.is_valid():
        with refusals_on(form):
            origin = {"forebear": forebear, "lineage": way} if forebear else {}
            cleaned: dict[str, Any] = form.cleaned_data | origin
            gang = founding.found_gang(viewer, mine=mine, arbitrated=arbitrated, **cleaned)
            messages.success(request, _("%(gang)s are in the campaign.") % {"gang": gang})
            if gang.has_roster:
                return redirect(gang)
            return redirect(campaign) if mine else redirect("members", campaign.pk)
    returning = [
        (gang, [(each, lineages[each]) for each in eligible if gang in eligible[each]])
        for gang in dict.fromkeys(gang for gangs in eligible.values() for gang in gangs)
    ]
    return show(
        request,
        viewer,
        "gangs/found.html",
        form=form,
        mine=mine,
        arbitrated=arbitrated,
        forebear=forebear,
        returning=returning,
        lineage=lineages.get(way),
        heading=lineages[way].title if forebear else _founding_heading(mine, arbitrated),
        terms=_founding_terms(campaign.rules, arbitrated),
        sees_through_fog=mine and viewer.arbitrates and campaign.is_fogged,
        can_import=campaign.game_format.importer and not (forebear or arbitrated),
    )


def _founding_terms(rules: Ruleset, arbitrated: bool) -> str:
    if arbitrated:
        return _(
            "You run it. It can fight anyone, and stays out of the standings, draws and honours."
        )
    if rules.budget:
        return _("The budget is %s.") % f"{intcomma(rules.budget)} {rules.money}"
    return _("No budget is set, so enter the gang as it stands.")


def _founding_heading(mine: bool, arbitrated: bool) -> str:
    if arbitrated:
        return _("Add an adversary")
    return _("Found your gang") if mine else _("Add a gang")


@require_POST
@campaign_view
def register_gang(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if (forebear := Gang.objects.filter(pk=number(request, "forebear") or 0).first()) is None:
        raise Invalid(_("That gang cannot be brought into this campaign."))
    gang = founding.register_gang(viewer, forebear, "unclaimed" not in request.POST)
    return redirect_saying(request, _("%(gang)s are back.") % {"gang": gang}, gang)


@campaign_view
@shows_strangers
def gang_page(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    campaign = viewer.campaign
    if not viewer.knows(gang):
        battles = battles_of(campaign).filter(sides__gang=gang).exclude(stage="withdrawn")
        met = known_battles(viewer, battles)
        return show(request, viewer, "gangs/stranger.html", gang=gang, battles=met)
    view = GangView(viewer, gang, in_brief=True)
    queue = view.queue
    queue.take(latest := latest_of(campaign, gang, with_latest_orders(queue, gang)))
    approved, coming = (w.held(gang.key, TERRITORY) for w in (queue.approved, queue.world))
    names = maps.place_names(campaign) if approved and vars(gang)["has_named_places"] else {}
    territories = [
        (
            names.get(holding.key, holding.name),
            campaign.game_format.stakes.describe(view.resolution, holding),
            holding in approved,
            holding in coming,
        )
        for holding in [*approved, *(holding for holding in coming if holding not in approved)]
    ]
    latest_orders, order_count = latest_waiting(queue, gang)
    named = [] if gang.has_roster else serving(queue.world, gang.key)
    orders = waiting_orders(viewer, latest_orders)
    return view.show(
        request,
        "gangs/gang.html",
        available_orders=view.available_orders,
        recruits=view.first_recruits,
        orders=orders,
        order_count=order_count,
        has_failed_order=any(order.failure for order, *_rest in orders),
        can_edit=viewer.acts_for(gang),
        territories=territories,
        link=link_of(campaign, gang, queue.world),
        named_fighters=[named_card(each) for each in named],
        label=campaign.game_format.standings.label(gang.state),
        team_table=table_for(viewer, gang),
        battles=latest[:LATEST],
        entries=_latest_known(viewer, gang),
        imports=sent_for(gang) if view.runs and vars(gang)["has_imports"] else [],
    )


def _latest_known(viewer: Viewer, gang: Gang) -> list[tuple[Batch, str]]:
    """Each entry, with the reason for it if the viewer may read that."""
    if viewer.in_fog:
        known = known_batches(viewer, queries.log(viewer.campaign.pk, gang))[:4]
        return [(batch, record(viewer, batch).reason) for batch in known]
    return [(batch, batch.reason) for batch in queries.latest_in_log(gang)]


@campaign_view
@fog_safe
def edit_gang(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    viewer.require_acting_for(gang)
    form = EditForm(posted(request), initial=dict(vars(gang)))
    if form.is_valid():
        with refusals_on(form):
            save_changes(viewer, gang, form.cleaned_data)
            return redirect(gang)
    campaign = viewer.campaign
    busy = campaign.gangs.filter(retired=False).exclude(pk=gang.pk).exclude(player=None)
    members = campaign.members.active().select_related("user")
    can_switch = campaign.game_format.can_switch_tracking and not why_not(
        require_can_switch, viewer, gang
    )
    return show(
        request,
        viewer,
        "gangs/edit.html",
        gang=gang,
        form=form,
        members=members if gang.retired else members.exclude(user__in=busy.values("player")),
        link=settings.SITE_URL + reverse("join", args=[gang.claim_code]),
        can_switch=can_switch,
        keeps_roster=can_switch and gang.has_roster and why_not_restated(campaign, [gang]),
        stays_retired=gang.retired and why_not(founding.require_may_return, campaign, gang),
    )


@action
def hand_over(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    viewer.require_arbitrator()
    pk = number(request, "member")
    member = get_object_or_404(viewer.campaign.members, pk=pk) if pk else None
    act = partial(founding.hand_over, gang=gang, member=member)
    if gang.player:
        confirm_then(
            request,
            viewer,
            act,
            _("Take %(gang)s from %(player)s") % {"gang": gang, "player": gang.player.first_name},
            _("%(member)s will run the gang.") % {"member": member or _("Only an arbitrator")},
            undoing=_("You can hand it back."),
        )
    else:
        act(viewer)
    text = _("%(member)s now runs %(gang)s.") if member else _("Nobody now runs %(gang)s.")
    return text % {"member": member, "gang": gang}


@action
@fog_safe
def retire(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    retiring = "return" not in request.POST
    act = partial(founding.retire_gang, gang=gang, retired=retiring)
    if retiring:
        confirm_then(
            request,
            viewer,
            act,
            _("Retire %(gang)s") % {"gang": gang},
            _("A retired gang keeps its history and leaves the standings."),
            viewer.campaign.game_format.labels.on_retiring,
            undoing=_(
                "You can bring the gang back. Only an arbitrator can return what it gave up."
            ),
        )
    else:
        act(viewer)
    text = _("%(gang)s have retired.") if retiring else _("%(gang)s have returned.")
    return text % {"gang": gang}
