"""Battle pages, and the buttons on them."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from battles.models import Battle, Order, Side, Step
from battles.queries import queue, silence
from battles.queries.battles import battles_of
from battles.queries.corrections import versions
from battles.queries.corrections.planning import undo_warnings
from battles.queries.fog import known_battles, seen_report
from battles.queries.orders import stands_in
from battles.queries.review import review
from battles.queries.todo import answerable, owes_figures, states_figures
from battles.services import approval, confirmation, reporting, voiding
from battles.services.rehearsal import rehearse
from campaigns.locating import fog_safe
from campaigns.models import Picture
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.fog import known_batches
from campaigns.queries.lineage import heir_of
from campaigns.queries.maps import PlaceNames, place_names
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import (
    Interrupted,
    action,
    campaign_view,
    go_to,
    number,
    page_of,
    posted,
    refusals_on,
    show,
)
from campaigns.web.rendering import of_lines, previewed, recorded, rehearsed, waiting_orders
from gangs.compiled import compiled
from gangs.models import Batch, Gang, Roll
from gangs.queries import NOT_AN_UNDO, describe_rolls
from gangs.services import undo
from gangs.text import LONGEST_REASON
from gangs.web.forms.gangs import RulingForm
from rules.engine.changes import weighty
from rules.engine.effects import Effect
from rules.engine.stated_figures import stated_takedowns
from rules.errors import Conflict
from rules.retelling.sentences import retell


@campaign_view
@fog_safe
def battle_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    battles = known_battles(viewer, battles_of(viewer.campaign))
    if (pk := request.GET.get("gang", "")).isdecimal():
        battles = battles.filter(sides__gang=int(pk[:18]))
    return show(request, viewer, "battles/list.html", page=page_of(request, battles))


@campaign_view
@fog_safe
def battle_page(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    campaign, gangs = viewer.campaign, battle.gangs
    pending = seen_report(viewer, battle)
    entered = [] if pending else _entered(viewer, battle)
    steps = _steps(battle)
    reviewed = review(viewer, [pending])[0] if pending else None
    effects = pending.resolution.effects if pending else _standing(viewer, battle, entered)
    names, ground = {gang.key: gang.name for gang in gangs}, campaign.game_format.ground_counters
    gravest = reviewed.brief.weighty if reviewed else weighty(battle.rules, effects, names, ground)
    places = place_names(campaign) if battle.stake or any(c.place for c in gravest) else None
    own = [side for side in battle.sides.all() if viewer.acts_for(side.gang)]
    stood_in = [s for s in battle.sides.all() if s not in own and stands_in(viewer, s.gang, battle)]
    unrolled = {roll.gang for roll in pending.resolution.needed} if pending else set()
    account = retell(_facts(battle, steps, places))
    # The claims of a battle that counts are among its weighty lines, as they were paid.
    claims = [] if pending or battle.stage == Battle.Stage.APPROVED else account.claims
    return show(
        request,
        viewer,
        "battles/battle.html",
        battle=battle,
        review=reviewed,
        weighty=[each.told(places or {}) for each in gravest],
        outcome=previewed(campaign, gangs, pending.resolution, places) if pending else None,
        entries=[(batch, recorded(viewer, gangs, batch, False, places)) for batch in entered],
        to_answer=answerable(viewer, battle) if battle.stage == Battle.Stage.PENDING else [],
        **_awaited(viewer, battle),
        own=[
            s
            for s in own
            if battle.stage in Battle.COUNTED and not heir_of(battle.campaign, s.gang)
        ],
        stood_in=stood_in,
        aftermath_due=[
            s
            for s in own
            if viewer.plays(s.gang) and s.word != Side.Word.NONE and owes_figures(s, pending)
        ],
        stating=[side for side in own if states_figures(side, pending)],
        to_roll=[side for side in own if side.gang.key in unrolled],
        orders=waiting_orders(viewer, pending.orders) if pending else [],
        steps=steps,
        too_late=request.GET.get("dispute", ""),
        **_dice_and_corrections(viewer, battle, pending, steps[0]),
        known=viewer.known(gangs),
        photographer=min(own, key=lambda side: not viewer.plays(side.gang), default=None),
        photos=_photos(battle),
        course=account.course + claims,
        casualties=account.casualties + stated_takedowns(effects, names),
    )


def _facts(battle: Battle, steps: list[Step], places: PlaceNames | None) -> list[str]:
    """A version's lines are its scenario, one for each side, its answers, and last its stake."""
    facts: list[str] = [s.result for s in steps if s.result][-1][1 + len(battle.gangs) :]
    if places and battle.stake in places and facts:
        facts[-1] = f"At stake: {places[battle.stake]}"
    return facts


def _standing(viewer: Viewer, battle: Battle, entered: list[Batch]) -> list[Effect]:
    """Of an approved battle as it now stands, with the orders that waited with it."""
    if battle.stage != Battle.Stage.APPROVED:
        return []
    lines = versions.corrected_lines(viewer, battle)
    replaced = (Batch.Kind.BATTLE, Batch.Kind.CORRECTION) if battle.corrected else ()
    for batch in entered:
        if batch.kind not in replaced and not hasattr(batch, "undone_by"):
            lines += fog.record(viewer, batch).lines
    return [line.effect for line in lines]


def _awaited(viewer: Viewer, battle: Battle) -> dict[str, Any]:
    """The viewer's own side if it has yet to answer, and what becomes of the others' silence."""
    is_pending = battle.stage == Battle.Stage.PENDING
    sides = [side for side in battle.sides.all() if is_pending and side.word == Side.Word.NONE]
    asked = next((side for side in sides if viewer.plays(side.gang)), None)
    return {
        "asked": asked,
        "warning": silence.warning(asked) if asked else "",
        "outlooks": silence.outlooks(side for side in sides if side != asked),
    }


def _dice_and_corrections(
    viewer: Viewer, battle: Battle, pending: queue.PendingReport | None, step: Step
) -> dict[str, Any]:
    campaign, gangs = viewer.campaign, battle.gangs
    if pending:
        rolls = describe_rolls(pending.resolution.dice_source.rolls)
    else:
        rolls = versions.entered_dice(viewer, [battle])[battle.key]
    counting = {battle.key: [roll["key"] for roll in rolls]}
    has_dropped = vars(step)["has_cancelled"] or battle.stage not in Battle.COUNTED
    may_have = has_dropped or (vars(step)["dice"] or 0) > len(rolls)
    aside = versions.set_aside(viewer, counting)[battle.key] if may_have else []
    lines = versions.corrected_lines(viewer, battle)
    return {
        "set_aside": of_lines(campaign, gangs, (), aside).rolls,
        "corrected": of_lines(campaign, gangs, lines, rolls) if lines else None,
    }


def _entered(viewer: Viewer, battle: Battle) -> list[Batch]:
    batches = viewer.campaign.batches.filter(Q(group=battle.key) | Q(order__battle=battle))
    known = known_batches(viewer, batches.filter(NOT_AN_UNDO))
    return list(known.select_related("undone_by").prefetch_related("entries").order_by("pk"))


@compiled
def _steps(battle: int) -> QuerySet[Step]:
    """Each says whether the battle could have dice set aside, which saves most pages a query."""
    campaign, key = OuterRef("battle__campaign"), OuterRef("battle__key")
    rolls = Roll.objects.filter(campaign=campaign, scope=key)
    count = rolls.values("scope").annotate(count=Count("pk")).values("count")
    cancelled = Order.objects.filter(battle=battle, cancelled=True)
    steps: QuerySet[Step] = Step.objects.filter(battle=battle).annotate(
        dice=Subquery(count), has_cancelled=Exists(cancelled)
    )
    return steps.select_related("by")


@compiled
def _photos(battle: int) -> QuerySet[Picture]:
    return Picture.objects.filter(battle=battle).select_related("gang").defer("data")


def _gang(request: HttpRequest, viewer: Viewer) -> Gang | None:
    pk = number(request, "gang")
    return get_object_or_404(viewer.campaign.gangs, pk=pk) if pk else None


@action
@fog_safe
def confirm(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    confirmation.confirm_report(viewer, battle, _gang(request, viewer), number(request, "version"))
    return _("Confirmed.")


@require_POST
@campaign_view
@fog_safe
def seen(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    """Sent by a script, so that a page which is only fetched or kept for later tells nobody."""
    confirmation.note_seen(viewer, battle, number(request, "version"))
    return HttpResponse(status=204)


@action
@fog_safe
def dispute(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    reason, version = request.POST.get("reason", ""), number(request, "version")
    try:
        confirmation.dispute_report(viewer, battle, reason, _gang(request, viewer), version)
    except Conflict as refusal:
        if battle.stage != Battle.Stage.APPROVED:
            raise
        way_on = _("Your words are under “Ask for a correction”, below, and are not sent yet.")
        messages.error(request, f"{refusal.message} {way_on}")
        query = urlencode({"dispute": reason[:LONGEST_REASON]})
        raise Interrupted(go_to(request, f"{battle.get_absolute_url()}?{query}")) from None
    return _("Your dispute is on the report.")


@action
@fog_safe
def withdraw(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    confirm_then(
        request,
        viewer,
        partial(reporting.withdraw_report, battle=battle),
        _("Withdraw this report"),
        _("%(battle)s: it will not count.") % {"battle": battle},
        undoing=_("Report the game again. Its dice stay as they fell, and its stories return."),
    )
    return _("Withdrawn. If you report this game again, its dice stay as they fell.")


@action
def approve(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    if "reveal" in request.POST:
        approval.turn_stake_over(viewer, battle)
        return _("The stake is face up. Read what follows, and then approve it.")
    approval.approve_report(viewer, battle, request.POST.get("digest", ""))
    return _("Approved: %(battle)s.") % {"battle": battle}


@action
def turn_down(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    if "reject" in request.POST:
        confirm_then(
            request,
            viewer,
            partial(approval.reject_report, battle=battle, reason=request.POST.get("reason", "")),
            _("Reject this report"),
            _("%(battle)s: it will not count.") % {"battle": battle},
            undoing=_("It would have to be reported afresh. To have it mended, send it back."),
        )
        return _("Rejected: %(battle)s.") % {"battle": battle}
    approval.send_back(viewer, battle, request.POST.get("reason", ""))
    return _("Sent back: %(battle)s.") % {"battle": battle}


@campaign_view
def undo_entry(request: HttpRequest, viewer: Viewer, entry: Batch) -> HttpResponse:
    """Voids a battle, lifts an event or undoes any other entry, after showing what that takes."""
    viewer.require_arbitrator()
    campaign, form = viewer.campaign, RulingForm(posted(request))
    if not entry.can_be_undone:
        raise Conflict(_("That entry cannot be undone. Adjust the figures by hand instead."))
    battle = campaign.battles.filter(batch=entry).first()
    if form.is_valid():
        with refusals_on(form):
            also = [int(pk[:18]) for pk in request.POST.getlist("also") if pk.isdecimal()]
            undone = voiding.undo_entry(viewer, entry, form.cleaned_data["reason"], also)
            messages.success(request, _undone_in_words(entry, undone))
    if campaign.batches.filter(undoes=entry).exists():
        kinds = Batch.Kind
        pages: dict[str, str] = {
            kinds.STAGE: "dashboard",
            kinds.OFFER: "offers",
            kinds.AWARD: "offers",
        }
        page = pages.get(entry.kind, "log")
        return redirect(battle) if battle else redirect(page, campaign.pk)
    plan, gangs = undo.plan(entry), list(campaign.gangs.all())
    places = place_names(viewer.campaign)
    entries = [(b, recorded(viewer, gangs, b, places=places)) for b in reversed(plan.batches)]
    voided = campaign.battles.filter(batch__in=plan.batches).exclude(batch=entry)
    context = {"form": form, "entry": entry, "battle": battle, "plan": plan, "entries": entries}
    context |= {"voided": voided, **_after_undoing(viewer, entry, plan)}
    context["missed"] = list(undo_warnings(campaign, battle, plan.batches))
    return show(request, viewer, "battles/undo.html", **context)


def _undone_in_words(entry: Batch, undone: list[Batch]) -> str:
    others = [batch for batch in reversed(undone) if batch != entry]
    battles = [batch for batch in others if batch.kind == Batch.Kind.BATTLE]
    lists = [
        (_("Undone: %(entries)s."), [entry]),
        (_("Voided with it: %(entries)s."), battles),
        (_("Undone with it: %(entries)s."), [batch for batch in others if batch not in battles]),
    ]
    return " ".join(
        words % {"entries": "; ".join(dict.fromkeys(map(str, batches)))}
        for words, batches in lists
        if batches
    )


def _after_undoing(viewer: Viewer, entry: Batch, plan: undo.UndoPlan) -> dict[str, Any]:
    """What else the undo sets off, or why it would be refused."""
    also = [batch.pk for batch in plan.in_the_way]
    try:
        rehearsal = rehearse(
            viewer, partial(voiding.undo_entry, batch=entry, reason="-", also=also)
        )
    except Conflict as refusal:
        return {"refusal": refusal.message}
    listed = {batch.pk for batch in plan.batches}
    further = [each for each in rehearsal.entries if each[0].undoes_id not in listed]
    shown = rehearsed(viewer.campaign, replace(rehearsal, entries=further))
    return {"further": shown, "broken": rehearsal.broken}
