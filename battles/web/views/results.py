"""The grid of an evening's results, and the page on which a gang then adds its casualties."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.club_night import casualties, results
from battles.models import Battle, Side
from battles.queries.corrections import planning
from battles.queries.corrections.casualties import addition, require_owed
from battles.services.reporting import keep_draft
from battles.web.forms import questions
from battles.web.forms.report import writings_in
from battles.web.forms.results import Grid
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.web.pages import campaign_view, redirect_saying, show
from campaigns.web.rendering import previewed
from rules.errors import Conflict, Invalid

GRID = "results"


def _typed(request: HttpRequest, viewer: Viewer, page: str) -> tuple[QueryDict, bool]:
    """What was sent, which becomes the draft, or else the draft. It says whether it is that."""
    data = request.POST.copy()
    is_discarded = data.get("do") == "discard"
    for name in ("csrfmiddlewaretoken", "do"):
        data.pop(name, None)
    if request.method == "POST":
        data = QueryDict() if is_discarded else data
        keep_draft(viewer, page, data.urlencode())
        return data, False
    draft = viewer.campaign.drafts.filter(user=viewer.user, page=page).first()
    return QueryDict(draft.form if draft else ""), draft is not None


@campaign_view
def grid(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, is_sending = viewer.campaign, request.POST.get("do") == "send"
    if not campaign.cycle:
        raise Conflict(_("Battles can be reported once the campaign has started."))
    token = questions.sending_token(request.POST)
    if is_sending and (sent := results.sent_with(campaign, token)):
        return _done(request, viewer, sent, 0)
    data, is_draft = _typed(request, viewer, GRID)
    if is_draft and results.sent_with(campaign, questions.page_token(data)):
        # A last preview was kept just as the grid was sent.
        data, is_draft = QueryDict(), False
    if request.POST.get("do") == "discard":
        return redirect(request.path)
    form = Grid(viewer, data)
    if is_sending and form.has_lost_a_row:
        form.errors.append(_("Nothing is entered yet. Check the rest, and send it again."))
    elif is_sending and not form.faults:
        approving, shown = form.evening.approving, data.get("digest", "")
        try:
            entered = results.enter(viewer, form.entries, approving, token, shown)
            return _done(request, viewer, entered, len(approving))
        except results.RowRefused as refusal:
            form.filled[refusal.row].errors.append(refusal.message)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    context = {"form": form, "draft": is_draft and form.filled, "is_refused": is_sending}
    return show(request, viewer, "club_night/results.html", most=results.MOST_ROWS, **context)


def _done(request: HttpRequest, viewer: Viewer, entered: list[Battle], also: int) -> HttpResponse:
    keep_draft(viewer, GRID, "")
    own = viewer.campaign.battles.filter(pk__in=[b.pk for b in entered], stage__in=Battle.WAITING)
    waiting = list(own)
    if count := len(entered) - len(waiting) + also:
        words = ngettext("%d result is in the books.", "%d results are in the books.", count)
        messages.success(request, words % count)
    for battle in waiting:
        text = _("%(battle)s: it is your own battle, so it waits for your opponent to confirm it.")
        messages.info(request, text % {"battle": battle})
    return redirect("battles", viewer.campaign.pk)


@campaign_view
@fog_safe
def late_casualties(request: HttpRequest, viewer: Viewer, side: Side) -> HttpResponse:
    viewer.require_acting_for(side.gang)
    if request.method == "GET" and not side.owes and side.battle.stage == Battle.Stage.APPROVED:
        # Back, after sending, or an old link.
        done = _("The books of %(gang)s are up to date.")
        return redirect_saying(request, done % {"gang": side.gang}, side.battle)
    require_owed(side)
    page, button, errors = f"casualties {side.pk}", request.POST.get("do"), []
    data, is_draft = _typed(request, viewer, page)
    if button == "discard":
        return redirect(request.path)
    answers = questions.typed_answers(data, None) | questions.typed_answers(data, side.gang.key)
    writings = {kind: getattr(side, kind) for kind in Side.WRITINGS} | writings_in(data)
    dice = questions.typed_dice(data)
    added = addition(side, answers, dice)
    if button == "send":
        given = {key: answer for key, answer in answers.items() if key not in added.stray}
        in_use = questions.dice_in_use(added.shown.resolution, dice)
        try:
            casualties.add(viewer, side, given, in_use, writings)
            keep_draft(viewer, page, "")
            done = _("The books of %(gang)s are up to date.")
            return redirect_saying(request, done % {"gang": side.gang}, side.battle)
        except (Invalid, Conflict) as refusal:
            errors.append(refusal.message)
            # A refusal keeps the dice that it rolled, and the preview must show them.
            added = addition(side, answers, dice)
    resolution, battle = fog.seen(viewer, added.shown.resolution), side.battle
    errors += [p.message for p in planning.new_problems(added.shown) if p in resolution.problems]
    shared, own = (
        [f for f in questions.question_fields(resolution, whose, answers) if f.asked in added.asked]
        for whose in (None, side.gang.key)
    )
    rolls = questions.die_fields(resolution, dice, [gang.key for gang in battle.gangs])
    difference = fog.seen(viewer, planning.plan(battle, added.shown, "keep").difference)
    form = {
        "blanks": [*shared, *own],
        "dice": rolls,
        "carried": questions.carried(data, [*shared, *own, *rolls]),
        "outcome": previewed(viewer.campaign, battle.gangs, difference),
        "errors": list(dict.fromkeys(errors)),
        "writings": writings,
    }
    context = {"form": form, "gang": side.gang, "battle": battle, "refused": button == "send"}
    return show(request, viewer, "club_night/casualties.html", draft=is_draft, **context)
