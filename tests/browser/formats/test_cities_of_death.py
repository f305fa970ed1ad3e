import re

import pytest
from playwright.sync_api import expect

from campaigns.services import members
from gangs.models import Gang
from tests.support.club import person
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

SETTINGS = {"format": "cod-tug-of-war", "houses": ["cathar"], "start": False}
FOREIGN = re.compile("credits|bottle|reputation|territor|trading post", re.IGNORECASE)


def check(page):
    check_page(page)
    assert not FOREIGN.findall(page.locator("main").inner_text()), page.url


@pytest.mark.parametrize("club_on_the_web", [SETTINGS], indirect=True)
def test_founding_a_gang_and_its_first_battle(club_on_the_web, signed_in):
    club, home, user = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/", person("Sigrid")
    members.join(user, club.campaign.invite_code)
    player, host = signed_in(user), signed_in(club.host)

    player.goto(home)
    tap(player, "Found your gang")
    player.get_by_label("Gang name").fill("Frost Wolves")
    player.get_by_label("House Beol").check()
    check(player)
    tap(player, "Found the gang")
    for recruit, purse in (("Jarl", 800), ("Hunters: a new group", 760), ("One more for", 720)):
        tap(player, f"Hire {recruit}")
        expect(player.locator(".purse")).to_contain_text(f"Cash {purse}")
    check(player)
    tap(player, "Equip Hunters A")
    player.get_by_label("Search").fill("slugger")
    tap(player, "Buy Slugger Rifle")
    expect(player.locator(".purse")).to_contain_text("Cash 650")

    club.start()
    player.goto(f"{home}draw/")
    expect(player.get_by_text("Last Stand")).to_be_visible()
    check(player)
    player.goto(home)
    tap(player, "Report it")
    pick(player, "Who of Frost Wolves was Knocked Out?", "Jarl")
    expect(player.locator("#preview")).to_contain_text("Jarl: Injury Type")
    check(player)
    tap(player, "Send the report")
    expect(player.get_by_role("status")).to_contain_text("Reported")

    host.goto(f"{home}dashboard/")
    check(host)
    host.get_by_role("button", name=re.compile("^Approve")).last.click()
    expect(host.get_by_role("status")).to_contain_text("Approved")

    player.goto(home)
    tap(player, "Enter it")
    pick(player, "what follows?", "Misses the next battle")
    check(player)
    player.locator("button[value=send]").click()
    expect(player.get_by_role("status")).to_contain_text("misses the next battle")
    tap(player, "Collect")
    expect(player.get_by_text("Where does Jarl collect?")).to_be_visible()
    check(player)
    player.locator("button[value=send]").click()
    expect(player.get_by_role("status")).to_contain_text("Campaign Points")
    wolves = Gang.objects.get(name="Frost Wolves")
    assert (wolves.state["wins"], len(club.places(wolves))) == (1, 5)
    assert wolves.state["credits"] == 650 + max(0, wolves.state["points"] - 20)
