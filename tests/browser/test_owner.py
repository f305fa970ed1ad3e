import pytest
from playwright.sync_api import expect

from campaigns.accounts import owners
from tests.support.club import person
from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser


def test_the_owner_lets_a_locked_out_player_back_in(club_on_the_web, signed_in, phone, live_server):
    player = club_on_the_web.a.player
    page = signed_in(owners.add_owner("owner@example.org")[0])
    page.goto("/")
    tap(page, "Run this site")
    pick(page, "Who may sign up?", "Closed")
    tap(page, "Save")
    check_page(page)
    tap(page, "Accounts")
    tap(page, player.first_name)
    page.get_by_label("The right address").fill("right@example.org")
    tap(page, "Correct the address")
    tap(page, "Make a sign-in link")
    check_page(page)
    link = page.get_by_label("Copy it now").input_value()

    theirs = phone(live_server)
    theirs.goto(link[link.index("/accounts/") :])
    check_page(theirs)
    theirs.get_by_label("New password").fill("sump-water-still")
    theirs.get_by_role("button", name="Sign in").click()
    tap(theirs, "Account")
    expect(theirs.get_by_text("You sign in as right@example.org.")).to_be_visible()
    expect(theirs.get_by_text("Corrected an address")).to_be_visible()


def test_what_cannot_be_undone_asks_first(club_on_the_web, signed_in):
    player = club_on_the_web.a.player
    page = signed_in(owners.add_owner("owner@example.org")[0])
    page.goto(f"/owner/accounts/{player.pk}/")
    page.get_by_role("button", name="Reset access").click()
    expect(page.get_by_text("This cannot be undone.")).to_be_visible()

    page.goto(f"/owner/accounts/{person('Spammer').pk}/")
    expect(page.get_by_label("It is spam")).to_have_css("opacity", "1")
    check_page(page)
