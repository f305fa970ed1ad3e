import re
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile

from gangs.models import Gang
from tests.support.club import api, browser
from tests.support.imports import cards, newcomer, yaktribe


def hidden(page):
    found = re.findall(r'type="hidden" name="([\w-]+)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in found}


def test_nothing_is_saved_before_the_last_button_or_by_its_repeat(club):
    client, url = browser(newcomer(club)), f"/campaigns/{club.pk}/import/"
    entries, snapshot = club.campaign.batches.count(), club.campaign.snapshot_id
    page = client.post(url, {"file": yaktribe()})
    assert "Equipment: Sump Lantern" in page.text
    assert "165" in page.text
    assert (club.campaign.batches.count(), club.campaign.snapshot_id) == (entries, snapshot)
    assert not club.campaign.imports.exists()
    first, second = (client.post(url, hidden(page) | {"save": ""}) for _ in range(2))
    gang = Gang.objects.get(name="Rust Drillers")
    assert first.url == second.url == gang.get_absolute_url()
    assert (club.campaign.imports.count(), list(cards(club, gang))) == (1, ['Marl "Axle"'])


def test_columns_can_be_corrected_and_are_shown_again_before_saving(club):
    client, url = browser(club.host), f"/campaigns/{club.pk}/import/"
    page = client.post(url, {"text": "Gang\tHouse\tClout\nMoles\tEscher\t950\nOwls\tCawdor\t700"})
    chosen = {"kind": "gangs", "columns": ["name", "house", "rating"], "save": ""}
    page = client.post(url, hidden(page) | chosen)
    assert "Nothing is saved yet" in page.text
    client.post(url, hidden(page) | chosen)
    found = club.campaign.gangs.filter(player=None).order_by("pk").values_list("name", "rating")
    assert list(found) == [("Moles", 950), ("Owls", 700)]


def test_a_template_imports_with_one_price_changed(club):
    client, url = browser(club.host), f"/campaigns/{club.pk}/import/"
    template = client.get(url, {"template": "prices"}).content
    file = SimpleUploadedFile("prices.csv", template.replace(b",50,", b",65,"))
    page = client.post(url, {"file": file})
    chosen = {"kind": "prices", "columns": ["name", "cost", "rarity", "section"], "save": ""}
    assert client.post(url, hidden(page) | chosen).url == f"/campaigns/{club.pk}/rules/"
    proposed = str(club.campaign.proposed_rules)
    assert ("plasma-pistol" in proposed, "65" in proposed, "lasgun" in proposed) == (
        True,
        True,
        False,
    )


def test_a_broken_file_is_explained(club):
    client, url = browser(club.host), f"/campaigns/{club.pk}/import/"
    pdf = SimpleUploadedFile("a.json", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
    assert "PDF" in client.post(url, {"file": pdf}).text
    assert "Choose a file" in client.post(url, {}).text
    assert "no longer good" in client.post(url, {"read": "stale"}).text


def test_the_api_imports_and_then_waits(club):
    client, url = api(newcomer(club)), f"/api/v1/campaigns/{club.pk}/gangs/import/"
    gang = client.post(url, {"file": yaktribe()}, format="multipart").json()
    assert (gang["rating"], gang["credits"], gang["claimed"]) == (150, 40, True)
    assert "165" in gang["warnings"][0]
    again = client.post(url, {"file": yaktribe(90)}, format="multipart").json()
    assert (again["id"], again["credits"], again["waiting"]) == (gang["id"], 40, True)
    host = api(club.host)
    (sent,) = host.get(f"/api/v1/campaigns/{club.pk}/imports/").json()["results"]
    assert sent["gangs"][0]["changes"] == "Credits 40 → 90."
    assert "Approve the update" in browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    approved = host.post(f"/api/v1/gangs/{gang['id']}/import/approve/", {"id": sent["id"]})
    assert approved.json()["credits"] == 90


def test_an_arbitrators_import_is_unclaimed_unless_it_is_theirs(club):
    client, url = api(club.host), f"/api/v1/campaigns/{club.pk}/gangs/import/"
    assert not client.post(url, {"file": yaktribe()}, format="multipart").json()["claimed"]
    file = SimpleUploadedFile("roster.csv", b"Name,Type,Cost\nVex,Leader,200\n")
    given = {"file": file, "mine": True, "name": "Owls", "house": "escher"}
    gang = client.post(url, given, format="multipart").json()
    assert (gang["claimed"], gang["rating"], gang["credits"]) == (True, 200, 800)


def test_a_roster_is_typed_in_and_given_up(club):
    client, url = browser(club.a.player), f"/gangs/{club.a.pk}/roster/"
    vex = {"do": "fighter", "name": "Vex", "type": "Leader", "cost": 200, "gear": "Lasgun, Axe"}
    for fighter in (vex, vex, vex | {"name": "Tick", "type": "Juve"}):
        client.post(url, fighter)
    client.post(f"{url}?fighter=0-Vex", vex | {"cost": 210, "stat-ws": 2})
    client.post(url, {"remove": "1-Tick"})
    assert "goes from 900 to 210" in client.get(url).text
    assert not club.approved(club.a).has_roster
    client.post(url, {"do": "complete"})
    (card,) = cards(club, club.a).values()
    assert (card.cost, card.stats[1].value, club.approved(club.a)["credits"]) == (210, "2+", 100)
    assert "goes from 900" in browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    switch = f"/api/v1/gangs/{club.a.pk}/tracking/"
    for kind, count in (("summary", 0), ("roster", 1)):
        gang = api(club.a.player).post(switch, {"tracking": kind}).json()
        assert (gang["tracking"], gang["rating"], len(gang["fighters"])) == (kind, 210, count)


def test_a_player_who_sends_the_whole_clubs_table_is_told_that_the_file_is_at_fault(club):
    table = "Gang\tHouse\tRating\nMoles\tEscher\t950\nOwls\tCawdor\t700"
    page = browser(newcomer(club)).post(f"/campaigns/{club.pk}/import/?mine", {"text": table})
    assert "Only an arbitrator can import it" in page.text
    assert (page.status_code, page.context["fault"]) == (200, "file")
