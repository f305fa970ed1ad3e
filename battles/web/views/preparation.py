"""The pre-battle sequence, on one phone or on both."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.models import Preparation
from battles.queries.battles import why_unable
from battles.queries.preparation import Table
from battles.services import preparing
from battles.web.forms import questions
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries.fog import seen
from campaigns.web.pages import campaign_view, refusals_in, show
from campaigns.web.rendering import previewed
from rules.errors import Conflict
from rules.formats.battle_plan import DEALT


@campaign_view
@fog_safe
def prepare(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_member()
    gangs = list(viewer.campaign.gangs.filter(retired=False).order_by("name"))
    mine = [gang for gang in gangs if viewer.plays(gang)]
    if not (mine or viewer.arbitrates):
        return redirect("found-gang", viewer.campaign.pk)
    if request.method == "POST":
        chosen = [gang for gang in gangs if gang.key in request.POST.getlist("gangs")]
        return redirect(preparing.begin(viewer, chosen))
    if not viewer.arbitrates and (why := why_unable(viewer.campaign, mine[0])):
        raise Conflict(why)
    able = [gang for gang in gangs if not why_unable(viewer.campaign, gang)]
    return show(request, viewer, "battles/prepare.html", gangs=able, mine=mine)


@campaign_view
@fog_safe
def preparation_page(
    request: HttpRequest, viewer: Viewer, preparation: Preparation
) -> HttpResponse:
    campaign, data = viewer.campaign, request.POST
    errors: list[str] = []
    table = Table(campaign, preparation)
    viewer.require_acting_for(*table.gangs)
    if preparation.battle:
        return redirect(preparation.battle)
    if preparation.cycle != campaign.cycle:
        raise Conflict(_("That preparation lapsed with its Cycle."))
    typed, dice = questions.typed_answers(data, None, all_of_them=True), questions.typed_dice(data)
    if sending := data.get("do") == "send":
        with refusals_in(errors):
            asked, _plan = table.preview(table.merged(viewer, typed, dice), dice)
            preparing.answer(viewer, preparation, typed, questions.dice_in_use(asked, dice))
            return redirect(preparation)
    answers = table.merged(viewer, typed, dice) if typed else preparation.answers
    resolution, plan = table.preview(answers, dice)
    resolution = seen(viewer, resolution)
    hidden = table.hidden_from(viewer, plan).values()
    for choice in hidden:
        plan.steps[choice.step] = choice.face_down
    barred = {choice.question for choice in hidden}
    blanks = questions.question_fields(resolution, None, answers)
    rolls = previewed(campaign, table.gangs, resolution).rolls
    to_roll = questions.die_fields(resolution, dice, [None, *resolution.world.gangs])
    errors = errors or [problem.message for problem in resolution.problems]
    form = questions.live_form(data, blanks, to_roll, errors) | {
        "blanks": [blank for blank in blanks if blank.asked.question.key not in barred],
        "outcome": {"rolls": [roll for roll in rolls if f"/{DEALT}" not in roll["key"]]},
    }
    # An arbitrator who plays in it sees no rival's hand.
    playing = [gang for gang in table.gangs if viewer.plays(gang)]
    hands = [
        (gang, plan.hands[gang.key])
        for gang in table.gangs
        if viewer.knows(gang)
        if plan.hands.get(gang.key) and (gang in playing or not playing or not gang.player_id)
    ]
    context = {"form": form, "plan": plan, "table": table, "hands": hands, "refused": sending}
    context["is_saved"] = plan.is_complete and not data
    return show(request, viewer, "battles/preparation.html", **context)
