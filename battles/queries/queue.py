"""Pending reports, folded in order over the approved state. Nothing here is ever stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

from battles.models import Battle, Side
from battles.queries.battles import waiting
from campaigns.models import Campaign
from campaigns.models.cycle import IN_FORCE
from gangs.models import Gang
from gangs.queries import stored_rolls, world_of
from rules.books import Books
from rules.reports import Report, Result, SideReport
from rules.rolls import Tray
from rules.schema import Ruleset
from rules.state import World


@dataclass(frozen=True)
class Pending:
    battle: Battle
    before: World
    books: Books
    behind: list[Battle]
    """Earlier reports that share a gang or a territory, and must be settled first."""

    @property
    def obstacle(self) -> str:
        """Why it cannot be approved now, whoever asks."""
        if self.battle.stage == Battle.Stage.RETURNED:
            return "It was sent back, and waits for its players."
        if self.behind:
            return f"An earlier report must be settled first: {self.behind[0]}."
        return self.books.problems[0].message if self.books.problems else ""

    @property
    def digest(self) -> str:
        return f"{self.battle.version}-{self.books.digest}"


@dataclass
class Queue:
    campaign: Campaign
    world: World
    """Provisional: as it would be were every pending report approved."""
    reports: dict[int, Pending] = field(default_factory=dict)

    def of(self, gang: Gang) -> list[Pending]:
        return [pending for pending in self.reports.values() if gang in pending.battle.gangs]


def side_report(side: Side) -> SideReport:
    result = cast(Result, side.result)
    return SideReport(
        side.gang.key, result, side.bottled, side.attacker, side.rating, side.zone, side.aftermath
    )


def report_of(battle: Battle) -> Report:
    return Report(
        battle.key,
        battle.scenario,
        battle.cycle.number,
        tuple(map(side_report, battle.sides.all())),
        battle.answers,
        battle.stake or None,
        tuple(map(IN_FORCE.validate_python, battle.events)),
    )


def resolve(campaign: Campaign, rules: Ruleset, world: World, report: Report, tray: Tray) -> Books:
    """The one road from a report to its effects: previews and approval all come this way."""
    books = Books(rules, world, report.key, tray, report.events)
    campaign.play.resolve(books, report)
    return books


def fold(campaign: Campaign, also: Iterable[Gang] = (), battles: list[Battle] | None = None) -> Queue:
    """Resolve the queue. `also` adds gangs to the world that have no pending report."""
    battles = waiting(campaign) if battles is None else battles
    gangs = [*also, *(gang for battle in battles for gang in battle.gangs)]
    queue = Queue(campaign, world_of(campaign.pk, gangs))
    rolls = stored_rolls(campaign.pk, [battle.key for battle in battles])
    for position, battle in enumerate(battles):
        tray = Tray(rolls[battle.key])
        books = resolve(campaign, battle.rules, queue.world, report_of(battle), tray)
        behind = [earlier for earlier in battles[:position] if _overlap(earlier, battle)]
        queue.reports[battle.pk] = Pending(battle, queue.world, books, behind)
        queue.world = books.world
    return queue


def _overlap(one: Battle, other: Battle) -> bool:
    same_stake = bool(one.stake) and one.stake == other.stake
    return same_stake or not set(one.pairing.split()).isdisjoint(other.pairing.split())


def late_books(side: Side, answers: Mapping[str, object], world: World, tray: Tray) -> Books:
    """Resolve what a side left open when its battle was approved."""
    battle = side.battle
    books = Books(battle.rules, world, battle.key, tray, report_of(battle).events)
    told = SideReport(side.gang.key, cast(Result, side.result), aftermath=answers)
    battle.campaign.play.resolve_late(books, told, side.left_open)
    return books
