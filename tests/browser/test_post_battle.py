from playwright.sync_api import expect

from tests.support.dice import rolling
from tests.support.pages import check_page, tap


def test_the_doc_comes_first_and_a_death_is_said_before_it_is_done(club_on_the_web, signed_in):
    club = club_on_the_web
    gang = club.muster("Moles", "orlock")
    name = club.card(gang, gang.crew[2]).name
    with rolling(6, 2, 1, 1):
        battle = club.report(
            club.a, gang, scenario="ambush", answers={f"out.{gang.key}": [gang.crew[2]]}
        )
    page = signed_in(gang.player)
    page.goto(battle.get_absolute_url())
    tap(page, "Your gang's next steps")
    expect(page.get_by_role("heading", name="1. The Doc")).to_be_visible()
    check_page(page)
    tap(page, "See the Doc")
    page.get_by_label("Nobody: let them die").check()
    expect(page.locator("#result")).to_contain_text(f"{name}: died untreated")
    check_page(page)
    tap(page, "Medical Escort")
    expect(page.get_by_role("status")).to_contain_text("died untreated")
    expect(page.get_by_role("heading", name="1. Post-battle actions")).to_be_visible()

    page.goto(f"/gangs/{gang.pk}/edit/")
    tap(page, "Retire the gang")
    expect(page.get_by_role("heading", name="Retire Moles?")).to_be_visible()
    check_page(page)
    tap(page, "Yes, go ahead")
    expect(page.get_by_role("button", name="Bring the gang back")).to_be_visible()
