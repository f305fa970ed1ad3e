"""Bounties, missions, scheduled events and awards."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers as s

from battles.services.approval import settle
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer, viewer_of
from campaigns.queries import offers as queries
from campaigns.queries.offers import Posted
from campaigns.services.offers import posting, scheduled_events, terms
from campaigns.web.api.routing import Call, Fields, Router
from gangs.models import Gang

route = Router()
C = "campaigns/<int:campaign>/"
LAST = "The last Cycle whose battles can claim it."


class Rewarded(Fields):
    text = s.CharField(default="", allow_blank=True)
    reward = s.DictField(child=s.IntegerField(), default=dict, help_text="Amounts, by counter.")


class NewBounty(Rewarded):
    gang = s.IntegerField()
    fighter = s.CharField(
        default="", allow_blank=True, help_text="A key, or a name where the gang has no roster."
    )
    until = s.IntegerField(default=None, allow_null=True, help_text=LAST)


class NewAward(Rewarded):
    gang = s.IntegerField()
    name = s.CharField()


class NewMission(NewAward):
    secret = s.BooleanField(default=False)
    until = s.IntegerField(default=None, allow_null=True, help_text=LAST)


class NewScheduledEvent(Rewarded):
    cycle = s.IntegerField()
    event = s.CharField(default="", allow_blank=True, help_text="A slug, in place of a `name`.")
    name = s.CharField(default="", allow_blank=True)


class Payment(Fields):
    gang = s.IntegerField(default=None, allow_null=True, help_text="A mission needs none.")


class OfferState(Rewarded):
    key = s.CharField(help_text="A report claims it by answering `claim.KEY` with a gang's key.")
    kind = s.CharField(help_text="`bounty`, `mission`, `event` or `award`.")
    state = s.CharField(help_text="`secret`, `open`, `claimed`, `lapsed` or `given`.")
    name = s.CharField()
    gang = s.IntegerField(allow_null=True, help_text="The one that it is on, or for.")
    cycle = s.IntegerField(help_text="The one in which it begins.")
    until = s.IntegerField(allow_null=True)
    claimed_by = s.IntegerField(allow_null=True, help_text="Null too where the fog hides it.")
    entries = s.ListField(
        child=s.IntegerField(), help_text="For an arbitrator. Undo the first to withdraw it."
    )

    @staticmethod
    def present(call: Call, rows: list[Posted]) -> list[dict[str, Any]]:
        entries = queries.entries(call.viewer.campaign) if call.viewer.arbitrates else {}
        return [
            vars(row.offer)
            | {"state": row.state, "cycle": row.offer.first, "until": row.offer.last or None}
            | {"gang": row.gang and row.gang.pk, "claimed_by": row.claimed_by and row.claimed_by.pk}
            | {"entries": entries.get(row.offer.key, [])}
            for row in rows
        ]


def _known(viewer: Viewer) -> list[Posted]:
    scheduled = queries.scheduled_events(viewer) if viewer.arbitrates else []
    return [*queries.posted(viewer), *queries.secret_missions(viewer), *scheduled]


def _afterwards(call: Call, key: str) -> Posted:
    settle(call.viewer)
    call.viewer.campaign.refresh_from_db()
    fresh = viewer_of(call.viewer.campaign, call.user)
    return next(each for each in _known(fresh) if each.offer.key == key)


def _gang(call: Call, pk: int) -> Gang:
    call.viewer.require_arbitrator()
    return terms.gang_in(call.viewer.campaign, pk, may_have_retired=True)


def _post(call: Call, service: Callable[..., str]) -> Posted:
    gang = _gang(call, call.body["gang"])
    return _afterwards(call, service(call.viewer, **call.body | {"gang": gang}))


@route("GET", f"{C}offers/", gives=OfferState, many=True)
@fog_safe
def list_offers(call: Call) -> Any:
    """Bounties, missions, the arbitrator's events and awards. Secrets only for those in on them."""
    return _known(call.viewer)


@route("POST", f"{C}bounties/", NewBounty, OfferState, creates=True)
def post_bounty(call: Call) -> Posted:
    return _post(call, posting.post_bounty)


@route("POST", f"{C}missions/", NewMission, OfferState, creates=True)
def set_mission(call: Call) -> Posted:
    return _post(call, posting.set_mission)


@route("POST", f"{C}awards/", NewAward, OfferState, creates=True)
def give_award(call: Call) -> Posted:
    return _post(call, posting.give_award)


@route("POST", f"{C}scheduled-events/", NewScheduledEvent, OfferState, creates=True)
def schedule_event(call: Call) -> Posted:
    """It is hidden until its Cycle opens. A `reward` goes to every gang, and may be negative."""
    return _afterwards(call, scheduled_events.schedule_event(call.viewer, **call.body))


@route("POST", f"{C}offers/<slug:offer>/reveal/", gives=OfferState)
@fog_safe
def reveal_mission(call: Call, offer: str) -> Posted:
    """By its gang's player or an arbitrator. It becomes an open mission."""
    posting.reveal_mission(call.viewer, offer)
    return _afterwards(call, offer)


@route("POST", f"{C}offers/<slug:offer>/pay/", Payment, OfferState)
def pay_offer(call: Call, offer: str) -> Posted:
    """Pay a bounty or a mission that no report has claimed."""
    pk = call.body["gang"]
    posting.pay_by_hand(call.viewer, offer, None if pk is None else _gang(call, pk))
    return _afterwards(call, offer)


@route("DELETE", f"{C}offers/<slug:offer>/")
def drop_secret(call: Call, offer: str) -> None:
    """Call off a secret mission or a scheduled event."""
    posting.drop_secret(call.viewer, offer)
