"""What happens where gangs end up together, and the battles that come of it."""

from collections import Counter
from dataclasses import dataclass, field

from rules.engine.asking import Asker
from rules.engine.contest import Match
from rules.engine.named_fighters import serving
from rules.engine.questions import joined, keys_in
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import FIXER, PARK, POLICE, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.orders.plans import AGGRESSIVE, ATTACK, FLEE, Party
from rules.games.city_blocks.roster import people

CLASH, ROBBED, SCHEME = "clash", "robbed", "scheme"
MISSING = tally("wound", "missing")
RULINGS = {"stances": "As their stances say", "fight": "They fight", "peace": "Nobody fights"}
CROWD, PER_POINT = 8, 4
"""Figures that bring two officers from the start, and that add a point of police interest."""


@dataclass
class PoliceFights:
    """Fights with the police, by block and gang: the scenario, and why."""

    found: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)

    def add(self, gang: str, block: str, scenario: str, text: str) -> None:
        _, earlier = self.found.setdefault(block, {}).get(gang, ("", ""))
        self.found[block][gang] = scenario, f"{earlier} {text}".strip()


def _retreat(resolution: Resolution, party: Party) -> None:
    """With no earlier block to run to, they lie low where they are."""
    for each in party.figures:
        back = each.text("last") or party.block
        where = f"back to {grid.label(back)}" if back != party.block else "and hid"
        resolution.note(party.gang, f"{each.name} fled from {grid.label(party.block)}, {where}.")
        resolution.set(each.key, "block", back)
        resolution.set(each.key, "last", None)
        resolution.set(each.key, "hid", 1)
    if party.plan:
        resolution.set(party.plan.key, "figures", None)


def _fit(party: Party) -> list[HoldingState]:
    return [each for each in party.figures if not each.count(MISSING)]


def _meet(ask: Asker, block: str, there: list[Party]) -> tuple[list[Party], bool]:
    """Those who stay, and whether they fight."""
    resolution, where, kind = ask.resolution, grid.label(block), grid.kind_of(ask.resolution, block)
    who = " and ".join(dict.fromkeys(resolution[party.gang].name for party in there))
    ruling = ask.choice(f"meeting.{block}", f"{who} meet in {where}:", RULINGS, minor=True)
    if ruling != "stances" or kind in (FIXER, PARK):
        return there, ruling == "fight" or (ruling == "stances" and kind == PARK)
    staying = []
    for party in there:
        is_hunted = any(o.gang != party.gang and o.stance == AGGRESSIVE and _fit(o) for o in there)
        if party.stance == FLEE:
            label, purpose = (
                f"{resolution[party.gang].name} flee {where}",
                f"flee.{party.figures[0].key}",
            )
            caught_on = rules_of(resolution).crews.caught_on
            if (
                not is_hunted
                or entries.roll(resolution, party.gang, purpose, "D6", label) > caught_on
            ):
                continue
        staying.append(party)
    for party in (party for party in there if party not in staying):
        _retreat(resolution, party)
    return staying, any(party.stance == AGGRESSIVE and _fit(party) for party in staying)


def _interest(resolution: Resolution, gang: str, block: str) -> int:
    everyone = entries.players(resolution)
    tips = [
        p for g in everyone for p in plans.of(resolution, g, "tip-off") if p.text("whom") == gang
    ]
    heat = sum(len(entries.marks(resolution, other, "heat", block)) for other in everyone)
    return heat + sum(plan.count("steps") for plan in tips)


def _bystanders(resolution: Resolution, gang: str, block: str) -> int:
    """Officers who are in a mall when the shooting starts."""
    if not entries.marks(resolution, None, knowledge.MALL, block):
        return 0
    shops = [s for b in premises.in_block(resolution, block) for s in keys_in(b.text("shops"))]
    dice = {slug: rules_of(resolution).shop[slug].police for slug in shops}
    label = f"Officers in the mall in {grid.label(block)}"
    return 2 + sum(
        entries.roll(resolution, gang, f"mall.{block}.{s}", dice[s], label) for s in dice
    )


def _set_up_battle(
    resolution: Resolution, block: str, sides: dict[str, list[Party]], trouble: PoliceFights
) -> None:
    crews = rules_of(resolution).crews
    police = {gang: why for gang, why in trouble.found.get(block, {}).items() if gang in sides}
    first, everyone = next(iter(sides)), [party for own in sides.values() for party in own]
    sight = 0
    if any(party.plan and party.plan.count("night") for party in everyone):
        sight = entries.roll(resolution, first, f"night.{block}", "2D6", "Sight at night")
    shared = {
        "block": block,
        "gangs": joined(sides),
        "scenario": next((scenario for scenario, _ in police.values()), "street-fight"),
        "police": " ".join(text for _, text in police.values()),
        "sight": sight,
        "officers": _bystanders(resolution, first, block),
    }
    for gang, own in sides.items():
        is_attacker = all(map(_is_attacking, own))
        limit = crews.attackers if is_attacker else crews.defenders
        limit += (
            crews.hq_defenders
            if not is_attacker and premises.headquarters(resolution, gang) == block
            else 0
        )
        scheme = entries.marks(resolution, gang, SCHEME)[:1] if is_attacker else []
        for mark in scheme:
            entries.drop(resolution, mark, "put into action")
        foes = [resolution[other].name for other in sides if other != gang] + (
            ["the police"] if police else []
        )
        resolution.add(
            gang,
            CLASH,
            CLASH,
            f"Battle in {grid.label(block)}",
            f"to be fought against {' and '.join(foes)}",
            figures=joined(each.key for party in own for each in _fit(party)),
            attacker=int(is_attacker),
            limit=limit,
            scheme=len(scheme),
            interest=_interest(resolution, gang, block),
            **shared,
        )


def _is_attacking(party: Party) -> bool:
    plan = party.plan
    return plan is not None and (plan.text("origin") != party.block or plan.slug in (ATTACK, "rob"))


def resolve_meetings(ask: Asker, trouble: PoliceFights) -> None:
    resolution = ask.resolution
    by_block: dict[str, list[Party]] = {}
    for party in (
        party for gang in entries.players(resolution) for party in plans.parties(resolution, gang)
    ):
        by_block.setdefault(party.block, []).append(party)
    for block, there in sorted(by_block.items()):
        heads = Counter(party.gang for party in there for _ in party.figures)
        for gang in heads:
            knowledge.record_sighting(
                resolution, gang, block, {g: n for g, n in heads.items() if g != gang}
            )
        with entries.step():
            there, is_fight = _meet(ask, block, there) if len(heads) > 1 else (there, False)
            there = [party for party in there if _fit(party)]
            is_fight = is_fight and len({party.gang for party in there}) > 1
            for party in (party for party in there if party.verb == "rob"):
                times = len(entries.marks(resolution, None, ROBBED, block))
                text = f"Earlier robberies, each of which strengthens the guard: {times}."
                trouble.found.setdefault(block, {})[party.gang] = "robbery", text
            sides: dict[str, list[Party]] = {}
            for party in there:
                if is_fight or party.gang in trouble.found.get(block, ()):
                    sides.setdefault(party.gang, []).append(party)
            if sides:
                _set_up_battle(resolution, block, sides, trouble)
    for gang in (
        gang for gang in entries.players(resolution) if resolution.world.held(gang, CLASH)
    ):
        for each in (each for each in serving(resolution.world, gang) if each.count(MISSING)):
            resolution.count(each.key, MISSING, -1, "sits out this turn's fighting")


def clash_in(resolution: Resolution, gang: str, block: str) -> HoldingState | None:
    return next((c for c in resolution.world.held(gang, CLASH) if c.text("block") == block), None)


def matches(resolution: Resolution) -> list[Match]:
    """One table for each block. The attackers come first and the police last."""
    police = [key for key, gang in resolution.world.gangs.items() if gang.house == POLICE][:1]
    tables: dict[str, list[HoldingState]] = {}
    for gang in sorted(resolution.world.gangs):
        for clash in resolution.world.held(gang, CLASH):
            tables.setdefault(clash.text("block"), []).append(clash)
    found = []
    for block, clashes in sorted(tables.items()):
        gangs = [c.gang or "" for c in sorted(clashes, key=lambda c: -c.count("attacker"))]
        one, other, *rest = gangs + (police if clashes[0].text("police") else [])
        found.append(Match(one, other, clashes[0].text("scenario"), block, tuple(rest)))
    return found


def brief(resolution: Resolution, gangs: tuple[str, ...], block: str) -> list[str]:
    """Only what everybody at the table may know."""
    clashes = [clash for gang in gangs if (clash := clash_in(resolution, gang, block))]
    if not clashes:
        return []
    lines, crowd, first = [], 0, clashes[0]
    for clash in clashes:
        name, limit = resolution[clash.gang or ""].name, clash.count("limit")
        there = [resolution.world.holdings[key] for key in keys_in(clash.text("figures"))]
        leaders = sum(each.slug == people.LEADER for each in there)
        crowd += (fielded := min(len(there) - leaders, limit) + leaders)
        notorious = sum(each.count("rep") >= rules_of(resolution).crime.notorious for each in there)
        interest = clash.count("interest") + fielded // PER_POINT + notorious
        role = "attack" if clash.count("attacker") else "defend"
        lines.append(
            f"{name} {role} with {fielded} of the {len(there)} they have there: up to {limit}, "
            f"besides their leader. They add {interest} to police interest."
        )
        if clash.count("scheme"):
            lines.append(f"{name} planned this, and once may act first.")
    conditions = [
        (first.text("police"), first.text("police")),
        (first.count("sight"), f"It is night, and sight reaches {first.count('sight')}″."),
        (first.count("officers"), f"{first.count('officers')} officers are in the mall."),
        (crowd >= CROWD, "Two officers start on the table, and police interest is 1 higher."),
    ]
    return lines + [text for applies, text in conditions if applies]


def plan_attacks(resolution: Resolution, gang: str) -> None:
    for plan in plans.of(resolution, gang, "plan-attack"):
        if plans.actors(resolution, plan) and not entries.marks(resolution, gang, SCHEME):
            resolution.add(gang, MARK, SCHEME, "A plan of attack", "ready for the next attack")
