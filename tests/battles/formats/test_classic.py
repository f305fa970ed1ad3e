"""The 1995 game, through the services and the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from battles.queries import imports as import_queries
from battles.services import tracking, voiding
from campaigns.services import founding, setup
from tests.support.benches.classic import export
from tests.support.club import Club, api
from tests.support.dice import rolling
from tests.support.imports import yaktribe

pytestmark = pytest.mark.django_db


@pytest.fixture
def club():
    club = Club(format="classic")
    yield club
    assert club.faults() == []


def upload(club, content=None, name="gang.xml"):
    file = SimpleUploadedFile(name, content or export())
    return api(club.host).post(
        f"/api/v1/campaigns/{club.pk}/gangs/import/", {"file": file}, "multipart"
    )


def imported(club):
    return club.campaign.gangs.get(pk=upload(club).json()["id"])


def test_an_export_keeps_its_stated_rating_and_says_so(club):
    gang = upload(club).json()
    assert (gang["house"], gang["rating"], gang["credits"]) == ("van-saar", 777, 3)
    assert [gang[figure] for figure in ("wealth", "reputation", "turf", "wins")] == [780, 0, 0, 0]
    assert [(each["name"], each["role"], each["cost"]) for each in gang["fighters"]] == [
        ("Odo", "Leader · Gang Champion", 170),
        ("Pim", "Ganger", 40),
        ("Tansy", "Green Juve", 30),
        ("Whisker", "Ratskin Scout", 15),
    ]
    for remark in ("add up to 255", "777 is kept", "Experience: Pim", "name: Rat Whisperer"):
        assert remark in " ".join(gang["warnings"])
    (place,) = api(club.host).get(f"/api/v1/campaigns/{club.pk}/territories/").json()["results"]
    assert (place["holder"], place["stakeable"]) == (gang["id"], False)
    assert "2D6×10" in place["boons"][0]
    assert club.campaign.landmarks.count() == 1


def test_a_later_export_changes_only_what_differs(club):
    gang = imported(club)
    upload(club, export(rating=800, income="30"))
    lines = club.campaign.batches.latest("pk").lines
    assert [line.effect.reason for line in lines] == ["now pays 30", "as imported"]
    assert club.approved(gang).rating == 800


def test_each_edition_refuses_the_others_files(club):
    assert "another game" in upload(club, yaktribe().read(), "gang.json").text
    assert "another game" in upload(Club()).text


def test_the_arbitrator_changes_the_formula(club):
    gang = imported(club)
    for formula, rating in (("cost", 255), ("cost-and-xp", 362), ("entered", 362)):
        setup.change_settings(club.arbitrator, {"rating_formula": formula})
        assert (club.approved(gang).rating, club.approved(club.a).rating) == (rating, 900)


def test_a_battle_is_voided_whole(club):
    setup.change_settings(club.arbitrator, {"rating_formula": "cost-and-xp"})
    gang = imported(club)
    before, odo = club.look(gang).world, club.campaign.holdings.get(name="Odo").key
    with rolling(6, 1, rest=4):
        answers = {f"out.{gang.key}": odo}
        battle = club.play(club.a, gang, scenario="gang-fight", answers=answers)
    assert club.card(gang, odo).status == "captured"
    assert club.approved(gang)["credits"] == 83
    assert "name-ransom" in club.available_orders(club.a)
    voiding.void_battle(club.arbitrator, battle, "Wrong gangs")
    assert club.look(gang).world.around([gang.key]) == before.around([gang.key])


def test_a_roster_becomes_a_summary_and_comes_back(club):
    gang = imported(club)
    with rolling(rest=4):
        club.play(club.a, gang, "draw", "gang-fight")
    odo = club.campaign.holdings.get(name="Odo").key
    card = club.card(gang, odo)
    tracking.keep_summary(club.arbitrator, gang)
    gang.refresh_from_db()
    assert (gang.has_roster, gang.rating) == (False, 777)
    tracking.keep_roster(club.arbitrator, gang, *import_queries.draft_of(club.campaign, gang))
    assert (club.approved(gang).rating, club.card(gang, odo)) == (777, card)


def test_a_campaign_moves_to_another_site(club):
    gang = imported(club)
    club.play(club.a, gang, "loss", "ambush")
    client = api(club.host)
    file = SimpleUploadedFile("c", client.get(f"/api/v1/campaigns/{club.pk}/export/").getvalue())
    copy = client.post("/api/v1/campaigns/import/", {"file": file}, "multipart").json()
    top = client.get(f"/api/v1/campaigns/{copy['id']}/gangs/").json()["results"][0]
    assert (top["name"], top["rating"], len(top["fighters"])) == ("Pipe Dreams", 777, 4)


def test_a_retired_gangs_captives_walk_free_when_the_cycle_closes(club):
    gang = club.join("Dust Kin", tracking="roster")
    key = club.add(gang, "hire", "ganger", cost=50, xp=61)
    with rolling(6, 1, 1):
        club.play(gang, club.a, scenario="gang-fight", answers={f"out.{gang.key}": key})
    club.next_cycle()
    assert club.card(gang, key).status == "captured"
    founding.retire_gang(club.viewer(club.a), club.a, True)
    club.next_cycle()
    assert (club.card(gang, key).status, club.approved(club.a).ties) == ("active", set())
