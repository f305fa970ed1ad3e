"""A gang's own part of a battle report."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.preview import preview_aftermath
from battles.services.aftermath import give_aftermath, require_may_answer, write_up
from battles.services.reporting import keep_draft
from battles.web.forms import questions
from battles.web.forms.report import writings_in
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over
from campaigns.web.pages import campaign_view, redirect_saying, refusals_in, show
from campaigns.web.rendering import previewed
from rules.errors import Conflict


@campaign_view
@fog_safe
def aftermath(request: HttpRequest, viewer: Viewer, side: Side) -> HttpResponse:
    require_may_answer(viewer, side)
    require_not_carried_over(viewer.campaign, side.gang)
    battle, key = side.battle, side.gang.key
    errors: list[str] = []
    if battle.stage not in Battle.COUNTED:
        raise Conflict(
            _("This report is %(stage)s.") % {"stage": battle.get_stage_display().lower()}
        )
    page, writes, data = f"side {side.pk}", viewer.acts_for(side.gang), request.POST.copy()
    button = str(data.pop("do", [""])[0])
    data.pop("csrfmiddlewaretoken", None)
    if button == "discard":
        keep_draft(viewer, page, "")
        return redirect(request.path)
    draft = None if data else viewer.campaign.drafts.filter(user=viewer.user, page=page).first()
    if data:
        keep_draft(viewer, page, data.urlencode())
    elif draft:
        data = QueryDict(draft.form, mutable=True)
    answers: Mapping[str, object] = side.aftermath if battle.is_waiting else {}
    writings = {kind: getattr(side, kind) for kind in Side.WRITINGS}
    dice = questions.typed_dice(data)
    if data:
        answers, writings = questions.typed_answers(data, key), writings_in(data)
    if button == "send":
        with refusals_in(errors):
            if writes:
                write_up(viewer, side, writings)
            in_use = dice and questions.dice_in_use(preview_aftermath(side, answers, dice), dice)
            give_aftermath(viewer, side, answers, in_use)
            keep_draft(viewer, page, "")
            return redirect_saying(
                request, _("The books of %(gang)s are up to date.") % {"gang": side.gang}, battle
            )
    resolution = preview_aftermath(side, answers, dice)
    errors += [problem.message for problem in resolution.problems if problem.gang == key]
    blanks = questions.question_fields(resolution, key, answers)
    rolls = questions.die_fields(resolution, dice, [key])
    # What has gone into the books meanwhile will not be asked again, and would be refused.
    closed = () if battle.is_waiting else answers.keys() - set(side.left_open)
    for question in closed:
        data.pop(questions.prefix(key) + question, None)
    form = {
        "blanks": blanks,
        "dice": rolls,
        "carried": questions.carried(data, [*blanks, *rolls]),
        "outcome": previewed(viewer.campaign, [side.gang], resolution),
        "errors": list(dict.fromkeys(errors)),
        "writings": writings,
    }
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": button == "send"}
    if writes and side.owes == Side.Owes.CASUALTIES and viewer.campaign.is_under_way:
        context["owing"] = None if battle.is_waiting else side
    return show(request, viewer, "battles/aftermath.html", draft=draft, writes=writes, **context)
