"""Who fought and who fell, as the players tell it."""

from dataclasses import dataclass, field

from rules.asking import Asker
from rules.books import Books
from rules.facts import Facts
from rules.necromunda import fighters
from rules.necromunda.fighters import Fighter
from rules.questions import NOBODY, keys_in
from rules.reports import SideReport
from rules.scenarios import for_role


@dataclass
class Muster:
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
    twice: list[Fighter] = field(default_factory=list)
    webbed: list[Fighter] = field(default_factory=list)
    unnamed: dict[Fighter, tuple[int, int]] = field(default_factory=dict)
    """Takedowns against gangs with no roster: how many, and how many of those were officers."""
    freed: list[Fighter] = field(default_factory=list)

    @property
    def gang(self) -> str:
        return self.side.gang


def muster(books: Books, facts: Facts) -> dict[str, Muster]:
    """What fell to whom is shared and confirmed. Who stood in a crew is the gang's own business."""
    report, shared = facts.report, Asker(books, facts.report.answers)
    musters = {}
    for side in (side for side in report.sides if books[side.gang].has_roster):
        present = fighters.roster(books, side.gang)
        fit = [each for each in present if each.status(books.cycle) == "active"]
        resting = [each for each in present if each.state.text("recovery")]
        musters[side.gang] = Muster(side, Asker(books, side.aftermath, side.gang), fit, resting)
    for each in musters.values():
        foes = [foe.gang for foe in facts.foes(each.side)]
        enemies = [f for foe in foes if foe in musters for f in musters[foe].fit]
        _ask_losses(shared, each, enemies, unknown_foes=any(foe not in musters for foe in foes))
        _ask_freed(shared, facts, each, foes)
    named = {f for each in musters.values() for pair in each.out.items() for f in pair if f}
    for each in musters.values():
        _ask_crew(books, facts, each, named | {*each.hurt, *each.unnamed})
    return musters


def _ask_losses(ask: Asker, side: Muster, enemies: list[Fighter], unknown_foes: bool) -> None:
    gang, name = side.gang, ask.books[side.gang].name
    for fallen in ask.some(f"out.{gang}", f"Who of {name} went Out of Action?", side.fit):
        label, nobody = f"Who took out {fallen.name}?", "Nobody, or a mishap"
        side.out[fallen] = ask.one(f"by.{fallen.key}", label, enemies, nobody) if enemies else None
    standing = [each for each in side.fit if each not in side.out]
    label = f"Who of {name} ended Seriously Injured?"
    side.hurt = ask.some(f"hurt.{gang}", label, standing, minor=True)
    label = f"Who of {name} rolled two Out of Action results?"
    side.twice = ask.some(f"twice.{gang}", label, list(side.out), minor=True, forgiving=True)
    if unknown_foes or any(enemy.perk("webs") for enemy in enemies):
        label, down = f"Who of {name} was brought down by webs?", [*side.out, *side.hurt]
        side.webbed = ask.some(f"webbed.{gang}", label, down, minor=True, forgiving=True)
    if unknown_foes:
        label = f"Who of {name} took enemies out?"
        for killer, count in ask.counted(f"kills.{gang}", label, side.fit):
            label = f"{killer.name}: how many were Leaders or Champions?"
            side.unnamed[killer] = count, ask.number(f"officers.{killer.key}", label, most=count)


def _ask_freed(ask: Asker, facts: Facts, side: Muster, foes: list[str]) -> None:
    count = int(facts.value(side.side, facts.scenario.frees))
    if count < 1:
        return
    sold, gang = facts.scenario.frees_the_sold, side.gang
    lost = fighters.everyone(ask.books, gang)
    held = [f for f in lost if (f.fate == "sold" if sold else f.captor in foes)]
    label = f"Which {'fighters sold to the Guilders' if sold else 'captives'} were freed?"
    side.freed = ask.some(f"freed.{gang}", label, held, [] if sold else held[:count], most=count)


def _ask_crew(books: Books, facts: Facts, side: Muster, named: set[Fighter]) -> None:
    name, rule = books[side.gang].name, for_role(facts.scenario.crews, side.side.attacker)
    fit = {each.key for each in side.fit}
    likely = [
        each
        for each in side.fit
        if each.rank != "hanger-on" and (each.state.text("owner") or each.key) in fit
    ]
    crew = side.own.some(
        "crew", f"Who fought for {name}?", side.fit, likely, forgiving=True, minor=True
    )
    side.crew = [each for each in side.fit if each in crew or each in named]
    given = side.side.aftermath.get("crew")
    listed = map(str, given) if isinstance(given, list | tuple) else keys_in(given)
    for key in sorted(set(listed) - fit):
        known = books.world.holdings.get(key)
        who = known.name if known else "A fighter who has not been hired"
        books.flags.append(f"{who} could not have fought for {name}, and earns nothing.")
    size = len([each for each in side.crew if each.rank != "beast"])
    if rule.size and rule.size.isdigit() and not rule.reinforcements and size > int(rule.size):
        books.flags.append(f"{name} list {size} fighters, and the scenario's crew is {rule.size}.")


def field_holder(books: Books, facts: Facts, musters: dict[str, Muster]) -> str:
    """The one gang left on the field. It may take a captive, and the others' dead lose gear."""
    sides = facts.report.sides
    if "held_field" in facts.known[sides[0].gang]:
        return next((side.gang for side in sides if facts.known[side.gang]["held_field"]), "")
    if not any(each.out or each.hurt or each.unnamed for each in musters.values()):
        return ""
    options = {side.gang: books[side.gang].name for side in sides} | {NOBODY: "Both, or neither"}
    winners = [side.gang for side in sides if side.result == "win"]
    likely = winners[0] if len(winners) == 1 else NOBODY
    label, hint = "Who alone had fighters left on the field?", "They may take a captive."
    return Asker(books, facts.report.answers).choice(
        "held_field", label, options, likely, hint=hint
    )
