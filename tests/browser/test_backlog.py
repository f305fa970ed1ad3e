"""An arbitrator comes back to a long queue."""

from playwright.sync_api import expect


def test_approving_a_backlog_goes_on_by_itself(club_on_the_web, signed_in, monkeypatch):
    monkeypatch.setattr("battles.queries.review.PAGE_SIZE", 2)
    monkeypatch.setattr("battles.web.views.dashboard.APPROVED_AT_A_TIME", 1)
    club = club_on_the_web
    for _ in range(3):
        club.confirm(club.report(club.a, club.b))
    page = signed_in(club.host)
    page.goto(f"{club.campaign.get_absolute_url()}dashboard/")
    page.get_by_role("link", name="Later").click()
    expect(page.locator("article")).to_have_count(1)
    page.get_by_role("button", name="Approve 3 confirmed").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Approved 3 reports.")).to_be_visible()
    expect(page.get_by_role("heading", name="Nothing to approve")).to_be_visible()
