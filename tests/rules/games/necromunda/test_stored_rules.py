"""Rule data pinned by the first release gains the fields that it lacks."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from rules.games.catalogue import parse
from tests.support.benches.resolving import RULES
from tests.support.benches.rosters import RosterBench
from tests.support.paths import ROOT

DUMP = ROOT / "tests/releases/1/site.sql.gz"


@pytest.fixture(scope="module")
def stored():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(gzip.decompress(DUMP.read_bytes()).decode())
        rows = database.execute("select data from campaigns_rulessnapshot").fetchall()
    return next(data for (data,) in rows if json.loads(data)["slug"] == "necromunda-2017")


def test_it_has_the_tables_that_were_in_the_code(stored):
    assert "doc" not in json.loads(stored)["careers"]
    t = RosterBench()
    t.rules = parse(json.loads(stored))
    t.battle(6, 1, out=[t.ganger])
    t.order("a", "escort", t.ganger, (1, 1, 2, 2))
    assert t.changes(t.ganger) == {"bs": 1}


@pytest.mark.parametrize(
    "slug", ["in-the-dark", "gang-moot", "the-gauntlet", "the-hit", "sabotage", "rescue-mission"]
)
def test_its_scenarios_gain_their_new_fields(stored, slug):
    assert parse(json.loads(stored)).scenario[slug] == RULES.scenario[slug]


def test_its_house_rules_stand(stored):
    data = json.loads(stored)
    moot = next(each for each in data["scenarios"] if each["slug"] == "gang-moot")
    del moot["questions"][1]
    moot["questions"][1]["likely"] = "won"
    moot["rewards"], moot["experience"] = [], []
    felled = parse(data).scenario["gang-moot"].questions[1]
    assert (felled.likely, felled.from_casualties) == ("won", None)
