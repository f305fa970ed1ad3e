"""Dominion's scenario table, and who attacks."""

from rules.data.scenarios import Scenario
from rules.data.tables import look_up
from rules.engine.questions import NOBODY
from rules.games.necromunda.battle.pre_battle import (
    RESCUE,
    YES_NO,
    Preparation,
    find_rescuer,
    pick_scenario,
    unless_hidden,
)
from rules.games.necromunda.references import CHOOSERS, SCENARIO_TABLE
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.territories import Special
from rules.games.necromunda.territory import boons

TAKEOVER, AMBUSH = "takeover", "ambush"


def choose(steps: Preparation) -> Scenario:
    terms, chooser, attacker = steps.terms, "", _aggressor(steps)
    if terms.scenario:
        slug, how = terms.scenario, "Set beforehand."
        attacker = terms.challenger if slug == RESCUE else attacker
    elif not terms.stake and (rescuer := find_rescuer(steps)):
        slug, attacker, how = RESCUE, rescuer, "A rescue overrides the table."
    elif ambusher := _ambusher(steps):
        slug, attacker, how = AMBUSH, ambusher, f"{steps.name(ambusher)} lie in wait."
    else:
        slug, chooser, how = _roll(steps)
    scenario, steps.plan.scenario, roles = steps.resolution.rules.scenario[slug], slug, ""
    if scenario.roles:
        attacker = attacker or _ask_attacker(steps, chooser)
        steps.plan.attackers, roles = [attacker], f"{steps.name(attacker)} attack."
    steps.say(f"Scenario: {scenario.name}", how, scenario.summary, roles)
    return scenario


def _holder(steps: Preparation) -> str:
    stake = steps.resolution.world.holdings.get(steps.terms.stake or "")
    return stake.gang if stake and stake.gang and stake.gang in steps.gangs else ""


def _aggressor(steps: Preparation) -> str:
    """In a Takeover, the challenger: failing that, whoever is after the other's Territory."""
    if steps.resolution.phase != TAKEOVER:
        return ""
    others = [gang for gang in steps.gangs if gang != _holder(steps)]
    return steps.terms.challenger or (others[0] if len(others) == 1 else "")


def _ambusher(steps: Preparation) -> str:
    resolution, gang = steps.resolution, _holder(steps)
    if resolution.phase != TAKEOVER or not gang or resolution.rules.scenario[AMBUSH].hidden:
        return ""
    if not any(boon.ambush for _, boon in boons.working(resolution, gang, Special)):
        return ""
    label = f"The Leader of {steps.name(gang)} passed the Intelligence check. Spring an Ambush?"
    if resolution[gang].has_roster:
        leader = fighters.leader_of(resolution, gang)
        if leader is None or leader.captor:
            return ""
        check = f"Intelligence of {leader.name}, for an Ambush"
        if steps.roll(gang, "ambush", "2D6", check) < leader.stat("int"):
            return ""
    else:
        label = f"Do {steps.name(gang)} spring an Ambush? Their Leader must pass on Intelligence."
    return gang if steps.choose("ambush", label, YES_NO) else ""


def _roll(steps: Preparation) -> tuple[str, str, str]:
    """The scenario, the gang that chose it, and how it came about."""
    resolution, methods = steps.resolution, {NOBODY: "Roll for it", "agreed": "We have agreed"}
    table = resolution.rules.table[SCENARIO_TABLE]
    if table.hidden or steps.choose("method", "How is the scenario decided?", methods):
        return pick_scenario(steps, "Which scenario?"), "", "Agreed between the players."
    roll = steps.roll(None, "scenario", table.dice, table.name)
    (tag,) = look_up(table.rows, roll).tags
    if tag not in CHOOSERS:
        return unless_hidden(steps, tag), "", f"Rolled {roll}."
    held = {gang: resolution[gang]["territories"] for gang in steps.terms.gangs}
    level = [gang for gang in held if held[gang] == CHOOSERS[tag](held.values())]
    (chooser,) = steps.draw(None, "chooser", level, 1)
    name = steps.name(chooser)
    slug = pick_scenario(steps, f"Rolled {roll}: {name} choose the scenario.")
    return slug, chooser, f"Rolled {roll}, and chosen by {name}."


def _ask_attacker(steps: Preparation, chooser: str) -> str:
    why = "as they chose the scenario" if chooser else "having won a roll-off"
    decider = chooser or steps.draw(None, "roles", steps.terms.gangs, 1)[0]
    label = f"Who attacks? {steps.name(decider)} decide, {why}."
    return steps.choose("attacker", label, {gang: steps.name(gang) for gang in steps.gangs})
