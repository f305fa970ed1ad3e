"""Club night: who is coming, the tables, their printed slips, and when it is held."""

from datetime import date
from functools import partial
from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from battles.club_night import door, nights, scheduling, seating, sheets, slips
from battles.models import Night, NightTable
from battles.queries import challenges
from battles.services.rehearsal import Act
from battles.web.forms.club_night import OneNightForm, RegularNightForm, usual_day
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries.events import active_events
from campaigns.queries.offers import open_offers
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import (
    action,
    campaign_view,
    posted,
    redirect_saying,
    refusals_in,
    refusals_on,
    show,
)
from gangs.models import Gang
from rules.errors import Conflict, Invalid


@campaign_view
@fog_safe
def night_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    planned = nights.planned(campaign)
    night, last = next((n for n in planned if not n.skipped), None), nights.last_paired(campaign)
    context = _night(viewer, night) if night else {}
    if last and last != night:
        context |= {
            "last": last,
            "before": sheets.rows(campaign, nights.tables_known(viewer, last)),
        }
    return show(request, viewer, "club_night/night.html", night=night, planned=planned, **context)


def _night(viewer: Viewer, night: Night) -> dict[str, Any]:
    tables = nights.tables_known(viewer, night)
    guests = door.guests(night, is_paired=bool(tables))
    is_drawn = nights.is_drawn(viewer.campaign)
    due = {gang for table in tables if table.challenge.is_open for gang in table.challenge.gangs}
    return {
        "gone": [guest.gang for guest in guests if guest.gang in due and not guest.coming],
        "rows": sheets.rows(viewer.campaign, tables),
        "guests": guests,
        "coming": [guest.gang for guest in guests if guest.coming],
        "own": next((guest for guest in guests if viewer.plays(guest.gang)), None),
        # Under the fog, it is a secret who has no battle.
        "sitting_out": [] if viewer.in_fog else nights.sitting_out(night, tables),
        "swappable": nights.swappable(night, tables) if viewer.arbitrates and not is_drawn else [],
        "is_drawn": is_drawn,
        "why_not": nights.why_not_paired(night),
    }


def _named(request: HttpRequest) -> date:
    return usual_day(request.POST.get("night", ""))


def _gangs(request: HttpRequest, viewer: Viewer, field: str) -> list[Gang]:
    keys = request.POST.getlist(field)
    return [gang for gang in viewer.campaign.gangs.all() if gang.key in keys]


@action
@fog_safe
def answer(request: HttpRequest, viewer: Viewer) -> str:
    gang = next((gang for gang in viewer.own_gangs if not gang.retired), None)
    if gang is None:
        raise Conflict(_("You have no gang here yet."))
    coming = request.POST.get("coming") == "yes"
    night = scheduling.answer(viewer, _named(request), gang, coming)
    words = _("You are down for %(when)s.") if coming else _("You are not expected on %(when)s.")
    return words % {"when": night.when}


@action
def change_tables(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    night = nights.coming_on(viewer.campaign, day := _named(request))
    before = nights.tables_of(night) if night else []
    done = _change_tables(request, viewer, day, night if before else None)
    kept = NightTable.objects.filter(pk__in=[table.pk for table in before])
    left = set(kept.values_list("challenge", flat=True))
    if dropped := [table for table in before if table.challenge_id not in left]:
        words = ngettext(
            "The old slip of table %(numbers)s no longer works.",
            "The old slips of tables %(numbers)s no longer work.",
            len(dropped),
        )
        return f"{done} {words % {'numbers': _numbers(dropped)}}"
    return done


def _came(request: HttpRequest, viewer: Viewer, paired: Night | None) -> list[Gang]:
    """Once there are tables, only the ticks that were changed count.

    An old page would otherwise send away whoever has been seated since.
    """
    ticked, shown = _gangs(request, viewer, "gangs"), request.POST.getlist("shown")
    if not (paired and shown):
        return ticked
    here = nights.gangs_here(paired)
    return [gang for gang in here if gang in ticked or gang.key not in shown] + [
        gang for gang in ticked if gang not in here and gang.key not in shown
    ]


def _change_tables(request: HttpRequest, viewer: Viewer, day: date, paired: Night | None) -> str:
    button = request.POST.get("do")
    if button == "swap":
        if len(gangs := _gangs(request, viewer, "swapped")) != 2:
            raise Invalid(_("Choose two gangs to change places."))
        return _made(seating.swap(viewer, day, *gangs))
    if button == "afresh":
        return _made(seating.pair(viewer, day, afresh=True))
    came = _came(request, viewer, paired)
    if button == "pair":
        made = seating.pair(viewer, day, came)
        if not (made or NightTable.objects.filter(night=nights.next_night(viewer.campaign))):
            return _("The ticks are saved, but these gangs have no battle that they can fight now.")
        return _made(made)
    scheduling.tick_off(viewer, day, came)
    return _("The ticks are saved.")


def _made(tables: list[NightTable]) -> str:
    if not tables:
        return _("No new table is needed.")
    words = ngettext("Table %(numbers)s is set.", "Tables %(numbers)s are set.", len(tables))
    return words % {"numbers": _numbers(tables)}


def _numbers(tables: list[NightTable]) -> str:
    return str(get_text_list([str(table.number) for table in tables], _("and")))


def _next_with_tables(viewer: Viewer) -> tuple[Night, list[NightTable]]:
    viewer.require_arbitrator()
    night = nights.next_night(viewer.campaign)
    if night is None or not (tables := nights.tables_of(night)):
        raise Conflict(_("The next club night has no tables yet."))
    return night, tables


@campaign_view
def table_terms(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    night, tables = _next_with_tables(viewer)
    table = next((each for each in tables if each.number == number and each.can_change), None)
    if table is None:
        raise Conflict(_("Only a paired table that has yet to play can be changed."))
    campaign, challenge, errors = viewer.campaign, table.challenge, list[str]()
    scenario = request.POST.get("scenario", challenge.scenario)
    stake = request.POST.get("stake", challenge.stake)
    if request.method == "POST":
        if request.POST.get("challenge") != str(challenge.pk):
            raise Conflict(_("That table has other gangs now. Check it again."))
        with refusals_in(errors):
            seating.set_terms(viewer, night.usual_day, number, scenario, stake)
            return redirect_saying(request, _made([table]), "club-night", campaign.pk)
    resolution = challenges.resolution_for(campaign, challenge.gangs)
    return show(
        request,
        viewer,
        "club_night/terms.html",
        table=table,
        scenario=scenario,
        stake=stake,
        stakes=challenges.stakes(campaign, resolution, challenge.gangs, ""),
        refusal=" ".join(errors),
    )


@never_cache
@campaign_view
def print_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    night, tables = _next_with_tables(viewer)
    rows, title = sheets.rows(viewer.campaign, tables), _("QR code of the report")
    unplayed = [(row, slips.address(row.table)) for row in rows if row.challenge.is_open]
    return show(
        request,
        viewer,
        "club_night/print.html",
        night=night,
        rows=rows,
        slips=[
            (row, link, segno.make(link).svg_inline(light="#fff", omitsize=True, title=title))
            for row, link in unplayed
        ],
        sitting_out=nights.sitting_out(night, tables),
        events=active_events(viewer.campaign),
        offers=open_offers(viewer.campaign),
        last_day=slips.last_day(night),
    )


def _ask_if_lost(
    request: HttpRequest, viewer: Viewer, act: Act, title: str, affected: list[Night]
) -> None:
    """Nights that nobody has answered for are changed at once."""
    if lost := [night for night in affected if any(nights.answers(night).values())]:
        warning = _("The answers and any tables for %(day)s are dropped.")
        undoing = _("You can change it back, but the players would have to answer again.")
        warnings = (warning % {"day": night} for night in lost)
        confirm_then(request, viewer, act, title, *warnings, undoing=undoing)
    else:
        act(viewer)


@campaign_view
def regular_night(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if request.POST.get("do") == "stop":
        stop = partial(scheduling.set_regular, weekday=None)
        _ask_if_lost(request, viewer, stop, _("Stop the club nights"), nights.planned(campaign))
        return redirect_saying(
            request, _("There is no regular club night now."), "club-night", campaign.pk
        )
    initial = {"at": campaign.night_time, "place": campaign.night_place}
    form = RegularNightForm(posted(request), initial=initial | {"weekday": campaign.night_weekday})
    if form.is_valid():
        with refusals_on(form):
            act = partial(scheduling.set_regular, **form.cleaned_data)
            affected = nights.planned(campaign) if "weekday" in form.changed_data else []
            _ask_if_lost(request, viewer, act, _("Change the regular night"), affected)
            return redirect_saying(
                request, _("The regular night is set."), "club-night", campaign.pk
            )
    return show(request, viewer, "club_night/regular.html", form=form)


@campaign_view
def one_night(request: HttpRequest, viewer: Viewer, day: str) -> HttpResponse:
    viewer.require_arbitrator()
    night = nights.coming_on(viewer.campaign, usual_day(day))
    if night is None:
        raise Conflict(_("That club night is over, or is no longer planned."))
    change = partial(scheduling.change, usual_day=night.usual_day)
    if (button := request.POST.get("do")) in ("skip", "hold"):
        act = partial(change, skipped=button == "skip")
        if nights.tables_of(night):
            title, warning = _("Skip this night"), _("Its tables are dropped.")
            undoing = _("You can hold it after all, and pair the gangs again.")
            confirm_then(request, viewer, act, title, warning, undoing=undoing)
        else:
            act(viewer)
        words = _("%(day)s is skipped.") if button == "skip" else _("%(day)s is on.")
        return redirect_saying(request, words % {"day": night}, "club-night", night.campaign_id)
    initial = {"day": night.day, "at": night.time, "place": night.place}
    form = OneNightForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            affected = [night] if "day" in form.changed_data else []
            act = partial(change, **form.cleaned_data)
            _ask_if_lost(request, viewer, act, _("Move this night"), affected)
            return redirect_saying(
                request, _("That night is changed."), "club-night", night.campaign_id
            )
    context = {"form": form, "night": night, "has_results": nights.has_results(night)}
    return show(request, viewer, "club_night/one_night.html", **context)
