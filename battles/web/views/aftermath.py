"""A gang's own part of a battle report."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.club_night import casualties
from battles.models import Battle, Side
from battles.queries.corrections import planning
from battles.queries.corrections.casualties import addition, require_owed
from battles.queries.preview import preview_aftermath
from battles.queries.stored_queue.breakage import broken_by
from battles.services.aftermath import give_aftermath, require_may_answer, write_up
from battles.services.reporting import keep_draft
from battles.web.forms import questions
from battles.web.forms.drafts import sent_or_draft
from battles.web.forms.report import writings_in
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.lineage import require_not_carried_over
from campaigns.web.pages import campaign_view, redirect_saying, refusals_in, show
from campaigns.web.rendering import previewed


def _up_to_date(request: HttpRequest, side: Side) -> HttpResponse:
    done = _("The books of %(gang)s are up to date.") % {"gang": side.gang}
    return redirect_saying(request, done, side.battle)


@campaign_view
@fog_safe
def aftermath(request: HttpRequest, viewer: Viewer, side: Side) -> HttpResponse:
    require_may_answer(viewer, side)
    require_not_carried_over(viewer.campaign, side.gang)
    battle, key = side.battle, side.gang.key
    page, writes = f"side {side.pk}", viewer.acts_for(side.gang)
    data, is_draft = sent_or_draft(request, viewer, page)
    sending, errors = request.POST.get("do") == "send", list[str]()
    answers: Mapping[str, object] = side.aftermath if battle.is_waiting else {}
    writings = {kind: getattr(side, kind) for kind in Side.WRITINGS}
    dice = questions.typed_dice(data)
    if data:
        answers, writings = questions.typed_answers(data, key), writings_in(data)
    if sending:
        with refusals_in(errors):
            if writes:
                write_up(viewer, side, writings)
            in_use = dice and questions.dice_in_use(preview_aftermath(side, answers, dice), dice)
            give_aftermath(viewer, side, answers, in_use)
            keep_draft(viewer, page, "")
            return _up_to_date(request, side)
    resolution = preview_aftermath(side, answers, dice)
    errors += [problem.message for problem in resolution.problems if problem.gang == key]
    blanks = questions.question_fields(resolution, key, answers)
    rolls = questions.die_fields(resolution, dice, [key])
    # What has gone into the books meanwhile will not be asked again, and would be refused.
    closed = () if battle.is_waiting else answers.keys() - set(side.left_open)
    for question in closed:
        data.pop(questions.prefix(key) + question, None)
    form = questions.live_form(data, blanks, rolls, errors)
    form |= {"outcome": previewed(viewer.campaign, [side.gang], resolution), "writings": writings}
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": sending}
    if writes and side.owes == Side.Owes.CASUALTIES and viewer.campaign.is_under_way:
        context["owing"] = None if battle.is_waiting else side
    return show(request, viewer, "battles/aftermath.html", draft=is_draft, writes=writes, **context)


@campaign_view
@fog_safe
def late_casualties(request: HttpRequest, viewer: Viewer, side: Side) -> HttpResponse:
    """For a battle that an arbitrator entered with only its result."""
    viewer.require_acting_for(side.gang)
    battle, key, page = side.battle, side.gang.key, f"casualties {side.pk}"
    if request.method == "GET" and not side.owes and battle.stage == Battle.Stage.APPROVED:
        # Back, after sending, or an old link.
        return _up_to_date(request, side)
    require_owed(side)
    data, is_draft = sent_or_draft(request, viewer, page)
    sending, errors = request.POST.get("do") == "send", list[str]()
    answers = questions.typed_answers(data, None) | questions.typed_answers(data, key)
    writings = {kind: getattr(side, kind) for kind in Side.WRITINGS} | writings_in(data)
    dice = questions.typed_dice(data)
    added = addition(side, answers, dice)
    if sending:
        given = {name: answer for name, answer in answers.items() if name not in added.stray}
        in_use = questions.dice_in_use(added.shown.resolution, dice)
        with refusals_in(errors):
            casualties.add(viewer, side, given, in_use, writings)
            keep_draft(viewer, page, "")
            return _up_to_date(request, side)
        # A refusal keeps the dice that it rolled, and the preview must show them.
        added = addition(side, answers, dice)
    resolution = fog.seen(viewer, added.shown.resolution)
    errors += [p.message for p in planning.new_problems(added.shown) if p in resolution.problems]
    blanks = [
        field
        for whose in (None, key)
        for field in questions.question_fields(resolution, whose, answers)
        if field.asked in added.asked
    ]
    rolls = questions.die_fields(resolution, dice, [gang.key for gang in battle.gangs])
    whole = planning.plan(battle, added.shown, "keep").difference
    difference = fog.seen(viewer, whole)
    form = questions.live_form(data, blanks, rolls, errors)
    form |= {"outcome": previewed(viewer.campaign, battle.gangs, difference), "writings": writings}
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": sending}
    broken = [] if viewer.in_fog else broken_by(viewer.campaign, whole.world)
    return show(
        request, viewer, "club_night/casualties.html", draft=is_draft, broken=broken, **context
    )
