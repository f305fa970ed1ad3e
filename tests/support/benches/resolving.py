"""Resolving with the rules alone."""

from rules.engine.effects import Note
from rules.engine.reports import InForce, Report, SideReport
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.engine.state import TERRITORY, GangState, HoldingState, World
from rules.games.catalogue import FORMATS, rules_for
from tests.support.dice import LoadedDice

WAR = FORMATS["turf-war"]
RULES = rules_for(WAR)


def gang(key, house="orlock", **counters):
    figures = {"reputation": 5, "turf": 3, "credits": 100, "rating": 1000}
    return GangState(key, key.upper(), house, figures | counters)


def place(slug, holder="a", key=None):
    return HoldingState(key or slug, TERRITORY, slug, RULES.territory[slug].name, holder)


def world(*things):
    gangs = {key: gang(key) for key in "ab"} | {t.key: t for t in things if type(t) is GangState}
    return World(gangs, {t.key: t for t in things if type(t) is HoldingState})


def run(step, start, faces=(), rest=None, events=(), rules=RULES, typed=None):
    """Take a step with these faces, all of which must be used."""
    dice = LoadedDice(*faces, rest=rest)
    events = [InForce(event) if isinstance(event, str) else event for event in events]

    def resolve(dice_source):
        resolution = Resolution(rules, start, "t", dice_source, events)
        return resolution, step(resolution)

    resolution, outcome, _ = resolve_and_roll(resolve, {}, typed or {}, dice)
    assert not dice.faces, "fewer dice were rolled than the test expected"
    return resolution, outcome


def fight(scenario, result="win", *, start=None, cycle=1, answers=None, a=None, b=None, **options):
    """A attacks B. `a` and `b` hold further fields of their sides."""
    other = {"win": "loss", "loss": "win", "draw": "draw"}[result]
    sides = (SideReport("a", result, attacker=True, **a or {}), SideReport("b", other, **b or {}))
    stake = options.pop("stake", None)

    def step(resolution):
        report = Report("t", scenario, cycle, sides, answers or {}, stake, tuple(resolution.events))
        WAR.resolve(resolution, report)

    return run(step, start or world(), **options)[0]


def figures(resolution, key):
    return resolution[key]["credits"], resolution[key]["reputation"], resolution[key]["turf"]


def held(resolution, key):
    return [holding.slug for holding in resolution.world.held(key, TERRITORY)]


def notes(resolution, key):
    return " ".join(e.reason for e in resolution.effects if isinstance(e, Note) and e.gang == key)
