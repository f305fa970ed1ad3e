"""Formats, winners, team tables, and the campaign that comes next."""

from typing import Any

from rest_framework import serializers as s

from battles.services.approval import settle
from campaigns import teams
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.queries.honours import Results
from campaigns.queries.standings import ranked
from campaigns.services import sequels
from campaigns.web.api.campaigns import CampaignState
from campaigns.web.api.routing import Call, Fields, Router
from rules.games.catalogue import FORMATS

route = Router()


class Format(Fields):
    slug = s.CharField()
    name = s.CharField()
    ruleset = s.CharField(source="game.slug")
    summary = s.CharField(source="labels.summary")
    victory = s.CharField(source="labels.victory")


class Honour(Fields):
    title = s.CharField()
    gangs = s.ListField(child=s.IntegerField(), help_text="Empty when nobody earns it.")
    detail = s.CharField()


class Team(Fields):
    rank = s.IntegerField()
    name = s.CharField()
    gangs = s.ListField(child=s.IntegerField())
    figures = s.DictField(child=s.FloatField())


class TeamChange(Fields):
    name = s.CharField(default="", allow_blank=True)
    gangs = s.ListField(
        child=s.IntegerField(), max_length=500, help_text="All of them. None disbands it."
    )
    was = s.CharField(default="", allow_blank=True, help_text="Its name so far, unless it is new.")


class Sequel(Fields):
    name = s.CharField()
    starts_at = s.DateTimeField(
        default=None, allow_null=True, help_text="Registration closes then."
    )


@route("GET", "formats/", gives=Format, many=True)
def list_formats(call: Call) -> Any:
    return list(FORMATS.values())


@route("GET", "campaigns/<int:campaign>/honours/", gives=Honour, many=True)
def list_honours(call: Call) -> Any:
    """Until the campaign is finished, as they would be were it to end now."""
    awards = Results(call.viewer.campaign, ranked(call.viewer.campaign)).awards
    return [vars(each) | {"gangs": [gang.pk for gang in each.gangs]} for each in awards]


@route("GET", "campaigns/<int:campaign>/teams/", gives=Team, many=True)
@fog_safe
def list_teams(call: Call) -> Any:
    """Under the fog of war a player has only their own, with no figures and a rank of 0."""
    board = teams.known_table(call.viewer)
    return [
        vars(team) | {"gangs": [gang.pk for gang in team.gangs], "figures": dict(team.figures)}
        for team in (board.teams if board else ())
    ]


@route("POST", "campaigns/<int:campaign>/teams/", TeamChange, Team, many=True)
def set_team(call: Call) -> Any:
    """Make, change or disband a team, where the rules do not set them."""
    teams.set_team(call.viewer, **call.body)
    settle(call.viewer)
    return list_teams(call)


@route("POST", "campaigns/<int:campaign>/sequel/", Sequel, CampaignState, creates=True)
def open_sequel(call: Call) -> Campaign:
    """Open registration for the next Turf War, which is a campaign of its own."""
    return sequels.open_sequel(call.viewer, **call.body)
