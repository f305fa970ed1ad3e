"""Bringing gangs into a campaign, and deciding who runs them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext, gettext_lazy

from campaigns.locking import writes
from campaigns.models import Campaign, Member
from campaigns.permissions import Viewer
from campaigns.queries.calendar import require_unfinished
from campaigns.queries.lineage import earlier, forebear_of, forebears
from campaigns.services import house_rules, members, phases, zones
from campaigns.services.bookkeeping import (
    complete,
    enter,
    log_notice,
    mark_unsettled,
    resolve_and_reconcile,
    resolve_in,
)
from campaigns.services.front.writing import carry_over
from gangs.models import Batch, Gang
from gangs.queries import world_of
from gangs.services import ledger, register
from gangs.text import require_one_of
from rules.engine.contest import Forebear
from rules.engine.resolution import Resolution
from rules.engine.state import World
from rules.errors import Conflict, Invalid

LARGEST_FIGURE = 1_000_000
FOUNDS_ITSELF = gettext_lazy("This game founds the arbitrator's gang by itself.")


@writes
def found_gang(
    viewer: Viewer,
    name: str,
    house: str,
    rating: int | None = None,
    credits: int | None = None,
    mine: bool = True,
    colour: str = "",
    emblem: str = "",
    tracking: str = Gang.Tracking.SUMMARY,
    arbitrated: bool = False,
    team: int | None = None,
    forebear: Gang | None = None,
    lineage: str = "",
    gang_type: str | None = None,
) -> Gang:
    """A roster starts empty. Otherwise what is left of the budget goes to the figure not given.

    A `gang_type` takes the place of `house`, and may be any name.
    """
    campaign = viewer.campaign
    player = require_may_found(viewer, mine, arbitrated)
    if gang_type is not None:
        house = house_rules.find_or_add_gang_type(viewer, gang_type)
    _require_house(campaign, house)
    if (rosters := campaign.game_format.rosters) and rosters.is_required:
        tracking, rating = Gang.Tracking.ROSTER, None
    elif tracking == Gang.Tracking.ROSTER:
        campaign.game_format.require_rosters()
    rating, credits = _figures(campaign.rules.budget, tracking, rating, credits)
    gang = Gang(campaign=campaign, name=name, house=house, colour=colour, emblem=emblem)
    gang.player, gang.tracking, gang.arbitrated = player, tracking, arbitrated
    gang.zone_id = None if arbitrated else zones.zone_for(campaign, house, team)
    source = _link_forebear(viewer, gang, forebear, lineage) if forebear or lineage else None
    if source and campaign.game_format.lineages[lineage].is_same_gang:
        raise Invalid(gettext("That gang returns as it is: register it instead."), "lineage")
    _enrol(campaign, gang)

    def step(resolution: Resolution) -> None:
        campaign.game_format.found(resolution, gang.key, rating, credits)
        if source:
            campaign.game_format.lineages[lineage].inherit(resolution, gang.key, source)

    return _enter_founding(viewer, gang, step, f"{gang} founded")


def found_together(viewer: Viewer, gangs: Sequence[Gang]) -> None:
    """Save and found an import's gangs, in a few queries however many there are.

    The caller holds the lock. It states their figures, lays out the map and deals territories.
    """
    campaign, game_format = viewer.campaign, viewer.campaign.game_format
    for mine in {gang.player_id is not None for gang in gangs}:
        _founder(viewer, mine)
    require_room(campaign, len(gangs))
    for gang in gangs:
        _require_house(campaign, gang.house)
        if game_format.rosters and game_format.rosters.is_required:
            gang.tracking = Gang.Tracking.ROSTER
    world = world_of(campaign.pk, campaign.gangs.all())
    zones.place_newcomers(campaign, gangs)
    _enrol(campaign, *gangs)

    def found(gang: Gang, resolution: Resolution) -> None:
        figures = _figures(campaign.rules.budget, gang.tracking, None, None)
        game_format.found(resolution, gang.key, *figures)
        game_format.reconcile(resolution)

    batches = []
    for gang in gangs:
        world = World({**world.gangs, gang.key: gang.state}, world.holdings)
        seen = game_format.seen_in_founding(world, gang.key)
        resolution, _ = resolve_in(viewer, gang.key, seen, partial(found, gang))
        complete(viewer, resolution, batch := _founding(gang, f"{gang} founded"))
        batches.append((batch, resolution.effects))
        world = world.updated(resolution.world)
    ledger.record_all(campaign.pk, batches)


def _enrol(campaign: Campaign, *gangs: Gang) -> None:
    """Keys run on through a series, since a gang that returns keeps its own."""
    register.enrol(*gangs, keys_used=Gang.objects.filter(campaign__in=earlier(campaign)).count())


def _require_house(campaign: Campaign, house: str) -> None:
    require_one_of(house, campaign.rules.house, "house")
    if (turns := campaign.game_format.turns) and house == turns.authority:
        raise Invalid(str(FOUNDS_ITSELF), "house")


def _founding(gang: Gang, title: str) -> Batch:
    return Batch(source=f"found:{gang.key}", kind=Batch.Kind.FOUNDING, title=title)


def found_authority(viewer: Viewer, house: str) -> None:
    """The arbitrator's own gang in a refereed game, such as its police."""
    campaign = viewer.campaign
    if not house or campaign.gangs.filter(house=house).exists():
        return
    name = campaign.rules.house[house].name
    while campaign.gangs.filter(name__iexact=name).exists():
        name = f"Real {name}"
    gang = Gang(campaign=campaign, name=name, house=house, arbitrated=True)
    register.enrol(gang)
    step = partial(campaign.game_format.found, gang=gang.key, rating=0, credits=0)
    _enter_founding(viewer, gang, step, f"{gang} founded", deals=False)


@writes
def register_gang(viewer: Viewer, forebear: Gang, mine: bool = True) -> Gang:
    """Bring a gang of an earlier campaign into this one, as it stood at the end."""
    campaign = viewer.campaign
    if again := campaign.gangs.filter(forebear=forebear, key=forebear.key).first():
        viewer.require_acting_for(again)
        if again.retired and campaign.gangs.filter(forebear=forebear, retired=False).exists():
            raise Conflict(
                gettext("An offshoot of %(forebear)s takes their place in this campaign.")
                % {"forebear": forebear}
            )
        retire_gang(viewer, again, False)
        return again
    ways = [way for way, lineage in campaign.game_format.lineages.items() if lineage.is_same_gang]
    kept = ("key", "name", "house", "colour", "emblem", "tracking", "arbitrated")
    gang = Gang(campaign=campaign, **{field: getattr(forebear, field) for field in kept})
    gang.player = _founder(viewer, mine)
    source = _link_forebear(viewer, gang, forebear, ways[0] if ways else "")
    home = campaign.zones.filter(name=forebear.zone.name).first() if forebear.zone else None
    gang.zone_id = home.pk if home else zones.zone_for(campaign, gang.house)
    register.enrol(gang)
    carry_over(forebear, gang)

    def step(resolution: Resolution) -> None:
        campaign.game_format.lineages[gang.lineage].inherit(resolution, gang.key, source)

    return _enter_founding(viewer, gang, step, f"{gang} returned")


def require_may_found(viewer: Viewer, mine: bool, arbitrated: bool = False) -> User | None:
    """Whether such a gang can be founded at all. Return who would be its player."""
    player = _founder(viewer, mine and not arbitrated)
    if not arbitrated:
        require_room(viewer.campaign)
    elif viewer.campaign.game_format.turns:
        raise Invalid(str(FOUNDS_ITSELF), "house")
    return player


def require_may_return(campaign: Campaign, gang: Gang) -> None:
    if not gang.arbitrated:
        require_room(campaign)
    if gang.player:
        _require_no_other_gang(campaign, gang.player)


def _founder(viewer: Viewer, mine: bool) -> User | None:
    member = viewer.require_member()
    if not mine:
        viewer.require_arbitrator()
    require_unfinished(viewer.campaign)
    if mine:
        _require_no_other_gang(viewer.campaign, member.user)
        _require_first_chance(viewer.campaign, member.user)
    return member.user if mine else None


def _require_first_chance(campaign: Campaign, player: User) -> None:
    """Leaving the campaign takes a player's name off their gang, but not off its founding."""
    if campaign.game_format.has_second_chances:
        return
    founded = campaign.batches.filter(kind=Batch.Kind.FOUNDING, actor=player)
    keys = [source.removeprefix("found:") for source in founded.values_list("source", flat=True)]
    theirs = Q(player=player) | Q(player=None, key__in=keys, retired=True, arbitrated=False)
    stages = ("pending", "returned", "approved")
    if fought := campaign.gangs.filter(theirs, sides__battle__stage__in=stages).first():
        raise Conflict(
            gettext("%(gang)s have fought, and in %(format)s a player has no second gang.")
            % {"gang": fought, "format": campaign.game_format.name}
        )


def _figures(
    budget: int, tracking: str, rating: int | None, credits: int | None
) -> tuple[int, int]:
    if tracking == Gang.Tracking.ROSTER:
        if rating:
            raise Invalid(gettext("A roster's rating is worked out from its fighters."), "rating")
        rating = 0
    rating = max(0, budget - (credits or 0)) if rating is None else rating
    credits = max(0, budget - rating) if credits is None else credits
    for field, figure in (("rating", rating), ("credits", credits)):
        if not 0 <= figure <= LARGEST_FIGURE:
            raise Invalid(
                gettext("Enter a whole number from 0 to %(most)s.")
                % {"most": f"{LARGEST_FIGURE:,}"},
                field,
            )
    return rating, credits


def _link_forebear(viewer: Viewer, gang: Gang, forebear: Gang | None, way: str) -> Forebear:
    eligible = forebears(viewer.campaign, gang.player)
    require_one_of(way, eligible, "lineage")
    if forebear is None or forebear not in eligible[way]:
        raise Invalid(gettext("That gang cannot be brought into this campaign."), "forebear")
    is_alike = (gang.house, gang.tracking) == (forebear.house, forebear.tracking)
    if viewer.campaign.game_format.lineages[way].keeps_house and not is_alike:
        raise Invalid(
            gettext("The House and the kind of roster are those of %(forebear)s.")
            % {"forebear": forebear},
            "house",
        )
    if forebear.sides.filter(battle__stage__in=("pending", "returned")).exists():
        raise Conflict(
            gettext("%(forebear)s have a report waiting in %(campaign)s.")
            % {"forebear": forebear, "campaign": forebear.campaign}
        )
    gang.forebear, gang.lineage = forebear, way
    return forebear_of(viewer.campaign, forebear)


def _enter_founding(
    viewer: Viewer, gang: Gang, step: Callable[[Resolution], None], title: str, deals: bool = True
) -> Gang:
    campaign = viewer.campaign
    resolution = resolve_and_reconcile(viewer, gang.key, list(campaign.gangs.all()), step)
    enter(viewer, resolution, _founding(gang, title))
    if deals and campaign.is_under_way:
        phases.deal(viewer)
    gang.refresh_from_db()
    return gang


def require_room(campaign: Campaign, more: int = 1) -> None:
    most = campaign.game_format.most_gangs
    if most and campaign.gangs.filter(retired=False, arbitrated=False).count() + more > most:
        raise Conflict(
            gettext("%(format)s is for %(most)s gangs, and it has them.")
            % {"format": campaign.game_format.name, "most": most}
        )


def _require_no_other_gang(campaign: Campaign, player: User) -> None:
    if running := campaign.gangs.filter(player=player, retired=False).first():
        raise Conflict(
            gettext("%(player)s already runs %(running)s here. One gang each.")
            % {"player": player.first_name, "running": running}
        )


@writes
def restyle_gang(viewer: Viewer, gang: Gang, name: str, colour: str, emblem: str) -> None:
    gang.refresh_from_db()
    viewer.require_acting_for(gang)
    old = gang.name
    register.restyle(gang, name, colour, emblem)
    if gang.name != old:
        log_notice(viewer, f"{old} are now called {gang}", gang)


@writes
def hand_over(viewer: Viewer, gang: Gang, member: Member | None) -> None:
    viewer.require_arbitrator()
    gang.refresh_from_db()
    if member:
        member.refresh_from_db()
        if member.campaign_id != viewer.campaign.pk or not member.is_active:
            raise Invalid(gettext("That person is not a member of this campaign."), "member")
    _set_player(viewer, gang, member.user if member else None)


def _set_player(viewer: Viewer, gang: Gang, player: User | None) -> None:
    if gang.player == player:
        return
    if player and gang.arbitrated:
        raise Conflict(gettext("%(gang)s are the arbitrator's to run.") % {"gang": gang})
    if player and not gang.retired:
        _require_no_other_gang(viewer.campaign, player)
    register.hand_over(gang, player)
    log_notice(viewer, f"{gang} {'have a new' if player else 'no longer have a'} player", gang)


@writes
def claim_gang(viewer: Viewer, claim_code: str) -> Gang:
    """A claim link also serves as an invitation."""
    gang = viewer.campaign.gangs.filter(claim_code=claim_code, player=None).first()
    if gang is None:
        raise Conflict(gettext("That gang has already been claimed."))
    member = members.admit(viewer, claiming=True)
    _set_player(replace(viewer, member=member), gang, member.user)
    return gang


@writes
def retire_gang(viewer: Viewer, gang: Gang, retired: bool) -> None:
    """A retired gang keeps its history, and leaves the standings, events and reports."""
    gang.refresh_from_db()
    viewer.require_acting_for(gang)
    if gang.retired == retired:
        return
    if not retired:
        require_may_return(viewer.campaign, gang)
    register.set_retired(gang, retired)
    mark_unsettled(viewer)
    log_notice(viewer, f"{gang} {'retired' if retired else 'returned'}", gang)
    if retired and viewer.campaign.status != Campaign.Status.FINISHED:
        # An adjustment can be undone, so it never bars the voiding of an earlier battle.
        phases.reconcile(viewer, [gang.key], f"What {gang} left behind", Batch.Kind.ADJUSTMENT)
