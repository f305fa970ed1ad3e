"""Winners and team tables. They are worked out afresh until the result is sealed."""

from dataclasses import dataclass
from functools import cached_property

from campaigns.models import Campaign
from campaigns.queries.events import new_resolution
from campaigns.queries.offers import in_play
from campaigns.queries.seals import Seal, seal_of
from gangs.models import Gang
from gangs.queries import world_of
from rules.engine.contest import Honour, TeamTable
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, World
from rules.formats.rosters import Card
from rules.offers import AWARD

LEGENDS = 5


@dataclass(frozen=True)
class Award:
    title: str
    gangs: list[Gang]
    detail: str


@dataclass(frozen=True)
class Team:
    rank: int
    name: str
    gangs: list[Gang]
    figures: list[tuple[str, int | float]]


@dataclass(frozen=True)
class TeamResults:
    title: str
    columns: tuple[str, ...]
    teams: list[Team]


@dataclass
class Results:
    campaign: Campaign
    gangs: list[Gang]

    @cached_property
    def _resolution(self) -> Resolution:
        return new_resolution(self.campaign, world_of(self.campaign.pk, self.gangs, TERRITORY), [])

    @cached_property
    def _seal(self) -> Seal | None:
        return seal_of(self.campaign)

    @property
    def honours(self) -> list[Honour]:
        if self._seal:
            return self._seal.honours
        rules = self.campaign.game_format.standings
        return rules.honours(self._resolution) if self.campaign.cycle else []

    @property
    def _team_table(self) -> TeamTable | None:
        if self._seal:
            return self._seal.teams
        rules = self.campaign.game_format.standings
        if rules.grouping == "Team":  # Only these hold ground, which takes a query.
            return rules.team_table(self._resolution)
        world = World({gang.key: gang.state for gang in self.gangs})
        return rules.team_table(new_resolution(self.campaign, world, []))

    @cached_property
    def _zones(self) -> dict[str, str]:
        return {zone.key: zone.name for zone in self.campaign.zones.all()}

    def _named(self, keys: tuple[str, ...]) -> list[Gang]:
        return [gang for gang in self.gangs if gang.key in keys]

    @cached_property
    def awards(self) -> list[Award]:
        """Those that the rules give, and then the arbitrator's own, which no seal holds."""
        own = [each for each in in_play(self.campaign) if each.kind == AWARD]
        return [*self.winners, *(Award(o.name, self._named((o.gang,)), o.text) for o in own)]

    @cached_property
    def winners(self) -> list[Award]:
        return [
            Award(
                each.title.replace("{zone}", self._zones.get(each.zone, "")),
                self._named(each.gangs),
                each.detail,
            )
            for each in self.honours
        ]

    @cached_property
    def board(self) -> TeamResults | None:
        if not (table := self._team_table):
            return None
        teams = [
            Team(
                row.rank,
                row.name or self._zones.get(row.zone, ""),
                self._named(row.gangs),
                list(zip(table.columns, row.figures, strict=True)),
            )
            for row in table.rows
        ]
        return TeamResults(table.title, table.columns, teams)

    @cached_property
    def _fighters(self) -> list[tuple[Gang, Card]]:
        campaign, gangs = self.campaign, [gang for gang in self.gangs if gang.has_roster]
        resolution = new_resolution(campaign, world_of(campaign.pk, gangs), [])
        rosters = [
            (gang, campaign.game_format.require_rosters().roster(resolution, gang.key))
            for gang in gangs
        ]
        return [(g, card) for g, roster in rosters for card in (*roster.fighters, *roster.gone)]

    def best_by(self, figure: str) -> list[tuple[Gang, Card, int]]:
        """The fighters, living or not, with the most of something on their card."""
        scored = [(gang, card, getattr(card, figure)) for gang, card in self._fighters]
        return sorted((each for each in scored if each[2]), key=lambda each: -each[2])[:LEGENDS]

    @cached_property
    def legends(self) -> list[tuple[Gang, Card, int]]:
        return self.best_by("takedowns")
