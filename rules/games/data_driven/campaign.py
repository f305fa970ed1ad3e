"""The formats that run on this engine. They differ only in their rule data."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self, cast

from rules.data.schema import Ruleset
from rules.data.tables import look_up, on_offer, rollable
from rules.engine.contest import Terms, WalkOver
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TO_ENTER, World
from rules.formats.calendar import Calendar
from rules.formats.captives import Captive
from rules.formats.design import Design, Topic, Trial
from rules.formats.events import Events
from rules.formats.format import Format
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.map import Map
from rules.formats.rosters import BattlePlan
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


class RolledEvents(Events):
    def draw(self, resolution: Resolution, count: int) -> list[str]:
        events, found = resolution.rules.events, list[str]()
        left = {row.slug for row in rollable(events)} - {each.slug for each in resolution.events}
        while (
            left and len(found) < count and (roll := resolution.roll(None, "event", "D66", "Event"))
        ):
            if (slug := look_up(events, roll).slug) in left:
                left.remove(slug)
                found.append(slug)
        return found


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
    order_types = orders.order_types(None)
    stakes = contests.PhaseStakes()
    challenges = contests.OrderedChallenges()
    events = RolledEvents()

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

    def deal(self, resolution: Resolution) -> None:
        territories.deal(resolution)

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

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        return pre_battle.prepare(resolution, terms, answers)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        before = replace(resolution)
        battle.resolve(resolution, report, self.reconcile)
        resolution.flags += self.missed_payments(before, resolution.world)

    def missed_payments(self, before: Resolution, after: World) -> list[str]:
        return lateness.missed(before, after)

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        battle.resolve_late(resolution, side, left_open)

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return orders.pressing(resolution, gang)

    def available_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return [*orders.pressing(resolution, gang), *orders.optional(resolution, gang)]

    def captives(self, resolution: Resolution) -> list[Captive]:
        return list(captives.listed(resolution))

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        cycles.open_cycle(resolution, new_phase)

    def reminders(self, resolution: Resolution, gang: str) -> list[str]:
        return [
            f"You have {left:,} {counter.name} to spend, until this phase ends."
            for counter in rules_of(resolution).counters
            if counter.lapses == "phase" and counter.spending != "none"
            if (left := resolution[gang][counter.slug]) > 0
        ]

    def phase_is_over(self, resolution: Resolution) -> bool:
        return bool(territories.contested(resolution)) and not territories.unclaimed(resolution)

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
