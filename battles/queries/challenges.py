"""Battles to come: who could fight whom, and over what."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries import queue
from battles.queries.battles import pairing, why_unable
from campaigns.models import Campaign, Landmark
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.queries.events import ActiveEvent, active_events, new_resolution
from campaigns.queries.maps import map_of
from campaigns.queries.standings import are_allied, ranked
from gangs.compiled import compiled
from gangs.models import Gang, Holding
from rules.engine.contest import Call, Links, Terms
from rules.engine.resolution import Resolution
from rules.engine.state import World, tally
from rules.errors import Conflict, Invalid, Refusal

State = Challenge.State


def challenges_of(campaign: Campaign) -> QuerySet[Challenge]:
    return _in_full(campaign.challenges.all())


def _in_full(challenges: QuerySet[Challenge]) -> QuerySet[Challenge]:
    rows = challenges.select_related("challenger", "opponent", "conceded_by", "battle")
    return rows.order_by("table", "play_on", "pk")


def open_challenges(campaign: Campaign) -> QuerySet[Challenge]:
    return challenges_of(campaign).filter(state__in=Challenge.OPEN)


@compiled
def arranged(campaign: int) -> QuerySet[Challenge]:
    return _in_full(Challenge.objects.filter(campaign=campaign, state__in=Challenge.OPEN))


def current(campaign: Campaign) -> list[Challenge]:
    """The open ones, and this Cycle's others if they can bar a gang from challenging."""
    return _current(campaign, campaign.cycle * campaign.game_format.challenges.may_object)


@compiled
def _current(campaign: int, cycle: int) -> QuerySet[Challenge]:
    wanted = Q(state__in=Challenge.OPEN) | Q(cycle=cycle, table=None)
    rows = _in_full(Challenge.objects.filter(wanted, campaign=campaign))
    held, own = (
        Subquery(model.objects.filter(campaign=campaign, key=OuterRef("stake")).values("name")[:1])
        for model in (Holding, Landmark)
    )
    return rows.annotate(stake_name=held, stake_own_name=own)


def stake_names(challenges: Iterable[Challenge]) -> dict[str, str]:
    """What to call the stakes of challenges that `current` has read, by their keys."""
    rows = (vars(each) for each in challenges if each.stake)
    return {r["stake"]: maps.full_name(r["stake_own_name"] or "", r["stake_name"]) for r in rows}


def draw_of(campaign: Campaign, cycle: int) -> QuerySet[Challenge]:
    return challenges_of(campaign).filter(cycle=cycle, table__isnull=False)


@compiled
def bearing_on(campaign: int, gangs: str) -> QuerySet[Challenge]:
    """All that awaits this pairing's report, however late, and the open challenges with a stake."""
    is_open = Q(state__in=Challenge.OPEN)
    is_late = Q(state=State.LAPSED) & (Q(table__isnull=False) | Q(is_paired=True))
    wanted = (Q(pairing=gangs) & (is_open | is_late)) | (is_open & ~Q(stake=""))
    return _in_full(Challenge.objects.filter(wanted, campaign=campaign)).order_by("-cycle", "table")


def dropouts(viewer: Viewer) -> list[Gang]:
    """Retired gangs whose drawn game this person may still have to report."""
    campaign = viewer.campaign
    if not campaign.game_format.draws.every_cycle:
        return []
    tables = challenges_of(campaign).filter(state__in=(State.ACCEPTED, State.LAPSED))
    own = (t.gangs for t in tables.exclude(table=None) if any(map(viewer.acts_for, t.gangs)))
    return list(dict.fromkeys(gang for gangs in own for gang in gangs if gang.retired))


def _links(campaign: Campaign) -> Links | None:
    return maps.links(campaign) if map_of(campaign).links_decide else None


def objection(campaign: Campaign, resolution: Resolution, terms: Terms) -> str:
    return (
        campaign.game_format.stakes.objection(resolution, terms, _links(campaign))
        if terms.stake
        else ""
    )


def require_stake(campaign: Campaign, resolution: Resolution, terms: Terms) -> None:
    """The rules must allow it, and no other pair of gangs may have staked it."""
    if not terms.stake:
        return
    if refusal := objection(campaign, resolution, terms):
        raise Invalid(refusal, "territory")
    rivals = open_challenges(campaign).exclude(pairing=" ".join(sorted(terms.gangs)))
    if rival := rivals.filter(stake=terms.stake).first():
        name = resolution.world.holdings[terms.stake].name
        raise Conflict(
            _("%(name)s is already at stake: %(rival)s.") % {"name": name, "rival": rival},
            "territory",
        )


@dataclass(frozen=True)
class Stake:
    key: str
    name: str
    holder: str | None
    label: str
    is_renamed: bool

    @property
    def is_long(self) -> bool:
        """A closed list on a narrow phone would cut its label off."""
        return len(self.label) > 30


def stakes(
    campaign: Campaign,
    resolution: Resolution,
    gangs: Sequence[Gang],
    scenario: str,
    bearing: Sequence[Challenge] | None = None,
    challenger: str = "",
) -> list[Stake]:
    """All that these gangs could fight over, or the challenger could win: held places first."""
    bearing = bearing_on(campaign, pairing(gangs)) if bearing is None else bearing
    game_format, keys = campaign.game_format, tuple(gang.key for gang in gangs)
    taken = {each.stake for each in bearing if each.pairing != pairing(gangs)}
    links = _links(campaign)
    # A drawn table keeps its stake, whatever becomes of the map's links.
    drawn = {each.stake for each in bearing if each.is_drawn and each.pairing == pairing(gangs)}
    names, found = maps.place_names(campaign), []
    places = [place for place in resolution.world.places if place.gang != challenger]
    has_teams = any(place.text("team") for place in places)
    teams = {zone.key: zone.name for zone in campaign.zones.all()} if has_teams else {}
    for place in sorted(places, key=lambda place: place.gang is None):
        terms = Terms(keys, place.key, scenario, challenger)
        reach = None if place.key in drawn else links
        if place.key not in taken and not game_format.stakes.objection(resolution, terms, reach):
            name = names.get(place.key, place.name)
            holder = resolution[place.gang].name if place.gang else teams.get(place.text("team"))
            # The club's own name for a place already ends in brackets.
            label = ("{} ({})" if name == place.name else "{}, {}").format(
                name, holder or "unclaimed"
            )
            found.append(Stake(place.key, name, place.gang, label, name != place.name))
    return found


def resolution_for(campaign: Campaign, gangs: Collection[Gang]) -> Resolution:
    """A challenge is judged on the gangs as they stand provisionally."""
    return new_resolution(campaign, queue.resolve_queue(campaign, gangs).world)


def calls(
    rows: Iterable[Challenge], cycle: int, besides: Challenge | None = None
) -> tuple[Call, ...]:
    """Of these challenges, those that gangs have issued in a Cycle."""
    return tuple(
        Call(row.challenger.key, row.opponent.key, row.is_open, not besides or row.pk < besides.pk)
        for row in sorted(rows, key=lambda row: row.pk)
        if row.cycle == cycle and row.table is None and row.state != State.WITHDRAWN
        if row.opponent and not row.is_paired and row != besides
    )


def _every_gang(campaign: Campaign) -> Resolution:
    return new_resolution(campaign, World({gang.key: gang.state for gang in ranked(campaign)}))


def why_closed(campaign: Campaign) -> str:
    """Why nobody can issue a challenge now."""
    if not campaign.is_under_way:
        return _("Challenges can be made while the campaign is under way.")
    if not campaign.game_format.draws.allows_challenges:
        return _("There are no challenges here: battles come from the gangs' orders.")
    return ""


def holds_battles(campaign: Campaign) -> bool:
    """False in a phase without battles, in which no gang could make the first challenge."""
    resolution, rules = _every_gang(campaign), campaign.game_format.challenges
    return not all(rules.objection(resolution, gang, ()) for gang in resolution.world.gangs)


@dataclass(frozen=True)
class Scene:
    """What a page has read already: every gang, the events in force, and the `current` rows."""

    gangs: Sequence[Gang]
    events: Sequence[ActiveEvent]
    challenges: Sequence[Challenge]


def why_barred(viewer: Viewer, gang: Gang, scene: Scene | None = None) -> str:
    """Why the gang cannot challenge now. An arbitrator who acts for it need not wait its turn."""
    campaign = viewer.campaign
    why = why_closed(campaign) or why_unable(campaign, gang)
    if why or (viewer.arbitrates and not viewer.plays(gang)):
        return why
    if not campaign.game_format.challenges.may_object:
        return ""
    scene = scene or Scene(ranked(campaign), active_events(campaign), current(campaign))
    world = World({each.key: each.state for each in scene.gangs})
    resolution = new_resolution(campaign, world, scene.events)
    so_far = calls(scene.challenges, campaign.cycle)
    return campaign.game_format.challenges.objection(resolution, gang.key, so_far)


def can_challenge(viewer: Viewer, mine: Gang | None, scene: Scene | None = None) -> bool:
    """An arbitrator can do so for any gang."""
    if why_closed(viewer.campaign):
        return False
    return viewer.arbitrates or bool(mine and not why_barred(viewer, mine, scene))


def refusal_of(
    campaign: Campaign, gang: Gang, opponent: Gang, agreed: Sequence[Challenge]
) -> Refusal | None:
    """Why these two cannot be matched. `agreed` holds the open challenges."""
    if gang == opponent:
        return Invalid(_("A gang cannot fight itself."), "opponent")
    if why := why_unable(campaign, gang) or why_unable(campaign, opponent):
        return Invalid(why, "opponent")
    if earlier := next(
        (each for each in agreed if each.pairing == pairing([gang, opponent])), None
    ):
        message = _("These gangs have a battle to fight first: %(earlier)s.")
        return Conflict(message % {"earlier": earlier}, "opponent")
    return None


def why_not_conceded(campaign: Campaign, challenge: Challenge) -> str:
    """Why neither side can decline or forfeit it now."""
    if challenge.others:
        return _("At a table of more than two, the others play on and report without you.")
    waiting = campaign.battles.filter(stage__in=Battle.WAITING)
    about = {"stake": challenge.stake} if challenge.stake else {"pairing": challenge.pairing}
    if (challenge.stake or challenge.scenario) and (earlier := waiting.filter(**about).first()):
        return _("A report must be settled first: %(earlier)s.") % {"earlier": earlier}
    return ""


def challenge_order(campaign: Campaign) -> list[tuple[Gang, bool]]:
    """The gangs in this Cycle's order, if it has one, and whether each has challenged."""
    if not (order := campaign.game_format.challenges.order(_every_gang(campaign))):
        return []
    gangs = {gang.key: gang for gang in ranked(campaign)}
    done = {call.challenger for call in calls(_current(campaign, campaign.cycle), campaign.cycle)}
    return [(gangs[key], key in done) for key in order]


def walk_over_terms(challenge: Challenge, loser: Gang | None) -> Terms:
    terms = challenge.terms
    winner_first = sorted(terms.gangs, key=lambda key: loser is not None and key == loser.key)
    others = calls(_current(challenge.campaign, challenge.cycle), challenge.cycle, challenge)
    return replace(terms, gangs=tuple(winner_first), calls=others)


@dataclass(frozen=True)
class Rival:
    gang: Gang
    battles: int
    gap: int
    """Their rating, less the challenger's."""
    is_ally: bool


def are_apart(campaign: Campaign, gang: Gang, other: Gang) -> bool:
    """They are in different Zones, or are team-mates, and so make a poor match."""
    wants_own_zone = campaign.game_format.standings.is_divided
    return (other.zone_id == gang.zone_id) != wants_own_zone and bool(gang.zone_id)


def rivals(campaign: Campaign, gang: Gang) -> list[Rival]:
    """The best opponents first: no ally, of the same Zone, never met, and close in rating."""
    agreed = arranged(campaign)
    others = [each for each in campaign.gangs.all() if not refusal_of(campaign, gang, each, agreed)]
    state = queue.resolve_queue(campaign, [gang]).world.gangs[gang.key]
    found = [
        Rival(g, state[tally("met", g.key)], g.rating - gang.rating, are_allied(campaign, gang, g))
        for g in others
    ]

    def order(rival: Rival) -> tuple[bool, bool, bool, int, int]:
        apart = are_apart(campaign, gang, rival.gang)
        return rival.gang.arbitrated, rival.is_ally, apart, rival.battles, abs(rival.gap)

    return sorted(found, key=order)


def defenders(campaign: Campaign, gang: Gang, stake: str) -> list[Gang]:
    """Those whom the gang could challenge for this place, the best match first."""
    others = [rival.gang for rival in rivals(campaign, gang)]
    resolution, links = resolution_for(campaign, [gang, *others]), _links(campaign)
    place = resolution.world.holdings.get(stake)
    if not place or place.gang == gang.key or any(c.stake == stake for c in arranged(campaign)):
        return []

    def can_defend(other: Gang) -> bool:
        terms = Challenge(campaign=campaign, challenger=gang, opponent=other, stake=stake).terms
        return not campaign.game_format.stakes.objection(resolution, terms, links)

    return [*filter(can_defend, others)]
