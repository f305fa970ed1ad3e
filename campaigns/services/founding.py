"""Bringing gangs into a campaign, and deciding who runs them."""

from dataclasses import replace
from functools import partial

from django.contrib.auth.models import User

from campaigns.models import Campaign, Member
from campaigns.permissions import Seat
from campaigns.services import members, zones
from campaigns.services.bookkeeping import enter, give_notice, work_out
from campaigns.services.locking import writes
from gangs.models import Batch, Gang
from gangs.services import register
from rules.errors import Conflict, Invalid

LARGEST_FIGURE = 1_000_000


@writes
def found_gang(
    seat: Seat,
    name: str,
    house: str,
    rating: int | None = None,
    credits: int | None = None,
    mine: bool = True,
    colour: str = "",
    emblem: str = "",
    tracking: str = Gang.Tracking.SUMMARY,
) -> Gang:
    """A roster starts empty. Otherwise what is left of the budget goes to the figure not given."""
    member, campaign = seat.require_member(), seat.campaign
    if not mine:
        seat.require_arbitrator()
    if campaign.status == Campaign.Status.FINISHED:
        raise Conflict("This campaign is over.")
    if house not in campaign.rules.house:
        raise Invalid(f"Choose one of: {', '.join(campaign.rules.house)}.", "house")
    if tracking == Gang.Tracking.ROSTER:
        if rating:
            raise Invalid("A roster's rating is worked out from its fighters.", "rating")
        rating = 0
    if rating is None:
        rating = max(0, campaign.rules.budget - (credits or 0))
    if credits is None:
        credits = max(0, campaign.rules.budget - rating)
    for field, figure in (("rating", rating), ("credits", credits)):
        if not 0 <= figure <= LARGEST_FIGURE:
            raise Invalid(f"Enter a whole number from 0 to {LARGEST_FIGURE:,}.", field)
    if mine:
        _require_free_hands(campaign, member.user)
    gang = Gang(campaign=campaign, name=name, house=house, colour=colour, emblem=emblem)
    gang.player, gang.zone_id = member.user if mine else None, zones.zone_for(campaign, house)
    gang.tracking = tracking
    register.enrol(gang)
    found = partial(campaign.play.found, gang=gang.key, rating=rating, credits=credits)
    books, _ = work_out(seat, gang.key, [gang], found)
    title = f"{gang} founded"
    enter(seat, books, Batch(source=f"found:{gang.key}", kind=Batch.Kind.FOUNDING, title=title))
    gang.refresh_from_db()
    return gang


def _require_free_hands(campaign: Campaign, player: User) -> None:
    if running := campaign.gangs.filter(player=player, retired=False).first():
        raise Conflict(f"{player.first_name} already runs {running} here. One gang each.")


@writes
def restyle_gang(seat: Seat, gang: Gang, name: str, colour: str, emblem: str) -> None:
    gang.refresh_from_db()
    seat.require_acting_for(gang)
    old = gang.name
    register.restyle(gang, name, colour, emblem)
    if gang.name != old:
        give_notice(seat, f"{old} are now called {gang}", gang)


@writes
def hand_over(seat: Seat, gang: Gang, member: Member | None) -> None:
    seat.require_arbitrator()
    gang.refresh_from_db()
    if member:
        member.refresh_from_db()
        if member.campaign_id != seat.campaign.pk or member.standing != Member.Standing.ACTIVE:
            raise Invalid("That person is not a member of this campaign.", "member")
    _give(seat, gang, member.user if member else None)


def _give(seat: Seat, gang: Gang, player: User | None) -> None:
    if gang.player == player:
        return
    if player and not gang.retired:
        _require_free_hands(seat.campaign, player)
    register.hand_over(gang, player)
    give_notice(seat, f"{gang} {'have a new' if player else 'no longer have a'} player", gang)


@writes
def claim_gang(seat: Seat, claim_code: str) -> Gang:
    """A claim link also serves as an invitation."""
    gang = seat.campaign.gangs.filter(claim_code=claim_code, player=None).first()
    if gang is None:
        raise Conflict("That gang has already been claimed.")
    member = members.admit(seat, claiming=True)
    _give(replace(seat, member=member), gang, member.user)
    return gang


@writes
def retire_gang(seat: Seat, gang: Gang, retired: bool) -> None:
    """A retired gang keeps its history, and leaves the standings, events and reports."""
    gang.refresh_from_db()
    seat.require_acting_for(gang)
    if gang.retired == retired:
        return
    if not retired and gang.player:
        _require_free_hands(seat.campaign, gang.player)
    register.set_retired(gang, retired)
    give_notice(seat, f"{gang} {'retired' if retired else 'returned'}", gang)
