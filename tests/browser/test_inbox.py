from playwright.sync_api import expect

from campaigns.notices.inbox import inbox
from campaigns.notices.nudges import link_to
from campaigns.tasks import tick
from tests.support.pages import check_page, tap

NARROW = {"width": 360, "height": 740}


def test_from_the_mail_and_the_inbox(club_on_the_web, signed_in, phone, live_server):
    club = club_on_the_web
    battle = club.report(club.a, club.b)
    club.challenge(club.c, club.b, accept=False)
    tick()
    stranger = phone(live_server, viewport=NARROW, java_script_enabled=False)
    stranger.goto(link_to(inbox(club.b.player)[0]))
    tap(stranger, "Confirm")
    expect(stranger.get_by_role("heading")).to_have_text("Done")
    assert club.fresh(battle).status == "confirmed"

    page = signed_in(club.b.player, viewport=NARROW, color_scheme="dark")
    page.goto(club.campaign.get_absolute_url())
    tap(page, "Inbox 1")
    check_page(page)
    tap(page, "Accept")
    expect(page.get_by_text("You fight Cold Eels.")).to_be_visible()
    tap(page, "Email and calendar")
    page.get_by_label("Your table in a draw").uncheck()
    tap(page, "Save")
    tap(page, "Make a private address")
    expect(page.get_by_label("Your table in a draw")).not_to_be_checked()
    expect(page.get_by_role("link", name="Add to my calendar")).to_be_visible()
    check_page(page)
