"""The front page, lore, mottoes, portraits and link previews."""

import re
from io import BytesIO

import pytest
from defusedxml import ElementTree
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from campaigns.accounts.erasure import delete_account
from campaigns.newsletter import issues
from campaigns.services import maps, pictures, sequels, setup
from campaigns.services.front import lore, writing
from campaigns.web.drawing.link_preview import drawable
from gangs.text import quoted
from tests.support.benches.city import CityClub
from tests.support.club import api, browser, person
from tests.support.photos import phone_photo

PHOTO = phone_photo((90, 60))


def upload():
    return {"file": SimpleUploadedFile("a.jpg", PHOTO)}


def shared(url):
    tags = re.findall(r'property="og:(\w+)" content="([^"]*)"', browser(None).get(url).text)
    return dict(tags)


def test_the_front_page_shows_it_all_with_no_further_query(club):
    host, player, home = browser(club.host), browser(club.a.player), f"/campaigns/{club.pk}/"
    club.play(club.a, club.b)

    def front():
        with CaptureQueriesContext(connection) as queries:
            return player.get(home).text, len(queries)

    front()
    _, bare = front()
    host.post(f"{home}front/", {"introduction": "The *pumps* stopped", "notice": "Bring dice"})
    host.post(f"{home}front/banner/", upload())
    host.post(f"{home}front/new-page/", {"title": "Club rules", "text": "1. Be kind"})
    issues.send_issue(club.arbitrator)
    page, count = front()
    assert count == bare
    banner = club.campaign.pictures.get().get_absolute_url()
    for part in ("The <em>pumps</em>", "Bring dice", banner, "pages/club-rules/", "newsletter/1/"):
        assert part in page
    assert "<li>Be kind</li>" in player.get(f"{home}pages/club-rules/").text
    assert browser(person()).get(banner).status_code == 404
    asked = host.post(f"{home}front/banner/", {"remove": ""})
    host.post(f"{home}front/banner/", {"remove": "", "agreed": asked.context["digest"]})
    assert (club.campaign.banner, club.campaign.pictures.count()) == ("", 0)


def test_a_refusal_keeps_what_was_typed_and_saves_none_of_it(club):
    sent = {"introduction": "Kept words", "notice": "x" * 501}
    page = browser(club.host).post(f"/campaigns/{club.pk}/front/", sent).text
    assert "Kept words" in page
    assert "Keep it to 500 characters; this has 501." in page
    assert club.campaign.introduction == ""
    sent = {"name": club.b.name, "colour": "rust", "emblem": "skull", "motto": "Kept motto"}
    assert "Kept motto" in browser(club.a.player).post(f"/gangs/{club.a.pk}/edit/", sent).text
    assert club.campaign.gangs.get(pk=club.a.pk).motto == ""


def test_an_old_tab_undoes_nothing_unseen(club):
    host, home = browser(club.host), f"/campaigns/{club.pk}/"

    def sent_from(page, **typed):
        form = page.context["form"]
        assert f'name="version" value="{form.version}"' in page.text
        shown = {field.name: field.value() for field in form if field.value() is not None}
        return host.post(page.request["PATH_INFO"], shown | {"version": form.version} | typed)

    lore.add_page(club.arbitrator, "Lore", "Once")
    for url, newer, other in [
        (f"{home}front/", {"introduction": "One\r\nTwo"}, {"notice": "Dice"}),
        (f"{home}pages/lore/edit/", {"text": "Twice"}, {"title": "Tales"}),
        (f"{home}settings/", {"visibility": "public"}, {"name": "Renamed"}),
        (f"/gangs/{club.a.pk}/edit/", {"backstory": "Deep"}, {"motto": "Dig"}),
    ]:
        old = host.get(url)
        assert [sent_from(old, **newer).status_code for _tap in range(2)] == [302, 302]
        warned = sent_from(old, **other)
        assert "is now shown as it stands" in warned.text
        assert sent_from(warned).status_code == 302
        stored = host.get(url).context["form"].initial
        assert all(stored[name] == text.replace("\r", "") for name, text in (newer | other).items())
    warned = sent_from(old, motto="Delve")
    assert "yours replaces that change" in warned.text
    assert club.campaign.gangs.get(pk=club.a.pk).motto == "Dig"
    sent_from(warned)
    assert club.campaign.gangs.get(pk=club.a.pk).motto == "Delve"


def test_a_motto_is_quoted_once_and_drawn_without_crossed_boxes():
    assert [quoted(motto) for motto in ("Dig", '"Dig"', "")] == ["“Dig”", '"Dig"', ""]
    assert drawable("💀 Zoë’s 💀 rats · 1–0") == "Zoë’s rats · 1–0"


def test_pages_are_previewed_renamed_moved_copied_and_deleted(club):
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    sent = {"title": "Lore", "text": "**Once**"}
    assert "<strong>Once" in host.post(f"{home}front/new-page/", sent | {"preview": ""}).text
    assert club.campaign.contents == []
    for form in (sent, sent, sent | {"text": "Twice"}, {"title": "下層", "text": "Thrice"}):
        host.post(f"{home}front/new-page/", form)
    host.post(f"{home}pages/lore/edit/", sent | {"title": "History"})
    host.post(f"{home}pages/page/move/", {"position": 1})
    contents = [("page", "下層"), ("lore", "History"), ("lore-2", "Lore")]
    assert [(each["slug"], each["title"]) for each in club.campaign.contents] == contents
    assert sequels.copy_campaign(club.arbitrator, "Again").contents == club.campaign.contents
    asked = host.post(f"{home}pages/lore/delete/")
    assert club.campaign.pages.count() == 3
    host.post(f"{home}pages/lore/delete/", {"agreed": asked.context["digest"]})
    assert host.get(f"{home}pages/lore/").status_code == 404
    host.post(f"{home}pages/lore/edit/", {"title": "From an old tab", "text": "Not lost"})
    assert club.campaign.pages.last().text == "Not lost"


def test_it_is_all_in_the_api_and_travels_in_the_campaign_file(club):
    gang, client, root = club.muster("Moles", "orlock", "leader"), api(club.host), "/api/v1/"
    home = f"{root}campaigns/{club.pk}/"
    client.patch(f"{home}front/", {"introduction": "*Hello*", "notice": "Dice"})
    client.put(f"{home}front/banner/", upload(), format="multipart")
    client.post(f"{home}pages/", {"title": "Lore", "text": "Once"})
    client.patch(f"{home}pages/lore/", {"text": "**Twice**"})
    client.patch(f"{root}gangs/{gang.pk}/", {"motto": "Dig", "backstory": "*Deep*"})
    fighters = f"{root}gangs/{gang.pk}/fighters/"
    client.put(f"{fighters}{gang.crew[0]}/portrait/", upload(), format="multipart")
    assert (
        client.put(f"{fighters}nobody/portrait/", upload(), format="multipart").status_code == 404
    )
    issues.send_issue(club.arbitrator)
    file = SimpleUploadedFile("a.json", client.get(f"{home}export/").getvalue())
    moved = client.post(f"{root}campaigns/import/", {"file": file}, format="multipart").json()["id"]

    for there in (home, f"{root}campaigns/{moved}/"):
        front = client.get(f"{there}front/").json()
        assert front["introduction_html"] == "<p><em>Hello</em></p>\n"
        assert (front["notice"], front["headline"]["number"]) == ("Dice", 1)
        [page] = client.get(f"{there}pages/").json()["results"]
        assert page["html"] == "<p><strong>Twice</strong></p>\n"
        gangs = client.get(f"{there}gangs/").json()["results"]
        [moles] = (each for each in gangs if each["motto"] == "Dig")
        assert moles["backstory_html"] == "<p><em>Deep</em></p>\n"
        for url, size in (
            (front["banner"], (60, 90)),
            (moles["portraits"][gang.crew[0]], (480, 480)),
        ):
            assert Image.open(BytesIO(browser(club.host).get(url).content)).size == size


def test_writing_and_portraits_go_with_their_author(club):
    gang = club.muster("Moles", "orlock", "leader", "ganger")
    writing.describe_gang(club.arbitrator, gang, motto="By the host")
    writing.describe_gang(club.viewer(gang), gang, "By the host", "By the player")
    pictures.set_portrait(club.viewer(gang), gang, gang.crew[0], PHOTO)
    pictures.set_portrait(club.arbitrator, gang, gang.crew[1], PHOTO)
    pictures.set_badge(club.viewer(gang), gang, None)
    assert browser(club.host).get(gang.get_absolute_url()).text.count('class="portrait"') == 2
    delete_account(gang.player)
    gang.refresh_from_db()
    assert (gang.motto, gang.backstory, gang.backstory_html) == ("By the host", "", "")
    assert [*gang.portraits] == [gang.pictures.get().fighter] == [gang.crew[1]]

    issues.edit_issue(club.arbitrator, "My own words")
    issues.move_piece(club.arbitrator, issues.EDITORIAL, 1)
    issues.send_issue(club.arbitrator)
    assert club.campaign.headline["text"] == "My own words"
    delete_account(club.host)
    assert "My own words" not in club.campaign.headline["text"]


def test_a_link_shows_its_own_campaign_gang_or_battle(club):
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    writing.write_front(club.arbitrator, '# Hi\nThe **pumps** & "valves"\n\nMore')
    writing.describe_gang(club.arbitrator, club.a, "Dig")
    pictures.set_banner(club.arbitrator, PHOTO)
    pictures.set_badge(club.arbitrator, club.a, PHOTO)
    page = lore.add_page(club.arbitrator, "Lore", "Once")
    played, waiting = club.play(club.a, club.b), club.report(club.c, club.b)
    found = [shared(each.get_absolute_url()) for each in (club.campaign, club.a, played, page)]
    assert [each["title"] for each in found] == [
        *("Test War", "Ash Rats", "Ash Rats beat Bone Dogs", "Lore")
    ]
    assert found[0]["description"] == "The pumps &amp; &quot;valves&quot;"
    assert found[1]["description"] == "Dig · Won 1, drew 0, lost 0 · Test War"
    assert shared(waiting.get_absolute_url())["description"].startswith(waiting.get_stage_display())
    cards = {browser(None).get(each["image"]).content for each in found[:3]}
    assert [Image.open(BytesIO(card)).size for card in cards] == [(1200, 630)] * 3


@pytest.mark.django_db
def test_the_fog_hides_portraits_and_a_gangs_figures():
    club = CityClub(visibility="public")
    page, card = club.a.get_absolute_url(), f"/gangs/{club.a.pk}/preview.png"
    writing.describe_gang(club.viewer(club.a), club.a, "Dig")
    before = browser(None).get(card).content
    club.adjust(club.a, credits=5000)
    assert browser(club.a.player).get(card).content == before
    assert shared(page)["description"] == f"Dig · {club.campaign}"
    pictures.set_portrait(club.viewer(club.a), club.a, "boss", PHOTO)
    portrait = club.a.pictures.get().get_absolute_url()
    users = (club.a.player, club.host, club.b.player)
    assert [browser(user).get(portrait).status_code for user in users] == [200, 200, 404]
    assert "portraits" not in api(club.b.player).get(f"/api/v1{page}").json()


def test_the_map_is_one_picture_that_is_drawn_again_only_when_it_changes(club):
    player, url = browser(club.a.player), f"/campaigns/{club.pk}/map/plan.svg"
    first = player.get(url)
    again = {"If-None-Match": first["ETag"]}
    assert player.get(url, headers=again).status_code == 304
    maps.rename(club.arbitrator, club.a.key, "<Pit> & Co")
    assert "<Pit> & Co" in "".join(
        ElementTree.fromstring(player.get(url, headers=again).content).itertext()
    )
    maps.set_picture(club.arbitrator, PHOTO)
    assert 'href="data:image/jpeg;base64,' in player.get(url, headers=again).text
