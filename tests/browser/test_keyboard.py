import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

MOST_TABS = 40

HAS_RING = """(control) => {
  const shown = control.matches(".pick input") ? control.nextElementSibling : control;
  return getComputedStyle(shown).outlineStyle !== "none";
}"""


def press_on(control, key):
    """Tab to a control, which must show that it has the focus, and press a key there."""
    expect(control).to_be_visible()
    for _ in range(MOST_TABS):
        if control.evaluate("(control) => control === document.activeElement"):
            break
        control.page.keyboard.press("Tab")
    expect(control).to_be_focused()
    expect(control).to_be_in_viewport()
    assert control.evaluate(HAS_RING)
    control.page.keyboard.press(key)


def test_a_battle_is_reported_confirmed_and_approved_by_keyboard(club_on_the_web, signed_in):
    club = club_on_the_web
    reporter, opponent, host = (
        signed_in(user, service_workers="block")
        for user in (club.a.player, club.b.player, club.host)
    )

    reporter.goto(f"/campaigns/{club.pk}/")
    press_on(reporter.get_by_role("link", name="Skip to the page"), "Enter")
    press_on(reporter.get_by_role("link", name="Report a battle"), "Enter")
    foe = reporter.get_by_role("group", name="Who did Ash Rats fight?").get_by_label("Bone Dogs")
    press_on(foe, "Space")
    # The questions are replaced after each answer, and the focus must outlive that.
    expect(reporter.get_by_role("group", name="Did anyone bottle out?")).to_be_visible()
    expect(foe).to_be_focused()
    with reporter.expect_response("**/report/"):
        press_on(reporter.get_by_label("Won", exact=True), "ArrowRight")
    expect(reporter.locator("#result [value=draw][checked]")).to_be_focused()
    press_on(reporter.get_by_role("button", name="Send the report"), "Enter")
    expect(reporter.get_by_text("Awaits confirmation")).to_be_visible()

    opponent.goto(f"/campaigns/{club.pk}/")
    press_on(opponent.get_by_role("button", name="Confirm"), "Enter")
    expect(opponent.get_by_role("status")).to_have_text("Confirmed.")
    # The button has gone, so the reader goes on from the message.
    expect(opponent.get_by_role("status")).to_be_focused()

    host.goto(f"/campaigns/{club.pk}/")
    press_on(host.get_by_role("link", name="Dashboard", exact=True), "Enter")
    press_on(host.get_by_role("button", name="Approve", exact=True), "Space")
    expect(host.get_by_role("heading", name="Nothing to approve")).to_be_visible()

    assert [club.approved(gang)["draws"] for gang in (club.a, club.b)] == [1, 1]


def test_hiring_leaves_the_focus_on_its_button(club_on_the_web, signed_in):
    gang = club_on_the_web.muster("Moles", "orlock", "leader")
    page = signed_in(gang.player, service_workers="block")
    page.goto(gang.get_absolute_url())
    hire = page.get_by_role("button", name="Hire Ganger")
    press_on(hire, "Enter")
    expect(page.locator(".purse")).to_contain_text("Fighters 2")
    expect(hire).to_be_focused()
