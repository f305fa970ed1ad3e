"""Photos, emblems, charts and link previews."""

from io import BytesIO
from random import Random
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from battles.services import voiding
from campaigns.queries.trends import head_to_head, trends
from campaigns.services import pictures, setup
from campaigns.transfer import outline
from campaigns.web.drawing.charts import BOTTOM, TAG, TOP, chart
from rules.errors import Conflict
from tests.support.club import browser, person
from tests.support.dice import rolling
from tests.support.photos import phone_photo


def test_a_photo_is_turned_upright_shrunk_and_stripped_and_stays_private(club):
    battle, player = club.report(club.a, club.b), browser(club.a.player)
    assert b"My Home" in phone_photo()
    upload = {"file": SimpleUploadedFile("a.jpg", phone_photo()), "caption": "<b>Ours</b>"}
    player.post(f"/sides/{club.side(battle, club.a).pk}/photos/", upload)
    address = battle.pictures.get().get_absolute_url()
    served = player.get(address).content
    assert Image.open(BytesIO(served)).size == (853, 1280)
    assert [word for word in (b"Sumpcam", b"My Home", b"My Diary", b"Exif") if word in served] == []
    assert "&lt;b&gt;Ours" in player.get(battle.get_absolute_url()).text
    assert browser(person()).get(address).status_code == 404
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    assert browser(None).get(address).status_code == 200


def test_a_gang_adds_four_photos_and_a_repeat_is_not_one(club):
    battle, viewer = club.report(club.a, club.b), club.viewer(club.a)
    for colour in ("red", "red", "green", "blue", "white"):
        pictures.add_photo(viewer, club.a, battle.pk, phone_photo((40, 30), colour), "")
    with pytest.raises(Conflict, match="4 photos"):
        pictures.add_photo(viewer, club.a, battle.pk, phone_photo((40, 30), "black"), "")
    assert battle.pictures.count() == 4


def test_an_emblem_is_square_and_can_be_taken_off(club):
    pictures.set_badge(club.viewer(club.a), club.a, phone_photo((500, 200), kind="PNG"))
    badge, home = club.a.pictures.get(), club.campaign.get_absolute_url()
    assert (badge.width, badge.height) == (128, 128)
    assert badge.get_absolute_url() in browser(club.host).get(home).text
    pictures.set_badge(club.viewer(club.a), club.a, None)
    assert badge.get_absolute_url() not in browser(club.host).get(home).text


@pytest.mark.parametrize("limit", ["MOST_PICTURES", "MOST_PICTURE_BYTES"])
def test_a_campaign_has_room_for_only_so_many_pictures(club, monkeypatch, limit):
    battle, viewer = club.report(club.a, club.b), club.viewer(club.a)
    first = pictures.add_photo(viewer, club.a, battle.pk, phone_photo((40, 30)), "")
    monkeypatch.setattr(pictures, limit, 1 if limit == "MOST_PICTURES" else len(first.data))
    with pytest.raises(Conflict, match="Remove a photo first"):
        pictures.set_badge(club.viewer(club.b), club.b, phone_photo((40, 30)))
    assert list(club.campaign.pictures.all()) == [first]


def test_a_campaign_full_of_pictures_fits_in_a_campaign_file():
    in_base64 = pictures.MOST_PICTURE_BYTES * 4 / 3
    other_fields = pictures.MOST_PICTURES * 2000
    assert in_base64 + other_fields + outline.LARGEST_WITHOUT_PICTURES < outline.LARGEST_FILE


def test_want_of_memory_is_not_called_damage(club, monkeypatch):
    upload = {"file": SimpleUploadedFile("a.jpg", phone_photo((40, 30)))}
    monkeypatch.setattr(Image.Image, "crop", Mock(side_effect=MemoryError))
    answer = browser(club.a.player).post(f"/gangs/{club.a.pk}/badge/", upload)
    assert (answer.status_code, "ran out of memory" in answer.text) == (503, True)


def test_trends_follow_the_books_and_forget_a_void(club):
    roster = club.muster("Deep Moles", "orlock", "leader")
    with rolling(rest=3):
        club.play(club.a, club.b)
        club.next_cycle()
        late = club.join("Late Comers")
        voiding.void_battle(club.arbitrator, club.play(club.a, club.c), "Void")
    club.order(roster, "grant", by=club.host, item="autogun", value=15, reason="Found")
    moved = trends(club.campaign, [club.a, late, roster], ["reputation", "wealth", "rating"])
    assert moved[club.a, "reputation"] == [1, 4, 4]
    assert moved[club.a, "wealth"] == [1000, 1030, 1030]
    assert moved[late, "rating"] == [None, None, 900]
    assert (moved[roster, "rating"][-1], moved[roster, "wealth"][1:]) == (120, [1000, 1015])


def test_head_to_head_counts_approved_battles_from_both_sides(club):
    for result in ("win", "win", "draw", "loss"):
        club.play(club.a, club.b, result)
    club.report(club.a, club.c)
    assert head_to_head(club.campaign) == {
        (club.a.pk, club.b.pk): {"win": 2, "draw": 1, "loss": 1},
        (club.b.pk, club.a.pk): {"win": 1, "draw": 1, "loss": 2},
    }


def test_a_chart_keeps_its_lines_inside_and_its_emblems_apart(club):
    random, gangs = Random(1), [club.a, club.b, club.c]
    for _ in range(200):
        top = random.choice([0, 1, 7, 5000])
        drawn = chart("", {gang: [random.randint(0, top) for _ in range(4)] for gang in gangs})
        tags = [line.tag_at for line in drawn.lines]
        assert all(TOP <= y <= BOTTOM for line in drawn.lines for _, y in line.points)
        assert TOP <= tags[0] <= tags[1] - TAG <= tags[2] - 2 * TAG <= BOTTOM - 2 * TAG


def test_only_a_public_campaign_has_a_link_preview(club):
    home = club.campaign.get_absolute_url()
    assert "og:title" not in browser(club.host).get(home).text
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    page = browser(None).get(club.a.get_absolute_url()).text
    assert '<meta property="og:title" content="Ash Rats">' in page
    assert Image.open(BytesIO(browser(None).get(f"{home}preview.png").content)).size == (1200, 630)
