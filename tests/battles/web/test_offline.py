"""The server's part in working without a signal."""

import pytest

from battles.models import Draft
from battles.services import challenges, preparing
from battles.web.forms.offline import kit
from battles.web.views import offline
from campaigns.locking import writes
from campaigns.services import adjustments, founding, house_rules
from rules.data.tables import on_offer
from rules.games.catalogue import FORMATS, rules_for
from tests.support.club import Club, browser

KEEPING = {"Turfbook-Keep": "1"}


def written(club, **more):
    data = {"token": "t1", "author": club.a.player_id, "gang": club.a.key, "foes": club.b.key}
    return data | {"scenario": "stand-off", "result": "win"} | more


def send(club, data, by=None):
    return browser((by or club.a).player).post(f"/campaigns/{club.pk}/report/kept/", data).json()


def questions(club, gang, foe):
    found = kit(club.viewer(gang), gang, [foe])["gangs"][foe.key]["questions"]
    return {question["key"]: question for question in found}


def test_a_report_sent_again_is_the_same_battle(club):
    first, again = send(club, written(club)), send(club, written(club))
    assert first["url"] == again["url"] == club.campaign.battles.get().get_absolute_url()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"scenario": "gone"}, "no longer has that scenario"),
        ({"played_on": "2999-01-01"}, "has not come yet"),
        ({"q.most_points": "g99"}, "Who scored the most points?"),
        ({"story": "x" * 2001}, "2,000 characters"),
        ({"foes": []}, "Pick your opponent"),
        ({"token": ""}, "Only whoever wrote"),
    ],
)
def test_a_bad_report_is_refused_with_its_reason(club, change, reason):
    assert reason in send(club, written(club, **change))["refused"]
    assert not club.campaign.battles.exists()


def test_nothing_stands_in_for_what_has_gone(club):
    adjustments.grant_territory(club.arbitrator, club.b, "workshop", "A gift")
    place = club.places(club.b)[0]
    adjustments.move_territory(club.arbitrator, place, club.c, "Seized")
    assert "The stake must be" in send(club, written(club, stake=place.key))["refused"]
    founding.retire_gang(club.arbitrator, club.c, True)
    assert "has left" in send(club, written(club, foes=[club.b.key, club.c.key]))["refused"]
    founding.retire_gang(club.arbitrator, club.a, True)
    assert "no longer run" in send(club, written(club))["refused"]
    assert not club.campaign.battles.exists()


def test_a_scenario_that_is_off_offer_is_listed_only_for_a_battle_agreed_on_it(club):
    challenges.issue(club.viewer(club.a), club.a, club.b, scenario="stand-off")
    layer = {"scenarios": [{"slug": "stand-off", "hidden": True}]}
    writes(house_rules.adopt)(club.arbitrator, layer, "Played too often")
    for gang, is_listed in ((club.a, True), (club.c, False)):
        page = browser(gang.player).get(f"/campaigns/{club.pk}/report/offline/").text
        assert ('<option value="stand-off"' in page) == is_listed


def test_a_report_is_never_sent_as_someone_elses(club):
    answer = browser(club.host).post(f"/campaigns/{club.pk}/report/kept/", written(club))
    assert "Only whoever wrote" in answer.json()["refused"]
    assert not club.campaign.battles.exists()


def test_keeping_and_sending_leave_messages_and_drafts_alone(club):
    client, form = browser(club.a.player), f"/campaigns/{club.pk}/report/"
    client.post(form, written(club, token="sent", foes=club.c.key, do="send"))
    client.post(form + "kept/", written(club, token="other"))
    Draft.objects.create(campaign=club.campaign, user=club.a.player, page="report", form="token=t2")
    client.post(form + "kept/", written(club, rematch="on"))
    pages = client.get("/offline/phone/").json()["pages"]
    assert [page["url"] for page in pages] == [
        club.campaign.get_absolute_url(),
        club.a.get_absolute_url(),
        form,
    ]
    for page in pages:
        copy = client.get(page["source"], headers=KEEPING).text
        assert "This copy was kept on" in copy
        assert "Reported. Any dice" not in copy
    assert club.campaign.battles.count() == 3
    assert Draft.objects.get().form == "token=t2"
    live = client.get("/").text
    assert (live.count("Reported. Any dice"), "This copy" in live) == (1, False)


def test_rosters_are_asked_who_fell_and_to_whom(club):
    ours, theirs = club.muster("Deep Moles", "orlock"), club.muster("Red Hands", "goliath")
    asked, out = questions(club, ours, theirs), f"out.{theirs.key}"
    assert {key for key, _ in asked[out]["options"]} == set(theirs.crew)
    by = asked[f"by.{theirs.crew[0]}"]
    assert (by["follows"], by["about"]) == ([out], theirs.crew[0])
    assert {key for key, _ in by["options"]} == {*ours.crew, "none"}
    assert asked[f"hurt.{theirs.key}"]["besides"] == out
    assert asked["held_field"]["follows"] == [f"out.{ours.key}", out]
    assert asked[f"twice.{theirs.key}"]["within"]

    asked = questions(club, ours, club.a)
    assert asked[f"kills.{ours.key}.{ours.crew[0]}"]["follows"] == [f"kills.{ours.key}"]
    assert asked[f"officers.{ours.crew[0]}"]["upTo"] == f"kills.{ours.key}.{ours.crew[0]}"
    assert "besides" not in asked[f"kills.{ours.key}"]
    assert questions(club, club.a, club.b) == {}

    recruit = club.add(theirs, "hire", "goliath-ganger")
    assert recruit in dict(questions(club, ours, theirs)[out]["options"])


def test_a_formats_own_questions_follow_the_result(db):
    club = Club(format="tournament", bonus_points="margins")
    points = questions(club, club.a, club.b)[f"victory_points.{club.b.key}"]
    assert points["likely"].keys() == {"win", "loss"}


def test_a_preparation_is_offered_in_place_of_its_challenge(club):
    challenge = club.challenge(club.a, club.b)
    prepared = preparing.begin(club.viewer(club.a), [club.a, club.b])
    (awaited,) = kit(club.viewer(club.a), club.a, [club.b])["awaited"]
    assert awaited["queries"] == [f"?prepared={prepared.pk}", f"?challenge={challenge.pk}"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_an_offline_form(db, format):
    house = on_offer(rules_for(FORMATS[format]).houses)[0].slug
    club = Club(format=format, houses=[house, house])
    page = browser(club.a.player).get(f"/campaigns/{club.pk}/report/offline/")
    assert "Who did Ash Rats fight?" in page.text


def test_a_changed_file_makes_a_new_release(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]
    releases = []
    for style in ("a {}", "b {}"):
        (tmp_path / "site.css").write_text(style)
        releases.append(offline.release.__wrapped__())
    assert releases[0][0] != releases[1][0]
    assert releases[0][1] == ["/static/site.css", "/words.js"]
