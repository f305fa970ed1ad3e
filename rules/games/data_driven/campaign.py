"""The formats that run on this engine. They differ only in their rule data."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self, cast

from rules.data.schema import Ruleset
from rules.data.tables import on_offer
from rules.engine.contest import Terms, WalkOver
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import TO_ENTER
from rules.formats.calendar import Calendar
from rules.formats.captives import Captive
from rules.formats.design import Design, Topic, Trial
from rules.formats.events import RolledEvents
from rules.formats.format import Format
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.games.data_driven import (
    battle,
    boons,
    captives,
    contests,
    cycles,
    lateness,
    orders,
    pre_battle,
    territories,
    triumphs,
)
from rules.games.data_driven.content import CampaignRules, rules_of
from rules.games.data_driven.design.outline import Outline
from rules.games.data_driven.design.trial import Season
from rules.games.data_driven.importer import DataImporter
from rules.imports import linked


@dataclass(frozen=True)
class PhasedCalendar(Calendar):
    usual: tuple[str, ...] = ()

    def schedule(self, cycles: int) -> list[str]:
        """The usual run, stretched or squeezed evenly."""
        return [self.usual[(2 * n + 1) * len(self.usual) // (2 * cycles)] for n in range(cycles)]


@dataclass(frozen=True)
class DataDesign(Design):
    game_format: Format

    def outline(self, rules: Ruleset, schedule: Sequence[str]) -> list[Topic]:
        return Outline(cast(CampaignRules, rules), schedule).topics()

    def trial(
        self, rules: Ruleset, schedule: Sequence[str], gangs: int, seed: int, events: bool
    ) -> Trial:
        season = Season(self.game_format.under(rules), cast(CampaignRules, rules), seed)
        return season.play(schedule, gangs, events)


class DataFormat(Format):
    follows_rules = True
    takes_links = True
    has_captives = True
    pays_by_cycle = True
    lineages = {"successor": triumphs.SUCCESSOR}
    stakes = contests.PhaseStakes()
    challenges = contests.OrderedChallenges()
    events = RolledEvents()
    deal = staticmethod(territories.deal)
    prepare = staticmethod(pre_battle.prepare)
    missed_payments = staticmethod(lateness.missed)
    resolve_late = staticmethod(battle.resolve_late)
    pressing_orders = staticmethod(orders.pressing)
    optional_orders = staticmethod(orders.optional)
    open_cycle = staticmethod(cycles.open_cycle)

    def __init__(self, slug: str, name: str, ruleset: str, summary: str) -> None:
        self.slug, self.name = slug, name
        self.importer = DataImporter(self)
        self.design = DataDesign(self)
        self.game = Game(
            ruleset,
            CampaignRules,
            summary,
            folder=f"data/{ruleset}",
            mentions=(Mention("reputation", "Rising star", "gained {} Reputation"), *MENTIONS),
        )
        self.labels = Labels(
            family="Beside your roster tool",
            summary=summary,
            before_battle="First see that both gangs' ratings are up to date.",
            on_retiring=(
                "What it holds, except its home, becomes unclaimed. Its player can found another "
                "gang."
            ),
            sequel="the next campaign",
        )

    def under(self, rules: Ruleset) -> Self:
        rules, own = cast(CampaignRules, rules), copy(self)
        names = [triumph.name for triumph in on_offer(rules.triumphs)]
        own.labels = replace(
            self.labels,
            territory=rules.words.territory,
            territories=rules.words.territories,
            victory=f"Triumphs: {', '.join(names)}." if names else "The top of the standings.",
        )
        usual = tuple(rules.usual_schedule)
        own.calendar = PhasedCalendar(len(usual), "phases", phase=usual[0], usual=usual)
        own.standings = triumphs.Triumphs(
            rules.standings.ranked_by, rules.standings.columns, rules=rules
        )
        own.map = Map(links_decide=rules.challenges.adjacent)
        own.order_types = orders.order_types(rules)
        return own

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        super().found(resolution, gang, rating, credits)
        territories.give_home(resolution, gang)
        self.reconcile(resolution)

    def reconcile(self, resolution: Resolution) -> None:
        territories.give_up_those_of_the_retired(resolution)
        super().reconcile(resolution)
        for gang in sorted(resolution.world.gangs):
            boons.lend(resolution, gang)
            linked.reconcile(resolution, gang)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        if how != "bye":
            contests.concede(resolution, terms, how)
        self.reconcile(resolution)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        before = replace(resolution)
        battle.resolve(resolution, report, self.reconcile)
        resolution.flags += self.missed_payments(before, resolution.world)

    def captives(self, resolution: Resolution) -> list[Captive]:
        return list(captives.listed(resolution))

    def reminders(self, resolution: Resolution, gang: str) -> list[str]:
        return [
            f"You have {left:,} {counter.name} to spend, until this phase ends."
            for counter in rules_of(resolution).counters
            if counter.lapses == "phase" and counter.spending != "none"
            if (left := resolution[gang][counter.slug]) > 0
        ]

    def phase_is_over(self, resolution: Resolution) -> bool:
        return bool(resolution.world.contested) and not territories.unclaimed(resolution)

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        owed = {gang: resolution[gang][TO_ENTER] for gang in sorted(gained)}
        cycles.close_cycle(resolution, gained, coming)
        for gang in () if coming else owed:
            linked.count_at_once(resolution, gang, resolution[gang][TO_ENTER] - owed[gang])
        self.reconcile(resolution)


class CustomFormat(DataFormat):
    starting_points = {
        "campaign-2026": "A copy of the 2026 campaign",
        "dominion-2023": "A copy of the 2023 Dominion campaign",
    }


DATA_FORMATS = (
    DataFormat(
        "campaign-2026",
        "Necromunda campaign (2026)",
        "necromunda-2026",
        "Gangs claim Territories, rest, and then take them by force. Income comes as each Cycle "
        "closes. Rosters stay in your own roster tool.",
    ),
    DataFormat(
        "dominion-2023",
        "Dominion (2023)",
        "necromunda-2023",
        "Gangs claim a deck of Territories that pay after each battle. Rosters stay in your own "
        "roster tool, and players type in each scenario's rewards.",
    ),
    CustomFormat(
        "custom",
        "Your own campaign",
        "custom",
        "Describe your club's campaign in pages: its phases, what is fought over, what is paid "
        "when, and how it is won.",
    ),
)
