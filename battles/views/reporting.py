"""The report form, for a new battle and for a correction."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from battles.forms.report import ReportForm, as_typed
from battles.models import Battle
from battles.services import reporting
from battles.services.history import require_waiting
from campaigns.permissions import Seat
from campaigns.web import number, seated, show
from rules.errors import Conflict, Invalid


@seated
def report(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Each change posts here for a fresh preview, which also keeps the draft."""
    member, campaign = seat.require_member(), seat.campaign
    if not campaign.cycle:
        raise Conflict("Battles can be reported once the campaign has started.")
    if not any(map(seat.acts_for, campaign.gangs.filter(retired=False))):
        return redirect("found-gang", campaign.pk)
    doing, data = request.POST.get("do"), request.POST.copy()
    if request.method != "POST":
        draft = campaign.drafts.filter(user=member.user).first()
        form = ReportForm(seat, QueryDict(draft.form if draft else ""))
        return show(request, seat, "battles/report.html", form=form, is_draft=bool(draft))
    form = ReportForm(seat, request.POST)
    if doing == "send" and (sent := campaign.battles.filter(token=form.token).first()):
        return redirect(sent)
    data.pop("csrfmiddlewaretoken", None)
    reporting.keep_draft(seat, "" if doing == "discard" else data.urlencode(), form.token)
    if doing == "discard":
        return redirect("report", campaign.pk)
    if doing == "send" and not form.errors:
        try:
            rematch = bool(form.same_game) and "rematch" in data
            if form.same_game and not rematch:
                raise Conflict("This game seems to be reported already. Open it, or tick the box.")
            battle = reporting.submit_report(seat, form.cleaned, form.writings, form.token, rematch)
            messages.success(request, "Reported. Any dice you left out have been rolled.")
            return redirect(battle)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    return show(request, seat, "battles/report.html", form=form, refused=doing == "send")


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
    return show(request, seat, "battles/report.html", **context)
