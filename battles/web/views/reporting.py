"""The report form, for a new battle and for a correction."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from battles.models import Battle, Challenge
from battles.queries.battles import playing, reread
from battles.queries.challenges import challenges_of, dropouts
from battles.queries.fog import known_challenges, seen_report
from battles.queries.preparation import Table, open_preparations
from battles.services import reporting
from battles.services.history import require_waiting
from battles.services.reporting import REPORT
from battles.web.forms import questions
from battles.web.forms.report import ReportForm, as_challenged, as_prepared, as_typed
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.web.pages import campaign_view, number, redirect_saying, refusals_in, show
from rules.errors import Conflict, Invalid, Refusal


@campaign_view
@fog_safe
def report(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Each change posts here for a fresh preview, which also keeps the draft."""
    viewer.require_member()
    campaign = viewer.campaign
    if not campaign.cycle:
        raise Conflict(_("Battles can be reported once the campaign has started."))
    gangs = playing(campaign)
    if not (any(map(viewer.acts_for, gangs)) or dropouts(viewer)):
        return redirect("found-gang", campaign.pk)
    button, data = request.POST.get("do"), request.POST.copy()
    if request.method != "POST":
        return _blank_report(request, viewer)
    form = ReportForm(viewer, request.POST, gangs=gangs)
    token = questions.sending_token(request.POST)
    if button == "send" and (sent := campaign.battles.filter(token=token).first()):
        return redirect(sent)
    data.pop("csrfmiddlewaretoken", None)
    reporting.keep_draft(
        viewer, REPORT, "" if button == "discard" else data.urlencode(), form.token
    )
    if button == "discard":
        return redirect(f"{request.path}?afresh")
    if button == "send" and not form.errors:
        with refusals_in(form.errors):
            battle = _submit(viewer, form, token)
            _announce(request, _shortfall(viewer, battle))
            return redirect(battle)
    return show(request, viewer, "battles/report.html", form=form, refused=button == "send")


def _submit(viewer: Viewer, form: ReportForm, token: str) -> Battle:
    rematch = bool(form.same_game) and "rematch" in form.data
    if form.same_game and not rematch:
        raise Conflict(_("This game seems to be reported already. Open it, or tick the box."))
    return reporting.submit_report(viewer, form.cleaned, form.writings, token, rematch)


def _shortfall(viewer: Viewer, battle: Battle) -> str:
    pending = seen_report(viewer, reread(battle, viewer.campaign))
    problems = pending.brief.problems if pending else []
    return _("it must be mended. %(problem)s") % {"problem": problems[0]} if problems else ""


def _announce(request: HttpRequest, shortfall: str) -> None:
    if shortfall:
        messages.warning(request, _("Reported, but %(shortfall)s") % {"shortfall": shortfall})
    else:
        messages.success(request, _("Reported. Any dice you left out have been rolled."))


@require_POST
@campaign_view
@fog_safe
def send_kept(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Take a report from a phone's outbox, which sends it until it hears an answer."""
    data, token = request.POST, questions.sending_token(request.POST)
    is_watched = "watched" in request.GET
    sent = viewer.campaign.battles.filter(token=token)
    if not token or data.get("author") != str(request.user.pk):
        return JsonResponse(
            {"refused": _("Only whoever wrote this report can send it.")}, status=409
        )
    try:
        battle = sent.first() or _submit(viewer, _form_as_written(viewer, data, is_watched), token)
    except Refusal as refusal:
        # Another tab may have sent this very report since the first look.
        if (earlier := sent.first()) is None:
            return JsonResponse({"refused": refusal.message}, status=409)
        battle = earlier
    shortfall = _shortfall(viewer, battle)
    if is_watched:
        _announce(request, shortfall)
    return JsonResponse({"url": battle.get_absolute_url(), "shortfall": shortfall})


def _form_as_written(viewer: Viewer, data: QueryDict, is_watched: bool) -> ReportForm:
    """Refuses what the form would silently replace, since nobody is there to see it."""
    playing = {gang.key: gang for gang in viewer.campaign.gangs.filter(retired=False)}
    playing |= {gang.key: gang for gang in dropouts(viewer)}
    gang = playing.get(data.get("gang", ""))
    if gang is None or not viewer.acts_for(gang):
        raise Conflict(_("You no longer run the gang that this report is for."))
    if not playing.keys() >= set(data.getlist("foes")):
        raise Conflict(_("An opponent in this report has left the campaign."))
    if data.get("scenario") not in viewer.campaign.rules.scenario:
        raise Conflict(_("The campaign no longer has that scenario."))
    form = ReportForm(viewer, data, is_sent=True)
    # This comes first, because the other report may be why the stake or a fighter has gone.
    if form.shown and form.same_game and "rematch" not in data and not is_watched:
        raise Conflict(
            _("This game seems to be reported already: %(same_game)s.")
            % {"same_game": form.same_game}
        )
    if form.errors:
        raise Invalid(" ".join(form.errors))
    return form


def _blank_report(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """It starts from what the address asks for, the draft, or what the player is due to fight."""
    asked = request.GET
    named = "prepared" in asked or "challenge" in asked
    draft = None if named else reporting.draft_report(viewer)
    prepared, challenge = (None, None) if draft or "afresh" in asked else _due_battle(viewer, asked)
    if prepared:
        data = as_prepared(viewer, prepared)
    elif challenge:
        data = as_challenged(viewer, challenge)
    else:
        data = QueryDict(draft.form if draft else "")
    context = {"draft": draft, "prepared": prepared, "challenge": challenge}
    form, hidden = ReportForm(viewer, data), prepared.hidden_gangs(viewer) if prepared else []
    return show(request, viewer, "battles/report.html", form=form, hidden_crews=hidden, **context)


def _due_battle(viewer: Viewer, asked: QueryDict) -> tuple[Table | None, Challenge | None]:
    campaign = viewer.campaign
    rows = known_challenges(viewer, challenges_of(campaign).exclude(opponent=None))
    own = set(campaign.gangs.filter(player=viewer.user).values_list("key", flat=True))
    if (pk := asked.get("challenge", "")).isdecimal():
        challenge = rows.filter(pk=int(pk[:18]), battle=None).first()
        found = open_preparations(campaign).filter(pairing=challenge.pairing if challenge else "")
        return next((Table(campaign, each) for each in found), None), challenge
    for each in open_preparations(campaign):
        is_own = "prepared" not in asked and own & set(each.pairing.split())
        if is_own or (str(each.pk) == asked.get("prepared") and viewer.knows_pairing(each.pairing)):
            return Table(campaign, each), None
    due = rows.filter(state=Challenge.State.ACCEPTED).exclude(play_on__gt=calendar.today(campaign))
    return None, next((each for each in due if own & set(each.pairing.split())), None)


@campaign_view
@fog_safe
def amend(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    viewer.require_acting_for(*battle.gangs)
    require_waiting(battle)
    sending = request.POST.get("do") == "send"
    data = request.POST if request.method == "POST" else as_typed(viewer, battle)
    form = ReportForm(viewer, data, battle)
    if sending and not form.errors:
        with refusals_in(form.errors):
            version, reason = number(request, "version"), request.POST.get("reason", "")
            reporting.amend_report(viewer, battle, form.cleaned, version, reason)
            return redirect_saying(request, _("The report is up to date."), battle)
    must_explain = not any(map(viewer.plays, battle.gangs))
    context = {"form": form, "refused": sending, "must_explain": must_explain}
    context["last_step"] = battle.steps.last()
    return show(request, viewer, "battles/report.html", **context)
