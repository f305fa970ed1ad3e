import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from tests.support.imports import newcomer, yaktribe

pytestmark = pytest.mark.browser


def upload(page, file):
    chosen = {"name": file.name, "mimeType": "application/json", "buffer": file.read()}
    page.get_by_label("Upload a file").set_input_files(chosen)
    page.get_by_role("button", name="Preview").click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_player_imports_and_an_arbitrator_approves_the_update(club_on_the_web, signed_in):
    club = club_on_the_web
    page = signed_in(newcomer(club), viewport={"width": 360, "height": 740})
    page.goto(f"/campaigns/{club.pk}/found/")
    page.get_by_role("link", name="Import it").click()
    upload(page, yaktribe())
    expect(page.get_by_text("Equipment: Sump Lantern")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Import", exact=True).click()
    upload(page, yaktribe(credits=90))
    page.get_by_role("button", name="Send for approval").click()
    expect(page.get_by_text("An update waits")).to_be_visible()

    desk = signed_in(club.host)
    desk.goto(f"/campaigns/{club.pk}/dashboard/")
    expect(desk.get_by_text("Credits 40 → 90")).to_be_visible()
    desk.get_by_role("button", name="Approve the update").click()
    expect(desk.get_by_text("Rust Drillers are updated.")).to_be_visible()
    assert club.campaign.gangs.get(name="Rust Drillers").state["credits"] == 90


def test_a_player_picks_a_roster_out_of_several(club_on_the_web, signed_in):
    club = club_on_the_web
    page = signed_in(newcomer(club), viewport={"width": 390, "height": 740})
    page.goto(f"/campaigns/{club.pk}/import/")
    rows = (
        b"Gang,House,Name,Type,Cost,Sv\nOwls,Escher,Vex,Leader,200,5+\nMoles,Orlock,Pit,Leader,150,"
    )
    upload(page, SimpleUploadedFile("rosters.csv", rows))
    expect(page.get_by_text("several gangs: Owls and Moles")).to_be_visible()
    page.get_by_label("Import only the gang called").fill("Moles")
    page.get_by_role("button", name="Update the preview").last.click()
    expect(page.get_by_text("The column “Sv” is not read")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Moles", exact=True)).to_be_visible()
