"""The arbitrator's preview of a turn's coming stage, from which it is overruled and run."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.queries import turn_progress as queries
from battles.queries.boards import BoardView
from battles.services import turn_rulings
from battles.web.forms import questions
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, number, redirect_saying, refusals_in, show
from campaigns.web.rendering import previewed
from rules.engine.resolution import digest


@campaign_view
def stage(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, now, data = viewer.campaign, BoardView(viewer).progress, request.POST
    coming, button, errors = now.require_coming(), data.get("do"), list[str]()
    if button and (number(request, "turn"), data.get("stage")) != (now.turn, coming.slug):
        messages.warning(request, _("The turn has moved on since that page was shown."))
        return redirect("dashboard", campaign.pk)
    rulings, dice = questions.typed_answers(data, None), questions.typed_dice(data)
    resolution = queries.preview(campaign, rulings, dice)
    asked = {each.question.key for each in resolution.asked}
    rulings = {key: ruling for key, ruling in rulings.items() if key in asked}
    with refusals_in(errors):
        if button == "roll":
            turn_rulings.roll_stage(viewer, rulings)
            resolution = queries.preview(campaign, rulings, dice)
        elif button == "send":
            wanted, reason = questions.dice_in_use(resolution, dice), data.get("reason", "")
            shown = data.get("digest", "")
            turn_rulings.run_stage(viewer, now.turn, coming.slug, rulings, wanted, reason, shown)
            return redirect_saying(
                request,
                _("%(stage)s is done.") % {"stage": coming.name},
                "dashboard",
                campaign.pk,
            )
    undone = queries.earlier_runs(campaign, queries.scope_of(now.turn, coming))
    flagged = undone[-1].flags if undone else []
    blanks = questions.question_fields(resolution, None, rulings)
    problems = errors or [problem.message for problem in resolution.problems]
    rolls = questions.die_fields(resolution, dice, None)
    form = questions.live_form(data, blanks, rolls, problems) | {
        "overruled_before": [flag for flag in flagged if flag.startswith(turn_rulings.OVERRULED)],
        "outcome": previewed(campaign, campaign.gangs.order_by("name"), resolution),
        "digest": digest([resolution]),
        "reason": data.get("reason", ""),
        "flags": resolution.flags,
        "is_rolled": not resolution.needed,
    }
    return show(request, viewer, "turns/stage.html", form=form, progress=now, refused=bool(errors))
