"""Other tools' files."""

import json

import pytest

from rules.imports.statement import StatedFighter, StatedTerritory
from tests.support.club_files import (
    CLASSIC,
    ganger,
    munda,
    munda_gang,
    refused,
    stated,
    yaktribe,
    zipped,
)


def test_a_yaktribe_gang_is_read_whole():
    leader = ganger(
        name="Meg &quot;Cut&not&quot; O&#039;Hara ",
        ws=0,
        xp="6",
        kills="2",
        advance_count="1",
        equipment=[{"name": "Stub Gun", "qty": "2"}],
        skills=["Dodge"],
        injuries=["Humiliated", "Humiliated"],
        status="Recovery",
    )
    statement = stated(yaktribe(leader, meat="3", stash=["Axe", {"name": "Flail", "qty": "2"}]))
    (gang,) = statement.gangs
    assert (gang.name, gang.house, gang.source_id) == ("Sump Dogs", "Orlock (HoI)", "yaktribe:77")
    assert gang.figures == {"rating": 100, "credits": 15, "reputation": 2, "meat": 3}
    assert gang.stash == ["Axe", "Flail", "Flail"]
    assert gang.fighters == [
        StatedFighter(
            name='Meg "Cut&not" O\'Hara',
            type="Ganger",
            cost=100,
            source_id="1",
            profile={"m": 5, "ws": 0},
            xp=6,
            takedowns=2,
            advancements=1,
            gear=["Stub Gun", "Stub Gun"],
            skills=["Dodge"],
            injuries=["Humiliated", "Humiliated"],
            status="recovery",
        )
    ]
    assert statement.warnings == []


def test_the_dead_keep_a_cost_outside_the_rating():
    statement = stated(yaktribe(ganger(1), ganger(2, status="Dead")))
    assert [fighter.cost for fighter in statement.gangs[0].fighters] == [100, 100]
    assert statement.warnings == []


def test_figures_that_do_not_add_up_are_kept_with_both_numbers():
    statement = stated(yaktribe(gang_rating="115", wealth="1200"))
    assert statement.gangs[0].figures["rating"] == 115
    assert statement.warnings == [
        "The file states a rating of 115, but the fighters add up to 100.",
        "The file states a wealth of 1,200, but rating and credits make 130.",
    ]


def test_overlapping_territories_count_once_and_a_pair_counts_twice():
    data = yaktribe(territories=["Slag"], campaign_territories=["Slag", {"name": "Slag"}, "Vents"])
    assert [place.name for place in stated(data).gangs[0].territories] == ["Slag", "Slag", "Vents"]


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (yaktribe(ganger(xp="lots")), "Fighter 1 (Dog 1): xp “lots” is not a number"),
        (yaktribe(ganger(m=float("nan"))), "m “NaN” is not a number"),
        (yaktribe(ganger(m=1.234)), "is not a whole number"),
        (yaktribe(ganger(status="Asleep")), "status “Asleep” is none of active"),
        (yaktribe(ganger(name="")), "they are called Fighter 1"),
        (yaktribe(ganger(), ganger()), "listed twice"),
        (yaktribe(ganger(equipment=[{"name": "Axe", "qty": "0"}])), "quantity of Axe is 0"),
        (yaktribe(campaign_rackets=["Bullet Cutting"]), "Rackets are left out: Bullet Cutting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_out_of_a_gang_is_named(data, warning):
    (given,) = stated(data).warnings
    assert warning in given


def test_a_classic_gang_keeps_its_rating():
    statement = stated(CLASSIC)
    (gang,) = statement.gangs
    assert (gang.name, gang.house, gang.source_id) == ("Rust & Ruin", "Cawdor", "")
    assert gang.figures == {"rating": 300, "credits": 7}
    assert (gang.stash, gang.territories) == (["Screamers"], [StatedTerritory("Slag", "D6x10")])
    (leader,) = gang.fighters
    assert (leader.name, leader.cost, leader.xp) == ("Brother Émile", 160, 64)
    assert (leader.gear, leader.skills, leader.injuries) == (["Stub gun"] * 2, ["Dodge"], [])
    assert leader.notes == "Loud.\nVery loud."
    assert statement.warnings == [
        "The file states a rating of 300, but the fighters add up to 160 "
        "(224 with their experience)."
    ]
    assert stated(CLASSIC.replace("300", "224")).warnings == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [CLASSIC, munda([munda_gang("é")]).decode()], ids=["xml", "json"])
def test_an_export_survives_notepad_and_a_chat(text, encoding):
    saved = f"```json\n{text}\n```\n".replace("\n", "\r\n").encode(encoding)
    assert stated(saved, encoding=encoding) == stated(text)


def test_a_munda_manager_campaign_gives_summary_gangs():
    ruins = {"id": "t1", "name": "Old Ruins", "ruined": True}
    rolls = {"resource_name": "Scavenging Rolls", "quantity": 2}
    first = munda_gang("a", name="Żelazne Psy", colour="#AA0000", resources=[rolls])
    statement = stated(
        munda(
            [first | {"territories": [ruins]}, munda_gang("b")],
            [],
            available_territories=[
                ruins | {"gang_id": "a"},
                {"id": "t2", "name": "Slag", "gang_id": "b"},
                {"id": "t3", "name": "Vents"},
                {"id": "t4", "name": "Vents", "gang_id": "gone"},
            ],
        )
    )
    a, b = statement.gangs
    assert (a.name, a.player, a.colour, a.fighters) == ("Żelazne Psy", "player1", "#aa0000", None)
    assert (a.source_id, a.figures["scavenging-rolls"]) == ("mundamanager:a", 2)
    assert b.figures == {"rating": 1000, "wealth": 1020, "credits": 20, "reputation": 1}
    assert a.territories == [StatedTerritory("Old Ruins", ruined=True)]
    assert b.territories == [StatedTerritory("Slag")]
    assert statement.unclaimed == [StatedTerritory("Vents")] * 2
    assert statement.warnings == [
        "Player player2 has no gang, and is left out.",
        "Vents is unclaimed, as its holder is not in the file.",
    ]


def test_battle_logs_give_each_gang_its_record():
    sides = [{"gang_id": "a"}, {"gang_id": "b"}]
    logs = [
        {"participants": sides, "winners": [{"id": "a"}], "winner": {"id": "b"}},
        {"participants": json.dumps(sides), "winner": {"id": "a"}},
        {"participants": sides, "winners": []},
        {"participants": "[{"},
    ]
    statement = stated(munda([munda_gang("a"), munda_gang("b")], battle_logs=logs))
    records = [[g.figures[key] for key in ("wins", "draws", "losses")] for g in statement.gangs]
    assert records == [[2, 1, 0], [0, 1, 2]]
    assert "battle_logs 4: its gangs cannot be read" in statement.warnings[0]
    full = stated(munda([munda_gang("a")], battle_logs=logs[:1] * 100))
    assert "only the newest 100 battles" in full.warnings[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b'<?xml version="1.0"?><roster name="Dogs"/>', "BattleScribe or New Recruit"),
        (b'{"roster": {"forces": []}}', "BattleScribe or New Recruit"),
        (zipped({"Dogs.ros": "<roster/>"}), "BattleScribe or New Recruit"),
        (zipped({"mimetype": "", "content.xml": ""}), ".ods. Save the table as .xlsx"),
        (zipped({"word/document.xml": ""}), "not an .xlsx workbook"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"<campaign_data/>", "export the campaign as JSON"),
        (b'{\n "turfbook": 1, "gang": "' + b"x" * 2_000_000, "whole Turfbook campaign"),
        (b'{"army": 1}', "not a YakTribe gang or a Munda Manager campaign"),
        (b'{"gang": {\n"gang_name": Dogs}}', "damaged on line 2, near"),
        (b'// mine\n{"gang": {}}', "damaged on line 1"),
        (b'{"gang": {"credits": 1, "credits": 2}}', "two values for “credits”"),
        (yaktribe()[:-9], "stops before its end"),
        (yaktribe(gang_name=None), "has no gang_name"),
        (yaktribe(ganger(cost="free?")), "Fighter 1 (Dog 1): cost “free?” is not a number"),
        (yaktribe(ganger(), ganger(name="Other")), "another fighter's id"),
        (munda([]), "no gangs yet"),
        (CLASSIC.replace("</credits>", ""), "XML is damaged or cut short on line 26"),
        (b'<!DOCTYPE gang [<!ENTITY a "b">]><gang>&a;</gang>', "declares entities"),
        (b"Dear arbitrator\nhere is my gang", "No table was found"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, message):
    assert message in refused(data)
