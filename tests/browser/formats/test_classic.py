import pytest
from playwright.sync_api import expect

from tests.support.imports import newcomer
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("club_on_the_web", [{"format": "classic"}], indirect=True)
def test_a_gang_is_entered_fights_and_is_approved(club_on_the_web, signed_in):
    club = club_on_the_web
    page = signed_in(newcomer(club), viewport={"width": 360, "height": 740})
    page.goto(f"/campaigns/{club.pk}/found/")
    page.get_by_label("Gang name").fill("Pipe Dreams")
    pick(page, "House", "Van Saar")
    page.get_by_label("Credits in the stash").fill("15")
    tap(page, "Found the gang")

    tap(page, "Hire Leader")
    card = {"name": "Odo", "Cost": "170", "Profile": "444331418", "Experience": "61"}
    for label, value in (card | {"Gear": "Boltgun, Sword"}).items():
        page.get_by_label(label).fill(value)
    expect(page.locator("#preview")).to_contain_text("4 4 4 3 3 1 4 1 8")
    check_page(page)
    page.get_by_role("button", name="Hire", exact=True).click()
    tap(page, "Add one")
    page.get_by_label("Name").fill("Drip Farm")
    page.get_by_label("Income").fill("30")
    page.get_by_role("button", name="Add a territory").click()
    expect(page.get_by_text("Pays 30 credits")).to_be_visible()

    page.goto(f"/campaigns/{club.pk}/")
    tap(page, "Report a battle")
    pick(page, "Who did Pipe Dreams fight?", "Bone Dogs")
    pick(page, "Who caused wounding hits?", "Odo")
    expect(page.locator("#preview")).to_contain_text("wounding hits")
    check_page(page)
    tap(page, "Send the report")
    expect(page.get_by_text("Awaits confirmation")).to_be_visible()

    desk = signed_in(club.host)
    desk.goto(f"/campaigns/{club.pk}/dashboard/")
    tap(desk, "Approve")
    expect(desk.get_by_role("status")).to_contain_text("pproved")
    gang = club.approved(club.campaign.gangs.get(name="Pipe Dreams"))
    assert (gang["wins"], gang["credits"], gang.rating) == (1, 45, 170)
