"""The demo: a campaign in mid-war, with a few reports waiting."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction

from battles.services import challenges, confirmation
from battles.simulator.season import WEEK, Season, bot_address
from campaigns.models import Campaign
from campaigns.services import setup
from gangs import clock

DEMO_ACCOUNTS = {"arbitrator": bot_address("arbitrator"), "player": bot_address("player1")}

PLAYED = 3


@transaction.atomic
def stage_demo(say: Callable[[str], object]) -> None:
    if Campaign.objects.exists():
        return
    say("Bots are playing the demo campaign…")
    season = Season(7, lambda line: None)
    now = clock.now()
    start = (now - WEEK * PLAYED - timedelta(days=2)).replace(hour=18, minute=0, second=0)
    with season.campaign("The Sump Wars", "turf-war", 10, 6, start, None):
        for week in range(PLAYED):
            season.play_cycle(start + WEEK * week)
        with clock.at(start + WEEK * PLAYED):
            season.turn()
        with clock.at(now - timedelta(hours=3)):
            _leave_reports_waiting(season)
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
