"""Playing Cities of Death with the rules alone."""

from random import Random

from rules.data import layers
from rules.engine.contest import Terms
from rules.engine.effects import Note
from rules.engine.reports import InForce, Order, Report, SideReport
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.state import TERRITORY, GangState, World
from rules.games import catalogue
from rules.games.cities_of_death import members
from rules.games.cities_of_death.members import Member
from tests.support.dice import LoadedDice

OTHER = {"win": "loss", "loss": "win", "draw": "draw"}


class City:
    """Every step uses exactly the faces given, unless `rest` supplies more."""

    def __init__(self, format="cod-league", **house_rules):
        self.game_format = catalogue.FORMATS[format]
        self.rules = catalogue.rules_for(self.game_format)
        if house_rules:
            data = layers.overlay(self.rules.model_dump(mode="json"), house_rules)
            self.rules = catalogue.parse(data)
        self.world, self.steps, self.cycle = World(), 0, 1
        self.schedule, self.random = (
            self.game_format.calendar.schedule(self.game_format.calendar.usual_cycles),
            None,
        )

    def __getitem__(self, gang):
        return self.world.gangs[gang]

    @property
    def resolution(self):
        return self._resolution("", None)

    def _resolution(self, key, dice_source):
        phase = self.schedule[min(self.cycle, len(self.schedule)) - 1]
        resolution = Resolution(
            self.rules, self.world, key, events=[InForce(phase)], cycle=self.cycle
        )
        resolution.dice_source = dice_source or resolution.dice_source
        return resolution

    def step(self, step, *faces, rest=None):
        self.steps += 1
        dice = self.random or LoadedDice(*faces, rest=rest)

        def resolve(dice_source):
            resolution = self._resolution(f"k{self.steps}", dice_source)
            done = step(resolution)
            return done if isinstance(done, Resolution) else resolution, None

        self.last = resolve_and_roll(resolve, {}, {}, dice)[0]
        assert self.random or not dice.faces, "fewer dice were rolled than the test expected"
        if not self.last.problems:
            self.world = self.last.world
        return " ".join(problem.message for problem in self.last.problems)

    def found(self, key, house="beol", roster=True, cash=1000, places=None, zone=""):
        state = GangState(key, key.upper(), house, has_roster=roster, zone=zone)
        self.world = World({**self.world.gangs, key: state}, self.world.holdings)
        self.step(lambda resolution: self.game_format.found(resolution, key, 0, cash), rest=1)
        if places is not None:
            self.do(key, "property")
            self.hold(key, *places)

    def hold(self, gang, *slugs):
        def step(resolution):
            for place in resolution.world.held(gang, TERRITORY):
                resolution.remove(place, "")
            for slug in slugs:
                resolution.add(gang, TERRITORY, slug, self.rules.territory[slug].name, "")

        self.step(step)

    def attempt(self, gang, verb, subject="", *faces, rest=None, **answers):
        def step(resolution):
            order = Order(
                resolution.key, gang, verb, subject, answers, self.cycle, tuple(resolution.events)
            )
            return self.game_format.carry_out(resolution, order)

        return self.step(step, *faces, rest=rest)

    def do(self, *args, **kwargs):
        assert self.attempt(*args, **kwargs) == ""

    def hire(self, gang, kind, heads=1, *gear, **counts):
        self.do(gang, "hire", f"{self[gang].house}-{kind}")
        key = max(
            members.roster(self.resolution, gang), key=lambda m: m["joined"] * bool(m.kind.cost)
        ).key
        for item in gear:
            self.do(gang, "buy", key, item=item)
        for _ in range(heads - 1):
            self.do(gang, "reinforce", key)
        self.give(key, **counts)
        return key

    def give(self, key, skill=None, **counts):
        counts |= {f"skill:{skill}": 1} if skill else {}
        self.step(lambda resolution: [resolution.count(key, f, n) for f, n in counts.items()])

    def member(self, key):
        return Member(self.resolution, key)

    def fight(self, *faces, scenario="pride-fight", result="draw", gangs="ab", rest=None, **more):
        """The first gang attacks. `own` holds its aftermath, and `said` the shared answers."""
        results = more.get("results") or (result, OTHER[result])
        sides = tuple(
            SideReport(gang, each, attacker=not n, aftermath={} if n else more.get("own", {}))
            for n, (gang, each) in enumerate(zip(gangs, results, strict=True))
        )

        def step(resolution):
            said, events = more.get("said", {}), tuple(resolution.events)
            report = Report(
                resolution.key,
                scenario,
                self.cycle,
                sides,
                said,
                None,
                events,
                more.get("drawn", True),
            )
            self.game_format.resolve(resolution, report)

        return self.step(step, *faces, rest=rest)

    def held(self, gang):
        return sorted(place.slug for place in self.world.held(gang, TERRITORY))

    def notes(self):
        return " ".join(e.reason for e in self.last.effects if isinstance(e, Note))

    def open(self, *faces, rest=None):
        self.step(
            lambda resolution: self.game_format.open_cycle(resolution, False), *faces, rest=rest
        )
        return self.game_format.draws.matches(self.resolution, [], {}, Random(0))

    def rounds(self, random):
        """Yield each round's draw, until the schedule ends. Byes score as it closes."""
        self.random, self.cycle = random, 0
        while True:
            self.schedule = self.game_format.calendar.refit(
                self.schedule, self.cycle, list(self.world.gangs.values())
            )
            if self.cycle == len(self.schedule):
                return
            self.cycle += 1
            matches = self.open()
            yield matches
            for bye in (Terms((match.one,)) for match in matches if not match.other):
                self.step(
                    lambda resolution, bye=bye: self.game_format.walk_over(resolution, bye, "bye")
                )


def pair(format="cod-league", house="beol", places=("fungus-field",), leader="jarl", **house_rules):
    """A has a Leader, and B a Leader and no properties."""
    city = City(format, **house_rules)
    city.found("a", house, places=places)
    city.found("b", places=())
    city.hire("b", "jarl")
    return city, city.hire("a", leader)
