"""Challenges, and the draws of formats that pair their gangs."""

from typing import Any

from rest_framework import serializers as s

from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries.fog import known_challenges
from battles.services import challenges, draws
from battles.web.api.reports import acting_gang
from campaigns.locating import fog_safe
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import page_url
from gangs.models import Gang
from gangs.web.api.gangs import gang_in, stake_in

route = Router()


class Day(Fields):
    play_on = s.DateField()


class Acceptance(Fields):
    play_on = s.DateField(default=None, allow_null=True)
    territory = s.IntegerField(default=None, allow_null=True, help_text="The stake.")


class NewChallenge(Acceptance):
    challenger = s.IntegerField()
    opponent = s.IntegerField()
    scenario = s.CharField(default="", allow_blank=True)
    message = s.CharField(default="", allow_blank=True)


class ChallengeState(NewChallenge):
    id = s.IntegerField()
    url = s.URLField()
    state = s.CharField(help_text=", ".join(f"`{state}`" for state in Challenge.State.values))
    cycle = s.IntegerField()
    table = s.IntegerField(allow_null=True, help_text="Set for a battle that the format drew.")
    is_paired = s.BooleanField(help_text="A club night's pairing made it.")
    challenger = s.IntegerField(source="challenger_id")
    opponent = s.IntegerField(source="opponent_id", allow_null=True, help_text="Null in a bye.")
    others = s.ListField(child=s.IntegerField(), help_text="The rest of a larger table.")
    conceded_by = s.IntegerField(source="conceded_by_id", allow_null=True)
    battle = s.IntegerField(source="battle_id", allow_null=True)

    @staticmethod
    def present(call: Call, rows: list[Challenge]) -> list[dict[str, Any]]:
        campaign = call.viewer.campaign
        fresh = campaign.challenges.in_bulk([row.pk for row in rows])
        staked = campaign.holdings.filter(key__in=[row.stake for row in fresh.values()])
        stakes = dict(staked.values_list("key", "pk"))
        return [
            vars(row)
            | {"url": page_url(row), "territory": stakes.get(row.stake)}
            | {"others": [gang.pk for gang in row.others]}
            for row in (fresh[row.pk] for row in rows)
        ]


class Forfeit(Fields):
    gang = s.IntegerField(required=False, help_text="The caller's own, unless given.")


class Rival(Fields):
    gang = s.IntegerField(source="gang.pk")
    battles = s.IntegerField(help_text="Fought against it so far.")
    gap = s.IntegerField(help_text="Its rating, less this gang's.")


class Swap(Fields):
    gangs = s.ListField(child=s.IntegerField(), min_length=2, max_length=2)


class RoundScenario(Fields):
    scenario = s.CharField(allow_blank=True)


@route("GET", "campaigns/<int:campaign>/challenges/", gives=ChallengeState, many=True)
@fog_safe
def list_challenges(call: Call) -> Any:
    """Drawn battles too. The latest Cycle comes first."""
    return known_challenges(call.viewer, call.viewer.campaign.challenges.order_by("-cycle", "pk"))


@route("POST", "campaigns/<int:campaign>/challenges/", NewChallenge, ChallengeState, creates=True)
def issue_challenge(call: Call) -> Challenge:
    """A report between its gangs, with its stake, settles it."""
    campaign, body = call.viewer.campaign, call.body
    one, other = (gang_in(campaign, body[side], side) for side in ("challenger", "opponent"))
    terms = stake_in(campaign, body["territory"]), body["play_on"], body["scenario"]
    return challenges.issue(call.viewer, one, other, *terms, body["message"])


@route("GET", "gangs/<int:gang>/rivals/", gives=Rival, many=True)
def list_rivals(call: Call, gang: Gang) -> Any:
    """The best opponents first."""
    return queries.rivals(call.viewer.campaign, gang)


@route("GET", "challenges/<int:challenge>/", gives=ChallengeState)
@fog_safe
def get_challenge(call: Call, challenge: Challenge) -> Challenge:
    return challenge


@route("POST", "challenges/<int:challenge>/accept/", Acceptance, ChallengeState)
def accept_challenge(call: Call, challenge: Challenge) -> None:
    stake = stake_in(call.viewer.campaign, call.body["territory"])
    challenges.accept(call.viewer, challenge, call.body["play_on"], stake)


@route("POST", "challenges/<int:challenge>/decline/", gives=ChallengeState)
def decline_challenge(call: Call, challenge: Challenge) -> None:
    """In Dominion, that gives the stake to the challenger."""
    challenges.decline(call.viewer, challenge)


@route("POST", "challenges/<int:challenge>/reschedule/", Day, ChallengeState)
@fog_safe
def reschedule_challenge(call: Call, challenge: Challenge) -> None:
    challenges.reschedule(call.viewer, challenge, call.body["play_on"])


@route("POST", "challenges/<int:challenge>/forfeit/", Forfeit, ChallengeState)
@fog_safe
def forfeit_challenge(call: Call, challenge: Challenge) -> None:
    challenges.forfeit(call.viewer, challenge, acting_gang(call))


@route("POST", "challenges/<int:challenge>/withdraw/", gives=ChallengeState)
def withdraw_challenge(call: Call, challenge: Challenge) -> None:
    challenges.withdraw(call.viewer, challenge)


@route("POST", "campaigns/<int:campaign>/draw/again/")
def redraw(call: Call) -> None:
    """Draw this round's unreported tables again."""
    draws.redraw(call.viewer)


@route("POST", "campaigns/<int:campaign>/draw/swap/", Swap)
def swap_in_draw(call: Call) -> None:
    draws.swap(
        call.viewer, *(gang_in(call.viewer.campaign, pk, "gangs") for pk in call.body["gangs"])
    )


@route("POST", "campaigns/<int:campaign>/draw/scenario/", RoundScenario)
def set_round_scenario(call: Call) -> None:
    draws.set_scenario(call.viewer, call.body["scenario"])
