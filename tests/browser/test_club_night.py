"""An evening for eight, four of them with no account: from the door to the projector."""

import pytest
from playwright.sync_api import expect

from campaigns.services import founding
from tests.support.club_night import hold_night, night_tables
from tests.support.pages import check_page, pick, tap


@pytest.mark.parametrize("club_on_the_web", [{"format": "dominion", "start": False}], indirect=True)
def test_a_night_from_the_door_to_the_screen(club_on_the_web, signed_in, phone, live_server):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    club.join("Dust Kings")
    walk_ins = ["Ember Saints", "Flint Widows", "Grease Monks", "Hive Hounds"]
    for name in walk_ins:
        founding.found_gang(club.arbitrator, name, "cawdor", 900, 100, mine=False)
    club.start()
    hold_night(club)

    player, host = signed_in(club.a.player), signed_in(club.host)
    player.goto(home)
    tap(player, "I'm coming")
    expect(player.get_by_text("You are coming")).to_be_visible()

    host.goto(home)
    tap(host, "Run the night")
    expect(host.get_by_label("Ash Rats")).to_be_checked()
    for name in ("Bone Dogs", "Cold Eels", "Dust Kings", *walk_ins[:3]):
        pick(host, "Who came?", name)
    tap(host, "Pair whoever came")
    expect(host.locator(".tables li")).to_have_count(3)
    pick(host, "Who came?", walk_ins[3])
    tap(host, "Update the tables")
    expect(host.locator(".tables li")).to_have_count(4)
    host.get_by_text("Swap gangs, or change a table").click()
    for table in night_tables(club)[:2]:
        pick(host, "change places", table.challenge.challenger.name)
    check_page(host)
    tap(host, "Swap them")
    expect(host.get_by_text("Tables 1 and 2 are set.")).to_be_visible()
    tap(host, "Sheet and slips")
    expect(host.get_by_role("img", name="QR code of the report")).to_have_count(4)
    check_page(host)

    table, stranger = night_tables(club)[0], phone(live_server)
    stranger.goto(f"/slip/{table.code}/")
    winner, loser = table.challenge.opponent, table.challenge.challenger
    pick(stranger, f"How did {loser} do?", "Lost")
    expect(stranger.locator("#preview")).to_contain_text("Gains")
    check_page(stranger)
    tap(stranger, "Send the report")
    expect(stranger.get_by_role("heading", name=f"{winner} beat {loser}")).to_be_visible()
    assert club.campaign.battles.get().stake == table.challenge.stake

    screen = signed_in(club.host, viewport={"width": 1280, "height": 720})
    screen.clock.install()
    screen.goto(f"{home}screen/")
    expect(screen.locator(".tables")).to_contain_text("awaiting approval")
    club.approve(club.campaign.battles.get())
    screen.clock.fast_forward(13_000)
    expect(screen.get_by_label("Headlines")).to_contain_text(f"{winner} beat {loser}")
    expect(screen.locator("#plan")).to_be_visible()
    assert screen.evaluate("document.documentElement.scrollHeight <= innerHeight")
    screen.clock.resume()
    check_page(screen)
