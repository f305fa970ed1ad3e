"""`make screenshots`: renew the pictures of a first campaign, and the README's of the demo."""

import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.pages import find_chromium, pick, tap
from tests.support.site import Site

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE = {"width": 390, "height": 760}
DESK = {"width": 1200, "height": 860}


def view_of(page, subject=None, block="center"):
    page.wait_for_load_state("networkidle")
    if subject:
        subject.evaluate("(element, block) => element.scrollIntoView({block})", block)
    return Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def save(picture, name):
    small = picture.quantize(128, method=Image.Quantize.FASTOCTREE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def photograph(page, name, subject=None):
    save(view_of(page, subject), f"first-{name}")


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
        tap(loser, "Confirm: that is what happened")

    arbitrator.goto(campaign)
    tap(arbitrator, "Dashboard")
    approve = arbitrator.get_by_role("button", name="Approve", exact=True)
    expect(approve).to_be_visible()
    photograph(arbitrator, "approve", approve)
    approve.click()
    expect(approve).to_have_count(0)
    winner.goto(campaign)
    photograph(winner, "standings", winner.get_by_role("table").first)


def show_the_report_form(page):
    page.goto("/")
    tap(page, "Sign in as the player")
    page.goto("/campaigns/1/report/")
    pick(page, "fight?", "Ash Saints")
    expect(page.locator("#preview")).to_contain_text("Ash Saints")
    views = [view_of(page, page.locator("body"), "start")]
    fallen = page.get_by_role("group", name="Who of Ash Saints went Out of Action?")
    fallen.locator("label").last.click()
    page.get_by_role("group", name="Who took out").locator("label").nth(1).click()
    expect(page.locator("#preview")).to_contain_text("Lasting Injury")
    views += [view_of(page, fallen, "start"), view_of(page, page.locator("footer"), "end")]
    picture = Image.new("RGB", (DESK["width"], DESK["height"]), "#6b6252")
    for number, view in enumerate(views):
        picture.paste(view, (number * (view.width + 15), 0))
    save(picture, "report")


def show_the_desk(page):
    page.goto("/")
    tap(page, "Sign in as the arbitrator")
    for name, path in (("dashboard", "dashboard"), ("map", "map"), ("newsletter", "newsletter/3")):
        page.emulate_media(color_scheme="light" if name == "newsletter" else "dark")
        page.goto(f"/campaigns/1/{path}/")
        save(view_of(page), name)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        with Site(Path(folder)) as site:
            site.serve()
            play(*(browser.new_page(base_url=site.url, viewport=PHONE) for _ in range(3)))
        with Site(Path(folder)) as site:
            open_page = partial(browser.new_page, base_url=site.serve("--demo").url)
            show_the_report_form(open_page(viewport=DESK | {"width": 390}, color_scheme="dark"))
            show_the_desk(open_page(viewport=DESK))


if __name__ == "__main__":
    main()
