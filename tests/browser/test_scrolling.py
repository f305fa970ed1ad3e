"""Updating part of a page leaves the reader where they were."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import pick

pytestmark = pytest.mark.browser


def centred(control):
    control.evaluate("element => element.scrollIntoView({block: 'center'})")
    return control.bounding_box()["y"]


def test_an_answer_stays_under_the_thumb_and_an_approval_keeps_the_page_still(
    club_on_the_web, signed_in
):
    club = club_on_the_web
    ours, theirs = club.muster("Deep Moles", "orlock"), club.muster("Red Hands", "goliath")
    page = signed_in(ours.player)
    page.goto(f"/campaigns/{club.pk}/report/")
    pick(page, "fight?", "Red Hands")
    name = club.card(theirs, theirs.crew[2]).name
    answer = page.get_by_role("group", name="Who of Red Hands went Out of Action?")
    answer = answer.get_by_label(name, exact=True)
    before = centred(answer)
    answer.check()
    expect(page.locator("#preview")).to_contain_text("Lasting Injury")
    assert answer.bounding_box()["y"] == pytest.approx(before, abs=1)

    for one, other in ((club.a, club.b), (club.c, ours), (theirs, club.join("Dust Kings"))):
        club.report(one, other)
    page = signed_in(club.host, viewport={"width": 390, "height": 600})
    page.goto(f"/campaigns/{club.pk}/dashboard/")
    buttons = page.get_by_role("button", name="Approve", exact=True)
    centred(buttons.last)
    before = page.evaluate("scrollY")
    buttons.last.click()
    expect(buttons).to_have_count(2)
    assert page.evaluate("scrollY") == before > 0
