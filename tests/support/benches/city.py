"""A five-by-five city on a bare table, and the same through the real services."""

from dataclasses import dataclass, field, replace

from battles.queries.preview import ReportInput, SideInput
from battles.queries.turn_progress import Progress
from battles.services import approval, reporting, turn_rulings
from campaigns.queries.events import campaign_resolution
from campaigns.services import cycles
from rules.data.layers import overlay
from rules.engine.contest import Terms
from rules.engine.effects import Add, Adjust
from rules.engine.reports import Order, Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource, Thrown
from rules.engine.state import GangState, HoldingState, World
from rules.games.catalogue import FORMATS, parse, rules_for
from rules.games.city_blocks.board import grid
from tests.support.club import OPPOSITE, Club

FORMAT = FORMATS["city-blocks"]
LANDMARKS = {"c3": "fixer", "c1": "gun-shop", "a3": "bank", "c2": "park", "e1": "police-station"}
HOMES = {"a": "a1", "b": "d4", "c": "e5"}
ON_A_FIGURE = ("advance", "buy", "defend")
MIDDLING = {1: (3,), 2: (3, 4), 3: (3, 3, 4)}


def block(name):
    return f"block-{name}"


@dataclass
class ScriptedDice(DiceSource):
    """Dice by how their purpose begins, or by "gang/purpose". A list gives one throw after another.

    The rest fall in the middle: 3 on one die, 7 on two and 10 on three.
    """

    faces: dict = field(default_factory=dict)

    def take(self, gang, purpose, dice, label):
        plain = purpose.removeprefix("order.")
        names = [n for n in self.faces if plain.startswith(n) or f"{gang}/{plain}".startswith(n)]
        shown = self.faces[max(names, key=len)] if names else None
        shown = shown.pop(0) if isinstance(shown, list) else shown
        shown = shown or tuple(min(face, dice.sides) for face in MIDDLING[dice.count])
        shown = shown if isinstance(shown, tuple) else (shown,)
        assert len(shown) == dice.count, f"{purpose} is {dice}"
        assert max(shown) <= dice.sides, f"{purpose} is {dice}"
        self.stored = {**self.stored, self._next_key(gang, purpose): Thrown(shown, "table")}
        return super().take(gang, purpose, dice, label)


def two(total):
    return (total // 2, total - total // 2)


def three(total):
    return (total // 3, *two(total - total // 3))


class CityBench:
    """Gangs `a`, `b` and `c` each have $1,100, a leader (`a0`) and a ganger (`a1`), at home.

    `a` hates `c`, `b` hates `a`, and `c` hates `b`. Every block has four plots.
    """

    def __init__(self, **layer):
        self.rules = rules_for(FORMAT)
        if layer:
            self.rules = parse(overlay(self.rules.model_dump(mode="json"), layer))
        gangs = {key: GangState(key, key.upper(), "street", has_roster=True) for key in HOMES}
        gangs["p"] = GangState("p", "Police", "police", contends=False)
        self.world, self.cycle, self.orders = World(gangs), 1, 0
        for row in range(1, 6):
            for column, letter in enumerate("abcde", 1):
                name = f"{letter}{row}"
                place = {"row": row, "column": column, "plots": 4}
                self.put(None, "territory", LANDMARKS.get(name, "street"), block(name), **place)
        for gang, hated in zip(HOMES, "cab", strict=True):
            self.put(gang, "mark", "home", block=block(HOMES[gang]))
            self.put(gang, "mark", "rival", whom=hated)
            self.put(None, "mark", "gang", f"named-{gang}", whom=gang)
            self.put(gang, "fighter", "leader", f"{gang}0", block=block(HOMES[gang]))
            self.put(gang, "fighter", "ganger", f"{gang}1", block=block(HOMES[gang]))
            self.give(gang, credits=1100, **{grid.PLAYED: 1, "turns:ended": 1})

    def resolution(self, key="look", dice=None):
        return Resolution(
            self.rules, self.world, key, ScriptedDice(faces=dice or {}), cycle=self.cycle
        )

    def _keep(self, resolution):
        FORMAT.reconcile(resolution)
        self.world, self.last = self.world.updated(resolution.world), resolution
        return resolution

    def put(self, gang, kind, slug, key="", **fields):
        key = key or f"{kind}-{len(self.world.holdings)}-{self.cycle}"
        resolution, fields = (
            self.resolution(),
            {name: value for name, value in fields.items() if value},
        )
        resolution.write(Add(HoldingState(key, kind, slug, key, gang, fields), ""))
        self._keep(resolution)
        return key

    def give(self, gang, **counters):
        resolution = self.resolution()
        resolution.write(*(Adjust(gang, name, amount, "") for name, amount in counters.items()))
        self._keep(resolution)

    def set(self, key, **fields):
        resolution = self.resolution()
        for name, value in fields.items():
            resolution.set(key, name, value)
        self._keep(resolution)

    def retire(self, gang):
        gone = replace(self.world.gangs[gang], contends=False)
        self.world = World({**self.world.gangs, gang: gone}, self.world.holdings)

    def crew(self, gang, count, where="", **fields):
        there = block(where or HOMES[gang])
        return [self.put(gang, "fighter", "ganger", block=there, **fields) for _ in range(count)]

    def own(self, gang, slug, where="", **fields):
        return self.put(gang, "business", slug, block=block(where or HOMES[gang]), **fields)

    def attempt(self, gang, verb, subject="", dice=None, **answers):
        """An order sees only its own gang, as it does in the app."""
        self.orders += 1
        if verb not in ON_A_FIGURE and block(subject) in self.world.holdings:
            subject = block(subject)
        resolution = self.resolution(dice=dice)
        resolution.world = self.world.around([gang])
        key = "order" if dice else f"o{self.orders}"
        return FORMAT.carry_out(resolution, Order(key, gang, verb, subject, answers, self.cycle))

    def order(self, *args, **answers):
        resolution = self.attempt(*args, **answers)
        assert resolution.problems == []
        assert answers.keys() - {"dice"} <= {asked.question.key for asked in resolution.asked}
        return self._keep(resolution)

    def refusal(self, *args, **answers):
        return self.attempt(*args, **answers).problems[0].message

    def stage(self, slug, dice=None, **rulings):
        resolution = self.resolution(f"t{self.cycle}-{slug}", dice)
        FORMAT.turns.run(resolution, slug, rulings)
        assert resolution.problems == []
        self.cycle += slug == "income"
        return self._keep(resolution)

    def march(self, dice=None, **rulings):
        self.stage("spending", dice)
        return self.stage("movement", dice, **rulings)

    def turn(self, dice=None, **rulings):
        """Play a turn with no battle, and return what `a` made in it."""
        before = self.cash()
        self.march(dice)
        self.stage("income", dice, **rulings)
        return self.cash() - before

    def trade(self, dice=None, **answers):
        """A turn in which `a` runs its home block."""
        self.order("a", "run", "a1", **answers)
        return self.turn(dice)

    def report(self, one, other, result="win", dice=None, stake=None, **answers):
        resolution = self.resolution(f"b{self.cycle}", dice)
        resolution.world = self.world.around([one, other])
        sides = SideReport(one, result), SideReport(other, OPPOSITE[result])
        answers = {key.replace("__", ".").replace("_", "-"): v for key, v in answers.items()}
        FORMAT.resolve(
            resolution, Report(resolution.key, "street-fight", self.cycle, sides, answers, stake)
        )
        return resolution

    def fight(self, *args, **answers):
        resolution = self.report(*args, **answers)
        assert resolution.problems == []
        return self._keep(resolution)

    def tables(self):
        return FORMAT.draws.matches(self.resolution(), [], {}, None)

    def brief(self):
        table = self.tables()[0]
        return " ".join(
            FORMAT.draws.brief(self.resolution(), Terms(table.gangs, table.stake), self.cycle)
        )

    def cash(self, gang="a"):
        return self.world.gangs[gang]["credits"]

    def held(self, gang, kind, slug=""):
        return [each for each in self.world.held(gang, kind) if slug in ("", each.slug)]

    def has(self, key):
        return key in self.world.holdings

    def where(self, key):
        return self[key].text("block").removeprefix("block-")

    def reasons(self, gang):
        return " ".join(effect.reason for effect in self.last.effects if effect.gang == gang)

    def square(self, gang, name):
        return next(
            s for s in FORMAT.turns.board(self.resolution(), gang).squares if s.key == block(name)
        )

    def __getitem__(self, key):
        return self.world.holdings[key]


class CityClub(Club):
    """A started campaign on the same map, with `a` at A1, `b` at B1 and `c` at E5."""

    def __init__(self, **settings):
        super().__init__(format="city-blocks", houses=("street",) * 3, **settings)
        homes = {"a1": self.a, "b1": self.b, "e5": self.c}
        host, wanted = self.arbitrator, {block(name): slug for name, slug in LANDMARKS.items()}
        for place in self.places():
            if place.slug != "street":
                turn_rulings.edit_board(host, place.key, {"landmark": "street"})
        for name, gang in homes.items():
            turn_rulings.edit_board(host, block(name), {"home": gang.key, "plots": 4})
        for key, slug in wanted.items():
            turn_rulings.edit_board(host, key, {"landmark": slug})

    def join(self, name, house="street", **figures):
        return super().join(name, house, **(figures or {"tracking": "roster"}))

    @property
    def progress(self):
        return Progress(self.campaign)

    def deadline(self):
        cycles.next_cycle(self.arbitrator)
        approval.settle(self.arbitrator)

    def board(self, gang):
        return FORMAT.turns.board(campaign_resolution(self.campaign), gang.key)

    def report_table(self, table, result="win", **answers):
        one, other = table.gangs
        sides = [SideInput(one, result), SideInput(other, OPPOSITE[result])]
        report_input = ReportInput(table.scenario, sides, answers=answers, stake=table.stake)
        return self.fresh(reporting.submit_report(self.viewer(one), report_input))

    def settle(self):
        approval.settle(self.arbitrator)
