import re

import pytest
from playwright.sync_api import expect

from tests.support.benches.city import CityClub
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

NARROW = {"width": 360, "height": 740}


@pytest.fixture
def club_on_the_web(live_server, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    club = CityClub(stages="arbitrator")
    yield club
    assert club.faults() == []


def square(page, name):
    return page.get_by_role("group", name="The city").get_by_role(
        "link", name=re.compile(f"^{name}")
    )


def check_both_themes(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        check_page(page)


def run(host, stage):
    tap(host, f"Preview {stage}")
    tap(host, f"Run {stage}")
    expect(host.get_by_role("status")).to_contain_text("is done")


def test_two_gangs_give_orders_fight_and_read_their_reports(club_on_the_web, signed_in):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    rats, host = signed_in(club.a.player, viewport=NARROW), signed_in(club.host)
    dogs = signed_in(club.b.player, viewport=NARROW, java_script_enabled=False)

    rats.goto(home)
    tap(rats, "Give orders")
    assert min(square(rats, "B1").bounding_box()[side] for side in ("width", "height")) >= 44
    square(rats, "B1").click()
    tap(rats, re.compile("^Attack"))
    pick(rats, "find businesses", "Leave them be")
    rats.locator("button[value=send]").click()
    expect(rats.locator("#orders")).to_contain_text("Attack B1")
    square(rats, "A1").click()
    expect(rats.locator("#square")).to_be_in_viewport()
    check_both_themes(rats)

    # By keyboard, and with no scripts.
    dogs.goto(f"{home}board/")
    square(dogs, "B1").press("Enter")
    dogs.get_by_text("Set up a business").press("Enter")
    dogs.get_by_role("button", name=re.compile("^Drinking den")).press("Enter")
    expect(dogs.locator("#orders")).to_contain_text("$950 left")
    expect(dogs.locator("main")).not_to_contain_text("Attack B1")

    host.goto(f"{home}dashboard/")
    expect(host.get_by_role("heading", level=1)).to_have_text("Orders from 2 of 3 gangs")
    check_page(host)
    run(host, "spending")
    tap(host, "Preview movement")
    expect(host.locator("#preview")).to_contain_text("Battle in B1")
    pick(host, "meet in B1", "Nobody fights")
    expect(host.locator("#preview")).not_to_contain_text("Battle in B1")
    check_both_themes(host)
    tap(host, "Go back")
    run(host, "movement")

    rats.goto(home)
    tap(rats, "Report it")
    tap(rats, "Send the report")
    expect(rats.get_by_role("status")).to_contain_text("Reported")
    host.reload()
    host.get_by_role("button", name=re.compile("^Approve")).last.click()
    expect(host.get_by_role("status")).to_contain_text("Approved")
    run(host, "income")

    rats.goto("/inbox/")
    tap(rats, "Read it")
    expect(rats.locator("main")).to_contain_text("Ash Rats beat Bone Dogs")
    expect(rats.locator("main")).to_contain_text("A1 to B1")
    expect(rats.locator("main")).not_to_contain_text("begun in B1")
    check_both_themes(rats)
    dogs.goto(home)
    tap(dogs, "Turn 1 report")
    expect(dogs.locator("main")).to_contain_text("Drinking den: begun in B1, to open in turn 2")
    expect(dogs.locator("main")).to_contain_text("Ash Rats beat Bone Dogs")
    expect(dogs.locator("main")).not_to_contain_text("A1 to B1")
