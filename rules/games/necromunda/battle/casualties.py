"""The report's questions on who fought and who was taken out."""

from dataclasses import dataclass, field

from rules.data.formulas import Value
from rules.data.scenarios import Crew, for_role
from rules.engine.asking import Asker
from rules.engine.facts import Facts
from rules.engine.questions import NOBODY
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.games.necromunda.battle import crews
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import Fighter, rules_of

NEITHER = "neither"
MOST_INJURY_ROLLS = 9


@dataclass
class Participants:
    """One roster gang's part in a battle."""

    side: SideReport
    own: Asker
    fit: list[Fighter]
    resting: list[Fighter]
    """In Recovery when the battle began."""
    crew: list[Fighter] = field(default_factory=list)
    out: dict[Fighter, Fighter | None] = field(default_factory=dict)
    """Each fighter taken out, and the enemy who did it."""
    hurt: list[Fighter] = field(default_factory=list)
    """Seriously Injured at the end."""
    credited: dict[Fighter, str] = field(default_factory=dict)
    """The gang that each fighter taken out counts for, where that is known."""
    rolls: dict[Fighter, int] = field(default_factory=dict)
    """How many Lasting Injury rolls, for those who make several."""
    critical: list[Fighter] = field(default_factory=list)
    """Critically injured by a hazard, with no roll."""
    webbed: list[Fighter] = field(default_factory=list)
    unnamed: dict[Fighter, tuple[int, int]] = field(default_factory=dict)
    """Takedowns against gangs with no roster: how many, and how many of those were officers."""
    freed: list[Fighter] = field(default_factory=list)
    prisoners: list[Fighter] = field(default_factory=list)
    """Sold to the Guilders, and able to try a break-out in this battle."""

    @property
    def gang(self) -> str:
        return self.side.gang

    @property
    def able(self) -> list[Fighter]:
        """Everyone who may have been on the field. A captive acts once freed."""
        return list(dict.fromkeys([*self.fit, *self.freed, *self.prisoners]))


@dataclass(frozen=True)
class FieldControl:
    """The gangs that had fighters on the battlefield at the end. Others' dead lose their gear."""

    present: tuple[str, ...]
    holder: str = ""
    """The gang left alone there, which may take a captive."""


def ask_participants(resolution: Resolution, facts: Facts) -> dict[str, Participants]:
    """Casualties are shared answers, which both players confirm. Each gang gives its own crew."""
    report, shared = facts.report, Asker(resolution, facts.report.answers)
    participants = {}
    for side in (side for side in report.sides if resolution[side.gang].has_roster):
        present = fighters.roster(resolution, side.gang)
        fit = [each for each in present if each.status(resolution.cycle) == "active"]
        resting = [each for each in present if each.state.text("recovery")]
        participants[side.gang] = Participants(
            side, Asker(resolution, side.aftermath, side.gang), fit, resting
        )
        _ask_freed(shared, facts, participants[side.gang])
    for each in participants.values():
        _ask_losses(shared, each, [foe.gang for foe in facts.foes(each.side)], participants)
    if facts.lists_casualties:
        facts.add_casualties({s.gang: _as_facts(s.gang, participants) for s in report.sides})
    named = {f for each in participants.values() for pair in each.out.items() for f in pair if f}
    for each in participants.values():
        certain = named | {*each.hurt, *each.unnamed, *each.freed}
        crew = crews.ask(each.own, _crew_rule(facts, each), each.fit, certain, each.prisoners)
        each.crew = [f for f in each.able if f in crew or f in each.freed]
    return participants


def _crew_rule(facts: Facts, side: Participants) -> Crew:
    return for_role(facts.scenario.crews, side.side.attacker)


def taken_out_by(gang: str, participants: dict[str, Participants]) -> list[Fighter]:
    return [f for each in participants.values() for f, by in each.credited.items() if by == gang]


def _as_facts(gang: str, participants: dict[str, Participants]) -> dict[str, Value]:
    taken = [each.rank for each in taken_out_by(gang, participants)]
    found: dict[str, Value] = {"leaders_taken": taken.count("leader")}
    if side := participants.get(gang):
        out, hurt = [each.rank for each in side.out], [each.rank for each in side.hurt]
        has_leader = any(each.rank == "leader" for each in side.fit)
        found |= {
            "has_roster": True,
            "leader_standing": has_leader and "leader" not in out + hurt,
            "leader_out": "leader" in out,
            "leader_hurt": "leader" in hurt,
            "champions_out": out.count("champion"),
            "others_out": len([rank for rank in out if rank not in fighters.OFFICERS]),
        }
    return found


def _ask_losses(
    ask: Asker, side: Participants, foes: list[str], participants: dict[str, Participants]
) -> None:
    gang, name = side.gang, ask.resolution[side.gang].name
    enemies = [each for foe in foes if foe in participants for each in participants[foe].able]
    unknown_foes = [foe for foe in foes if foe not in participants]
    for fallen in ask.some(f"out.{gang}", f"Who of {name} went Out of Action?", side.able):
        _ask_killer(ask, side, fallen, enemies, foes, unknown_foes)
    not_out = [each for each in side.able if each not in side.out]
    label = f"Who of {name} ended Seriously Injured?"
    side.hurt = ask.some(f"hurt.{gang}", label, not_out, minor=True)
    _ask_injury_rolls(ask, side)
    if unknown_foes or any(enemy.perk("webs") for enemy in enemies):
        label, down = f"Who of {name} was brought down by webs?", [*side.out, *side.hurt]
        side.webbed = ask.some(f"webbed.{gang}", label, down, minor=True, forgiving=True)
    if unknown_foes:
        label = f"Who of {name} took enemies out?"
        for killer, count in ask.counted(f"kills.{gang}", label, side.able):
            label = f"{killer.name}: how many were Leaders or Champions?"
            side.unnamed[killer] = count, ask.number(f"officers.{killer.key}", label, most=count)


def _ask_killer(
    ask: Asker,
    side: Participants,
    fallen: Fighter,
    enemies: list[Fighter],
    foes: list[str],
    unknown_foes: list[str],
) -> None:
    """A lone foe is credited with every casualty, whether or not a fighter is named."""
    options = {each.key: each.name for each in enemies}
    if len(foes) > 1:
        options |= {foe: f"A fighter of {ask.resolution[foe].name}" for foe in unknown_foes}
    answer = ""
    if options:
        label, nobody = f"Who took out {fallen.name}?", {NOBODY: "Nobody, or a mishap"}
        answer = ask.choice(f"by.{fallen.key}", label, nobody | options)
    killer = side.out[fallen] = next((each for each in enemies if each.key == answer), None)
    if len(foes) == 1:
        side.credited[fallen] = foes[0]
    elif answer:
        side.credited[fallen] = killer.gang if killer else answer


def _ask_injury_rolls(ask: Asker, side: Participants) -> None:
    gang, name, out = side.gang, ask.resolution[side.gang].name, list(side.out)
    label = f"Who of {name} makes several Lasting Injury rolls?"
    hint = "One for each Out of Action result on the Injury dice, or D3 for a Turbine."
    for each in ask.some(f"twice.{gang}", label, out, minor=True, forgiving=True, hint=hint):
        label = f"{each.name}: how many Lasting Injury rolls?"
        side.rolls[each] = ask.number(
            f"rolls.{each.key}", label, 2, least=2, most=MOST_INJURY_ROLLS, minor=True
        )
    if injury := rules_of(ask.resolution).careers.critical_injury:
        label = f"Who of {name} ended in a Furnace or Compactor?"
        hint = f"{injury.name}, with no roll."
        side.critical = ask.some(
            f"critical.{gang}", label, out, minor=True, forgiving=True, hint=hint
        )


def _ask_freed(ask: Asker, facts: Facts, side: Participants) -> None:
    scenario, gang = facts.scenario, side.gang
    lost = fighters.everyone(ask.resolution, gang)
    foes = [foe.gang for foe in facts.foes(side.side)]
    count = int(facts.value(side.side, scenario.frees))
    if scenario.frees_the_sold and (side.side.attacker or count > 0 or not scenario.roles):
        side.prisoners = [each for each in lost if each.fate == "sold"]
    if count < 1:
        return
    if scenario.frees_the_sold:
        label = "Which fighters sold to the Guilders were freed?"
        side.freed = ask.some(f"freed.{gang}", label, side.prisoners, most=count)
    else:
        held, label = [each for each in lost if each.captor in foes], "Which captives were freed?"
        side.freed = ask.some(f"freed.{gang}", label, held, held[:count], most=count)


def ask_field(
    resolution: Resolution, facts: Facts, participants: dict[str, Participants]
) -> FieldControl:
    sides, ask = facts.report.sides, Asker(resolution, facts.report.answers)
    names = {side.gang: resolution[side.gang].name for side in sides}
    has_casualties = any(each.out or each.hurt for each in participants.values())
    wiped_out = [
        gang
        for gang, each in participants.items()
        if each.out and len(each.out) >= crews.most_fielded(_crew_rule(facts, each), each.able)
    ]
    if "held_field" in facts.known[sides[0].gang]:
        if holders := [gang for gang in names if facts.known[gang]["held_field"]]:
            return FieldControl((holders[0],), holders[0])
        # Scenarios that ask this are fought until at most one gang is left.
        default = []
    elif has_casualties or any(each.unnamed for each in participants.values()):
        winners = [side.gang for side in sides if side.result == "win"]
        nobody = NEITHER if len(wiped_out) == len(sides) else NOBODY
        several, none = (
            ("Both had", "Neither had") if len(sides) == 2 else ("Several had", "None had")
        )
        answer = ask.choice(
            "held_field",
            "Who alone had fighters left on the field?",
            names | {NOBODY: several, NEITHER: none},
            winners[0] if len(winners) == 1 else nobody,
            hint="They may take a captive. A gang with nobody left loses the gear of its dead.",
        )
        if answer:
            return FieldControl(()) if answer == NEITHER else FieldControl((answer,), answer)
        if len(sides) == 2:
            return FieldControl(tuple(names))
        default = [gang for gang in names if gang not in wiped_out]
    else:
        return FieldControl(tuple(names))
    if not has_casualties:
        return FieldControl(tuple(names))
    label = "Which gangs had anyone left on the field?"
    hint = "A gang with nobody left loses the gear of its dead."
    return FieldControl(tuple(ask.choices("on_field", label, names, default, hint=hint)))
