import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, enter_code, pick, tap
from tests.support.site import Site, eventually

pytestmark = [pytest.mark.browser, pytest.mark.processes]

PASSWORD = "sump-water-still"


def sign_up(page, name, mailbox=None, password=""):
    address = f"{name.lower()}@example.org"
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(address)
    page.get_by_label("Password").fill(password)
    check_page(page)
    page.get_by_role("button", name="Sign up").click()
    if mailbox:
        enter_code(page, mailbox.wait_for(address))


def ticks(page):
    return page.get_by_role("list", name="Before the start").get_by_text("Done:")


def join(page, link, name, mailbox, gang, house):
    page.goto(link)
    check_page(page)
    tap(page, "Sign up to join")
    sign_up(page, name, mailbox)
    tap(page, "Join the campaign")
    page.get_by_label("Gang name").fill(gang)
    pick(page, "House", house)
    page.get_by_label("Only its figures").check()
    page.get_by_label("Gang rating").fill("980")
    check_page(page)
    tap(page, "Found the gang")
    expect(page.get_by_role("table")).to_contain_text(gang)


def test_from_the_first_invitation_to_the_newsletter(site, mailbox, phone):
    site.serve()
    host, winner, loser = phone(site), phone(site), phone(site, color_scheme="dark")
    host.goto("/")
    tap(host, "Sign up")
    sign_up(host, "Host", mailbox, PASSWORD)
    tap(host, "Set up a campaign")
    check_page(host)
    host.get_by_role("heading", name="Necromunda (2017)").click()
    host.get_by_role("heading", name="Turf War", exact=True).click()
    host.get_by_label("Campaign name").fill("Irontree War")
    host.get_by_text("How it runs").click()
    pick(host, "Campaign events", "Chosen by the arbitrator")
    check_page(host)
    tap(host, "Create the campaign")
    expect(ticks(host)).to_have_count(1)
    check_page(host)

    tap(host, "Invite players")
    host.get_by_text("Send it by email").click()
    host.get_by_label("Email addresses").fill("winner@example.org")
    check_page(host)
    tap(host, "Send invitations")
    invitation = mailbox.wait_for("winner@example.org", "invited").get_content()
    mailbox.received.clear()
    join(winner, re.search(r"http\S+", invitation)[0], "Winner", mailbox, "Ash Rats", "Orlock")
    link = host.get_by_label("Invitation link").input_value()
    join(loser, link, "Loser", mailbox, "Bone Dogs", "Goliath")
    tap(host, "Back to the checklist")
    expect(ticks(host)).to_have_count(3)
    tap(host, "Start Cycle 1 now")
    expect(host.get_by_role("status")).to_contain_text("begun")

    winner.reload()
    expect(winner.get_by_role("link", name="Report a battle")).to_be_in_viewport()
    tap(winner, "Report a battle")
    pick(winner, "Who did Ash Rats fight?", "Bone Dogs")
    pick(winner, "Did anyone bottle out?", "Bone Dogs")
    preview = winner.locator("#preview")
    expect(preview).to_contain_text("Reputation 1 → 4: most points +2, first meeting +1")
    winner.get_by_text("Add a story").click()
    winner.get_by_label("Story").fill("They ran for the sump.")
    winner.get_by_text("We rolled real dice").click()
    winner.get_by_label("Ash Rats: Credits").fill("5")
    expect(preview).to_contain_text("Credits 20 → 70")
    winner.reload()
    expect(winner.get_by_label("Story")).to_have_value("They ran for the sump.")
    expect(preview).to_contain_text("Credits 20 → 70")
    check_page(winner)
    tap(winner, "Send the report")
    expect(winner.get_by_text("Awaits confirmation")).to_be_visible()

    loser.reload()
    check_page(loser)
    tap(loser, "See it all")
    check_page(loser)
    tap(loser, "Confirm: that is what happened")
    tap(loser, "Your earnings")
    loser.get_by_label("Credits spent").fill("20")
    loser.get_by_label("Gang rating now").fill("1000")
    expect(loser.locator("#preview")).to_contain_text("Rating 980 → 1,000")
    check_page(loser)
    tap(loser, "Save")
    expect(loser.get_by_text("Confirmed, awaits approval")).to_be_visible()

    host.reload()
    check_page(host)
    host.get_by_role("button", name="Approve", exact=True).click()
    expect(host.get_by_role("heading", name="Nothing to approve")).to_be_visible()
    tap(host, "Settings")
    pick(host, "Campaign events", "Rolled at the start of each Cycle")
    tap(host, "Save the settings")
    host.get_by_text("Advance, extend or pause").click()
    tap(host, "Open Cycle 2 now")
    tap(host, "Yes, go ahead")
    expect(host.get_by_text("Cycle 2 of 6")).to_be_visible()
    tap(winner, "Standings")
    event = winner.locator(".event h2").first.text_content()
    expect(winner.get_by_role("row", name="Ash Rats")).to_contain_text("won 1 of 1")

    tap(host, "Preview the newsletter")
    host.get_by_label("Editorial").fill("Well fought, all.")
    check_page(host)
    tap(host, "Send it now")
    mail = mailbox.wait_for("loser@example.org", "issue 1")
    html = mail.get_body(["html"]).get_content()
    for words in ("Ash Rats beat Bone Dogs", "They ran for the sump.", "Well fought, all.", event):
        assert words in html
        assert words.upper() in mail.get_body(["plain"]).get_content().upper()
    eventually(lambda: len([m for m in mailbox.received if "issue 1" in m["Subject"]]) == 3, "all")

    reader = phone(site, color_scheme="dark")
    reader.set_content(html)
    check_page(reader)
    tap(reader, "Unsubscribe")
    check_page(reader)
    tap(reader, "Unsubscribe")
    expect(reader.get_by_role("heading")).to_have_text("You are unsubscribed")

    mailbox.received.clear()
    reader.goto("/accounts/login/")
    check_page(reader)
    tap(reader, re.compile("sign-in code"))
    reader.get_by_label("Email").fill("loser@example.org")
    tap(reader, "Request Code")
    enter_code(reader, mailbox.wait_for("loser@example.org"))
    tap(reader, "Irontree War")
    tap(reader, "News")
    expect(reader.get_by_text("You get no newsletter by email.")).to_be_visible()
    assert "agrees" in site.run("verify").stdout


def test_with_no_mail_server_and_no_scripts(tmp_path, phone):
    with Site(tmp_path) as site:
        page = phone(site.serve(), java_script_enabled=False)
        page.goto("/accounts/signup/")
        for label, value in (("name", "Host"), ("Email", "h@example.org"), ("Password", PASSWORD)):
            page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Sign up").click()
        tap(page, "Set up a campaign")
        page.get_by_role("heading", name="Necromunda (2017)").click()
        page.get_by_role("heading", name="Turf War", exact=True).click()
        page.get_by_label("Campaign name").fill("Paper War")
        tap(page, "Create the campaign")
        for gang in ("Ash Rats", "Bone Dogs"):
            tap(page, "Add a gang")
            page.get_by_label("Gang name").fill(gang)
            pick(page, "House", "Escher")
            page.get_by_label("Only its figures").check()
            tap(page, "Found the gang")
        tap(page, "Back to the checklist")
        expect(ticks(page)).to_have_count(3)
        tap(page, "Start Cycle 1 now")
        expect(page.get_by_text("mail is kept as files")).to_be_visible()
        tap(page, "report a battle for them")
        pick(page, "fight?", "Bone Dogs")
        tap(page, "Update the questions")
        pick(page, "How did Ash Rats do?", "Lost")
        tap(page, "Update the questions")
        tap(page, "Send the report")
        expect(page.get_by_text("Bone Dogs scored the most points.")).to_be_visible()
        page.goto("/campaigns/1/newsletter/next/")
        tap(page, "Send it now")
        eventually(lambda: list((tmp_path / "data" / "mail").glob("*.eml")), "the mail file")


def test_the_demo_in_both_themes(demo, phone):
    pages = ["", "dashboard/", "battles/", "log/", "members/", "newsletter/1/", "settings/"]
    paths = [f"/campaigns/1/{page}" for page in pages]
    paths += ["/gangs/1/", "/gangs/1/edit/", "/gangs/1/adjust/", "/battles/1/", "/account/"]
    paths += ["/gangs/1/hire/", "/gangs/1/print/", "/gangs/10/", "/campaigns/1/memorial/"]
    for scheme, width in (("light", 360), ("dark", 1280)):
        page = phone(demo, color_scheme=scheme, viewport={"width": width, "height": 800})
        page.goto("/")
        check_page(page)
        tap(page, "Sign in as the arbitrator")
        expect(page.get_by_text("4 reports are waiting")).to_be_visible()
        for path in paths:
            assert page.goto(path).status == 200
            check_page(page)
    assert demo.request("/", headers={"Host": "turf.example.org"})[0] == 400
