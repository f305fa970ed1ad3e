import pytest
from playwright.sync_api import expect

from tests.campaigns.links.roster_site import (
    CAMPAIGN_ROUTE,
    CAMPAIGN_URL,
    RosterSite,
    fighter,
    figures,
    gang_route,
    gang_url,
    munda_campaign,
    munda_gang,
)
from tests.support.dice import rolling
from tests.support.pages import check_page, tap

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("club_on_the_web", [{"format": "campaign-2026"}], indirect=True)
def test_a_club_links_its_gangs_and_plays(club_on_the_web, signed_in, monkeypatch):
    club = club_on_the_web
    with RosterSite(monkeypatch) as tool:
        tool.answers[gang_route()] = munda_gang([fighter(1, "<b>Moth</b>"), fighter(2, "Tick")])
        tool.answers[gang_route(2)] = munda_gang([fighter(3, "Brick")], number=2)
        listed = figures(), figures(2, "Bone Dogs"), figures(3, "Dust Kings")
        tool.answers[CAMPAIGN_ROUTE] = munda_campaign(*listed)
        page = signed_in(club.a.player)
        page.goto(club.a.get_absolute_url())
        tap(page, "Link to a roster tool")
        page.get_by_label("Address").fill("my gang")
        tap(page, "Link the gang")
        expect(page.get_by_text("That is not the address of a gang")).to_be_visible()
        check_page(page)
        page.get_by_label("Address").fill(gang_url())
        tap(page, "Link the gang")
        expect(page.get_by_text("It is about to be read.")).to_be_visible()

        desk = signed_in(club.host)
        desk.goto(f"/campaigns/{club.pk}/members/")
        tap(desk, "From a roster tool")
        desk.get_by_label("Address").fill(CAMPAIGN_URL)
        tap(desk, "Bring it in")
        expect(desk.get_by_text("It is being read.")).to_be_visible()
        tool.later()
        tool.later()
        expect(desk.locator("#fetched")).to_contain_text("Dust Kings", timeout=20_000)
        check_page(desk)

        with rolling(rest=1):
            club.play(club.a, club.b, scenario="turf-war")
        page.goto(club.campaign.get_absolute_url())
        tap(page, "Tick it off")
        expect(page.locator("#link")).to_contain_text("+20 credits, +")
        expect(page.get_by_text("<b>Moth</b>").first).to_be_visible()
        check_page(page)
        tap(page, "I have entered it")
        expect(page.locator("#link")).not_to_contain_text("+20 credits")
        tool.answers[gang_route()] = munda_gang(credits=170, reputation=2)
        tap(page, "Read it now")
        expect(page.get_by_text("It is about to be read.")).to_be_visible()
        tool.later()

    desk.goto(f"/campaigns/{club.pk}/dashboard/")
    expect(desk.locator("#links")).to_contain_text("grown by 50 more than the campaign paid")
    desk.get_by_text("There is a good reason").click()
    check_page(desk)
    desk.get_by_label("The reason, such as Advancements").fill("Two Advancements")
    tap(desk, "Accept it")
    expect(desk.locator("#links")).not_to_contain_text("grown by")
