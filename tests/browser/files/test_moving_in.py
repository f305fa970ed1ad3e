import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.support.club import person
from tests.support.pages import check_page, tap
from tests.support.under_way import GANGS, RESULTS, TERRITORIES, map_picture

pytestmark = pytest.mark.browser


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_an_eight_gang_club_moves_in_at_cycle_4_with_its_own_map(club_on_the_web, signed_in):
    club, forms = club_on_the_web, []
    club.host = person("Ida")
    page = signed_in(club.host)
    page.on("request", lambda request: request.method == "POST" and forms.append(request.url))
    page.goto("/campaigns/new/?format=campaign-2026")
    page.get_by_label("Campaign name").fill("Sump City")
    tap(page, "Create the campaign")
    tap(page, "Bring a campaign that is under way")
    club.pk = Campaign.objects.get(name="Sump City").pk

    page.get_by_label("Start at").select_option("4")
    page.get_by_label("Gangs: upload").set_input_files(file("gangs.csv", GANGS.encode("utf-8-sig")))
    page.get_by_label("Territories: or paste").fill(TERRITORIES)
    page.get_by_label("Past results: upload").set_input_files(file("games.csv", RESULTS.encode()))
    page.get_by_text("Choose the unclaimed pool").click()
    page.get_by_label("Old Ruins").fill("1")
    tap(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("Unclaimed (3)")
    expect(page.locator("#preview")).to_contain_text("Sump Pirates · Zoë")
    check_page(page)
    tap(page, "Move in, and open")

    page.get_by_label("A picture of the map").set_input_files(file("map.png", map_picture()))
    tap(page, "Upload the picture")
    picture = page.get_by_role("img", name="The club's map")
    size = picture.bounding_box()
    middle = {"x": size["width"] / 2, "y": size["height"] / 4}
    page.get_by_role("button", name="Hangman's Rest").drag_to(picture, target_position=middle)
    page.get_by_role("button", name="Old Sparky").click()
    for n in range(page.locator("#tray .pin").count() - 1):
        spot = {
            "x": size["width"] * (0.1 + n % 6 * 0.16),
            "y": size["height"] * (0.45 + n // 6 * 0.22),
        }
        picture.click(position=spot)
    page.locator("#tray .pin").press("ArrowUp")
    page.keyboard.press("Shift+ArrowUp")
    page.get_by_text("Names, notes and positions").click()
    page.get_by_text("Old Sparky (Generatorium) ·").click()
    page.get_by_role("group", name="Old Sparky").last.get_by_label("Note").fill("It hums.")
    check_page(page)
    tap(page, "Save the map")
    expect(page.get_by_text("The map is saved")).to_be_visible()
    assert len(forms) <= 6
    assert club.campaign.cycle == 4
    assert not club.campaign.landmarks.filter(across=None).exists()
    pin = club.campaign.landmarks.get(name="Hangman's Rest").pin
    assert pin == (pytest.approx(500, abs=5), pytest.approx(250, abs=5))
    expect(page.locator("#plan image")).to_be_visible()
    page.get_by_role("link", name="Old Sparky (Generatorium), held by Glass Widows").click()
    expect(page.locator(".sheet")).to_contain_text("It hums.")
    expect(page.locator(".sheet")).to_contain_text("Claimed by Glass Widows")
    check_page(page)

    # Cycle 4 is the Downtime, so the next battle for a Territory is in Cycle 5.
    club.next_cycle()
    dogs, widows = (club.campaign.gangs.get(name=name) for name in ("Sump Dogs", "Glass Widows"))
    stake = club.campaign.landmarks.get(name="Old Sparky").key
    scenario = next(each.slug for each in club.campaign.rules.scenarios if not each.hidden)
    club.approve(club.report(dogs, widows, scenario=scenario, stake=stake, by=club.host))
    club.next_cycle()
    page.reload()
    expect(page.locator(".sheet")).to_contain_text("Taken by Sump Dogs from Glass Widows")

    page.goto(f"/campaigns/{club.pk}/newsletter/next/")
    tap(page, "Send it now")
    expect(page.get_by_text("Issue 1 is on its way.")).to_be_visible()
    page.goto(f"/campaigns/{club.pk}/newsletter/1/")
    expect(page.locator("main")).to_contain_text("Sump Dogs beat Glass Widows")
    expect(page.locator("main")).to_contain_text(
        "Sump Dogs take Old Sparky (Generatorium) from Glass Widows"
    )
    expect(page.locator("main")).not_to_contain_text("imported")
    expect(page.locator("main")).not_to_contain_text("Precinct 13 beat")
