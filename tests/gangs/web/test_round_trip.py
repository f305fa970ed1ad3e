"""What a download says, an import reads back."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.transfer import spreadsheets
from gangs import readers
from gangs.readers import values
from gangs.readers.fields import fields
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, World
from rules.games import catalogue
from rules.imports.statement import StatedFighter, StatedGang
from tests.support.benches.classic import export
from tests.support.club import Club, api, browser
from tests.support.imports import BOSS, GHOST, HAND, STRAY, import_gangs, newcomer

AWKWARD = ["Stash", "Total", "None", "Name", "=1+1", "-Dash", "a;@b", "'Tis", 'Big "Al"', "Řezník"]
AWKWARD += ["Axe, rusty", "2x Knife", "Knife x2", "Lamp (old", "a|b", "7", "**Bold**"]
TEXT = st.sampled_from(AWKWARD) | st.text("ab1 ,;|\"'()=x", max_size=8).map(
    lambda text: values.line(f"A{text}")
)


def gangs(game_format):
    rules = catalogue.rules_for(game_format)
    is_classic = game_format.slug == "classic"
    skills = sorted(each.name for each in rules.skill.values())
    things = st.sampled_from([item.name for item in rules.items])
    fighter = st.builds(
        StatedFighter,
        name=TEXT,
        type=st.sampled_from(["Leader", "Heavy" if is_classic else "Champion", "Ganger", "Juve"]),
        cost=st.integers(6, 400),
        profile=st.dictionaries(st.sampled_from(["m", "ws", "s", "t", "ld"]), st.integers(0, 9)),
        xp=st.integers(0, 30),
        advancements=st.integers(0, 2),
        battles=st.integers(0, 3),
        gear=st.lists(things, max_size=5),
        skills=st.lists(st.sampled_from(skills), max_size=2, unique=True),
        injuries=st.lists(st.sampled_from(["Hand Injury", "Head Injury"]), max_size=2),
        status=st.sampled_from(["active", "recovery", "dead", "retired"]),
        notes=st.just("") | TEXT,
    )
    return st.builds(
        StatedGang,
        name=st.just("Moles"),
        house=st.just("Orlock"),
        figures=st.just({"credits": 5}),
        fighters=st.lists(fighter, min_size=1, max_size=4),
        stash=st.lists(things, max_size=3),
    )


def restated(game_format, stated, resolution=None):
    world = resolution.world if resolution else World({"g1": GangState("g1", "Moles", "orlock")})
    resolution = Resolution(
        catalogue.rules_for(game_format), world, "again" if resolution else "first"
    )
    game_format.importer.restate(resolution, {"g1": stated}, (), ())
    return resolution


def sheet(game_format, resolution):
    rows = list(spreadsheets.roster_rows(resolution, game_format.rosters, {"g1": "Moles"}))
    return spreadsheets.Sheet("Rosters", "", lambda _: iter(rows))


def without_causes(rows):
    """How a fighter died is told beside the status, and is not read."""
    return sorted(str([*row[:4], str(row[4]).split(":")[0], *row[5:]]) for row in rows)


@pytest.mark.parametrize("format", ["turf-war", "classic"])
@settings(max_examples=25)
@given(data=st.data())
def test_any_roster_reads_back_the_same(format, data):
    game_format = catalogue.FORMATS[format]
    resolution = restated(game_format, data.draw(gangs(game_format)))
    write, _ = spreadsheets.KINDS[data.draw(st.sampled_from(["csv", "xlsx"]))]
    table, terms = (
        readers.read(write(sheet(game_format, resolution), None)),
        game_format.importer.terms(resolution.rules),
    )
    kind = readers.guess_kind(table, terms)
    statement = readers.interpret(table, kind, readers.guess(table, fields(kind, terms)), terms)
    (gang,) = statement.gangs
    assert (gang.name, game_format.importer.house(resolution.rules, gang.house)) == (
        "Moles",
        "orlock",
    )
    assert statement.warnings == []
    assert restated(game_format, gang, resolution).effects == []
    moved = sheet(game_format, restated(game_format, gang))
    assert without_causes(moved.rows(None)) == without_causes(
        sheet(game_format, resolution).rows(None)
    )


@pytest.mark.parametrize("kind", spreadsheets.KINDS)
def test_an_apostrophe_of_its_own_is_not_taken_for_a_guard(kind):
    rows = [["Name", "Cost"], ["'=Ash", 1], ["A;''+1", 2], ["=Ash", 3]]
    write, _ = spreadsheets.KINDS[kind]
    table = readers.read(write(spreadsheets.Sheet("Rosters", "", lambda _: iter(rows)), None))
    assert [row.cells[0] for row in table.rows] == ["'=Ash", "A;''+1", "=Ash"]


def test_a_note_that_says_none_is_kept():
    terms = catalogue.FORMATS["classic"].importer.terms(catalogue.built_in("necromunda-1995"))
    table = readers.read(b"Name,Type,Cost,Notes\nAsh,Leader,120,None\n")
    statement = readers.interpret(
        table, "roster", readers.guess(table, fields("roster", terms)), terms
    )
    assert statement.gangs[0].fighters[0].notes == "None"


@given(st.lists(TEXT, max_size=4))
def test_any_list_of_names_reads_back_from_its_cell(names):
    assert values.things(values.written(names)) == names


def move(club, other, download):
    content = browser(club.host).get(f"/campaigns/{club.pk}/downloads/{download}").content
    file, url = SimpleUploadedFile(download, content), f"/api/v1/campaigns/{other.pk}/imports/"
    return api(other.host).post(url, {"file": file}, "multipart")


def rows(club, name="rosters"):
    return spreadsheets.SHEETS[name].rows(club.campaign)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_played_rosters_move_to_another_campaign(club, kind):
    import_gangs(
        club, newcomer(club), fighters=[BOSS, HAND, STRAY, GHOST], stash=["Axe, rusty", "Axe"]
    )
    moles = club.muster("Deep Moles", "orlock")
    club.order(moles, "buy", item="autogun")
    club.play(moles, club.a)
    other = Club(houses=(), start=False)
    answer = move(club, other, f"rosters.{kind}")
    assert answer.status_code < 300, answer.text
    assert without_causes(rows(other)) == without_causes(rows(club))
    before = rows(club)
    assert move(club, club, f"rosters.{kind}").status_code < 300
    assert rows(club) == before


def test_a_classic_roster_moves_to_another_campaign(db):
    club, other = (Club(format="classic", houses=(), start=False) for _ in range(2))
    file = SimpleUploadedFile("gang.xml", export())
    api(club.host).post(f"/api/v1/campaigns/{club.pk}/imports/", {"file": file}, "multipart")
    assert move(club, other, "rosters.csv").status_code < 300
    assert len(rows(club)) > 4
    assert rows(other) == rows(club)


def test_standings_read_back_and_battles_are_refused_by_name(club):
    club.play(club.a, club.b)
    other = Club(houses=(), start=False)
    assert move(club, other, "standings.csv").status_code < 300
    for gang in (club.a, club.b, club.c):
        old, new = club.approved(gang), other.campaign.gangs.get(name=gang.name).state
        figures = ("rating", "wealth", "credits", "reputation", "turf", "wins", "losses")
        assert (new.house, *(new[f] for f in figures)) == (old.house, *(old[f] for f in figures))
    assert "a table of battles" in move(club, other, "battles.csv").text
