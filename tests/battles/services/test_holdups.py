"""Whatever waits says for what and has a way on, and those concerned are told."""

import re
from datetime import timedelta

import pytest

from battles.services import approval, challenges, reporting, voiding
from campaigns import tasks
from campaigns.queries import maps as map_queries
from campaigns.services import adjustments, founding
from gangs import clock
from rules.errors import Conflict
from tests.support.club import Club, api, browser

pytestmark = pytest.mark.django_db


def page(club, path="", user=None):
    return browser(user or club.host).get(f"/campaigns/{club.pk}/{path}").text


def post(club, path, **data):
    """Press the button, and go ahead if the page asks."""
    client, url = browser(club.host), f"/campaigns/{club.pk}/{path}/"
    text = client.post(url, data, follow=True).text
    if asked := re.search(r'name="agreed" value="(\w+)"', text):
        return client.post(url, data | {"agreed": asked[1]}, follow=True).text
    return text


def inbox(user):
    return browser(user).get("/inbox/").text


@pytest.fixture
def war():
    """Its one Cycle is open. Ash Rats and Bone Dogs lead."""
    club = Club(cycles=1)
    club.adjust(club.a, reputation=9)
    club.adjust(club.b, reputation=1)
    yield club
    assert club.faults() == []


def test_the_arbitrator_names_the_top_dogs_after_a_late_report(war):
    war.next_cycle()
    war.play(war.c, war.a, cycle=1)
    assert "Cold Eels now have more Reputation" in page(war, "dashboard/")
    assert "Top Dogs" in inbox(war.host)
    credits = war.approved(war.b)["credits"]
    for second in (war.c, war.b, war.c):
        assert "are the Top Dogs" in post(war, "top-dogs", gangs=[war.a.key, second.key])
        assert [row.gangs for row in war.draw()] == [[war.a, second]]
    assert war.approved(war.b)["credits"] == credits
    assert "Choose two" in post(war, "top-dogs", gangs=[war.a.key, war.a.key])
    war.play(war.c, war.a)
    assert war.honours() == {"Overlord": [war.c]}


def test_undoing_the_showdowns_opening_waits_for_new_top_dogs(war):
    war.next_cycle()
    voiding.undo_entry(war.arbitrator, war.campaign.batches.get(kind="opening"), "Wrong gangs")
    assert (war.campaign.status, war.draw()) == ("running", [])
    assert "waits for you to name two" in page(war, "dashboard/")
    war.finish()
    voiding.reopen_campaign(war.arbitrator)
    post(war, "top-dogs", gangs=[war.b.key, war.c.key])
    war.play(war.b, war.c)
    assert war.honours() == {"Overlord": [war.b]}


def test_a_sent_back_report_stops_the_showdowns_clock_and_the_game_fought_meanwhile_counts(war):
    fourth = war.join("Dust Owls")
    war.adjust(war.b, reputation=7)
    stuck = war.report(war.c, fourth)
    approval.send_back(war.arbitrator, stuck, "Wrong scenario")
    war.next_cycle()
    assert "Showdown cannot begin until" in page(war, user=war.a.player)
    assert "Showdown cannot begin until" in inbox(war.host)
    showdown = war.confirm(war.report(war.b, war.a))
    with pytest.raises(Conflict, match="waits for the draw"):
        war.approve(showdown)
    dashboard = page(war, "dashboard/")
    assert "It cannot be approved yet" in dashboard
    assert "No confirmed report is ready" in dashboard
    with clock.at(clock.now() + timedelta(days=20)):
        tasks.tick()
        assert war.campaign.stage == "Showdown"
        reporting.amend_report(war.viewer(war.c), stuck, war.report_input(war.c, fourth))
        war.approve(stuck)
        war.approve(showdown)
    assert (war.campaign.status, war.honours()) == ("finished", {"Overlord": [war.b]})


@pytest.mark.parametrize("is_drawn_already", [False, True])
def test_a_showdown_reported_ahead_of_a_late_report_counts(war, is_drawn_already):
    stuck = None if is_drawn_already else war.report(war.join("Dust Owls"), war.join("Elm Bats"))
    war.next_cycle()
    showdown = war.confirm(war.report(war.c, war.a))
    late = war.report(war.c, war.b, cycle=1)
    if stuck:
        approval.reject_report(war.arbitrator, stuck, "Never fought")
    with pytest.raises(Conflict):
        war.approve(showdown)
    war.approve(late)
    if is_drawn_already:
        with pytest.raises(Conflict, match="name them Top Dogs"):
            war.approve(showdown)
        post(war, "top-dogs", gangs=[war.a.key, war.c.key])
    war.approve(showdown)
    assert war.honours() == {"Overlord": [war.c]}


def test_everybody_hears_of_the_end_and_of_a_reopening(war):
    gang = war.muster("Deep Moles", "orlock")
    assert "before the next battle" in page(war, user=gang.player)
    war.finish()
    assert "The campaign has ended." in inbox(war.b.player)
    assert "Overlord: Ash Rats." in inbox(war.b.player)
    for shown in (page(war, user=gang.player), browser(gang.player).get(f"/gangs/{gang.pk}/").text):
        assert "before the next battle" not in shown.lower()
    voiding.reopen_campaign(war.arbitrator)
    assert "has been reopened" in inbox(war.b.player)
    assert "has ended" not in inbox(war.b.player)
    assert "has been reopened" not in inbox(war.host)


def test_a_buttons_address_opened_as_a_page_says_so(war):
    opened = browser(war.host).get(f"/campaigns/{war.pk}/next-cycle/")
    assert (opened.status_code, opened["Allow"]) == (405, "POST")
    assert f'href="/campaigns/{war.pk}/">Go back' in opened.text
    assert "Go back" not in browser(None).get(f"/campaigns/{war.pk}/next-cycle/").text


def test_a_gang_with_no_challenge_left_is_not_offered_one():
    club = Club(format="campaign-2026")
    assert "challenges/new" in page(club, user=club.a.player)
    club.challenge(club.a, club.b, club.places()[0].key, accept=False)
    assert "challenges/new" not in page(club, user=club.a.player)
    assert "challenges/new" in page(club, user=club.c.player)


@pytest.fixture
def downtime():
    """A battle for the last free Territory has ended the Occupation in its first Cycle."""
    club = Club(format="dominion")
    club.planned = club.campaign.schedule
    last, *rest = club.places()
    for place in rest:
        adjustments.move_territory(club.arbitrator, place, club.c, "For the test")
    club.battle = club.play(club.a, club.b, stake=last.key)
    assert club.campaign.phase.slug == "downtime"
    club.last = last
    yield club
    assert club.faults() == []


def test_voiding_the_battle_that_ended_the_occupation_takes_back_the_downtime(downtime):
    club = downtime
    voiding.void_battle(club.arbitrator, club.battle, "Never played")
    assert (club.campaign.cycle, club.campaign.schedule) == (1, club.planned)
    assert club.approved(club.c)["recruitment"] == 0
    club.play(club.b, club.a, stake=club.last.key)
    assert (club.campaign.phase.slug, club.approved(club.c)["recruitment"]) == ("downtime", 250)


def test_a_downtime_that_has_been_played_in_is_taken_back_only_on_request(downtime):
    club = downtime
    order, _ = club.order(club.c, "fresh-recruits", cost=100)
    voiding.void_battle(club.arbitrator, club.battle, "Never played")
    assert "ended too early" in page(club, "dashboard/")
    assert "In the way" in post(club, "resume-phase")
    post(club, "resume-phase", entries=[order.batch_id])
    assert (club.campaign.cycle, club.campaign.schedule) == (1, club.planned)
    assert club.approved(club.c).rating == 900


def test_downtimes_credits_are_on_the_to_do_list(downtime):
    player = downtime.c.player
    assert "You have 250 credits" in page(downtime, user=player)
    assert "You have 250 credits" in inbox(player)
    downtime.order(downtime.c, "fresh-recruits", cost=250)
    assert "credits for new recruits" not in inbox(player)


def test_so_are_those_of_a_format_that_is_data():
    club = Club(format="campaign-2026")
    while not club.approved(club.a)["downtime-credits"]:
        club.next_cycle()
        assert club.campaign.is_under_way
    assert "Downtime credits to spend" in page(club, user=club.a.player)


def test_cutting_a_link_ends_the_attack_along_it_and_both_gangs_hear():
    club = Club(format="hive-empires")
    links, own = map_queries.links(club.campaign), {p.key for p in club.places(club.a)}
    target = next(
        place
        for gang in (club.b, club.c)
        for place in club.places(gang)
        if own & set(links.get(place.key, ()))
    )
    challenge, client = club.challenge(club.a, target.gang, target.key), api(club.host)
    url = f"/api/v1/campaigns/{club.pk}/map/"
    ends = sorted(own & set(links[target.key]))
    bridge = next(p.key for p in club.places(target.gang) if p != target and p.key in links)
    client.post(f"{url}link/", {"place": target.key, "other": bridge})
    for end in ends:
        client.post(f"{url}link/", {"place": bridge, "other": end})
        assert client.post(f"{url}unlink/", {"place": target.key, "other": end}).status_code == 200
    with pytest.raises(Conflict, match="lapsed"):
        challenges.forfeit(club.viewer(target.gang), challenge)
    assert all("has lapsed" in inbox(gang.player) for gang in challenge.gangs)


def test_a_tournament_game_is_reported_after_the_opponent_drops_out():
    club = Club(format="tournament", houses=("orlock", "goliath"))
    (table,) = club.draw()
    founding.retire_gang(club.viewer(club.b), club.b, True)
    form = page(club, f"report/?challenge={table.pk}", club.a.player)
    assert re.search(rf'value="{club.b.key}"\s+checked', form)
    sent = {"gang": club.a.key, "foes": club.b.key, "result": "draw", "do": "send", "token": "t"}
    browser(club.a.player).post(f"/campaigns/{club.pk}/report/", sent | {"scenario": "stand-off"})
    club.approve(club.draw()[0].battle)
    club.next_cycle()
    assert (club.approved(club.a)["draws"], club.approved(club.a)["wins"]) == (1, 0)


def test_both_sides_hear_of_a_rejection_and_a_void_for_a_week(club):
    voiding.void_battle(club.arbitrator, club.play(club.a, club.b), "Loaded dice")
    approval.reject_report(club.arbitrator, club.report(club.a, club.c), "A friendly")
    for gang, words in ((club.a, "Loaded dice"), (club.b, "Voided"), (club.c, "A friendly")):
        assert words in inbox(gang.player)
    assert "Rejected" not in inbox(club.b.player)
    with clock.at(clock.now() + timedelta(days=8)):
        assert "Loaded dice" not in inbox(club.a.player)
