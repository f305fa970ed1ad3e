"""A refereed turn, played through the API alone."""

import pytest

from tests.support.benches.city import CityClub, block
from tests.support.club import api

pytestmark = pytest.mark.django_db


def square(board, name):
    return next(each for each in board["squares"] if each["key"] == block(name))


def test_a_gang_reads_its_board_and_changes_an_order():
    club = CityClub()
    player, gang = api(club.a.player), f"/api/v1/gangs/{club.a.pk}/"
    board = player.get(f"{gang}board/").json()
    assert [unit["gang"] for unit in square(board, "a1")["units"]] == [club.a.pk]
    assert square(board, "b1")["units"] == []
    public = player.get(f"/api/v1/campaigns/{club.pk}/board/").json()
    assert (square(public, "a1")["units"], square(public, "a3")["landmark"]) == ([], "Bank")
    offered = player.get(f"{gang}board/{block('a3')}/").json()["results"]
    assert [each["verb"] for each in offered] == ["move", "rob"]
    assert player.get(f"{gang}board/nowhere/").status_code == 404

    order = {"verb": "attack", "subject": block("a2"), "answers": {"aim": "spare", "snitch": True}}
    assert player.post(f"{gang}orders/", order).status_code == 201
    turn = player.get(f"{gang}turn/").json()
    assert (turn["turn"], turn["can_order"], turn["cash_left"]) == (1, True, 1100 - 30)
    assert "Hated rival" in [line["heading"] for line in turn["dossier"]]
    change = turn["planned"][0]["change"]
    assert change["answers"]["aim"] == "spare"
    change["answers"] |= {"snitch": False, "aim": "loot", "night": True}
    assert player.post(f"{gang}orders/", change).status_code == 201
    (plan,) = player.get(f"{gang}turn/").json()["planned"]
    assert plan["text"] == "Attack A2 (loot, by night): Boss and Ganger 1"
    assert (plan["cost"], plan["origin"], plan["square"]) == (0, block("a1"), block("a2"))
    assert player.post(f"{gang}orders/", plan["cancel"]).status_code == 201
    assert player.get(f"{gang}turn/").json()["planned"] == []


def test_an_arbitrator_edits_the_board_and_takes_a_turn_through_its_stages():
    club = CityClub(stages="arbitrator")
    host, home = api(club.host), f"/api/v1/campaigns/{club.pk}/"
    edit = {"square": block("b2"), "answers": {"plots": 8}}
    asked = host.post(f"{home}board/preview/", edit).json()["questions"]
    assert "plots" in [question["key"] for question in asked]
    assert square(host.post(f"{home}board/edit/", edit).json(), "b2")["plots"] == 8
    assert host.post(f"{home}board/edit/", edit | {"answers": {"plots": 9}}).status_code == 400

    club.order(club.a, "move", block("b1"), stance="aggressive")
    assert host.get(f"{home}stages/").json()["ordered"] == [club.a.pk]
    run, stage = f"{home}stages/run/", {"turn": 1, "stage": "spending"}
    for _ in range(2):
        now = host.post(run, stage).json()
        assert (now["coming"], now["deadline"], now["held"]) == ("movement", None, True)
    assert host.post(f"{home}board/edit/", {}).status_code == 409

    stage, peace = stage | {"stage": "movement"}, {"rulings": {f"meeting.{block('b1')}": "peace"}}
    fight = host.post(f"{home}stages/roll/", {}).json()["digest"]
    calm = host.post(f"{home}stages/preview/", peace).json()["digest"]
    assert host.post(run, stage | peace | {"digest": fight, "reason": "Truce"}).status_code == 409
    assert [*host.post(run, stage | peace | {"digest": calm}).json()] == ["reason"]
    now = host.post(run, stage | {"digest": fight}).json()
    assert len(now["awaited"]) == 1
    undone = host.post(f"{home}stages/undo/", {"entry": now["last_entry"], "reason": "A truce"})
    assert (undone.json()["coming"], undone.json()["awaited"]) == ("movement", [])
    assert host.post(run, stage | peace | {"reason": "Truce"}).json()["awaited"] == []
    assert host.post(run, stage | {"stage": "income"}).json()["turn"] == 2

    report = api(club.b.player).get(f"/api/v1/gangs/{club.b.pk}/turns/1/").json()
    assert report["finished"]
    assert "2 of Ash Rats: seen in B1." in report["chapters"][0]["lines"]
    assert api(club.c.player).get(f"{home}turns/1/").json()["chapters"] == []
