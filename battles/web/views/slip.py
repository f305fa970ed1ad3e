"""The page that a slip's QR code opens. The code is the only credential, and signs nobody in."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from battles.club_night import slips
from battles.models import Battle, NightTable
from battles.queries.battles import for_report, reread
from battles.queries.fog import seen_report
from battles.queries.preparation import Table, open_preparations
from battles.web.forms import questions
from battles.web.forms.report import SlipForm, as_prepared, as_seated
from campaigns.permissions import Viewer, member_of
from campaigns.web.pages import show
from campaigns.web.rendering import previewed
from rules.errors import Refusal


@never_cache
def slip(request: HttpRequest, slip_code: str) -> HttpResponse:
    if (table := slips.find(slip_code)) is None:
        return render(request, "club_night/slip_expired.html", status=410)
    viewer, challenge = slips.bearer(table), table.challenge
    with timezone.override(viewer.campaign.tzinfo):
        is_sending, token = request.POST.get("do") == "send", questions.sending_token(request.POST)
        if challenge.battle and is_sending:
            return _after_sending(request, challenge.battle, token)
        if challenge.battle:
            return _sent(request, viewer, table, reread(challenge.battle, viewer.campaign))
        if request.method != "POST" and _plays_there(request, table):
            # Their own report counts as their confirmation, which the slip's cannot.
            report = reverse("report", args=[challenge.campaign_id])
            return redirect(f"{report}?challenge={challenge.pk}")
        gangs = list(for_report(viewer.campaign.pk).filter(key__in=viewer.slip.split()))
        form = SlipForm(viewer, _form_data(request, viewer, table), gangs=gangs)
        if is_sending and not form.errors:
            try:
                battle = slips.send(viewer, slip_code, form.cleaned, token)
                return _after_sending(request, battle, token)
            except Refusal as refusal:
                form.errors.append(refusal.message)
        context = {"form": form, "table": table, "refused": is_sending}
        return show(request, viewer, "club_night/slip.html", **context)


def _after_sending(request: HttpRequest, battle: Battle, token: str) -> HttpResponse:
    if token and battle.token != token:
        messages.error(
            request, _("Somebody else reported this table first, so yours was not kept.")
        )
    return redirect(request.path)


def _plays_there(request: HttpRequest, table: NightTable) -> bool:
    if not request.user.is_authenticated:
        return False
    campaign = table.night.campaign
    viewer = Viewer(campaign, request.user, member_of(campaign, request.user))
    return any(map(viewer.plays, table.challenge.gangs))


def _form_data(request: HttpRequest, viewer: Viewer, table: NightTable) -> QueryDict:
    """The table says who fought and when, whatever is sent."""
    challenge, terms = table.challenge, as_seated(viewer, table)
    if request.method == "POST":
        data = request.POST.copy()
    elif prepared := open_preparations(viewer.campaign).filter(pairing=challenge.pairing).first():
        data = as_prepared(viewer, Table(viewer.campaign, prepared))
    else:
        data = terms
    data["played_on"], data["gang"] = str(terms["played_on"]), challenge.challenger.key
    data.setlist("foes", [gang.key for gang in challenge.gangs[1:]])
    return data


def _sent(request: HttpRequest, viewer: Viewer, table: NightTable, battle: Battle) -> HttpResponse:
    """While it waits, it shows what the dice did, since the sender may have no other way to see."""
    pending = seen_report(viewer, battle)
    outcome = previewed(viewer.campaign, battle.gangs, pending.resolution) if pending else None
    context = {"table": table, "battle": battle, "outcome": outcome}
    return show(request, viewer, "club_night/slip_sent.html", **context)
