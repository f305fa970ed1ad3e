import pytest
from playwright.sync_api import expect

from campaigns import tasks
from campaigns.transfer import importing
from tests.support.transfer import export

pytestmark = pytest.mark.browser


def test_a_long_import_shows_a_bar_and_then_its_players(club_on_the_web, signed_in, monkeypatch):
    monkeypatch.setattr(importing, "PATIENCE_SECONDS", 0)
    content, page = export(club_on_the_web.campaign), signed_in(club_on_the_web.host)
    page.set_default_timeout(120_000)
    page.goto("/campaigns/import/")
    file = {"name": "war.json", "mimeType": "application/json", "buffer": content}
    page.get_by_label("The campaign file").set_input_files(file)
    page.get_by_role("button", name="Import it").click()
    page.get_by_role("progressbar").wait_for()

    tasks.tick()

    page.wait_for_url("**/members/")
    expect(page.get_by_text("Test War is imported")).to_be_visible()
