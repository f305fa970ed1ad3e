"""A gang's own part of a battle report."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.forms.report import writings_in
from battles.models import Battle, Side
from battles.queries.preview import preview_aftermath
from battles.services.aftermath import give_aftermath, require_a_say, write_up
from battles.services.reporting import keep_draft
from campaigns.permissions import Seat
from campaigns.rendering import foreseen
from campaigns.web import seated, show
from rules.errors import Conflict, Invalid


@seated
def aftermath(request: HttpRequest, seat: Seat, side: Side) -> HttpResponse:
    require_a_say(seat, side)
    battle, key, errors = side.battle, side.gang.key, []
    if battle.stage not in Battle.STANDING:
        raise Conflict(
            _("This report is %(stage)s.") % {"stage": battle.get_stage_display().lower()}
        )
    page, writes, data = f"side {side.pk}", seat.acts_for(side.gang), request.POST.copy()
    doing = str(data.pop("do", [""])[0])
    data.pop("csrfmiddlewaretoken", None)
    if doing == "discard":
        keep_draft(seat, page, "")
        return redirect(request.path)
    draft = None if data else seat.campaign.drafts.filter(user=seat.user, page=page).first()
    if data:
        keep_draft(seat, page, data.urlencode())
    elif draft:
        data = QueryDict(draft.form)
    answers: Mapping[str, object] = side.aftermath if battle.is_waiting else {}
    writings, dice = {kind: getattr(side, kind) for kind in Side.WRITINGS}, sheet.typed_dice(data)
    if data:
        answers, writings = sheet.typed_answers(data, key), writings_in(data)
    if doing == "send":
        try:
            if writes:
                write_up(seat, side, writings)
            give_aftermath(seat, side, answers, dice)
            keep_draft(seat, page, "")
            messages.success(
                request, _("The books of %(gang)s are up to date.") % {"gang": side.gang}
            )
            return redirect(battle)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
    books = preview_aftermath(side, answers, dice)
    errors += [problem.message for problem in books.problems if problem.gang == key]
    form = {
        "blanks": sheet.blanks(books, key, answers),
        "dice": sheet.die_blanks(books, dice, [key]),
        "outcome": foreseen(seat.campaign, [side.gang], books),
        "errors": list(dict.fromkeys(errors)),
        "writings": writings,
    }
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": doing == "send"}
    return show(request, seat, "battles/aftermath.html", draft=draft, writes=writes, **context)
