"""Every event and random battles, in each arbitrated kind, against what must always hold."""

from collections import Counter
from random import Random

import pytest

from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import GangState, World
from rules.games.catalogue import rules_for
from rules.games.necromunda.formats.dome_rush import DomeRush
from rules.games.necromunda.formats.helmawrs_war import HelmawrsWar
from rules.games.necromunda.formats.hive_empires import HiveEmpires
from rules.games.necromunda.formats.last_gang_standing import LastGangStanding
from rules.games.necromunda.formats.nomads import Nomads
from rules.games.necromunda.roster import fighters
from tests.support.benches.wars import WarBench


def dome_rush(t):
    (area,) = t.world.places
    assert max(t.figures("turf")) == 1
    assert all(t.held(gang) in ([], [area.slug]) for gang in t.world.gangs)


def last_gang_standing(t):
    assert (t.figures("turf"), t.world.places) == ([0, 0, 0], [])
    assert len(fighters.everyone(t.resolution, "a")) == 3


def hive_empires(t):
    assert sum(t.figures("territories")) == len(t.world.places) == 9
    assert all(1 <= zone.count("turf") <= 10 for zone in t.world.places)
    for place in (p for gang in t.world.gangs for p in t.places(gang) if p.text("within")):
        assert t.world.holdings[place.text("within")].gang == place.gang


def nomads(t):
    assert t.figures("turf") == [0, 0, 0]
    assert sum(t.figures("territories")) == len(t.world.places) <= 3


def helmawrs_war(t):
    for gang in t.world.gangs.values():
        homes = [place.count("home") for place in t.places(gang.key)]
        if t.game_format.standings.label(gang) == "Outlaw":
            assert homes == [1]
            assert 1 <= gang["turf"] <= 10
        else:
            assert not any(homes)


INVARIANTS = {
    DomeRush: dome_rush,
    LastGangStanding: last_gang_standing,
    HiveEmpires: hive_empires,
    Nomads: nomads,
    HelmawrsWar: helmawrs_war,
}


@pytest.mark.parametrize("foe", ["genestealer-cult", "venators"])
@pytest.mark.parametrize("kind", INVARIANTS)
def test_no_event_or_scenario_breaks_a_format(kind, foe):
    random, t = Random(foe), WarBench(kind(), "orlock", foe, "escher", rosters="a")
    for rank in ("leader", "ganger", "ganger"):
        t.enlist("a", f"orlock-{rank}")
    t.deal(rest=2)
    scenarios = random.sample(t.rules.scenarios * 2, len(t.rules.events))
    for event, scenario in zip(t.rules.events, scenarios, strict=True):
        # A die stuck on 4 would roll a Genestealer Cult's barred territory for ever.
        t.event(event.slug, rest=random.choice((1, 2, 3, 5, 6)))
        INVARIANTS[kind](t)
        places = [
            p for p in t.world.places if p.gang != "c" and t.game_format.stakes.is_stakeable(p)
        ]
        stake = random.choice([None, *(place.key for place in places)])
        result, rest = random.choice(("win", "loss")), random.choice((1, 2, 3, 5, 6))
        t.fight(scenario.slug, result, stake=stake, rest=rest)
        INVARIANTS[kind](t)
        t.close(rest=2)
        t.open(rest=rest)
        assert t.deal().effects == []


@pytest.mark.parametrize(
    ("kind", "each"),
    [(DomeRush, 1), (LastGangStanding, 0), (HiveEmpires, 12), (Nomads, 1), (HelmawrsWar, 0)],
)
@pytest.mark.parametrize("size", [0, 1, 5, 128])
def test_any_number_of_gangs_is_dealt_to(kind, each, size):
    game_format, gangs = (
        kind(),
        {f"g{n}": GangState(f"g{n}", f"G{n}", "orlock") for n in range(size)},
    )
    resolution = Resolution(
        rules_for(game_format), World(gangs), "d", DiceSource(random=Random(size)), cycle=1
    )
    game_format.deal(resolution)
    game_format.reconcile(resolution)
    held = Counter(place.gang for place in resolution.world.holdings.values())
    assert [held[gang] for gang in gangs] == [each] * size
    assert bool(game_format.standings.honours(resolution)) == bool(size)
