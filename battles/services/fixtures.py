"""Keeping challenges in step with the campaign: drawing them, and ending or reopening them."""

import uuid
from dataclasses import replace

from battles.models import Battle, Challenge
from battles.queries import challenges as queries
from battles.queries.battles import pairing
from battles.queries.challenges import State, WalkOver
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.queries import maps
from campaigns.queries.events import conditions
from campaigns.queries.maps import map_of
from campaigns.services import phases
from campaigns.services.bookkeeping import enter, work_out
from gangs import clock
from gangs.models import Batch, Gang
from gangs.queries import world_of
from gangs.services.ledger import redoable
from rules.books import Books
from rules.contest import Match
from rules.state import World


def draw(seat: Seat, cycle: int) -> None:
    """Draw the Cycle's battles, for the gangs that are not at a table already."""
    campaign = seat.campaign
    drawn = list(queries.challenges_of(campaign).exclude(table=None))
    seated = [row for row in drawn if row.cycle == cycle]
    busy = {gang.key for row in seated for gang in row.gangs}
    gangs = {gang.key: gang for gang in campaign.gangs.all()}
    world = world_of(campaign.pk, gangs.values())
    free = {k: replace(g, contends=g.contends and k not in busy) for k, g in world.gangs.items()}
    books = Books(
        campaign.rules,
        World(free, world.holdings),
        "",
        events=conditions(campaign, cycle),
        cycle=cycle,
    )
    past = [
        Match(row.challenger.key, row.opponent.key if row.opponent else None)
        for row in drawn
        if row.cycle < cycle
    ]
    links = maps.links(campaign) if map_of(campaign).links_decide else {}
    matches = campaign.play.draws.matches(books, past, links, clock.random())
    # A drawn battle has first call on its stake.
    stakes = [match.stake for match in matches if match.stake]
    campaign.challenges.filter(state__in=Challenge.OPEN, stake__in=stakes).update(
        state=State.LAPSED
    )
    used = {row.table for row in seated}
    tables = (n for n in range(1, len(used) + len(matches) + 1) if n not in used)
    Challenge.objects.bulk_create(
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


def close_draw(seat: Seat, cycle: int) -> None:
    """Byes score now. A gang whose opponent dropped out wins, and any other battle lapses."""
    for row in queries.draw_of(seat.campaign, cycle):
        gone = [g for g in row.gangs if g.retired or seat.campaign.play.why_out(g.state)]
        if row.state == State.BYE and not (gone or row.batch_id):
            walk_over(seat, row, None, "bye")
        elif row.is_open and len(gone) == 1 and not row.others:
            walk_over(seat, row, gone[0], "forfeited")
        elif row.is_open:
            _move(row, State.LAPSED)


def walk_over(seat: Seat, challenge: Challenge, loser: Gang | None, how: WalkOver) -> None:
    campaign, terms = seat.campaign, queries.walk_over_terms(challenge, loser)
    cycle = challenge.cycle if challenge.is_drawn else campaign.cycle
    if terms.stake:
        phases.reveal(seat, terms.stake)

    def step(books: Books) -> None:
        campaign.play.walk_over(books, terms, how)
        campaign.play.reconcile(books)

    scope = f"w{campaign.challenges.filter(pk__lte=challenge.pk).count()}"
    gangs = list(campaign.gangs.filter(key__in=terms.gangs))
    books, _ = work_out(seat, scope, gangs, step, conditions(campaign, cycle), cycle)
    if books.effects:
        title = f"{loser} {how} against {books[terms.gangs[0]].name}" if loser else str(challenge)
        batch = Batch(kind=Batch.Kind.WALK_OVER, title=title, cycle=cycle)
        batch.source = redoable(campaign.pk, f"walk-over:{challenge.token}")
        challenge.batch = enter(seat, books, batch)
    challenge.conceded_by = loser
    _move(challenge, how)


def _move(challenge: Challenge, state: str) -> None:
    challenge.state = state
    challenge.save()


def fought(challenge: Challenge, battle: Battle) -> None:
    challenge.battle, challenge.stake = battle, battle.stake
    _move(challenge, State.FOUGHT)


def reopen(campaign: Campaign, challenge: Challenge | None, only_drawn: bool) -> None:
    """Its report or its forfeit no longer stands."""
    if challenge is None or challenge.state == State.BYE:
        return
    is_due = challenge.cycle == campaign.cycle if challenge.is_drawn else not only_drawn
    others = queries.open_challenges(campaign).exclude(stake="")
    if is_due and others.filter(stake=challenge.stake).exists():
        challenge.stake, is_due = "", challenge.is_drawn
    challenge.battle = challenge.batch = challenge.conceded_by = None
    _move(challenge, State.ACCEPTED if is_due and campaign.is_under_way else State.LAPSED)
    twins = campaign.battles.filter(stage__in=Battle.WAITING, pairing=challenge.pairing)
    same = {"cycle__number": challenge.cycle} if challenge.is_drawn else {"stake": challenge.stake}
    if twin := twins.filter(challenge=None, **same).order_by("order").first():
        # Both players reported the game, and the other's report stands.
        campaign.battles.filter(pk=twin.pk).update(is_drawn=challenge.is_drawn)
        fought(challenge, twin)


def reveal_stake(seat: Seat, battle: Battle) -> bool:
    """Only once a second person vouches for the battle, or one player could turn every card."""
    return bool(battle.stake) and phases.reveal(seat, battle.stake)


def lapse_the_impossible(campaign: Campaign) -> None:
    """A challenge ends with the campaign, with a gang's retiring, or when its stake is gone."""
    waiting = list(queries.open_challenges(campaign).filter(table=None))
    staking = {gang for row in waiting if row.stake for gang in row.gangs}
    books = queries.books_for(campaign, staking) if staking else None
    for row in waiting:
        is_over = not campaign.is_under_way or any(
            gang.retired or campaign.play.why_out(gang.state) for gang in row.gangs
        )
        if is_over or (books and queries.objection(campaign, books, row.terms)):
            _move(row, State.LAPSED)
