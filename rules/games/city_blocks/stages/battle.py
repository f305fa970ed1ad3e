"""What follows a battle at once: wounds, arrests, experience and reputation.

What the winners then do to the block waits for the income stage, so a report shows no business.
"""

from dataclasses import dataclass, field

from rules.dice import Dice
from rules.engine.asking import Asker
from rules.engine.contest import Terms
from rules.engine.questions import keys_in
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import DEAD, RECORD, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.content import POLICE, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.roster.people import LEADER, MERCENARY
from rules.games.city_blocks.stages import courts
from rules.games.city_blocks.stages.meetings import CLASH, clash_in

NO_BATTLE = "The turn's orders set no such battle for these gangs, or it has been reported."

CRIMES = ("weapons", "wounding", "murder", "police-killing")
HAULS = {"ran": "They ran away", "out": "They got in and out", "clear": "They got in unopposed"}
LIMBS = {"limb": "A bad knee or elbow", "arm": "An arm is lost", "leg": "A leg is lost"}
MOST_FALLEN = 20

People = list[HoldingState]


def venues(resolution: Resolution, gangs: tuple[str, ...]) -> list[str]:
    """The blocks where these gangs are still to fight each other.

    Others may have been there too, and retired since. The drawn table says who must be reported.
    """
    players = {gang for gang in gangs if resolution[gang].house != POLICE}
    return [
        clash.text("block")
        for gang in sorted(players)[:1]
        for clash in resolution.world.held(gang, CLASH)
        if not clash.text("result") and players <= set(keys_in(clash.text("gangs")))
        if (len(players) < len(gangs)) == bool(clash.text("police"))
    ]


def _conclude(
    resolution: Resolution, gang: str, block: str, result: str, left: int, why: str
) -> None:
    resolution.adjust(gang, RECORD[result], 1, why)
    if clash := clash_in(resolution, gang, block):
        resolution.set(clash.key, "result", result)
        resolution.set(clash.key, "standing", left)


def walk_over(resolution: Resolution, terms: Terms) -> None:
    for block in (b for b in venues(resolution, terms.gangs) if b == terms.stake):
        winner, loser = terms.gangs
        left = len(people.free(resolution, winner, block))
        _conclude(resolution, winner, block, "win", left, "the other side gave way")
        _conclude(resolution, loser, block, "loss", 0, "gave way")
        resolution.note(winner, f"You win the battle in {grid.label(block)} without a fight.")
        resolution.note(loser, f"You give up the battle in {grid.label(block)} without a fight.")


@dataclass
class Side:
    resolution: Resolution
    report: Report
    side_report: SideReport
    clash: HoldingState
    crew: People = field(default_factory=list)
    out: People = field(default_factory=list)
    down: People = field(default_factory=list)
    fallen: dict[str, int] = field(default_factory=dict)
    """How many of each gang went out of action or were neutralised. All the sides share it."""
    crimes: dict[str, str] = field(default_factory=dict)
    """The worst charge that each figure's deeds would bring."""

    def __post_init__(self) -> None:
        self.gang, self.ask = self.side_report.gang, Asker(self.resolution, self.report.answers)
        self.name, self.with_police = (
            self.resolution[self.gang].name,
            bool(self.clash.text("police")),
        )
        others = [side.gang for side in self.report.sides if side.gang != self.gang]
        self.foes = [gang for gang in others if self.resolution[gang].house != POLICE]

    def _who(self, key: str, label: str, among: People, minor: bool = True) -> People:
        return self.ask.some(f"{key}.{self.gang}", label, among, minor=minor, forgiving=True)

    def _counted(self, key: str, label: str, minor: bool) -> list[tuple[HoldingState, int]]:
        key = f"{key}.{self.gang}"
        return self.ask.counted(key, label, self.crew, minor=minor, forgiving=True)

    def ask_crew(self) -> None:
        there = [self.resolution.world.holdings[key] for key in keys_in(self.clash.text("figures"))]
        there = sorted(filter(people.is_free, there), key=lambda each: each.slug == MERCENARY)
        limit, leaders = self.clash.count("limit"), [f for f in there if f.slug == LEADER]
        rest = [each for each in there if each.slug != LEADER]
        own = sum(each.slug != MERCENARY for each in there)
        default, key = (leaders + rest[:limit])[: own * 2], f"crew.{self.gang}"
        label, all_fit = f"Who fought for {self.name}?", len(default) == len(there)
        hint = "" if all_fit else f"Up to {limit}, besides their leader."
        self.crew = self.ask.some(key, label, there, default, minor=all_fit, hint=hint)
        if sum(each.slug != LEADER for each in self.crew) > limit:
            message = f"{self.name} may field {limit} here, besides their leader."
            self.resolution.problems.append(Problem(message, key))
        if sum(each.slug == MERCENARY for each in self.crew) > own:
            message = f"The mercenaries of {self.name} may not outnumber their own people."
            self.resolution.problems.append(Problem(message, key))
        self.out = self._who("out", f"Who of {self.name} went out of action?", self.crew, False)
        rest = [each for each in self.crew if each not in self.out]
        self.down = self._who("down", f"Who of {self.name} ended it neutralised?", rest)
        self.fallen[self.gang] = len(self.out) + len(self.down)

    def _earn(self, figure: HoldingState, xp: int, rep: int, why: str) -> None:
        if figure.slug != MERCENARY:
            self.resolution.count(figure.key, "xp", xp, why)
            self.resolution.count(figure.key, "rep", rep, f"Reputation +{rep} ({why})")

    def reward_deeds(self) -> None:
        resolution, name, rival = self.resolution, self.name, grid.rival(self.resolution, self.gang)
        felled: dict[str, int] = {}
        for key, words, xp, rep in (
            ("took", "took enemies out", 2, 1),
            ("dropped", "neutralised enemies", 1, 0),
        ):
            label = f"Who of {name} {words}?"
            for each, count in self._counted(key, label, key != "took") if self.foes else ():
                self._earn(each, xp * count, rep * count, words)
                self.crimes[each.key] = "wounding"
                felled[each.key] = felled.get(each.key, 0) + count
                resolution.count(each.key, "takedowns", rep * count)
                resolution.adjust(self.gang, "takedowns", rep * count, each.name)
        own = Asker(resolution, self.side_report.aftermath, self.gang)
        for each in (each for each in self.crew if each.key in felled and rival in self.foes):
            hated = felled[each.key]
            if len(self.foes) > 1:
                label = f"How many of those whom {each.name} felled were your hated rival's?"
                others = sum(self.fallen[foe] for foe in self.foes if foe != rival)
                certain = min(max(0, hated - others), self.fallen[rival])
                hated = own.number(f"hated.{each.key}", label, certain, most=hated)
            self._earn(each, 0, hated, "against the hated rival")
        label = f"Who of {name} killed officers?"
        for each, count in self._counted("killed-police", label, not self.with_police):
            self._earn(
                each,
                2 * count,
                count if each.count("police-kills") else count + 1,
                "killed officers",
            )
            resolution.count(each.key, "police-kills", count)
            self.crimes[each.key] = "police-killing"
        for each, count in self._counted(
            "dropped-police", f"Who of {name} neutralised officers?", True
        ):
            self._earn(each, count, count, "neutralised officers")
            if self.crimes.get(each.key) != "police-killing":
                self.crimes[each.key] = "murder"
        for each in self._who("heroic", f"Who of {name} was heroic or funny?", self.crew):
            self._earn(each, 1, 0, "a fine moment")
        for each, count in self._counted("searched", f"Who of {name} searched the fallen?", True):
            with entries.step():
                self._pick_pockets(each, count)

    def _pick_pockets(self, figure: HoldingState, count: int) -> None:
        resolution, label = self.resolution, f"{figure.name} searches the fallen"
        skill, dice = (
            people.level(resolution, figure, "pickpocket"),
            rules_of(resolution).crime.corpse,
        )
        bonus = max(0, skill) + people.fame_bonus(resolution, [figure])
        for _ in range(count):
            found = entries.money(
                resolution, self.gang, f"pockets.{figure.key}", dice, label, bonus
            )
            purpose = f"fumble.{figure.key}"
            if skill >= 0 or entries.roll(resolution, self.gang, purpose, "D6", label) < 6:
                resolution.adjust(self.gang, "credits", found, label)

    def _is_spared(self, figure: HoldingState) -> bool:
        churches = premises.opened(self.resolution, self.gang, role="church")
        gifts = max((each.count("gifts") for each in churches if each.count("running")), default=0)
        if not (chance := gifts * rules_of(self.resolution).trade.church_chance):
            return False
        label = f"A miracle for {figure.name}"
        return (
            entries.roll(self.resolution, self.gang, f"miracle.{figure.key}", Dice(1, 100), label)
            <= chance
        )

    def _recover(self, figure: HoldingState) -> None:
        resolution, label = self.resolution, f"{figure.name}: recovery"
        rows = [entries.roll_on_chart(resolution, self.gang, "recovery", figure.key, label)]
        while rows[-1].next_roll and len(rows) < MOST_FALLEN:
            rows.append(
                entries.roll_on_chart(
                    resolution, self.gang, "recovery", figure.key, label, rows[-1].next_roll
                )
            )
        harms = list(dict.fromkeys(row.then for row in rows if row.then))
        if not harms or self._is_spared(figure):
            resolution.note(
                self.gang, f"{figure.name} recovers fully{', by a miracle' if harms else ''}."
            )
        elif "dead" in harms:
            people.lose(resolution, figure, DEAD, "killed in a street battle")
        else:
            for harm in (harm for harm in harms if harm in ("missing", "major", "minor")):
                people.wound(resolution, figure, harm)

    def resolve_fates(self) -> None:
        resolution, ask, rules = self.resolution, self.ask, rules_of(self.resolution)
        for each in self._who("maimed", f"Who of {self.name} had a limb mangled?", self.out):
            people.wound(
                resolution, each, ask.choice(f"limb.{each.key}", f"{each.name}'s limb", LIMBS)
            )
        label = f"Who of {self.name} ended it under arrest?"
        charges = {}
        for each in self._who("arrested", label, self.crew, not self.with_police):
            options = {slug: rules.charge[slug].name for slug in CRIMES}
            key, default = f"charge.{each.key}", self.crimes.get(each.key, "weapons")
            charges[each.key] = ask.choice(key, f"{each.name}'s charge", options, default)
        for each in self.out:
            resolution.set(each.key, "out", 1)
            with entries.step():
                self._recover(each)
        for each in self.crew:
            resolution.count(each.key, "battles", 1)
            if not entries.current(resolution, each).text("fate"):
                self._earn(each, 1, 0, "survived")
                if each.key in charges:
                    courts.arrest(resolution, each, charges[each.key])
        if plans.of(resolution, self.gang, "rob", block=self.clash.text("block")):
            default = "out" if self.side_report.result == "win" else "ran"
            haul = ask.choice(f"haul.{self.gang}", f"How did {self.name} fare?", HAULS, default)
            resolution.set(self.clash.key, "haul", haul)


def resolve(resolution: Resolution, report: Report) -> None:
    blocks = venues(resolution, tuple(side.gang for side in report.sides))
    block = report.stake or (blocks[0] if len(blocks) == 1 else "")
    if block not in blocks:
        is_unclear = blocks and not report.stake
        message = "Say which block this battle was in." if is_unclear else NO_BATTLE
        resolution.problems.append(Problem(message, "territory" if blocks else ""))
        return
    clashes = {
        side_report.gang: clash_in(resolution, side_report.gang, block)
        for side_report in report.sides
    }
    fallen: dict[str, int] = {}
    sides = [
        Side(resolution, report, side_report, clash, fallen=fallen)
        for side_report in report.sides
        if (clash := clashes[side_report.gang])
    ]
    for part in (Side.ask_crew, Side.reward_deeds, Side.resolve_fates):
        for side in sides:
            part(side)
    left = {side.gang: len(side.crew) - len(side.out) - len(side.down) for side in sides}
    for side_report in report.sides:
        why = f"the battle in {grid.label(block)}"
        _conclude(
            resolution,
            side_report.gang,
            block,
            side_report.result,
            left.get(side_report.gang, 0),
            why,
        )
