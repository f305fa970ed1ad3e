"""The arbitrator's dashboard and a battle's page, on a phone."""

from playwright.sync_api import expect

from battles.models import Side
from tests.support.pages import check_page


def test_four_reports_fit_two_screens_and_their_details_unfold(club_on_the_web, signed_in):
    club = club_on_the_web
    names = ("The Sump Street Irregulars", "Daughters of the Long Dark", "Newts", "Grimwater Kings")
    gangs = [club.a, club.b, club.c, *map(club.join, names), club.muster("Moles", "orlock")]
    pairs = list(zip(gangs[::2], gangs[1::2], strict=True))
    fallen = {f"out.{gangs[-1].key}": gangs[-1].crew[1:]}
    battles = [club.report(*pair, scenario="border-dispute") for pair in pairs[:3]]
    battles.append(club.report(*pairs[3], answers=fallen))
    for battle in battles[:2]:
        club.confirm(battle)

    opponent = signed_in(gangs[-1].player)
    opponent.goto(battles[3].get_absolute_url())
    expect(opponent.get_by_text("of Moles went Out of Action.")).to_be_visible()
    with opponent.expect_response("**/seen/"):
        opponent.get_by_role("button", name="Confirm: that is").scroll_into_view_if_needed()
    assert Side.objects.exclude(told_at=None).get().gang == gangs[-1]
    check_page(opponent)

    page = signed_in(club.host)
    page.goto(f"{club.campaign.get_absolute_url()}dashboard/")
    cards = page.locator("article")
    expect(cards).to_have_count(4)
    last = cards.last.bounding_box()
    assert last["y"] + last["height"] <= 1600
    expect(cards.last).to_contain_text("their silence confirms it on")
    cards.last.get_by_text("Details").click()
    expect(cards.last.get_by_role("link", name="Amend")).to_be_visible()
    expect(page.locator(".outcome")).to_have_count(1)
    check_page(page)

    club.order(club.a, "accounts", spent=10)
    cards.first.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("has changed")
    cards.first.get_by_role("button", name="Approve").click()
    expect(cards).to_have_count(3)
    cards.last.scroll_into_view_if_needed()
    expect(cards.last.get_by_role("link", name="Amend")).to_be_visible()
