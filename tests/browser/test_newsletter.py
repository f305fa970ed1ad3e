import pytest
from playwright.sync_api import expect

from campaigns.services import founding
from tests.support.pages import check_page

pytestmark = pytest.mark.browser

NARROW = {"width": 360, "height": 740}


def test_from_the_desk_to_the_page_and_the_mail(club_on_the_web, signed_in):
    club = club_on_the_web
    founding.restyle_gang(club.viewer(club.a), club.a, "W" * 60, "rust", "skull")
    club.play(club.a, club.b, writings={"story": "x" * 500})
    page = signed_in(club.host, viewport=NARROW, color_scheme="dark")
    page.goto(f"/campaigns/{club.pk}/newsletter/next/")
    page.get_by_role("button", name="Edit Results").click()
    page.get_by_label("Headline").fill("The scores")
    page.get_by_role("button", name="Save the piece").click()
    page.get_by_role("button", name="Lead with The scores").click()
    expect(page.locator(".splash h2")).to_have_text("The scores")
    check_page(page)
    page.get_by_role("button", name="Send it now").click()
    expect(page.get_by_text("Issue 1 is on its way.")).to_be_visible()
    check_page(page)
    page.goto("about:blank")
    page.set_content(
        club.campaign.messages.get(key__startswith="issue:", recipient=club.a.player.email).html
    )
    expect(page.get_by_role("heading", level=1)).to_have_text("The scores")
    check_page(page)
