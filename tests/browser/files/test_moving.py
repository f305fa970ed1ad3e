"""An arbitrator exports a campaign, imports it, and then leaves the site."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, tap

pytestmark = pytest.mark.browser


def test_export_import_and_delete_the_account(club_on_the_web, signed_in, tmp_path):
    club = club_on_the_web
    page = signed_in(club.host, viewport={"width": 360, "height": 740})
    page.goto(club.campaign.get_absolute_url())
    tap(page, "Downloads")
    check_page(page)
    with page.expect_download() as download:
        tap(page, "Export the campaign")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    page.goto("/")
    tap(page, "Import one")
    file.write_bytes(file.read_text().encode("utf-16"))
    page.get_by_label("The campaign file").set_input_files(file)
    page.get_by_role("button", name="Import it").click()
    expect(page.get_by_text("not text saved as Unicode (UTF-8)")).to_be_visible()
    check_page(page)
    page.get_by_label("How was the file saved?").select_option("utf-16")
    with page.expect_navigation():
        page.get_by_role("button", name="Import it").click()
    expect(page.get_by_label("Claim link for Ash Rats")).to_be_visible()
    check_page(page)

    tap(page, "Account")
    tap(page, "Delete your account")
    expect(page.get_by_text("You are its last arbitrator")).to_be_visible()
    check_page(page)
    page.get_by_label("Type your email address").fill(club.host.email)
    tap(page, "Delete my account")
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
