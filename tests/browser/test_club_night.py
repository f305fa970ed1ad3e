"""An arbitrator's week: an evening for eight, four of them with no account, and its newsletter."""

import re

import pytest
import segno
from playwright.sync_api import expect

from battles.club_night import scheduling
from campaigns.queries.offers import in_play
from campaigns.services import founding
from campaigns.services.offers import posting
from campaigns.tasks import tick
from gangs import clock
from tests.support.club_night import hold_night, night_tables
from tests.support.pages import check_page, pick, tap

WALK_INS = ["Ember Saints", "Flint Widows", "Grease Monks", "Hive Hounds"]


class Effort:
    """The presses that reach a page, and the pages that it loads, as the browser counts them."""

    def __init__(self, page):
        self.page, self.loads = page, 0
        count = "() => (sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1)"
        page.add_init_script(f"addEventListener('pointerdown', {count}, true)")
        page.on("domcontentloaded", self._count_load)

    def _count_load(self, _page):
        self.loads += 1

    @property
    def taps(self):
        return int(self.page.evaluate("sessionStorage.taps ?? 0"))


def address_in(slip):
    """The one printed under the QR code, once it is shown to be the one that the code encodes."""
    address = slip.locator("figcaption span").inner_text()
    drawn = re.findall(r' d="([^"]+)"', segno.make(address).svg_inline())[-1]
    assert slip.locator("svg path").last.get_attribute("d") == drawn
    return address


@pytest.mark.parametrize("club_on_the_web", [{"format": "dominion", "start": False}], indirect=True)
def test_a_week_from_the_door_to_the_newsletter(
    club_on_the_web, signed_in, phone, live_server, settings, mailoutbox
):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    settings.SITE_URL = live_server.url
    fourth = club.muster("Dust Kings", "orlock")
    for name in WALK_INS:
        founding.found_gang(club.arbitrator, name, "cawdor", 900, 100, mine=False)
    club.start()
    day = hold_night(club)

    player = signed_in(fourth.player)
    player.goto(home)
    tap(player, "I'm coming")
    expect(player.get_by_text("You are coming")).to_be_visible()
    for gang in (club.a, club.b, club.c):
        scheduling.answer(club.viewer(gang), day, gang, True)

    host = signed_in(club.host)
    effort = Effort(host)
    host.goto(home)
    tap(host, "Run the night")
    expect(host.get_by_label("Dust Kings")).to_be_checked()
    for name in WALK_INS[:3]:
        pick(host, "Who came?", name)
    tap(host, "Pair whoever came")
    expect(host.locator(".tables li")).to_have_count(3)
    pick(host, "Who came?", WALK_INS[3])
    tap(host, "Update the tables")
    expect(host.locator(".tables li")).to_have_count(4)

    # A swap is no part of an ordinary week, so it is made where taps are not counted.
    desk = signed_in(club.host)
    desk.goto(f"{home}night/")
    desk.get_by_text("Swap gangs, or change a table").click()
    for table in night_tables(club)[:2]:
        pick(desk, "change places", table.challenge.challenger.name)
    check_page(desk)
    tap(desk, "Swap them")
    expect(desk.get_by_text("Tables 1 and 2 are set.")).to_be_visible()

    tap(host, "Sheet and slips")
    expect(host.get_by_role("img", name="QR code of the report")).to_have_count(4)
    check_page(host)
    host.evaluate("window.print = () => {}; null")
    tap(host, "Print")

    slipped, *others = sorted(night_tables(club), key=lambda t: fourth in t.challenge.gangs)
    stranger = phone(live_server)
    stranger.goto(address_in(host.locator(".table-slip").nth(slipped.number - 1)))
    winner, loser = slipped.challenge.opponent, slipped.challenge.challenger
    pick(stranger, f"How did {loser} do?", "Lost")
    expect(stranger.locator("#preview")).to_contain_text("Gains")
    check_page(stranger)
    tap(stranger, "Send the report")
    expect(stranger.get_by_role("heading", name=f"{winner} beat {loser}")).to_be_visible()
    assert club.campaign.battles.get().stake == slipped.challenge.stake

    desk.set_viewport_size({"width": 1280, "height": 720})
    desk.clock.install()
    desk.goto(f"{home}screen/")
    expect(desk.locator(".tables")).to_contain_text("awaiting approval")

    hunter, hunted = others[0].challenge.gangs
    posting.post_bounty(club.arbitrator, hunted, {"credits": 75})
    tap(host, "Club night")
    expect(host.get_by_role("heading", name="Tables")).to_be_visible()
    taps, loads = effort.taps, effort.loads
    tap(host, "Enter results")
    expect(host.get_by_label("Approve it with the rest")).to_be_checked()
    for count, table in enumerate(others, 2):
        pick(host, f"{table}: who won?", f"{table.challenge.challenger} won")
        expect(host.locator("#preview")).to_contain_text(f"{count} results are ready")
    pick(host, "who claims it?", hunter.name)
    expect(host.get_by_role("region", name=str(others[0]))).to_contain_text("+75")
    check_page(host)
    tap(host, "Enter and approve")
    expect(host.get_by_text("4 results are in the books.")).to_be_visible()
    assert 4 <= effort.taps - taps <= 12
    assert effort.loads - loads == 2
    assert [battle.stage for battle in club.campaign.battles.all()] == ["approved"] * 4
    assert [offer.claimed_by for offer in in_play(club.campaign)] == [hunter.key]

    desk.clock.fast_forward(13_000)
    expect(desk.get_by_label("Headlines")).to_contain_text(" beat ")
    expect(desk.locator(".tables")).not_to_contain_text("awaiting approval")
    expect(desk.locator("#plan")).to_be_visible()
    assert desk.evaluate("document.documentElement.scrollHeight <= innerHeight")
    desk.clock.resume()
    check_page(desk)

    player.goto(home)
    tap(player, "Add your part")
    fallen = club.card(fourth, fourth.crew[2]).name
    pick(player, "went Out of Action?", fallen)
    expect(player.locator("#preview")).to_contain_text(fallen)
    check_page(player)
    tap(player, "Add it to the books")
    expect(player.get_by_text("The books of Dust Kings are up to date.")).to_be_visible()
    assert club.look(fourth).world.holdings[fourth.crew[2]].count("falls") == 1

    # The newsletter takes no tap. Opening the screen takes two, from the campaign's page.
    assert effort.taps + 2 <= 20
    with clock.at(club.campaign.newsletter_at):
        tick()
    [issue] = [m.body for m in mailoutbox if m.to == [club.a.player.email] and "beat" in m.body][:1]
    for table in (slipped, *others):
        assert all(gang.name in issue for gang in table.challenge.gangs)
    assert f"{winner} beat {loser}" in issue
