"""What was typed is never lost, however the requests fare."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from battles.models import Order
from campaigns.queries import calendar
from tests.support.flaky_network import FlakyNetwork
from tests.support.pages import check_page, pick, tap
from tests.support.signing_in import sign_in_as

pytestmark = pytest.mark.browser

POINTS = "Who scored the most points?"


@pytest.fixture
def club(club_on_the_web):
    return club_on_the_web


@pytest.fixture
def mast(club, live_server):
    with FlakyNetwork(live_server.url) as mast:
        yield mast


@pytest.fixture
def visit(mast, phone):
    def open_page(user, address):
        page = phone(mast, service_workers="block")
        sign_in_as(page, mast, user)
        page.goto(address)
        return page

    return open_page


def answer(page, question, label):
    return page.get_by_role("group", name=question).get_by_label(label, exact=True)


def die(page):
    return page.get_by_label(re.compile("Ash Rats.*most points"))


@pytest.fixture
def report(club, visit):
    """A won Stand-off, with a die and a rating typed."""
    page = visit(club.a.player, f"/campaigns/{club.pk}/report/")
    pick(page, "fight?", club.b.name)
    page.get_by_text("We rolled real dice").click()
    die(page).fill("4")
    page.get_by_text("Earnings, spending and rating").click()
    page.locator(f"#books-{club.a.key}").get_by_label("rating").fill("1234")
    expect(page.locator("#preview")).to_contain_text("1,234")
    return page


def send(page, club):
    tap(page, "Send the report")
    page.wait_for_url(re.compile(r"/battles/\d+/"))
    return club.campaign.battles.get()


def check_typed_counts(club, battle):
    rolls = [roll for roll in club.pending(battle).resolution.dice_source.rolls if roll.thrown]
    assert [list(roll.thrown.faces) for roll in rolls if roll.thrown.origin == "table"] == [[4]]
    assert club.provisional(club.a)["rating"] == 1234


def test_a_mended_date_brings_everything_back(club, report):
    today, day = calendar.today(club.campaign), report.get_by_label("Played on")
    day.fill(str(today + timedelta(days=9)))
    expect(report.locator("#preview")).to_contain_text("That day has not come yet.")
    report.reload()
    day.fill(str(today))
    expect(die(report)).to_have_value("4")
    expect(day).to_be_focused()
    check_page(report)
    check_typed_counts(club, send(report, club))


def test_lost_then_won_keeps_the_die_though_no_answer_comes(club, mast, report):
    pick(report, "do?", "Lost")
    expect(die(report)).to_have_count(0)
    pick(report, "do?", "Won")
    expect(die(report)).to_have_value("4")
    pick(report, "do?", "Lost")
    expect(die(report)).to_have_count(0)
    mast.fault = lambda method, path: "hung" if path.endswith("/report/") else None
    pick(report, "do?", "Won")
    pick(report, POINTS, club.a.name)
    check_typed_counts(club, send(report, club))


def test_with_no_signal_the_ticked_answer_is_stored(club, mast, report):
    mast.fail("dropped")
    pick(report, "do?", "Lost")
    expect(report.locator("#no-signal")).to_be_visible()
    expect(answer(report, POINTS, club.a.name)).to_be_checked()
    tap(report, "Send the report")
    expect(report.locator("#outbox")).to_contain_text("Kept on this phone")
    mast.fail(None)
    report.evaluate("dispatchEvent(new Event('online'))")
    expect(report.locator("#outbox")).to_contain_text("Sent")
    battle = club.campaign.battles.get()
    assert (club.side(battle, club.a).result, battle.answers["most_points"]) == ("loss", club.a.key)
    check_typed_counts(club, battle)


def test_a_tapped_answer_stops_following_and_a_late_page_undoes_nothing(club, mast, report):
    answer(report, POINTS, club.a.name).click()
    mast.fail("hung", "POST")
    with report.expect_request(lambda request: "result=loss" in (request.post_data or "")):
        pick(report, "do?", "Lost")
    rating = report.locator(f"#books-{club.a.key}").get_by_label("rating")
    rating.fill("12")
    mast.cleared.set()
    expect(report.locator("#preview")).not_to_contain_text("1,234")
    report.keyboard.type("50")
    expect(report.locator("#preview")).to_contain_text("1,250")
    expect(answer(report, POINTS, club.a.name)).to_be_checked()
    expect(rating).to_have_value("1250")


def test_a_form_that_cannot_be_sent_stays_on_screen(club, mast, visit):
    battle = club.report(club.a, club.b)
    page = visit(club.b.player, f"/sides/{club.side(battle, club.b).pk}/")
    mast.fail("dropped")
    page.get_by_label("rating").fill("1111")
    with page.expect_event("requestfailed", lambda request: "healthz" in request.url):
        tap(page, "Save")
    expect(page.locator("#offline")).to_be_visible()
    mast.fail(None)
    tap(page, "Save")
    expect(page.get_by_text("are up to date")).to_be_visible()
    assert club.provisional(club.b)["rating"] == 1111


def test_back_returns_to_what_was_typed_and_its_preview(club, visit):
    battle = club.report(club.a, club.b)
    page = visit(club.b.player, f"/battles/{battle.pk}/amend/")
    before = page.locator("#preview").inner_text()
    pick(page, "do?", "Won")
    expect(page.locator("#preview")).not_to_have_text(before, use_inner_text=True)
    after = page.locator("#preview").inner_text()
    page.get_by_role("link", name="Log", exact=True).first.click()
    page.wait_for_url(re.compile("/log/"))
    page.go_back()
    expect(answer(page, "do?", "Won")).to_be_checked()
    expect(page.locator("#preview")).to_have_text(after, use_inner_text=True)


def test_the_challenges_button_keeps_the_focus_when_the_form_is_updated(club, visit):
    page = visit(club.a.player, f"/campaigns/{club.pk}/challenges/new/")
    page.locator("#send").evaluate("button => button.dataset.old = ''")
    page.get_by_label("A few words").fill("Come on, then")
    page.keyboard.press("Tab")
    expect(page.locator("#send:not([data-old])")).to_be_focused()


def test_presses_wait_their_turn_and_a_dropped_one_is_named(club, mast, visit):
    gang = club.muster("Moles", "orlock", "leader")
    page = visit(gang.player, f"/gangs/{gang.pk}/shop/")
    page.locator("#wares-house-list-pistols > summary").click()
    bought = Order.objects.filter(gang=gang, verb="buy")
    autogun, stub_gun = (
        page.get_by_role("button", name=f"Buy {n}").first for n in ("Autogun", "Stub gun")
    )
    mast.fail("hung", "POST")
    autogun.dblclick()
    stub_gun.click()
    expect(stub_gun).to_be_disabled()
    mast.cleared.set()
    expect(page.get_by_role("status")).to_have_count(2)
    expect(stub_gun).to_be_enabled()
    assert bought.count() == 2

    mast.fail("unanswered", "POST")
    autogun.click()
    expect(page.locator("#offline")).to_contain_text("Press again: Buy Autogun.")
    mast.fail(None)
    autogun.click()
    expect(page.locator("#offline")).to_be_hidden()
    assert bought.count() == 3


def test_approving_one_report_keeps_the_reason_typed_for_another(club, mast, visit):
    first, second = club.report(club.a, club.b), club.report(club.c, club.join("Newts"))
    for battle in (first, second):
        club.confirm(battle)
    page = visit(club.host, f"/campaigns/{club.pk}/dashboard/")
    reason = page.locator(f"#reason-{second.pk}")
    mast.fail("hung", "POST")
    page.locator(f"form[action*='/battles/{first.pk}/approve']").get_by_role("button").click()
    page.locator("details", has=reason).locator("summary").click()
    reason.fill("Wrong scenario")
    mast.cleared.set()
    expect(page.locator(f"#reason-{first.pk}")).to_have_count(0)
    expect(reason).to_be_visible()
    expect(reason).to_have_value("Wrong scenario")


def test_saving_one_form_keeps_what_was_typed_in_another(club, visit):
    page = visit(club.host, f"/campaigns/{club.pk}/newsletter/next/")
    editorial, unsaved = page.get_by_label("Editorial", exact=True), page.locator("#unsaved")
    editorial.fill("Paint your models.")
    page.get_by_text("Press day:").click()
    page.get_by_label("Day", exact=True).select_option("Friday")
    tap(page, "Set the day")
    expect(page.get_by_text("Issues go on Friday")).to_be_visible()
    expect(editorial).to_have_value("Paint your models.")
    expect(unsaved).to_be_visible()
    tap(page, "Save the editorial")
    expect(page.locator("#proof")).to_contain_text("Paint your models.")
    expect(unsaved).to_be_hidden()


def test_what_was_typed_outlasts_a_page_that_asks_first(club, visit):
    page = visit(club.host, f"/campaigns/{club.pk}/members/")
    page.get_by_text("Send it by email").click()
    addresses = page.locator("details", has_text="Send it by email").get_by_role("textbox").first
    addresses.fill("jo@example.org")
    page.locator("summary", has_text="Manage").last.click()
    tap(page, "Remove from the campaign")
    tap(page, "Yes, go ahead")
    expect(addresses).to_have_value("jo@example.org")
    expect(addresses).to_be_visible()


def test_going_back_from_a_page_that_asks_first_keeps_the_reason(club, visit):
    battle = club.report(club.a, club.b)
    page = visit(club.host, battle.get_absolute_url())
    form = page.locator("form", has=page.locator("[name=reject]"))
    form.evaluate("form => form.closest('details')?.setAttribute('open', '')")
    form.locator("[name=reason]").fill("Wrong crews")
    form.locator("[name=reject]").click()
    page.get_by_role("link", name="No, go back").click()
    expect(form.locator("[name=reason]")).to_have_value("Wrong crews")
    form.locator("[name=reject]").click()
    tap(page, "Yes, go ahead")
    assert club.fresh(battle).steps.last().reason == "Wrong crews"
