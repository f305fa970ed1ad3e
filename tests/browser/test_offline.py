"""A club's basement: what opens there, and what becomes of a report written there."""

import itertools
import json
import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from battles.models import Draft
from battles.queries.preview import preview
from battles.web.views import offline
from rules.engine.facts import Facts
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Resolution
from tests.support.benches.city import CityClub, block
from tests.support.club import OPPOSITE
from tests.support.flaky_network import FlakyNetwork
from tests.support.pages import check_page, pick, tap
from tests.support.signing_in import sign_in_as
from tests.support.site import eventually

pytestmark = pytest.mark.browser


@pytest.fixture
def club(club_on_the_web):
    club_on_the_web.home = club_on_the_web.campaign.get_absolute_url()
    return club_on_the_web


@pytest.fixture
def mast(club, live_server):
    with FlakyNetwork(live_server.url) as mast:
        yield mast


@pytest.fixture
def arrive(mast, phone):
    """Opens the phone of a player who has seen only the home page, and waits for its copies."""

    def open_phone(gang, **options):
        page = phone(mast, **options)
        sign_in_as(page, mast, gang.player)
        page.goto("/")
        eventually(lambda: len(kept(page, "pages")) == 3, "the pages to be kept")
        return page

    return open_phone


def kept(page, shelf):
    return page.evaluate("shelf => store.all(shelf)", shelf)


def reconnect(mast, *pages):
    mast.fail(None)
    for page in pages:
        page.evaluate("dispatchEvent(new Event('online'))")


def write(page, club, mast, foe="Bone Dogs", story="In the dark."):
    mast.fail("dropped")
    page.goto(f"{club.home}report/")
    pick(page, "fight?", foe)
    page.get_by_text("Add a story").click()
    page.get_by_label("Story").fill(story)


def send(page):
    tap(page, "Send the report")
    expect(page.locator("#outbox")).to_contain_text("Kept on this phone")


def test_a_report_written_offline_is_one_battle(club, mast, arrive):
    ours, theirs = club.muster("Deep Moles", "orlock"), club.muster("Red Hands", "goliath")
    victim, killer = club.card(theirs, theirs.crew[0]), club.card(ours, ours.crew[2])
    page = arrive(ours, viewport={"width": 360, "height": 740})
    mast.fail("dropped")
    page.context.set_offline(True)

    page.goto(f"{club.home}log/")
    expect(page.get_by_role("heading", name="No signal")).to_be_visible()
    tap(page, "Deep Moles")
    expect(page.locator("#kept")).to_contain_text("This copy was kept on")
    expect(page.get_by_role("heading", name=killer.name)).to_be_visible()
    tap(page, "Standings")
    tap(page, "Report a battle")
    pick(page, "fight?", "Red Hands")
    page.get_by_label("Scenario").select_option("sabotage")
    pick(page, "Who attacked?", "Red Hands")
    pick(page, "bottle out?", "Red Hands")
    pick(page, "Who of Red Hands went Out of Action?", victim.name)
    pick(page, f"Who took out {victim.name}?", killer.name)
    page.get_by_text("Add a story").click()
    page.get_by_label("Story").fill("<b>Two floors</b> down.")
    page.reload()
    expect(page.get_by_label("Story")).to_have_value("<b>Two floors</b> down.")
    check_page(page)
    send(page)

    other = page.context.new_page()
    other.goto(club.home)
    expect(other.locator("#outbox")).to_contain_text("Deep Moles against Red Hands")
    assert not club.campaign.battles.exists()
    mast.fail(None)
    page.context.set_offline(False)
    for tab in (page, other):
        expect(tab.locator("#outbox")).to_contain_text("Sent")
    tap(page, "See the battle")
    expect(page.get_by_text("<b>Two floors</b> down.")).to_be_visible()
    expect(other.locator("#outbox")).to_be_empty()

    battle = club.campaign.battles.get()
    assert (battle.scenario, str(battle)) == ("sabotage", "Deep Moles beat Red Hands")
    assert battle.answers[f"out.{theirs.key}"] == victim.key
    assert battle.answers[f"by.{victim.key}"] == killer.key
    side = club.side(battle, theirs)
    assert (side.attacker, side.bottled) == (True, True)


def test_the_battle_that_a_turn_set_is_reported_offline(mast, arrive):
    city = CityClub()
    city.home = city.campaign.get_absolute_url()
    city.order(city.a, "attack", block("b1"))
    city.deadline()
    [table] = city.draw()
    page = arrive(city.a)
    mast.fail("dropped")
    page.goto(f"{city.home}report/")
    tap(page, "Ash Rats meet Bone Dogs")
    send(page)
    reconnect(mast, page)
    expect(page.locator("#outbox")).to_contain_text("Sent")
    battle = city.campaign.battles.get()
    assert (str(battle), battle.stake) == ("Ash Rats beat Bone Dogs", table.stake)
    assert city.faults() == []


def test_the_live_form_keeps_its_report_through_every_failure(club, mast, arrive):
    page = arrive(club.a)
    page.goto(f"{club.home}report/")
    pick(page, "fight?", "Bone Dogs")
    pick(page, "bottle out?", "Bone Dogs")
    expect(page.locator("#preview")).to_contain_text("Reputation")
    mast.fail("dropped")
    pick(page, "How did Ash Rats do?", "Drew")
    expect(page.get_by_text("Send still keeps the report")).to_be_visible()
    send(page)

    mast.fail(500, only="POST")
    page.goto("/")
    expect(page.locator("#outbox")).to_contain_text("The server had a problem")

    Session.objects.all().delete()
    page.context.clear_cookies(name="csrftoken")
    tap(page, "Send now")
    expect(page.locator("#outbox")).to_contain_text("You have been signed out")
    assert kept(page, "pages") == []

    mast.fail("unanswered", only="POST")
    sign_in_as(page, mast, club.a.player)
    page.reload()
    eventually(club.campaign.battles.exists, "the report to arrive")
    expect(page.locator("#outbox")).to_contain_text("Kept on this phone")
    reconnect(mast, page)
    expect(page.locator("#outbox")).to_contain_text("Sent")
    assert str(club.campaign.battles.get()) == "Ash Rats and Bone Dogs drew"
    assert not Draft.objects.exists()


def test_a_refused_report_opens_in_the_full_form(club, mast, arrive):
    page = arrive(club.a)
    page.goto(f"{club.home}report/")
    mast.fail("dropped")
    pick(page, "fight?", "Bone Dogs")
    page.get_by_text("Add a story").click()
    page.get_by_label("Story").fill("In the dark.")
    tap(page, "Carry on in the offline form")
    pick(page, "most points?", "A tie")
    send(page)
    club.report(club.b, club.a)
    reconnect(mast, page)
    expect(page.locator("#outbox")).to_contain_text("reported already: Bone Dogs beat Ash Rats")
    tap(page, "Open it in the full form")
    expect(page.get_by_label("Story")).to_have_value("In the dark.")
    page.get_by_label("This was another game").check()
    tap(page, "Send the report")
    expect(page.get_by_role("status")).to_contain_text("Reported")
    expect(page.locator("#outbox")).to_be_empty()
    assert club.campaign.battles.get(rematch=True).answers["most_points"] == "none"


@pytest.mark.parametrize("club_on_the_web", [{"format": "dominion"}], indirect=True)
def test_the_worker_sends_a_challenge_with_no_page_open(club, mast, arrive):
    stake = club.places()[0].key
    challenge = club.challenge(club.b, club.a, stake)
    page = arrive(club.a)
    mast.fail("dropped")
    page.goto(f"{club.home}report/")
    tap(page, "Bone Dogs challenge Ash Rats")
    expect(page.get_by_label("What was at stake?")).to_have_value(stake)
    send(page)
    page.goto("about:blank")
    mast.fail(None)
    tools, found = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda e: found.extend(e["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: page.evaluate("1") and found, "the worker")
    sync = {"origin": mast.url, "registrationId": found[0]["registrationId"], "tag": "reports"}
    tools.send("ServiceWorker.dispatchSyncEvent", sync | {"lastChance": False})
    eventually(club.campaign.battles.exists, "the report to arrive")
    challenge.refresh_from_db()
    assert challenge.battle.stake == stake


def test_what_was_kept_goes_with_its_owner(club, mast, arrive):
    page = arrive(club.a, timezone_id="Pacific/Auckland")
    page.clock.set_fixed_time("2030-06-02T00:30:00+12:00")
    write(page, club, mast)
    page.clock.set_fixed_time("2030-06-03T09:00:00+12:00")
    send(page)
    # The day is the phone's, as it was when the writing began.
    assert "played_on=2030-06-02" in kept(page, "reports")[0]["body"]
    mast.fail("dropped", only="report/kept")
    page.goto("/account/")
    expect(page.locator("#outbox")).to_contain_text("Kept on this phone")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        tap(page, "Sign out")
    assert "Ash Rats against Bone Dogs" in asked.value.message
    assert len(kept(page, "reports")) == 1

    # The opponent could have sent that very report as their own.
    sign_in_as(page, mast, club.b.player)
    reconnect(mast, page)
    expect(page.locator("#outbox")).to_be_empty()
    page.goto("/")
    eventually(lambda: "Bone Dogs" in [each["title"] for each in kept(page, "pages")], "new pages")
    assert "Ash Rats" not in [each["title"] for each in kept(page, "pages")]

    write(page, club, mast, "Cold Eels")
    send(page)
    mast.fail("dropped", only="report/kept")
    page.goto("/account/")
    expect(page.locator("#outbox")).to_contain_text("Kept on this phone")
    page.once("dialog", lambda dialog: dialog.accept())
    tap(page, "Sign out")
    expect(page.get_by_role("link", name="Sign up")).to_be_visible()
    assert [kept(page, shelf) for shelf in ("reports", "pages", "notes")] == [[], [], []]
    assert not club.campaign.battles.exists()


def test_a_copy_is_shown_only_when_the_server_is_out_of_reach(club, mast, arrive, monkeypatch):
    page, gang = arrive(club.a), club.a.get_absolute_url()
    errors = page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"]
    assert errors == []
    club.adjust(club.a, credits=677)
    mast.heard.clear()
    page.goto(gang)
    expect(page.locator(".figures")).to_contain_text("777")
    assert [each for each in mast.heard if "offline/" in each and "static" not in each] == []

    # A slow page is waited for, since the server answers the worker's check.
    def slow(method, path):
        if path == "/healthz":
            mast.cleared.set()
        return "hung" if path == gang else None

    mast.fault = slow
    page.goto(gang)
    expect(page.locator(".figures")).to_contain_text("777")

    mast.cleared.clear()
    mast.fail("hung")
    page.goto(gang)
    expect(page.locator("#kept")).to_contain_text("No signal")
    expect(page.locator(".figures")).not_to_contain_text("777")
    mast.cleared.set()
    reconnect(mast, page)
    expect(page.locator("#kept")).to_contain_text("The signal is back")

    files = offline.release()[1]
    monkeypatch.setattr(offline, "release", lambda: ("next", files))
    page.evaluate("navigator.serviceWorker.ready.then(each => each.update()).then(() => 0)")
    eventually(lambda: page.evaluate("caches.keys()") == ["turfbook-next"], "the new release")
    tap(page, "Open the live page")
    expect(page.locator("#kept")).to_have_count(0)
    eventually(lambda: ">777<" in str(kept(page, "pages")), "fresh copies")


ASK = """cases => {
  const kit = JSON.parse(document.getElementById("kit").textContent);
  return cases.map(([slug, sides]) => {
    sides = sides.map((side) => ({ ...kit.gangs[side.key], ...side }));
    const asked = questionsFor(kit.scenarios[slug], sides, ({ likely }) => [`${likely}`]);
    const own = asked.filter((each) => each.when);
    return own.map((each) => [each.key, each.label, each.likely, each.options]);
  });
}"""


def test_every_scenario_asks_offline_what_it_asks_online(club, signed_in):
    ours, campaign = club.muster("Deep Moles", "orlock", "leader"), club.campaign
    page, cases, wanted = signed_in(ours.player, service_workers="block"), [], []
    page.goto(f"{club.home}report/offline/")
    shown = preview(campaign, club.report_input(ours, club.b))
    for scenario, result, attacks, bottled in itertools.product(
        campaign.rules.scenarios, OPPOSITE, (True, False), (True, False)
    ):
        sides = (
            SideReport(ours.key, result, False, attacks),
            SideReport(club.b.key, OPPOSITE[result], bottled, not attacks),
        )
        resolution = Resolution(campaign.rules, shown.before, "")
        Facts(resolution, Report("", scenario.slug, 1, sides))
        questions = [asked.question for asked in resolution.asked]
        questions = [q for q in questions if [key for key, _ in q.options] != ["none"]]
        if scenario.slug == "the-gauntlet":
            # The roster's listed casualties are its rival's tallies.
            questions = [q for q in questions if not q.key.endswith(f".{club.b.key}")]
        wanted.append([[q.key, q.label, q.default, [*map(list, q.options)]] for q in questions])
        cases.append([scenario.slug, [vars(side) | {"key": side.gang} for side in sides]])
    assert any(wanted)
    assert page.evaluate(ASK, cases) == wanted


@pytest.mark.parametrize(
    ("syncs", "persists", "words"),
    [
        (False, False, "open with a signal, and not before. Come back within a week"),
        (False, True, r"open with a signal, and not before\.Send now"),
        (True, False, "It will be sent when there is a signal"),
    ],
)
def test_a_kept_report_says_when_it_will_go(club, mast, arrive, syncs, persists, words):
    page = arrive(club.a)
    sync = "{ register: async () => {} }" if syncs else "undefined"
    granted = json.dumps(persists)
    page.add_init_script(
        f"""Object.defineProperty(ServiceWorkerRegistration.prototype, "sync", {{ value: {sync} }});
        StorageManager.prototype.persist = async () => (window.asked = true, {granted});"""
    )
    write(page, club, mast)
    assert not page.evaluate("window.asked")
    send(page)
    page.wait_for_function("() => window.asked")
    expect(page.locator("#outbox")).to_contain_text(re.compile(words))
