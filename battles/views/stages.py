"""The arbitrator's preview of a turn's coming stage, from which it is overruled and run."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.queries import stages as queries
from battles.queries.boards import Outlook
from battles.services import stages
from campaigns.permissions import Seat
from campaigns.rendering import foreseen
from campaigns.web import number, seated, show
from rules.books import Books, digest
from rules.errors import Conflict, Invalid


def _dice(books: Books, typed: Mapping[str, str]) -> list[sheet.DieBlank]:
    """Unlike a battle's, these can be typed over after they are rolled."""
    return [
        sheet.DieBlank(
            roll,
            sheet.DIE + roll.key,
            typed.get(roll.key, ""),
            books[roll.gang].name if roll.gang else "",
        )
        for roll in books.tray.rolls
    ]


@seated
def stage(request: HttpRequest, seat: Seat) -> HttpResponse:
    seat.require_arbitrator()
    campaign, now, data = seat.campaign, Outlook(seat).progress, request.POST
    if now.coming is None:
        raise Conflict(_("No turn is under way."))
    doing, errors = data.get("do"), []
    if doing and (number(request, "turn"), data.get("stage")) != (now.turn, now.coming.slug):
        messages.warning(request, _("The turn has moved on since that page was shown."))
        return redirect("dashboard", campaign.pk)
    rulings, dice = sheet.typed_answers(data, None), sheet.typed_dice(data)
    books = queries.preview(campaign, rulings, dice)
    asked = {each.question.key for each in books.asked}
    rulings = {key: ruling for key, ruling in rulings.items() if key in asked}
    try:
        if doing == "roll":
            stages.roll_stage(seat, rulings)
            books = queries.preview(campaign, rulings, dice)
        elif doing == "send":
            wanted, reason = sheet.still_wanted(books, dice), data.get("reason", "")
            shown = data.get("digest", "")
            stages.run_stage(seat, now.turn, now.coming.slug, rulings, wanted, reason, shown)
            messages.success(request, _("%(stage)s is done.") % {"stage": now.coming.name})
            return redirect("dashboard", campaign.pk)
    except (Invalid, Conflict) as refusal:
        errors.append(refusal.message)
    undone = queries.earlier_runs(campaign, queries.scope_of(now.turn, now.coming))
    flagged = undone[-1].flags if undone else []
    form = {
        "overruled_before": [flag for flag in flagged if flag.startswith(stages.OVERRULED)],
        "blanks": sheet.blanks(books, None, rulings),
        "dice": _dice(books, dice),
        "outcome": foreseen(campaign, campaign.gangs.order_by("name"), books),
        "errors": errors or [problem.message for problem in books.problems],
        "digest": digest([books]),
        "reason": data.get("reason", ""),
        "flags": books.flags,
        "is_rolled": not books.needed,
    }
    return show(request, seat, "turns/stage.html", form=form, progress=now, refused=bool(errors))


campaign_pages = [path("stage/", stage, name="stage")]
