import pytest
from playwright.sync_api import expect

from campaigns.queries.maps import layout_of
from tests.support.benches.territories import challenge, deal, give
from tests.support.pages import check_page, tap

pytestmark = pytest.mark.browser

SMALL = {"width": 360, "height": 740}


@pytest.fixture
def club(club_on_the_web):
    """The Ash Rats lost their Workshop in Cycle 2, and are challenged for their Chem-pit."""
    club = club_on_the_web
    club.workshop, pit = deal(club, club.a, "workshop", "chem-pit")
    deal(club, None, "unknown", "spore-cave")
    club.next_cycle()
    give(club, club.workshop, club.b)
    challenge(club, club.c, club.a, pit)
    club.map = f"/campaigns/{club.pk}/map/"
    return club


def place(page, name):
    return page.get_by_role("group", name="Plan of the level").get_by_role("link", name=name)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_player_explores_the_map_on_a_phone(club, signed_in, theme):
    page = signed_in(club.a.player, viewport=SMALL, color_scheme=theme)
    page.goto(club.map)
    check_page(page)
    expect(place(page, "Chem-pit, held by Ash Rats, at stake")).to_be_visible()
    boxes = [link.bounding_box() for link in place(page, "").all()]
    assert len(boxes) == 7
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44

    place(page, "Workshop, held by Bone Dogs").click()
    panel = page.get_by_role("region", name="Workshop")
    expect(panel).to_contain_text("Taken by Bone Dogs from Ash Rats")
    expect(panel.get_by_role("link", name="Challenge for it")).to_be_in_viewport()
    check_page(page)

    page.get_by_role("slider").fill("1")
    expect(panel).to_contain_text("End of Cycle 1")
    expect(place(page, "Workshop, held by Ash Rats")).to_be_visible()
    tap(page, "Close")
    tap(page, "Table")
    expect(page.get_by_role("row", name="Workshop Ash Rats")).to_be_visible()
    check_page(page)


def test_by_keyboard(club, signed_in):
    page = signed_in(club.a.player, viewport={"width": 1280, "height": 800})
    page.goto(club.map)
    spots = place(page, "")
    spots.first.focus()
    page.keyboard.press("ArrowDown")
    expect(spots.first).not_to_be_focused()
    place(page, "Workshop").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Workshop")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="Who holds what")).to_be_visible()
    expect(place(page, "Workshop")).to_be_focused()
    page.get_by_role("slider").press("ArrowLeft")
    expect(place(page, "Workshop, held by Ash Rats")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "End of Cycle 1")


@pytest.mark.parametrize("scripts", [True, False])
def test_an_arbitrator_renames_moves_and_links(club, signed_in, scripts):
    page = signed_in(club.host, viewport=SMALL, java_script_enabled=scripts)

    def done(message):
        expect(page.get_by_text(message, exact=True)).to_be_visible()
        if scripts:
            check_page(page)
        return layout_of(club.campaign.landmarks.all())

    page.goto(club.map)
    place(page, "Workshop").click()
    tap(page, "Rename, move or link")
    page.get_by_label("Its name").fill("Ash Docks")
    tap(page, "Save the name")
    before = done("Saved.")

    page.get_by_role("link", name="Move", exact=True).click()
    tap(page, "Move to free ground")
    assert done("Moved.").cells[club.workshop] == before.room()[0]

    page.get_by_role("link", name="Link", exact=True).click()
    tap(page, "Link to Turf")
    linked = done("Linked.").links[club.workshop]
    tap(page, "Unlink Turf")
    assert done("Unlinked.").links[club.workshop] < linked

    tap(page, "Done")
    page.get_by_role("slider").fill("1")
    if not scripts:
        page.get_by_role("button", name="Show").click()
    expect(place(page, "Ash Docks (Workshop), held by Ash Rats")).to_be_visible()
