import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support.club import person
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

CREW = ("leader", "champion", "champion", *["ganger"] * 5, "juve")


class Count:
    """Taps and page loads, as the browser saw them."""

    def __init__(self):
        self.taps = self.loads = 0

    def watch(self, page):
        page.expose_function("tapped", self.tap)
        page.add_init_script("addEventListener('pointerdown', (e) => tapped(e.target.tagName))")
        page.on("domcontentloaded", self.load)
        return page

    def tap(self, tag):
        self.taps += 2 if tag == "SELECT" else 1

    def load(self, page):
        self.loads += 1


def test_a_battle_takes_fifteen_taps_and_five_page_loads_at_most(club_on_the_web, signed_in):
    club, count = club_on_the_web, Count()
    moles, brutes = club.muster("Moles", "orlock", *CREW), club.muster("Brutes", "goliath", *CREW)
    mole, brute = (club.card(gang, gang.crew[3]).name for gang in (moles, brutes))
    boss, chief = (club.card(gang, gang.crew[0]).name for gang in (moles, brutes))
    reporter, opponent, host = (
        count.watch(signed_in(user)) for user in (moles.player, brutes.player, club.host)
    )

    reporter.goto(f"/campaigns/{club.pk}/")
    tap(reporter, "Report a battle")
    pick(reporter, "Who did Moles fight?", "Brutes")
    pick(reporter, "Who of Moles went Out of Action?", mole)
    pick(reporter, f"Who took out {mole}?", chief)
    pick(reporter, "Who of Brutes went Out of Action?", brute)
    pick(reporter, f"Who took out {brute}?", boss)
    expect(reporter.locator("#preview")).to_contain_text(f"took out {brute}")
    check_page(reporter)
    tap(reporter, "Send the report")
    expect(reporter.get_by_text("Awaits confirmation")).to_be_visible()

    opponent.goto(f"/campaigns/{club.pk}/")
    expect(opponent.get_by_text(f"{boss} took out {brute}.")).to_be_visible()
    check_page(opponent)
    tap(opponent, "Confirm")
    expect(opponent.get_by_role("status")).to_have_text("Confirmed.")

    host.goto(f"/campaigns/{club.pk}/dashboard/")
    check_page(host)
    host.get_by_role("button", name="Approve", exact=True).click()
    expect(host.get_by_role("heading", name="Nothing to approve")).to_be_visible()

    assert (count.taps, count.loads) == (9, 5)
    assert [club.card(gang, gang.crew[0]).takedowns for gang in (moles, brutes)] == [1, 1]
    assert club.approved(moles)["wins"] == 1


def test_building_a_gang_and_its_first_evening(club_on_the_web, signed_in):
    club = club_on_the_web
    page = signed_in(person())
    page.goto(f"/join/{club.campaign.invite_code}/")
    tap(page, "Join the campaign")
    page.get_by_label("Gang name").fill("Deep Moles")
    pick(page, "House", "Orlock")
    expect(page.get_by_label("Gang rating")).to_be_hidden()
    tap(page, "Found the gang")

    purse = page.locator(".purse")
    tap(page, "Hire Leader")
    page.get_by_label("Name").fill("Big Jo")
    check_page(page)
    tap(page, "Hire")
    tap(page, "Hire Ganger")
    expect(purse).to_contain_text("Credits 825")
    page.get_by_role("link", name="Equip").last.click()
    page.get_by_label("Search").fill("autog")
    expect(page.get_by_role("button", name="Buy")).to_have_count(1)
    tap(page, "Buy Autogun")
    expect(purse).to_contain_text("Credits 810")
    expect(page.get_by_role("button", name="Buy")).to_have_count(1)
    check_page(page)
    tap(page, "Done")
    expect(page.locator(".fighter:target")).to_contain_text("Autogun")
    tap(page, "Another like this")
    expect(purse).to_contain_text("Credits 740")
    expect(purse).to_contain_text("Rating 260")
    check_page(page)

    tap(page, "Standings")
    tap(page, "Prepare one")
    pick(page, "Who is fighting?", "Ash Rats")
    tap(page, "Begin")
    pick(page, "How is the scenario decided?", "We have agreed")
    page.get_by_label("Which scenario?").select_option("Ambush")
    pick(page, "Who attacks?", "Deep Moles")
    tap(page, "Roll and go on")
    pick(page, "Which kind of battlefield?", "Zone Mortalis")
    tap(page, "Roll and go on")
    expect(page.get_by_role("heading", name="Ready to fight")).to_be_visible()
    check_page(page)
    tap(page, "Report the battle")
    expect(page.get_by_label("Scenario")).to_have_value("ambush")
    tap(page, "Send the report")
    tap(page, "Your gang's next steps")
    page.locator(".row", has_text="Working the Turf").get_by_role("button").click()
    page.get_by_text("We rolled real dice").click()
    page.get_by_label(re.compile("working the Turf")).fill("5")
    expect(page.locator("#preview")).to_contain_text("Credits 740 → 790")
    tap(page, "Work")
    expect(page.get_by_role("status")).to_contain_text("Credits 740 → 790")
    tap(page, "Back to the gang")
    page.get_by_role("link", name="Big Jo", exact=True).click()
    expect(page.get_by_text("Awaits approval")).to_be_visible()
    check_page(page)


@pytest.mark.parametrize("landscape", [False, True])
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_no_printed_card_is_split_across_pages(
    club_on_the_web, signed_in, paper, landscape, tmp_path
):
    gang = club_on_the_web.muster("Moles", "orlock", *CREW)
    for key in gang.crew[:6]:
        club_on_the_web.order(gang, "buy", key, item="shotgun")
    page = signed_in(gang.player)
    page.goto(f"/gangs/{gang.pk}/print/?blanks=3")
    page.pdf(path=tmp_path / "cards.pdf", format=paper, landscape=landscape)
    sheets = [sheet.extract_text() for sheet in PdfReader(tmp_path / "cards.pdf").pages]
    heads = [text.count("credits") + text.count("Name:") for text in sheets]
    assert heads == [text.count("Flesh Wounds") for text in sheets]
    assert sum(heads) == 12
    assert 1 < len(sheets) <= 4
