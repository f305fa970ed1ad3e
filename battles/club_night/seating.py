"""Pairing whoever came, and the arbitrator's changes to the tables."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from random import Random

from django.utils.translation import gettext as _

from battles.club_night import misfits, nights, scheduling
from battles.models import Challenge, Night, NightTable
from battles.queries import challenges as queries
from battles.queries.battles import pairing
from battles.queries.challenges import State
from battles.queries.preparation import open_preparations
from battles.services.approval import settle
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.services import cycles
from gangs.models import Gang
from rules.data.tables import require_on_offer
from rules.engine.contest import Terms
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid
from rules.formats import table_scenarios
from rules.pairing.pairings import one_each
from rules.pairing.seating import seat

Group = Sequence[Gang]


def _night_to_pair(viewer: Viewer, usual_day: date) -> Night:
    viewer.require_arbitrator()
    cycles.catch_up(viewer)
    settle(viewer)
    night = scheduling.night_to_hold(viewer, usual_day)
    if why := nights.why_not_paired(night):
        raise Conflict(why)
    # What an earlier night left unreported gives up its stake, and can still be reported.
    left = queries.open_challenges(viewer.campaign).filter(is_paired=True, play_on__lt=night.day)
    left.update(state=State.LAPSED)
    for table in night.tables.select_related("challenge"):
        if table.challenge.state not in nights.SEATED:
            scheduling.clear_table(table)
    return night


@writes
def pair(
    viewer: Viewer, usual_day: date, came: Collection[Gang] | None = None, afresh: bool = False
) -> list[NightTable]:
    """Seat all who are here and have no table, and return the tables that this made.

    Other tables stay, unless one of their gangs has gone or it is done `afresh`.
    """
    night = _night_to_pair(viewer, usual_day)
    if came is not None:
        scheduling.tick_off(viewer, usual_day, came)
    campaign, here = viewer.campaign, nights.gangs_here(night)
    if len(here) < 2 and not night.tables.exists():
        raise Invalid(_("Tick at least two gangs."), "gangs")
    if nights.is_drawn(campaign):
        return _seat_the_draw(night, here)
    tables = nights.tables_of(night)
    begun = set(open_preparations(campaign).values_list("pairing", flat=True))
    kept = [
        each
        for each in (table.challenge for table in tables)
        if not each.is_open
        or (set(each.gangs) <= set(here) and (not afresh or each.pairing in begun))
    ]
    groups: list[Group] = [each.gangs for each in kept]
    arranged = [each for each in queries.arranged(campaign) if not each.is_paired]
    later = [each for each in arranged if each.play_on and each.play_on > night.day]
    for each in sorted(arranged, key=lambda c: (not c.is_drawn, c.play_on != night.day, c.pk)):
        is_due = each.state == State.ACCEPTED and each not in later
        if is_due and set(each.gangs) <= set(_without_table(here, groups)):
            groups.append(each.gangs)
    if queries.holds_battles(campaign):
        loose = [c.gangs for c in kept if c.is_paired and c.is_open and c.pairing not in begun]
        groups = _pair_the_rest(night, here, groups, loose, later)
    return _arrange(night, tables, groups)


def _without_table(here: Group, groups: Sequence[Group]) -> list[Gang]:
    return [gang for gang in here if not any(gang in group for group in groups)]


def _pair_the_rest(
    night: Night, here: Group, groups: list[Group], loose: Sequence[Group], later: list[Challenge]
) -> list[Group]:
    """An odd latecomer breaks up a `loose` table of three, or else may join one of two."""
    campaign, gangs = night.campaign, {gang.key: gang for gang in here}
    three = next((group for group in loose if len(group) > 2), None)
    if three and len(_without_table(here, groups)) % 2:
        groups = [group for group in groups if group != three]
    waiting = sorted(gang.key for gang in _without_table(here, groups))
    Random(_seed(night)).shuffle(waiting)
    made = seat(
        waiting,
        misfits.misfit(night, gangs, queries.resolution_for(campaign, here).world, later),
        misfits.times_odd(night),
        campaign.game_format.most_sides > 2,
        [tuple(gang.key for gang in group) for group in loose if len(group) == 2],
    )
    new = [[gangs[key] for key in table] for table in made]
    return [*(old for old in groups if not any(old[0] in group for group in new)), *new]


def _seat_the_draw(night: Night, here: Group) -> list[NightTable]:
    """The format says who meets whom. Its tables keep their numbers, and a new round takes over."""
    campaign = night.campaign
    drawn = queries.draw_of(campaign, campaign.cycle).filter(state__in=Challenge.OPEN)
    due = [each for each in drawn if set(each.gangs) <= set(here)]
    night.tables.exclude(challenge__cycle=campaign.cycle).delete()
    night.tables.filter(challenge__in=drawn).exclude(challenge__in=due).delete()
    seated = set(night.tables.values_list("challenge", flat=True))
    return [
        night.tables.create(number=each.table or 0, challenge=each)
        for each in due
        if each.pk not in seated
    ]


def _arrange(
    night: Night, tables: Sequence[NightTable], groups: Sequence[Group]
) -> list[NightTable]:
    """Make these the night's tables. One whose gangs are unchanged keeps its terms and its slip."""
    wanted = {pairing(group): group for group in groups}
    freed, used = {}, set()
    for table in tables:
        if table.challenge.pairing in wanted:
            del wanted[table.challenge.pairing]
            used.add(table.number)
        else:
            freed[table.number] = set(table.challenge.gangs)
            scheduling.clear_table(table)
    existing = {each.pairing: each for each in queries.arranged(night.campaign)}
    existing |= _new_challenges(night, [g for key, g in wanted.items() if key not in existing])
    made = []
    for key, group in wanted.items():
        # Whoever is at a table already need not carry their models to another.
        theirs = [n for n in freed if n not in used and group[0] in freed[n]]
        used.add(number := next(n for n in (*theirs, *range(1, len(used) + 2)) if n not in used))
        made.append(night.tables.create(number=number, challenge=existing[key]))
    return sorted(made, key=lambda table: table.number)


def _seed(night: Night, *more: str) -> str:
    """Pairing the same gangs again on one night rolls nothing anew."""
    return " ".join([night.campaign.source, str(night.usual_day), *more])


def _new_challenges(night: Night, groups: Sequence[Group]) -> dict[str, Challenge]:
    campaign, gangs = night.campaign, {gang.key: gang for group in groups for gang in group}
    if not groups:
        return {}
    resolution, tables = queries.resolution_for(campaign, gangs.values()), []
    for group in groups:
        keys = sorted((gang.key for gang in group), key=lambda key: (resolution[key].rating, key))
        seed = _seed(night, pairing(group))
        tables.append(table_scenarios.choose(campaign.game_format, resolution, keys, seed))
    stakes = one_each(
        [_wishes(night, resolution, g, terms) for g, terms in zip(groups, tables, strict=True)]
    )
    return {
        pairing(group): campaign.challenges.create(
            token=uuid.uuid4().hex,
            state=State.ACCEPTED,
            is_paired=True,
            cycle=campaign.cycle,
            challenger=gangs[terms.gangs[0]],
            opponent=gangs[terms.gangs[1]],
            pairing=pairing(group),
            stake=stake or "",
            scenario=terms.scenario,
            play_on=max(night.day, calendar.today(campaign)),
        )
        for group, terms, stake in zip(groups, tables, stakes, strict=True)
    }


def _wishes(night: Night, resolution: Resolution, gangs: Group, terms: Terms) -> list[str]:
    """What the table could fight over: unclaimed ground first, and last what the attacker holds."""
    campaign = night.campaign
    if not campaign.game_format.stakes.is_expected(resolution, terms.scenario):
        return []
    found = queries.stakes(campaign, resolution, gangs, terms.scenario)
    Random(_seed(night, pairing(gangs))).shuffle(found)
    found.sort(key=lambda stake: (stake.holder is not None, stake.holder == terms.gangs[0]))
    return [stake.key for stake in found]


@writes
def swap(viewer: Viewer, usual_day: date, one: Gang, other: Gang) -> list[NightTable]:
    """Either gang may be one that is sitting out."""
    night = _night_to_pair(viewer, usual_day)
    if nights.is_drawn(viewer.campaign):
        raise Conflict(_("These tables come from the draw, so change them there."))
    tables, places = nights.tables_of(night), {one: other, other: one}
    theirs = [table for table in tables if places.keys() & set(table.challenge.gangs)]
    is_one_table = any(places.keys() <= set(table.challenge.gangs) for table in theirs)
    if not theirs or is_one_table or not places.keys() <= set(nights.swappable(night, tables)):
        raise Invalid(_("Choose two gangs that are here, apart, and have yet to play."), "gangs")
    groups = [[places.get(gang, gang) for gang in table.challenge.gangs] for table in tables]
    # Those who stay put come first, so that the table keeps its number.
    return _arrange(night, tables, [sorted(group, key=places.__contains__) for group in groups])


@writes
def set_terms(viewer: Viewer, usual_day: date, number: int, scenario: str, stake: str) -> None:
    """Only for a table that the pairing made. Others keep what was agreed or drawn."""
    night = _night_to_pair(viewer, usual_day)
    campaign = viewer.campaign
    table = next((each for each in nights.tables_of(night) if each.number == number), None)
    if table is None or not table.can_change:
        raise Conflict(_("Only a paired table that has yet to play can be changed."))
    challenge = table.challenge
    require_on_offer(campaign.rules.scenarios, scenario, "scenario")
    terms = replace(challenge.terms, scenario=scenario, stake=stake or None)
    queries.require_stake(campaign, queries.resolution_for(campaign, challenge.gangs), terms)
    challenge.scenario, challenge.stake = scenario, stake
    challenge.save()
