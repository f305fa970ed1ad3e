"""The report form, for a new battle and for a correction."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from battles.forms import sheet
from battles.forms.report import ReportForm, as_challenged, as_prepared, as_typed
from battles.models import Battle, Challenge
from battles.queries import queue
from battles.queries.challenges import challenges_of
from battles.queries.preparation import Table, open_preparations
from battles.services import reporting
from battles.services.history import require_waiting
from battles.services.reporting import REPORT
from campaigns.permissions import Seat
from campaigns.queries import calendar
from campaigns.web import number, seated, show
from rules.errors import Conflict, Invalid


@seated
def report(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Each change posts here for a fresh preview, which also keeps the draft."""
    seat.require_member()
    campaign = seat.campaign
    if not campaign.cycle:
        raise Conflict("Battles can be reported once the campaign has started.")
    if not any(map(seat.acts_for, campaign.gangs.filter(retired=False))):
        return redirect("found-gang", campaign.pk)
    doing, data = request.POST.get("do"), request.POST.copy()
    if request.method != "POST":
        return _blank_report(request, seat)
    form, token = ReportForm(seat, request.POST), sheet.sending_token(request.POST)
    if doing == "send" and (sent := campaign.battles.filter(token=token).first()):
        return redirect(sent)
    data.pop("csrfmiddlewaretoken", None)
    reporting.keep_draft(seat, REPORT, "" if doing == "discard" else data.urlencode(), form.token)
    if doing == "discard":
        return redirect(f"{request.path}?afresh")
    if doing == "send" and not form.errors:
        try:
            rematch = bool(form.same_game) and "rematch" in data
            if form.same_game and not rematch:
                raise Conflict("This game seems to be reported already. Open it, or tick the box.")
            battle = reporting.submit_report(seat, form.cleaned, form.writings, token, rematch)
            pending = queue.fold(campaign, form.sides).reports.get(battle.pk)
            if pending and pending.problems:
                messages.warning(
                    request, f"Reported, but the dice fell short. {pending.problems[0]}"
                )
            else:
                messages.success(request, "Reported. Any dice you left out have been rolled.")
            return redirect(battle)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    return show(request, seat, "battles/report.html", form=form, refused=doing == "send")


def _blank_report(request: HttpRequest, seat: Seat) -> HttpResponse:
    """It starts from what the address asks for, the draft, or what the player is due to fight."""
    campaign, asked = seat.campaign, request.GET
    named = "prepared" in asked or "challenge" in asked
    draft = None if named else campaign.drafts.filter(user=seat.user, page=REPORT).first()
    prepared, challenge = (None, None) if draft or "afresh" in asked else _awaited(seat, asked)
    if prepared:
        data = as_prepared(seat, prepared)
    elif challenge:
        data = as_challenged(seat, challenge)
    else:
        data = QueryDict(draft.form if draft else "")
    context = {"draft": draft, "prepared": prepared, "challenge": challenge}
    return show(request, seat, "battles/report.html", form=ReportForm(seat, data), **context)


def _awaited(seat: Seat, asked: QueryDict) -> tuple[Table | None, Challenge | None]:
    campaign, rows = seat.campaign, challenges_of(seat.campaign).exclude(opponent=None)
    own = set(campaign.gangs.filter(player=seat.user).values_list("key", flat=True))
    if (pk := asked.get("challenge", "")).isdecimal():
        challenge = rows.filter(pk=int(pk[:18]), battle=None).first()
        found = open_preparations(campaign).filter(pairing=challenge.pairing if challenge else "")
        return next((Table.of(campaign, each) for each in found), None), challenge
    for each in open_preparations(campaign):
        is_own = "prepared" not in asked and own & set(each.pairing.split())
        if is_own or str(each.pk) == asked.get("prepared"):
            return Table.of(campaign, each), None
    due = rows.filter(state=Challenge.State.ACCEPTED).exclude(play_on__gt=calendar.today(campaign))
    return None, next((each for each in due if own & set(each.pairing.split())), None)


@seated
def amend(request: HttpRequest, seat: Seat, battle: Battle) -> HttpResponse:
    seat.require_acting_for(*battle.gangs)
    require_waiting(battle)
    sending = request.POST.get("do") == "send"
    data = request.POST if request.method == "POST" else as_typed(seat, battle)
    form = ReportForm(seat, data, battle)
    if sending and not form.errors:
        try:
            version, reason = number(request, "version"), request.POST.get("reason", "")
            reporting.amend_report(seat, battle, form.cleaned, version, reason)
            messages.success(request, "The report is up to date.")
            return redirect(battle)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    must_explain = not any(map(seat.plays, battle.gangs))
    context = {"form": form, "refused": sending, "must_explain": must_explain}
    context["last_step"] = battle.steps.last()
    return show(request, seat, "battles/report.html", **context)
