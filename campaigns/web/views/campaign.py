"""The campaign page, its set-up and its log."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from battles.models import Battle
from battles.queries.battles import battles_of, recent
from battles.queries.challenges import Scene, can_challenge, current, stake_names
from battles.queries.fog import known, known_battles
from battles.queries.holdups import Ending
from battles.queries.preparation import gangs_with_hint
from battles.queries.todo import todos
from battles.services.approval import confirmed_reports
from battles.services.rehearsal import rehearse
from battles.services.voiding import reopen_campaign
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import events, fog, maps, standings
from campaigns.queries.honours import Results
from campaigns.queries.lineage import sequel_of
from campaigns.queries.memorial import fallen
from campaigns.services import setup
from campaigns.web.confirming import ask_first
from campaigns.web.forms.settings import CampaignForm
from campaigns.web.pages import (
    action,
    campaign_view,
    page_of,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from campaigns.web.rendering import recorded
from gangs import queries as ledger
from gangs.models import Gang
from rules.data.schema import Counter
from rules.errors import why_not

RECENT = 6


@campaign_view
@fog_safe
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    gangs = standings.ranked(campaign, gangs_with_hint(campaign, campaign.cycle))
    battles = recent(campaign, gangs, RECENT)
    if viewer.in_fog:
        gangs = fog.by_name(gangs)
        battles = list(known_battles(viewer, battles_of(campaign)).filter(stage__in=Battle.COUNTED))
    happenings = events.active_events(campaign)
    mine = next((gang for gang in gangs if viewer.plays(gang) and not gang.retired), None)
    scene = Scene(gangs, happenings, current(campaign))
    challenges = known(viewer, [each for each in scene.challenges if each.is_open])
    is_over = campaign.status == campaign.Status.FINISHED
    return show(
        request,
        viewer,
        "campaigns/overview.html",
        results=None if viewer.in_fog else Results(campaign, gangs),
        ending=Ending(campaign),
        sequel=sequel_of(campaign) if is_over else None,
        challenges=challenges[:RECENT],
        shows_challenges=campaign.is_under_way and (mine is not None or not viewer.in_fog),
        places=stake_names(challenges),
        foes=[gang for gang in gangs if gang.arbitrated and not gang.retired],
        happenings=happenings,
        todos=list(todos(viewer, mine, battles, happenings, challenges)),
        zones=[] if viewer.in_fog else standings.by_zone(campaign, gangs),
        unranked=[gang for gang in gangs if gang.contends] if viewer.in_fog else [],
        retired=[gang for gang in gangs if gang.retired],
        battles=battles[:RECENT],
        mine=mine,
        can_challenge=can_challenge(viewer, mine, scene),
    )


def _backlog(campaign: Campaign, was: str, now: str) -> str:
    """What the job is about to approve, now that reports need no arbitrator."""
    is_eased = now not in (was, Campaign.Approval.ARBITRATOR) and was != Campaign.Approval.PLAYERS
    if not (count := len(confirmed_reports(campaign)) if is_eased else 0):
        return ""
    flagged = gettext("flagged or held up") if now == Campaign.Approval.UNFLAGGED else ""
    return ngettext(
        "%(count)s confirmed report will be approved in a few seconds, unless it is %(kept)s.",
        "%(count)s confirmed reports will be approved in a few seconds, except any %(kept)s.",
        count,
    ) % {"count": count, "kept": flagged or gettext("held up")}


@campaign_view
def change_settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    form = CampaignForm(posted(request), viewer.campaign.game_format, viewer.campaign)
    if form.is_valid():
        with refusals_on(form):
            was = viewer.campaign.approval
            setup.change_settings(viewer, form.cleaned_data)
            backlog = _backlog(viewer.campaign, was, form.cleaned_data.get("approval", was))
            done = f"{gettext('The settings are saved.')} {backlog}".rstrip()
            return redirect_saying(request, done, "dashboard", viewer.campaign.pk)
    outdated = setup.rules_are_outdated(viewer.campaign)
    context = {
        "form": form,
        "outdated": outdated,
        "can_delete": not why_not(setup.require_may_delete, viewer),
    }
    if viewer.campaign.status == Campaign.Status.FINISHED:
        context["why_closed"] = why_not(rehearse, viewer, reopen_campaign)
    return show(request, viewer, "campaigns/settings.html", **context)


@require_POST
@campaign_view
def delete_campaign(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    setup.require_may_delete(viewer)
    ask_first(
        request,
        gettext("Delete %(campaign)s") % {"campaign": viewer.campaign},
        gettext("Its gangs, rules and settings go for good."),
        gettext("This cannot be undone."),
    )
    setup.delete_campaign(viewer)
    return redirect_saying(
        request, gettext("%(campaign)s is deleted.") % {"campaign": viewer.campaign}, "home"
    )


@action
def upgrade_rules(request: HttpRequest, viewer: Viewer) -> str:
    setup.upgrade_rules(viewer)
    return gettext("New reports will use the upgraded rules.")


@campaign_view
@fog_safe
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    gangs = viewer.known(campaign.gangs.order_by("name"))
    gang = next((gang for gang in gangs if str(gang.pk) == request.GET.get("gang")), None)
    counter = campaign.rules.counter.get(request.GET.get("figure", "")) if gang else None
    batches = ledger.log(campaign.pk, gang, counter.slug if counter and not counter.derived else "")
    page = page_of(request, fog.known_batches(viewer, batches).select_related("battle"))
    shown, places = [gang] if gang else gangs, maps.place_names(campaign)
    entries = [(batch, recorded(viewer, shown, batch, places=places)) for batch in page]
    context = {"gangs": gangs, "gang": gang, "counter": counter, "page": page, "entries": entries}
    words = {"heading": _log_heading(gang, counter), "scope": _log_scope(viewer, gangs)}
    return show(request, viewer, "campaigns/log.html", **context, **words)


def _log_heading(gang: Gang | None, counter: Counter | None) -> str:
    if gang and counter:
        return f"{gang}: {counter.name} {intcomma(gang.state[counter.slug])}"
    return gettext("The log of %(gang)s") % {"gang": gang} if gang else gettext("The log")


def _log_scope(viewer: Viewer, known_gangs: list[Gang]) -> str:
    if not viewer.in_fog:
        return gettext("Every change to every figure, newest first.")
    if known_gangs:
        shown = gettext("What is public, and what your own gang knows, newest first.")
    else:
        shown = gettext("What is public, newest first.")
    return f"{shown} {gettext('The rest is secret until the campaign ends.')}"


@campaign_view
@fog_safe
def memorial(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    dead = fallen(viewer.campaign, viewer.known(viewer.campaign.gangs.all()))
    return show(request, viewer, "campaigns/memorial.html", dead=dead)
