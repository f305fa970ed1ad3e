"""Two gangs of the 1995 game on a bare table, and a file as YakTribe would export one."""

from rules.data import layers
from rules.engine.effects import Note
from rules.engine.reports import Order, Report, SideReport
from rules.engine.state import TERRITORY, GangState, World
from rules.games import catalogue
from rules.games.classic.fighters import Fighter
from tests.support.benches.resolving import run

FORMAT = catalogue.FORMATS["classic"]
RULES = catalogue.rules_for(FORMAT)
STATS = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld")
PLAIN = "4 3 3 3 3 1 3 1 7"
OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


def house_ruled(**layer):
    return catalogue.parse(layers.overlay(RULES.model_dump(mode="json"), layer))


class ClassicBench:
    """A attacks B. Each has 100 credits, and B keeps only a summary unless told otherwise."""

    def __init__(self, rosters="a", rules=RULES, house="orlock"):
        self.rules, self.steps, self.cycle = rules, 0, 1
        gangs = [GangState(k, k.upper(), house, {"credits": 100}, k in rosters) for k in "ab"]
        self.world = World({gang.key: gang for gang in gangs})
        self.do(lambda resolution: [FORMAT.apply_options(resolution, gang) for gang in "ab"])

    def do(self, step, *faces, rest=None):
        self.steps += 1

        def keyed(resolution):
            resolution.key, resolution.cycle = f"s{self.steps}", self.cycle
            return step(resolution)

        resolution, self.outcome = run(keyed, self.world, faces, rest, rules=self.rules)
        self.resolution = self.outcome if isinstance(self.outcome, type(resolution)) else resolution
        if not self.resolution.problems:
            self.world = self.resolution.world
        return self.resolution

    def attempt(self, verb, subject="", *faces, gang="a", **answers):
        def step(resolution):
            return FORMAT.carry_out(
                resolution, Order(resolution.key, gang, verb, subject, answers, self.cycle)
            )

        return " ".join(problem.message for problem in self.do(step, *faces).problems)

    def order(self, *args, **more):
        before = self.world.holdings
        assert self.attempt(*args, **more) == ""
        return next((key for key in self.world.holdings if key not in before), None)

    def hire(self, rank="ganger", **answers):
        """On 61 Experience, the next advance is 20 away."""
        return self.order("hire", rank, **{"profile": PLAIN, "xp": 61, "cost": 50} | answers)

    def claim(self, gang, income, name="Old Ruins"):
        return self.order("add-territory", gang=gang, name=name, income=income)

    def fight(self, *faces, scenario="gang-fight", result="draw", rest=None, **more):
        ratings, own = more.pop("ratings", (0, 0)), more.pop("own", {})
        sides = (
            SideReport("a", result, attacker=True, rating=ratings[0], aftermath=own),
            SideReport("b", OPPOSITE[result], rating=ratings[1]),
        )
        answers = more.pop("answers", {}) | {f"{k}.a": given for k, given in more.items()}

        def step(resolution):
            FORMAT.resolve(resolution, Report(resolution.key, scenario, self.cycle, sides, answers))

        assert self.do(step, *faces, rest=rest).problems == []

    def __getitem__(self, key):
        return self.world.gangs.get(key) or Fighter(self.resolution, key)

    def held(self, gang):
        return [place.key for place in self.world.held(gang, TERRITORY)]

    def notes(self, gang):
        return " ".join(
            e.reason for e in self.resolution.effects if type(e) is Note and e.gang == gang
        )


def ganger(name, kind, cost, xp, more=""):
    stats = "".join(f"<{s}>{n}</{s}>" for s, n in zip(STATS, PLAIN.split(), strict=True))
    figures = f"<cost>{cost}</cost><xp>{xp}</xp>"
    return f"<ganger><name>{name}</name><type>{kind}</type>{stats}{figures}{more}</ganger>"


def export(rating=777, credits=3, income="2D6x10"):
    kit = "<equipment_name>Lasgun</equipment_name><equipment_qty>2</equipment_qty>"
    career = (
        f"<equipment><equipment_item>{kit}</equipment_item></equipment>"
        "<skills><skill>Beserk Charge</skill><skill>Rat Whisperer</skill></skills>"
        "<injuries><injury>Blinded (Right)</injury></injuries>"
    )
    gangers = [
        ganger("Odo", "Leader", 170, 70, career),
        ganger("Pim", "Juve", 40, 33),
        ganger("Tansy", "Juve", 30, 4),
        ganger("Whisker", "Ratskin Scout", 15, 0),
    ]
    return (
        f"<gang><gang_name>Pipe Dreams</gang_name><gang_type>Van Saar</gang_type>"
        f"<gang_rating>{rating}</gang_rating><credits>{credits}</credits>"
        f"<territories><territory><territory_name>Drip Farm</territory_name>"
        f"<territory_income>{income}</territory_income></territory></territories>"
        f"<gang_stash><stash_item>Lamp</stash_item></gang_stash>"
        f"<gangers>{''.join(gangers)}</gangers></gang>"
    ).encode()
