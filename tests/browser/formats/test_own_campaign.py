import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser


def test_a_campaign_is_described_and_tried_with_no_formula(club_on_the_web, signed_in):
    page = signed_in(club_on_the_web.host)
    page.goto("/campaigns/new/?format=custom")
    page.get_by_label("Campaign name").fill("Sump Wars")
    pick(page, "Start from", "A blank")
    tap(page, "Create the campaign")
    tap(page, "Describe it, and try it")

    def add(thing, name):
        tap(page, f"Add {thing}")
        page.get_by_label("Name", exact=True).fill(name)

    def save():
        tap(page, "Save, and see the change")
        expect(page.get_by_role("heading", name="How this campaign works")).to_be_visible()

    add("a territory", "Still")
    tap(page, "Add a boon")
    page.get_by_label("Amount", exact=True).select_option("D6x10")
    save()
    expect(page.get_by_text("are not dealt")).to_be_visible()
    tap(page, "Change The starting deal")
    page.get_by_label("Unclaimed territories for each gang").fill("2")
    save()
    add("a question", "Loot")
    page.get_by_label("Question", exact=True).fill("Did {gang} carry off the loot?")
    save()
    add("a payment", "Haul")
    page.get_by_label("When", exact=True).select_option(label="When “Loot” is yes")
    page.get_by_label("Amount", exact=True).select_option("D6x10")
    expect(page.get_by_label("The table rolled on")).to_be_hidden()
    save()
    add("a Triumph", "Landlord")
    page.get_by_label("What it counts").fill("ground held")
    tap(page, "Add a tie-break")
    page.get_by_role("group", name="Tie-breaks").get_by_role("combobox").select_option("wealth")
    save()
    expect(page.get_by_text("The most ground held. A tie goes by Wealth.")).to_be_visible()
    check_page(page)

    tap(page, "Try it")
    expect(page.get_by_role("rowheader", name="Haul")).to_be_visible()
    expect(page.get_by_role("rowheader", name="Bot 1")).to_have_count(2)
    check_page(page)
    tap(page, "How this campaign works")
    tap(page, "Put the draft in force")
    expect(page.get_by_role("link", name="Back to the checklist")).to_be_visible()
    assert Campaign.objects.get(name="Sump Wars").rules.deal.pool_per_gang == 2
