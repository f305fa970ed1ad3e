import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

CREW = ("leader", "champion", *["ganger"] * 4)


def test_a_shoot_out_asks_who_fought_and_a_furnace_needs_the_doc(club_on_the_web, signed_in):
    club = club_on_the_web
    moles = club.muster("Moles", "orlock", *CREW)
    club.muster("Brutes", "goliath", *CREW)
    victim, friend = (club.card(moles, key).name for key in moles.crew[2:4])
    page = signed_in(moles.player)
    page.goto(f"/campaigns/{club.pk}/report/")
    pick(page, "Who did Moles fight?", "Brutes")
    page.get_by_label("Scenario").select_option("Shoot-out")
    expect(page.get_by_text("The scenario's crew is 2 to 4.")).to_have_count(2)
    pick(page, "Who of Moles went Out of Action?", victim)
    page.locator("summary", has_text="Who of Moles ended in a Furnace").click()
    pick(page, "Who of Moles ended in a Furnace or Compactor?", victim)
    expect(page.locator("#preview")).to_contain_text("Critical Injury, and needs the Doc")
    pick(page, "Who fought for Moles?", friend)
    expect(page.locator("#preview")).to_contain_text(friend)
    check_page(page)
    tap(page, "Send the report")
    expect(page.get_by_text("Awaits confirmation")).to_be_visible()
    assert [club.card(moles, key).battles for key in moles.crew] == [0, 0, 1, 1, 0, 0]

    page.goto(f"/campaigns/{club.pk}/report/")
    pick(page, "Who did Moles fight?", "Ash Rats")
    expect(page.get_by_text(f"{victim} was left critical.")).to_be_visible()
    expect(page.locator("#preview")).to_contain_text("The Doc's fee")
