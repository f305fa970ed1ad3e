import pytest
from playwright.sync_api import expect

from tests.support.dice import rolling

pytestmark = pytest.mark.browser


def test_an_approved_battle_is_corrected_on_a_phone(club_on_the_web, signed_in):
    club = club_on_the_web
    with rolling(6, 1):
        battle = club.play(club.a, club.b)
    club.order(club.a, "accounts", spent=150)
    page = signed_in(club.host)
    page.goto(battle.get_absolute_url())
    page.get_by_role("link", name="Correct this battle").click()
    page.get_by_role("radio", name="Lost").check()
    expect(page.locator("#preview")).to_contain_text("have since spent 45 credits")
    page.get_by_label("Why the change?").fill("The wrong way round")
    page.get_by_role("radio", name="Undo them").check()
    expect(page.locator("#preview")).to_contain_text("160 → 105")
    page.get_by_role("button", name="Enter the correction").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bone Dogs beat Ash Rats")
    assert [club.approved(gang)["credits"] for gang in (club.a, club.b)] == [105, 160]
