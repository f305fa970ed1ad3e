"""The demo: a Turf War with a few reports waiting, and a 2026 campaign on its club night."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time, timedelta

from django.db import transaction

from battles.club_night import nights, scheduling, seating
from battles.queries.preview import ReportInput, SideInput, preview
from battles.services import challenges, confirmation, reporting
from battles.simulator.dressing import dress
from battles.simulator.season import WEEK, Season, bot_address
from campaigns import teams
from campaigns.models import Campaign
from campaigns.services import setup
from campaigns.services.offers import posting, scheduled_events
from gangs import clock

DEMO_ACCOUNTS = {"arbitrator": bot_address("arbitrator"), "player": bot_address("player1")}

ROSTERS = 3
"""The other gangs keep only their figures, which is far quicker for bots to play."""


@transaction.atomic
def stage_demo(say: Callable[[str], object]) -> None:
    if Campaign.objects.exists():
        return
    say("Bots are playing the demo campaigns…")
    written: set[str] = set()
    with _played("The Sump Wars", "turf-war", written, gangs=8, cycles=6, played=3) as season:
        dress(season.viewer)
        _leave_reports_waiting(season)
        _post_offers(season)
    _mine, *others = season.players
    # The demo's player has yet to answer, and the arbitrator to pair them.
    scheduling.tick_off(season.viewer, _hold_night(season, time(19), "The Sump Tap"), others)
    with _played("The Rust Road", "campaign-2026", written, gangs=6, cycles=7, played=2) as season:
        gangs = [gang.pk for gang in season.players]
        teams.set_team(season.viewer, "The Toll Compact", gangs[::2])
        teams.set_team(season.viewer, "The Slag Union", gangs[1::2])
        _leave_captives(season)
        *free, _captor, _loser = season.players
        posting.post_bounty(season.viewer, free[-1], {"credits": 60}, token="bounty")
    # No report of theirs is waiting, so their results can be entered at once.
    seating.pair(season.viewer, _hold_night(season, time(20), "The Toll House"), free)


@contextmanager
def _played(
    name: str, format: str, written: set[str], gangs: int, cycles: int, played: int
) -> Iterator[Season]:
    """Play whole Cycles, open the next, and hand over with the clock three hours ago."""
    season, now = Season(7, lambda line: None, ROSTERS, written), clock.now()
    start = (now - WEEK * played - timedelta(days=2)).replace(hour=18, minute=0, second=0)
    with season.campaign(name, format, gangs, cycles, start, None):
        for week in range(played):
            season.play_cycle(start + WEEK * week)
        with clock.at(start + WEEK * played):
            season.turn()
        with clock.at(now - timedelta(hours=3)):
            yield season
    setup.change_settings(season.viewer, {"visibility": Campaign.Visibility.PUBLIC})


def _leave_reports_waiting(season: Season) -> None:
    """Two confirmed, one disputed, and for the demo's player one to confirm and a challenge."""
    mine, *others = season.players
    others.sort(key=lambda gang: season.viewer.campaign.gangs.get(pk=gang.pk).zone_id or 0)
    for n, (one, other) in enumerate(
        [*zip(others[:6:2], others[1:6:2], strict=True), (others[-1], mine)]
    ):
        challenge = season.challenge(one, other)
        challenges.accept(season.players[other], challenge)
        battle = season.fight(challenge)
        if battle and n < 2:
            confirmation.confirm_report(season.players[other], battle)
        elif battle and n == 2:
            confirmation.dispute_report(season.players[other], battle, "We played it to a draw.")
    season.challenge(others[0], mine)


def _post_offers(season: Season) -> None:
    """A bounty, an award, an event to come, and a secret mission for the demo's player."""
    host, (mine, wanted, painted, *_) = season.viewer, season.players
    terms = "They burned a Guild convoy. Beat them, and the Guild will be grateful."
    posting.post_bounty(host, wanted, {"credits": 100}, text=terms, token="bounty")
    task, reward = "Win a battle in which none of your fighters is taken out.", {"reputation": 3}
    posting.set_mission(host, mine, "Not a scratch", task, reward, secret=True, token="mission")
    posting.give_award(host, painted, "Best painted", "By a show of hands.", token="award")
    tithe = "The collectors come down from the Spire."
    scheduled_events.schedule_event(
        host, 5, name="The tithe", text=tithe, reward={"credits": -20}, token="event"
    )


def _hold_night(season: Season, at: time, place: str) -> date:
    today = nights.tonight(season.viewer.campaign)
    scheduling.set_regular(season.viewer, today.weekday(), at, place)
    return today


def _leave_captives(season: Season) -> None:
    """One fighter is captured, and the die from the table holds them to ransom."""
    one, other = list(season.players)[-2:]
    challenge = season.challenge(one, other)
    challenges.accept(season.players[other], challenge)
    answers = {f"captured.{other.key}": 1, f"enemies_out.{one.key}": 4}
    sides = [SideInput(one, "win", attacker=True), SideInput(other, "loss")]
    told = ReportInput("turf-war", sides, answers=answers, stake=challenge.stake or None)
    needed = preview(season.viewer.campaign, told).resolution.needed
    dice = {roll.key: "3" for roll in needed if "captives" in roll.key}
    reporting.submit_report(season.viewer, replace(told, dice=dice))
