import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("club_on_the_web", [{"format": "campaign-2026"}], indirect=True)
def test_a_2026_cycle_from_challenge_to_income(club_on_the_web, signed_in):
    club = club_on_the_web
    page = signed_in(club.a.player)
    page.goto(f"/campaigns/{club.pk}/challenges/")
    expect(page.get_by_text("The order of challenges")).to_be_visible()
    check_page(page)
    tap(page, "Challenge a gang")
    page.get_by_label("For what?").select_option(index=1)
    tap(page, "Send the challenge")
    expect(page.get_by_role("status")).to_be_visible()
    challenge = club.campaign.challenges.get()
    foe = signed_in(challenge.opponent.player)
    foe.goto(challenge.get_absolute_url())
    foe.get_by_role("button", name="Accept").click()
    expect(foe.get_by_role("status")).to_contain_text("Accepted")

    page.goto(f"/campaigns/{club.pk}/prepare/")
    page.get_by_label(challenge.opponent.name).check(force=True)
    page.locator("main form button[type=submit]").last.click()
    expect(page.locator("#preview")).to_contain_text("Side Jobs")
    tap(page, "Played it? Report the battle")
    page.get_by_label("How many enemies did Ash Rats take").fill("3")
    expect(page.locator("#preview")).to_contain_text("Enemies taken out")
    check_page(page)
    tap(page, "Send the report")
    expect(page.get_by_text("Awaits confirmation")).to_be_visible()
    club.approve(club.campaign.battles.get())

    page.goto(club.a.get_absolute_url())
    tap(page, "Fill in the form")
    pick(page, "How many fighters work a Territory?", "2")
    pick(page, "Settlement gives", "Hire a Ganger for 25 credits less")
    expect(page.locator("#preview")).to_contain_text("the boon of Settlement")
    check_page(page)
    page.get_by_role("button", name="Plan the end of the Cycle").click()
    expect(page.get_by_role("status")).to_be_visible()

    club.next_cycle()
    page.goto(club.a.get_absolute_url())
    page.locator("a[href*='#entry-']").first.click()
    expect(page.get_by_text("Work Territory +30")).to_be_visible()
    expect(page.get_by_text("Settlement: Hire a Ganger for 25 credits less")).to_be_visible()
