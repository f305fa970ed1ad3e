"""The scenario generator: the tables that are rolled before a battle."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rules.data.tables import Named, look_up, on_offer
from rules.engine.asking import Asker
from rules.engine.contest import Terms
from rules.engine.resolution import Resolution
from rules.engine.rolls import Undecided, known
from rules.engine.state import GangState
from rules.formats.battle_plan import BattlePlan
from rules.games.data_driven import grants
from rules.games.data_driven.clauses import Outcome, Table
from rules.games.data_driven.content import phase_of, rules_of
from rules.games.data_driven.facts import GangFacts, meeting

MOST_ROLLS = 10


def prepare(resolution: Resolution, terms: Terms, answers: Mapping[str, object]) -> BattlePlan:
    plan = BattlePlan()
    with suppress(Undecided):
        _prepare(Asker(resolution, answers), terms, plan)
        plan.is_complete = True
    return plan


def _prepare(ask: Asker, terms: Terms, plan: BattlePlan) -> None:
    resolution, rules = ask.resolution, rules_of(ask.resolution)
    phase, attacker = phase_of(resolution), terms.challenger
    if not (attacker and phase and phase.challenger_attacks):
        attacker = _choose(ask, "attacker", "Who attacks?", terms.gangs, resolution.world.gangs)
    plan.attackers = [attacker]
    plan.steps.append(("Roles", [f"{resolution[attacker].name} attack."]))
    roles = {
        gang: {"attacker": gang == attacker, "defender": gang != attacker} for gang in terms.gangs
    }
    sides = meeting(resolution, terms.stake, roles)
    first = next(side for side in sides if side.gang == attacker)
    plan.scenario = terms.scenario
    for table in on_offer(rules.tables):
        if table.use == "each-side":
            lines = [
                f"{resolution[side.gang].name}: {line}"
                for side in sides
                for line, _ in _roll(side, table, side.gang)
            ]
        elif table.use == "battle" or (table.use == "scenario" and not plan.scenario):
            results = _roll(first, table, None)
            lines = [line for line, _ in results]
        else:
            continue
        if lines:
            plan.steps.append((table.name, lines))
        if table.use == "scenario" and results:
            plan.scenario = _scenario(ask, results[0][1])
    plan.scenario = plan.scenario or _scenario(ask, None)
    scenario = rules.scenario[plan.scenario]
    plan.steps.append((f"Scenario: {scenario.name}", list(filter(None, [scenario.summary]))))
    for side in sides:
        if notes := [each.note for each in grants.payments(side, "before")]:
            plan.steps.append((resolution[side.gang].name, notes))


def _roll(facts: GangFacts, table: Table, gang: str | None) -> list[tuple[str, Outcome | None]]:
    """Each result in words, with its row if the table has any."""
    found: list[tuple[str, Outcome | None]] = []
    for _ in range(min(facts.number(table.rolls), MOST_ROLLS)):
        roll = known(facts.resolution.roll(gang, f"table.{table.slug}", table.dice, table.name))
        if not table.rows:
            found.append((f"Rolled {roll}. Look it up in your rulebook.", None))
            continue
        row = look_up(table.rows, roll)
        notes = [each.note for each in grants.due(facts, row.grants, row.name, "")]
        found.append((" ".join([f"{row.name} (rolled {roll}).", row.text, *notes]).strip(), row))
    return found


def _scenario(ask: Asker, row: Outcome | None) -> str:
    rules = ask.resolution.rules
    offered = [scenario.slug for scenario in on_offer(rules.scenarios)]
    named = [slug for slug in offered if row and slug in row.scenarios]
    return _choose(ask, "scenario", "Which scenario?", named or offered, rules.scenario)


def _choose(
    ask: Asker, key: str, label: str, keys: Sequence[str], named: Mapping[str, GangState | Named]
) -> str:
    if len(keys) == 1:
        return keys[0]
    return known(ask.choice(key, label, {each: named[each].name for each in keys}, None))
