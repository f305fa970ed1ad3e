"""Keeping challenges in step with the campaign: drawing them, and ending or reopening them."""

import uuid
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from battles.models import Battle, Challenge
from battles.queries import challenges as queries
from battles.queries import holdups
from battles.queries.battles import pairing
from battles.queries.challenges import State
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from campaigns.queries.events import conditions
from campaigns.queries.maps import map_of
from campaigns.services import phases
from campaigns.services.bookkeeping import enter, resolve_and_reconcile
from gangs import clock
from gangs.models import Batch, Gang
from gangs.queries import world_of
from gangs.services.ledger import repeatable_source
from rules.engine.contest import Match, WalkOver
from rules.engine.resolution import Resolution
from rules.engine.state import World


def matches_beside(
    campaign: Campaign, cycle: int, staying: Iterable[Challenge], random: Random
) -> list[Match]:
    """The Cycle's battles for the gangs that are not at those tables."""
    busy = {gang.key for row in staying for gang in row.gangs}
    world = world_of(campaign.pk, campaign.gangs.all())
    free = {k: replace(g, contends=g.contends and k not in busy) for k, g in world.gangs.items()}
    resolution = Resolution(
        campaign.rules,
        World(free, world.holdings),
        "",
        events=conditions(campaign, cycle),
        cycle=cycle,
    )
    past = [
        Match(row.challenger.key, row.opponent.key if row.opponent else None)
        for row in queries.challenges_of(campaign).exclude(table=None).filter(cycle__lt=cycle)
    ]
    links = maps.links(campaign) if map_of(campaign).links_decide else {}
    return campaign.game_format.draws.matches(resolution, past, links, random)


def draw(viewer: Viewer, cycle: int) -> None:
    """Draw the Cycle's battles, for the gangs that are not at a table already."""
    campaign = viewer.campaign
    existing = list(queries.draw_of(campaign, cycle))
    matches = matches_beside(campaign, cycle, existing, clock.random())
    gangs = {gang.key: gang for gang in campaign.gangs.all()}
    # A drawn battle has first call on its stake.
    stakes = [match.stake for match in matches if match.stake]
    campaign.challenges.filter(state__in=Challenge.OPEN, stake__in=stakes).update(
        state=State.LAPSED
    )
    used = {row.table for row in existing}
    tables = (n for n in range(1, len(used) + len(matches) + 1) if n not in used)
    rows = Challenge.objects.bulk_create(
        Challenge(
            campaign=campaign,
            token=uuid.uuid4().hex,
            state=State.ACCEPTED if match.other else State.BYE,
            cycle=cycle,
            table=table,
            challenger=gangs[match.one],
            opponent=gangs[match.other] if match.other else None,
            pairing=pairing(gangs[key] for key in match.gangs),
            stake=match.stake or "",
            scenario=match.scenario,
        )
        for match, table in zip(matches, tables, strict=False)
    )
    for row in rows:
        adopt_early_report(campaign, row)


def adopt_early_report(campaign: Campaign, table: Challenge) -> None:
    """A game that its gangs fought before they were drawn to meet is the drawn one."""
    waiting = campaign.battles.filter(stage__in=Battle.WAITING, cycle__number=table.cycle)
    early = waiting.filter(pairing=table.pairing).order_by("order").first()
    if early and not campaign.game_format.turns:
        campaign.challenges.filter(battle=early).update(battle=None, state=State.LAPSED)
        campaign.battles.filter(pk=early.pk).update(is_drawn=True)
        fought(table, early)


def redraw_finals(viewer: Viewer) -> None:
    """Keep the deciding battles in step with the gangs that are named for them."""
    campaign = viewer.campaign
    for final in (finals := holdups.finals(campaign)):
        for row in queries.draw_of(campaign, campaign.cycle).filter(battle=None):
            if set(row.gangs) & set(final.gangs) and set(row.gangs) != set(final.named):
                row.delete()
    if finals:
        draw(viewer, campaign.cycle)


def close_draw(viewer: Viewer, cycle: int) -> None:
    """Byes score now. A gang whose opponent dropped out wins, and any other battle lapses."""
    for row in queries.draw_of(viewer.campaign, cycle):
        gone = [g for g in row.gangs if g.retired or viewer.campaign.game_format.why_out(g.state)]
        if row.state == State.BYE and not (gone or row.batch_id):
            walk_over(viewer, row, None, "bye")
        elif row.is_open and len(gone) == 1 and not row.others:
            walk_over(viewer, row, gone[0], "forfeited")
        elif row.is_open:
            _set_state(row, State.LAPSED)


def walk_over(viewer: Viewer, challenge: Challenge, loser: Gang | None, how: WalkOver) -> None:
    campaign, terms = viewer.campaign, queries.walk_over_terms(challenge, loser)
    cycle = challenge.cycle if challenge.is_drawn else campaign.cycle
    if terms.stake:
        phases.reveal(viewer, terms.stake)

    def step(resolution: Resolution) -> None:
        campaign.game_format.walk_over(resolution, terms, how)

    scope = f"w{campaign.challenges.filter(pk__lte=challenge.pk).count()}"
    gangs = list(campaign.gangs.filter(key__in=terms.gangs))
    resolution = resolve_and_reconcile(
        viewer, scope, gangs, step, conditions(campaign, cycle), cycle
    )
    if resolution.effects:
        title = (
            f"{loser} {how} against {resolution[terms.gangs[0]].name}" if loser else str(challenge)
        )
        batch = Batch(kind=Batch.Kind.WALK_OVER, title=title, cycle=cycle)
        batch.source = repeatable_source(campaign.pk, f"walk-over:{challenge.token}")
        challenge.batch = enter(viewer, resolution, batch)
    challenge.conceded_by = loser
    _set_state(challenge, how)


def _set_state(challenge: Challenge, state: str) -> None:
    challenge.state = state
    challenge.save()


def fought(challenge: Challenge, battle: Battle) -> None:
    challenge.battle, challenge.stake = battle, battle.stake
    _set_state(challenge, State.FOUGHT)


def reopen(campaign: Campaign, challenge: Challenge | None, only_drawn: bool) -> None:
    """Reopen a challenge whose report or forfeit was undone, or let it lapse if it is too late."""
    if challenge is None or challenge.state == State.BYE:
        return
    is_due = challenge.cycle == campaign.cycle if challenge.is_drawn else not only_drawn
    others = queries.open_challenges(campaign).exclude(stake="")
    if is_due and others.filter(stake=challenge.stake).exists():
        challenge.stake, is_due = "", challenge.is_drawn
    challenge.battle = challenge.batch = challenge.conceded_by = None
    _set_state(challenge, State.ACCEPTED if is_due and campaign.is_under_way else State.LAPSED)
    duplicates = campaign.battles.filter(stage__in=Battle.WAITING, pairing=challenge.pairing)
    same = {"cycle__number": challenge.cycle} if challenge.is_drawn else {"stake": challenge.stake}
    if duplicate := duplicates.filter(challenge=None, **same).order_by("order").first():
        # Both players reported the game, and the other's report stands.
        campaign.battles.filter(pk=duplicate.pk).update(is_drawn=challenge.is_drawn)
        fought(challenge, duplicate)


def reveal_stake(viewer: Viewer, battle: Battle) -> bool:
    """Called once a second person vouches for the battle, so no player can reveal every stake."""
    return bool(battle.stake) and phases.reveal(viewer, battle.stake)


def lapse_impossible_challenges(campaign: Campaign) -> None:
    """A challenge ends with the campaign, with a gang's retiring, or when its stake is gone.

    One that a club night paired also ends a few days after that night.
    """
    waiting = [row for row in queries.arranged(campaign) if not row.is_drawn]
    staking = {gang for row in waiting if row.stake for gang in row.gangs}
    resolution = queries.resolution_for(campaign, staking) if staking else None
    for row in waiting:
        is_over = not campaign.is_under_way or any(
            gang.retired or campaign.game_format.why_out(gang.state) for gang in row.gangs
        )
        if row.is_paired and row.play_on:
            is_over |= calendar.today(campaign) > row.play_on + Challenge.PAIRING_LASTS
        if is_over or (resolution and queries.objection(campaign, resolution, row.terms)):
            _set_state(row, State.LAPSED)
