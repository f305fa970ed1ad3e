"""Battle pages, and the buttons on them."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import queue
from battles.queries.battles import battles_of
from battles.queries.fog import known_battles, seen_pending
from battles.queries.orders import stands_in
from battles.queries.review import review
from battles.queries.todo import answerable
from battles.services import approval, confirmation, reporting, voiding
from campaigns.locating import fog_safe
from campaigns.permissions import Seat
from campaigns.queries.fog import known_batches
from campaigns.rendering import followers, foreseen, recorded
from campaigns.web import action, number, page_of, posted, refusals_on, seated, show
from gangs.forms import RulingForm
from gangs.models import Batch, Gang
from gangs.services import undo
from rules.errors import Conflict


@seated
@fog_safe
def battle_list(request: HttpRequest, seat: Seat) -> HttpResponse:
    battles = known_battles(seat, battles_of(seat.campaign))
    if (pk := request.GET.get("gang", "")).isdecimal():
        battles = battles.filter(sides__gang=int(pk[:18]))
    return show(request, seat, "battles/list.html", page=page_of(request, battles))


@seated
@fog_safe
def battle_page(request: HttpRequest, seat: Seat, battle: Battle) -> HttpResponse:
    campaign, gangs = seat.campaign, battle.gangs
    pending = queue.fold(campaign, gangs).reports.get(battle.pk) if battle.is_waiting else None
    pending = pending and seen_pending(seat, pending)
    batches = campaign.batches.filter(Q(group=battle.key) | Q(order__battle=battle), undoes=None)
    batches = known_batches(seat, batches).prefetch_related("entries")
    entered = [] if pending else batches.select_related("undone_by").order_by("pk")
    steps = list(battle.steps.select_related("by"))
    own = [side for side in battle.sides.all() if seat.acts_for(side.gang)]
    stood_in = [s for s in battle.sides.all() if s not in own and stands_in(seat, s.gang, battle)]
    unrolled = {roll.gang for roll in pending.books.needed} if pending else set()
    return show(
        request,
        seat,
        "battles/battle.html",
        battle=battle,
        review=review(seat, [pending])[0] if pending else None,
        outcome=foreseen(campaign, gangs, pending.books) if pending else None,
        entries=[(batch, recorded(seat, gangs, batch, whole=False)) for batch in entered],
        to_answer=answerable(seat, battle) if battle.stage == Battle.Stage.PENDING else [],
        own=own if battle.stage in Battle.STANDING else [],
        stood_in=stood_in,
        to_roll=[side for side in own if side.gang.key in unrolled],
        orders=followers(seat, pending.orders) if pending else [],
        steps=steps,
        known=seat.known(gangs),
        photographer=min(own, key=lambda side: not seat.plays(side.gang), default=None),
        photos=battle.pictures.select_related("gang").defer("data"),
        # A version's lines are its scenario, one for each side, and then its answers.
        facts=[step.result for step in steps if step.result][-1][1 + len(gangs) :],
    )


def _gang(request: HttpRequest, seat: Seat) -> Gang | None:
    pk = number(request, "gang")
    return get_object_or_404(seat.campaign.gangs, pk=pk) if pk else None


@action
@fog_safe
def confirm(request: HttpRequest, seat: Seat, battle: Battle) -> str:
    confirmation.confirm_report(seat, battle, _gang(request, seat), number(request, "version"))
    return _("Confirmed.")


@action
@fog_safe
def dispute(request: HttpRequest, seat: Seat, battle: Battle) -> str:
    reason, version = request.POST.get("reason", ""), number(request, "version")
    confirmation.dispute_report(seat, battle, reason, _gang(request, seat), version)
    return _("Your dispute is on the report.")


@action
@fog_safe
def withdraw(request: HttpRequest, seat: Seat, battle: Battle) -> str:
    reporting.withdraw_report(seat, battle)
    return _("Withdrawn. If you report this game again, its dice stay as they fell.")


@action
def approve(request: HttpRequest, seat: Seat, battle: Battle) -> str:
    approval.approve_report(seat, battle, request.POST.get("digest", ""))
    return _("Approved: %(battle)s.") % {"battle": battle}


@action
def turn_down(request: HttpRequest, seat: Seat, battle: Battle) -> str:
    if "reject" in request.POST:
        approval.reject_report(seat, battle, request.POST.get("reason", ""))
        return _("Rejected: %(battle)s.") % {"battle": battle}
    approval.send_back(seat, battle, request.POST.get("reason", ""))
    return _("Sent back: %(battle)s.") % {"battle": battle}


@seated
def undo_entry(request: HttpRequest, seat: Seat, entry: Batch) -> HttpResponse:
    """Voids a battle, lifts an event or undoes any other entry, after showing what that takes."""
    seat.require_arbitrator()
    campaign, form = seat.campaign, RulingForm(posted(request))
    if not entry.can_be_undone:
        raise Conflict(_("That entry cannot be undone. Adjust the figures by hand instead."))
    battle = campaign.battles.filter(batch=entry).first()
    if form.is_valid():
        with refusals_on(form):
            also = [int(pk[:18]) for pk in request.POST.getlist("also") if pk.isdecimal()]
            voiding.undo_entry(seat, entry, form.cleaned_data["reason"], also)
            messages.success(request, _("Undone: %(entry)s.") % {"entry": entry})
    if campaign.batches.filter(undoes=entry).exists():
        page = "dashboard" if entry.kind == Batch.Kind.STAGE else "log"
        return redirect(battle) if battle else redirect(page, campaign.pk)
    plan, gangs = undo.plan(entry), list(campaign.gangs.all())
    entries = [(batch, recorded(seat, gangs, batch)) for batch in reversed(plan.batches)]
    context = {"form": form, "entry": entry, "battle": battle, "plan": plan, "entries": entries}
    return show(request, seat, "battles/undo.html", **context)
