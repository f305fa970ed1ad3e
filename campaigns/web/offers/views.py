"""One page of bounties, missions, events and awards. An arbitrator posts them from it too."""

from dataclasses import dataclass
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from battles.models import Battle
from battles.queries.queue import resolve_queue
from battles.services.approval import settle
from battles.web.forms.questions import sending_token
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import offers as queries
from campaigns.queries.fog import by_name
from campaigns.queries.offers import CLAIMED, GIVEN, LAPSED, OPEN, Posted
from campaigns.services.offers import posting, terms
from campaigns.web.confirming import confirm_then
from campaigns.web.offers.forms import forms_for
from campaigns.web.pages import action, campaign_view, number, posted, refusals_on, show
from gangs.models import Gang
from rules import offers
from rules.errors import Conflict


@dataclass(frozen=True)
class Row:
    posted: Posted
    entry: int | None
    """The latest ledger entry about it, for an arbitrator to undo."""
    battle: Battle | None
    """The one that claimed it, for an arbitrator."""
    payees: list[Gang]
    is_awaited: bool
    """A report that waits has claimed it."""


def _claimed_in_the_queue(viewer: Viewer) -> set[str]:
    if viewer.in_fog:
        return set()
    coming = offers.in_play(resolve_queue(viewer.campaign, []).world)
    return {each.key for each in coming if each.claimed_by}


def _rows(viewer: Viewer, gangs: list[Gang]) -> list[Row]:
    if not (found := queries.posted(viewer, gangs)):
        return []
    entries = queries.entries(viewer.campaign) if viewer.arbitrates else {}
    fought = [each.offer.battle for each in found if each.offer.battle and viewer.arbitrates]
    battles = {battle.key: battle for battle in viewer.campaign.battles.filter(key__in=fought)}
    awaited = _claimed_in_the_queue(viewer)
    playing = {gang.key: gang for gang in gangs if not gang.retired and viewer.arbitrates}
    rows = []
    for each in reversed(found):
        key, is_unpaid = each.offer.key, each.state in (OPEN, LAPSED)
        is_awaited = is_unpaid and key in awaited
        payees = each.offer.claimants(playing) if is_unpaid and not is_awaited else []
        entry = entries[key][-1 if each.state == CLAIMED else 0] if key in entries else None
        rows.append(
            Row(
                each,
                entry,
                battles.get(each.offer.battle),
                [playing[gang] for gang in payees],
                is_awaited,
            )
        )
    return rows


@campaign_view
@fog_safe
def offer_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method == "POST":
        viewer.require_arbitrator()
    campaign = viewer.campaign
    gangs = by_name(campaign.gangs.all())
    forms = forms_for(viewer, gangs, posted(request)) if viewer.arbitrates else []
    for form in (form for form in forms if form.is_valid()):
        with refusals_on(form):
            messages.success(request, form.send(sending_token(request.POST)))
            settle(viewer)
            return redirect("offers", campaign.pk)
    rows = _rows(viewer, gangs)
    given = [row for row in rows if row.posted.state == GIVEN]
    return show(
        request,
        viewer,
        "offers/offers.html",
        forms=forms,
        secrets=queries.secret_missions(viewer),
        scheduled=queries.scheduled_events(viewer) if viewer.arbitrates else [],
        open=[row for row in rows if row.posted.state == OPEN],
        awards=[row for row in given if row.posted.offer.kind == offers.AWARD],
        events=[row for row in given if row.posted.offer.kind == offers.EVENT],
        ended=[row for row in rows if row.posted.state in (CLAIMED, LAPSED)],
    )


@action
@fog_safe
def reveal(request: HttpRequest, viewer: Viewer, offer: str) -> str:
    confirm_then(
        request,
        viewer,
        partial(posting.reveal_mission, key=offer),
        gettext("Reveal the mission to everyone"),
        gettext("It becomes an open mission, which a report can claim or an arbitrator can pay."),
        undoing=gettext("It cannot be made secret again."),
    )
    return gettext("The mission is revealed. The gang's reports now ask whether it is done.")


@action
def pay(request: HttpRequest, viewer: Viewer, offer: str) -> str:
    viewer.require_arbitrator()
    pk = number(request, "gang")
    gang = terms.gang_in(viewer.campaign, pk, may_have_retired=True) if pk else None
    confirm_then(
        request,
        viewer,
        partial(posting.pay_by_hand, key=offer, gang=gang),
        gettext("Pay the reward"),
        undoing=gettext("You can undo the payment."),
    )
    return gettext("The reward is paid.")


@action
def drop(request: HttpRequest, viewer: Viewer, offer: str) -> str:
    viewer.require_arbitrator()
    if (secret := viewer.campaign.secrets.filter(key=offer).first()) is None:
        raise Conflict(gettext("It is no longer a secret, or is already called off."))
    confirm_then(
        request,
        viewer,
        partial(posting.drop_secret, key=offer),
        gettext("Call off “%(name)s”") % {"name": secret.name},
        gettext("It was never made public, so the log will say nothing of it."),
        undoing=gettext("You can write it again."),
    )
    return gettext("It is called off.")
