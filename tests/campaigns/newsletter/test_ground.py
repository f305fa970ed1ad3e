"""Changes of ground, the map, and what lies ahead."""

import io
import json
import re
from datetime import timedelta
from email import message_from_bytes, policy

from django.utils.formats import date_format
from PIL import Image, ImageColor

from battles.club_night import nights
from battles.services import challenges, correcting, voiding
from campaigns.delivery import outbox
from campaigns.newsletter.map_picture import HAZARD
from campaigns.newsletter.pieces import tallied
from campaigns.services import adjustments, events, founding, maps
from campaigns.services.offers import posting
from campaigns.transfer.importing import import_campaign
from gangs import clock
from tests.support.club import Club, browser, person
from tests.support.club_night import hold_night, pair_night
from tests.support.newsletter import draft, pieces, send, titles
from tests.support.photos import phone_photo
from tests.support.transfer import export


def ground(content):
    return titles(pieces(content).get("ground", {"lines": []})["lines"])


def correct(club, battle, *gangs, **more):
    report = club.report_input(*gangs, **more)
    correcting.correct_battle(club.arbitrator, club.fresh(battle), report, "A slip")


def test_no_change_of_hands_is_missed_and_none_is_told_twice(db):
    club = Club(format="dominion")
    one, two, three, *_ = club.places()
    first = club.play(club.a, club.b, stake=one.key)
    mistaken = club.play(club.b, club.c, stake=two.key)
    correct(club, mistaken, club.b, club.c, result="loss", stake=two.key)
    voiding.void_battle(club.arbitrator, club.play(club.c, club.a, stake=three.key), "Void")
    assert ground(send(club)) == [f"Ash Rats claim {one.name}", f"Cold Eels claim {two.name}"]

    voiding.void_battle(club.arbitrator, first, "Void")
    correct(club, mistaken, club.b, club.c, stake=two.key)
    adjustments.move_territory(club.arbitrator, three, club.c, "A ruling")
    content = send(club)
    assert ground(content) == [
        f"Ash Rats lose {one.name}",
        f"Bone Dogs gain {two.name} from Cold Eels",
        f"Cold Eels gain {three.name}",
    ]
    causes = [line["text"] for line in pieces(content)["ground"]["lines"]]
    assert causes[0].startswith("Struck from the record")
    assert causes[2].endswith("A ruling.")
    spots = pieces(content)["map"]["map"]["spots"]
    assert {s["name"] for s in spots if s["changed"]} == {one.name, two.name, three.name}

    correct(club, mistaken, club.b, club.c, result="draw", stake=two.key)
    voiding.void_battle(club.arbitrator, mistaken, "Void")
    assert ground(send(club)) == [f"Bone Dogs lose {two.name}"]
    assert not {"map", "ground", "phase:occupation"} & pieces(send(club)).keys()


def test_ground_that_is_a_figure_and_its_map_on_the_web_and_in_mail(club):
    before = club.approved(club.a)["turf"]
    club.adjust(club.a, turf=2)
    client, address = browser(club.host), f"/campaigns/{club.pk}/newsletter/1/map/"
    assert [each.get(address).status_code for each in (client, browser(club.a.player))] == [
        200,
        404,
    ]
    assert ground(send(club)) == [f"Ash Rats: Turf {before} → {before + 2}"]
    drawn = client.get(address).content
    colours = [colour for _, colour in Image.open(io.BytesIO(drawn)).convert("RGB").getcolors()]
    yellow = ImageColor.getrgb(HAZARD)
    assert any(all(abs(a - b) < 9 for a, b in zip(c, yellow, strict=True)) for c in colours)

    mail = club.campaign.messages.filter(key__startswith="issue:").first()
    wire = message_from_bytes(outbox._mail(mail).message().as_bytes(), policy=policy.default)
    words, picture = wire.iter_parts()
    text, html = (part.get_content() for part in words.iter_parts())
    assert (wire.get_content_type(), picture.get_content()) == ("multipart/related", drawn)
    assert re.findall('<img src="(.*?)"', html) == [f"cid:{picture['Content-ID'][1:-1]}"]
    assert f"Ash Rats: Turf {before + 2}." in text

    club.adjust(club.b, turf=5)
    founding.restyle_gang(club.viewer(club.a), club.a, "Renamed", "plum", "skull")
    assert client.get(address).content == drawn
    assert f'src="{address}"' in client.get(address.removesuffix("map/")).text
    assert browser(person()).get(address).status_code == 404
    copy = import_campaign(club.host, io.BytesIO(export(club.campaign)))
    assert client.get(f"/campaigns/{copy.pk}/newsletter/1/map/").content == drawn


def test_offers_are_carried_and_a_secret_mission_is_not(club):
    key = posting.post_bounty(club.arbitrator, club.c, {"credits": 50}, until=2)
    posting.set_mission(club.arbitrator, club.a, "Hold the line", "Do not bottle")
    posting.set_mission(club.arbitrator, club.b, "Poison the well", "Quietly", secret=True)
    content = send(club)
    assert [(line["title"], line["text"]) for line in pieces(content)["offers"]["lines"]] == [
        (
            "Bounty on Cold Eels",
            "Beat this gang in a battle. It pays 50 credits. Open to the end of Cycle 2.",
        ),
        ("Mission for Ash Rats: Hold the line", "Do not bottle."),
    ]
    assert not re.search("Poison|Quietly", json.dumps(content))
    club.play(club.a, club.c, answers={f"claim.{key}": club.a.key})
    posting.give_award(club.arbitrator, club.b, "Best painted")
    paper = pieces(send(club))
    assert titles(paper["offers"]["lines"]) == ["Mission for Ash Rats: Hold the line"]
    claimed, award = paper["paid"]["lines"]
    assert claimed["text"] == "Claimed by Ash Rats. It paid 50 credits."
    assert award["title"] == "Award for Bone Dogs: Best painted"
    assert "paid" not in pieces(draft(club).content)


def test_the_next_nights_tables_are_printed_once(club):
    club.challenge(club.a, club.b)
    day = hold_night(club)
    pair_night(club, club.a, club.b)
    begins = nights.next_night(club.campaign).starts_at
    with clock.at(begins - timedelta(minutes=1)):
        paper = pieces(draft(club).content)
    (table,) = paper["night"]["lines"]
    assert (table["title"], table["text"][:8]) == ("Ash Rats meet Bone Dogs", "Table 1.")
    assert (paper["night"]["text"], "fixtures" in paper) == ("Where: The Sump Tap", False)
    for hours in (0, 10):
        with clock.at(begins + timedelta(hours=hours)):
            paper = pieces(draft(club).content)
        assert paper["night"]["title"] == f"{date_format(day + nights.WEEK, 'l j F')} at 19:00"
        assert titles(paper["fixtures"]["lines"]) == ["Ash Rats meet Bone Dogs"]


def told(content):
    return [(line["title"], line["text"]) for line in pieces(content)["ground"]["lines"]]


def test_turf_from_a_mission_is_not_put_down_to_the_lost_battle(club):
    key = posting.set_mission(club.arbitrator, club.a, "Hold on", "Stay", {"turf": 2})
    battle = club.play(club.b, club.a, answers={f"claim.{key}": club.a.key})
    cause = f"Mission for Ash Rats: Hold on, {date_format(battle.played_on, 'j F')}."
    assert told(send(club)) == [("Ash Rats: Turf 1 → 3", cause)]


def test_an_event_leads_a_week_with_no_battle_and_is_one_cause(club):
    send(club)
    events.choose_event(club.arbitrator, "hive-quake")
    content = send(club)
    assert content["pieces"][0]["kicker"] == "Event"
    assert "“Hive Quake”" in content["pieces"][0]["text"]
    ((cause, changes),) = told(content)
    assert cause == "Event chosen: Hive Quake"
    assert [changes.count(f"{gang} gain") for gang in (club.a, club.b, club.c)] == [1, 1, 1]
    voiding.undo_entry(club.arbitrator, club.campaign.batches.get(title=cause), "A slip")
    content = send(club)
    assert content["pieces"][0]["key"] == "upheaval:week"
    assert ground(content) == [f"Struck from the record: {cause}"]


def test_places_of_one_name_are_counted():
    assert tallied(["Vent", "Pit", "Vent"]) == "Vent ×2 and Pit"


def test_entries_undone_together_are_one_change(club):
    for amount in (3, -2):
        club.adjust(club.a, turf=amount)
    club.adjust(club.b, turf=1)
    assert ground(send(club))[:2] == ["Ash Rats: Turf 1 → 4", "Ash Rats: Turf 4 → 2"]
    gain, loss, _ = club.campaign.batches.filter(kind="adjustment").order_by("pk")
    voiding.undo_entry(club.arbitrator, gain, "A slip", [loss.pk])
    struck = f"Struck from the record: {gain}; {loss}."
    assert told(send(club)) == [("Ash Rats: Turf 2 → 1", struck)]


def test_a_forfeit_on_the_clubs_own_map(db):
    club = Club(format="campaign-2026")
    place, address = club.places()[0], f"/campaigns/{club.pk}/newsletter/1/map/"
    challenges.forfeit(club.viewer(club.b), club.challenge(club.a, club.b, place.key))
    maps.set_picture(club.arbitrator, phone_photo((40, 30)))
    club.campaign.landmarks.update(across=500, down=500)
    (change,) = pieces(send(club))["ground"]["lines"]
    assert change["title"] == f"Ash Rats gain {place.name}"
    assert change["text"] == "Bone Dogs forfeited against Ash Rats."
    assert browser(club.host).get(address)["Content-Type"] == "image/jpeg"
    maps.set_picture(club.arbitrator, None)
    assert browser(club.host).get(address)["Content-Type"] == "image/png"
