"""What follows a battle: the stake, then gains, then losses."""

from collections.abc import Callable, Collection
from typing import Any

from rules.data.tables import on_offer
from rules.engine import named_fighters, stated_figures
from rules.engine.asking import Asker
from rules.engine.facts import Facts
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.rewards import Payout
from rules.games.data_driven import boons, contests, grants
from rules.games.data_driven.content import phase_of, rules_of
from rules.games.data_driven.facts import GangFacts, meeting
from rules.games.data_driven.names import spelt


def resolve(
    resolution: Resolution, report: Report, reconcile: Callable[[Resolution], None]
) -> None:
    if (phase := phase_of(resolution)) and not phase.battles:
        resolution.problems.append(Problem(f"There are no battles in {phase.name}.", "played_on"))
    scenario = Facts(resolution, report)
    results = ("won", "lost", "drew", "attacker", "defender", "rating")
    known = {gang: {name: own[name] for name in results} for gang, own in scenario.known.items()}
    sides = meeting(resolution, report.stake, known)
    stake = report.stake if contests.PhaseStakes().of_report(resolution, report) else None
    # The stake comes first, so a territory pays after the battle that won it.
    contests.hand_over_stake(sides, stake, "the stake")
    reconcile(resolution)
    _ask(sides, report)
    named_fighters.ask_who_took_out_whom(resolution, report)
    dues = [
        each
        for facts, side in zip(sides, report.sides, strict=True)
        for each in _earned(facts, side, stake)
    ]
    grants.pay_all(each for each in dues if each.grant.do != "lose")
    Payout(resolution, scenario).pay()
    grants.pay_all(each for each in dues if each.grant.do == "lose")
    reconcile(resolution)
    for side in report.sides:
        scenario.count_battle(side)
        stated_figures.ask_and_record(resolution, side.gang, side.aftermath)


def _ask(sides: list[GangFacts], report: Report) -> None:
    """The campaign's own questions. Both sides confirm the answers."""
    resolution = sides[0].resolution
    ask = Asker(resolution, report.answers)
    for question in on_offer(rules_of(resolution).questions):
        name = spelt(question.slug)
        for side in sides:
            side.known[name] = 0
        for side in [side for side in sides if side.holds(question.when)]:
            key, gang = f"{name}.{side.gang}", resolution[side.gang].name
            label = question.label if "{gang}" in question.label else f"{{gang}}: {question.label}"
            label = label.replace("{gang}", gang)
            more: dict[str, Any] = {"hint": question.hint, "is_tally": not question.hand_entered}
            if question.kind == "flag":
                side.known[name] = ask.flag(key, label, **more)
            else:
                side.known[name] = ask.number(key, label, most=question.most, **more)
            if question.hand_entered and side.known[name]:
                resolution.flags.append(f"Entered by hand. {label} {int(side.known[name])}")


def _earned(facts: GangFacts, side: SideReport, stake: str | None) -> list[grants.Due]:
    resolution, found = facts.resolution, grants.payments(facts, "battle")
    if stake:
        found += boons.source_of(facts, resolution.world.holdings[stake]).due("stake")
    if (phase := phase_of(resolution)) and not phase.pays_boons:
        return found
    ask = Asker(resolution, side.aftermath, side.gang)
    for source in boons.sources(facts):
        found += source.due("battle", source.ask_which(ask, ["battle"]))
        found += source.asked(side.aftermath, None)
    return found


def resolve_late(resolution: Resolution, side: SideReport, left_open: Collection[str]) -> None:
    for source in boons.sources(GangFacts(resolution, side.gang)):
        grants.pay_all(source.asked(side.aftermath, left_open))
    stated_figures.ask_and_record(resolution, side.gang, side.aftermath, left_open)
