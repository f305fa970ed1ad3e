"""`make screenshots`: play a first campaign on a new site, and renew its pictures in the manual."""

import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import find_chromium, pick, tap
from tests.support.site import Site

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE = {"width": 390, "height": 760}


def photograph(page, name, subject=None):
    page.wait_for_load_state()
    if subject:
        subject.evaluate("element => element.scrollIntoView({block: 'center'})")
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    small = picture.quantize(128, method=Image.Quantize.FASTOCTREE)
    small.save(IMAGES / f"first-{name}.png", optimize=True)


def sign_up(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(f"{name.lower()}@example.org")
    page.get_by_label("Password").fill("sump-water-still")
    page.get_by_role("button", name="Sign up").click()


def join(page, link, name, gang, house):
    page.goto(link)
    tap(page, "Sign up to join")
    sign_up(page, name)
    tap(page, "Join the campaign")
    page.get_by_label("Gang name").fill(gang)
    pick(page, "House", house)
    page.get_by_label("Only its figures").check()
    page.get_by_label("Gang rating").fill("980")
    tap(page, "Found the gang")
    expect(page.get_by_role("table")).to_contain_text(gang)


def play(arbitrator, winner, loser):
    arbitrator.goto("/")
    tap(arbitrator, "Sign up")
    sign_up(arbitrator, "Alex")
    tap(arbitrator, "Set up a campaign")
    photograph(arbitrator, "format")
    arbitrator.get_by_role("heading", name="Necromunda (2017)").click()
    arbitrator.get_by_role("heading", name="Turf War", exact=True).click()
    arbitrator.get_by_label("Campaign name").fill("Irontree War")
    arbitrator.get_by_text("How it runs").click()
    pick(arbitrator, "Campaign events", "Chosen by the arbitrator")
    tap(arbitrator, "Create the campaign")

    tap(arbitrator, "Invite players")
    link = arbitrator.get_by_label("Invitation link").input_value()
    photograph(arbitrator, "invite")
    join(winner, link, "Sam", "Ash Rats", "Orlock")
    join(loser, link, "Kim", "Bone Dogs", "Goliath")
    tap(arbitrator, "Back to the checklist")
    photograph(arbitrator, "start", arbitrator.get_by_role("list", name="Before the start"))
    tap(arbitrator, "Start Cycle 1 now")
    expect(arbitrator.get_by_role("status")).to_contain_text("begun")

    winner.reload()
    campaign = winner.url
    tap(winner, "Report a battle")
    pick(winner, "Who did Ash Rats fight?", "Bone Dogs")
    pick(winner, "Did anyone bottle out?", "Bone Dogs")
    expect(winner.locator("#preview")).to_contain_text("bottled out")
    photograph(winner, "report", winner.locator("#preview"))
    with winner.expect_navigation():
        tap(winner, "Send")
    loser.goto(winner.url)
    with loser.expect_navigation():
        tap(loser, "Confirm")

    arbitrator.goto(campaign)
    tap(arbitrator, "Dashboard")
    approve = arbitrator.get_by_role("button", name="Approve", exact=True)
    expect(approve).to_be_visible()
    photograph(arbitrator, "approve", approve)
    approve.click()
    expect(approve).to_have_count(0)
    winner.goto(campaign)
    photograph(winner, "standings", winner.get_by_role("table").first)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        site.serve()
        browser = playwright.chromium.launch(executable_path=find_chromium())
        play(*(browser.new_page(base_url=site.url, viewport=PHONE) for _ in range(3)))


if __name__ == "__main__":
    main()
