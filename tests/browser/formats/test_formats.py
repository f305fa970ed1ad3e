"""Whole campaigns, as their players and arbitrator go through them."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

DESK = {"width": 1280, "height": 800}


def playing(**settings):
    return pytest.mark.parametrize("club_on_the_web", [settings], indirect=True)


def send_and_confirm(reporter, opponent, home):
    tap(reporter, "Send the report")
    expect(reporter.get_by_role("status")).to_contain_text("Reported")
    opponent.goto(home)
    tap(opponent, "Confirm")
    expect(opponent.get_by_role("status")).to_contain_text("Confirmed")


def approve_all(host, home):
    host.goto(f"{home}dashboard/")
    host.get_by_role("button", name="confirmed").click()
    expect(host.get_by_role("status")).to_contain_text("Approved")


def advance(host, home, button):
    host.goto(f"{home}dashboard/")
    host.get_by_text("Advance, extend or pause").click()
    tap(host, button)
    tap(host, "Yes, go ahead")
    expect(host.get_by_role("status")).to_contain_text("closed")


@playing(format="dominion", cycles=3)
def test_dominion_from_challenge_to_triumph(club_on_the_web, signed_in):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    host, rats, dogs = map(signed_in, (club.host, club.a.player, club.b.player))
    first, second = club.places()[:2]

    rats.goto(home)
    tap(rats, "Challenge")
    rats.get_by_role("radio", name="Bone Dogs").check()
    rats.get_by_label("For what?").select_option(first.key)
    rats.get_by_label("A few words").fill("Bring a <mop>.")
    check_page(rats)
    tap(rats, "Send the challenge")

    dogs.goto(home)
    check_page(dogs)
    tap(dogs, "Answer")
    expect(dogs.get_by_text("Bring a <mop>.")).to_be_visible()
    check_page(dogs)
    tap(dogs, "Decline")
    expect(dogs.get_by_role("article")).to_contain_text(f"Gains {first.name}")
    check_page(dogs)
    tap(dogs, "No, go back")
    tap(dogs, "Accept")

    rats.goto(home)
    tap(rats, "Report it")
    expect(rats.locator("#preview")).to_contain_text(f"Gains {first.name}")
    check_page(rats)
    send_and_confirm(rats, dogs, home)
    approve_all(host, home)
    assert first in club.places(club.a)

    club.challenge(club.a, club.b, second.key, accept=False)
    dogs.goto(home)
    tap(dogs, "Answer")
    tap(dogs, "Decline")
    tap(dogs, "Yes, go ahead")
    expect(dogs.get_by_text("Declined by Bone Dogs")).to_be_visible()

    advance(host, home, "Open Cycle 2 now")
    rats.goto(home)
    expect(rats.get_by_role("heading", name="Downtime")).to_be_visible()
    advance(host, home, "Open Cycle 3 now")

    dogs.goto(f"{home}challenges/new/?stake={first.key}")
    expect(dogs.get_by_role("radio", name="Ash Rats")).to_be_checked()
    tap(dogs, "Send the challenge")
    rats.goto(home)
    tap(rats, "Answer")
    tap(rats, "Accept")
    tap(rats, "Report the battle")
    expect(rats.locator("#preview")).to_contain_text("does not change hands")
    send_and_confirm(rats, dogs, home)
    approve_all(host, home)
    advance(host, home, "End the campaign now")

    rats.goto(home)
    awards = rats.locator(".laurels li")
    expect(awards.filter(has_text="Dominator")).to_contain_text("Ash Rats")
    expect(awards.filter(has_text="Warmonger")).to_contain_text("Nobody")
    check_page(rats)
    tap(rats, "Hall of fame")
    check_page(rats)


@playing(format="tournament", start=False)
def test_a_tournament_through_three_rounds(club_on_the_web, signed_in):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    gangs = [club.a, club.b, club.c, club.join("Dust Devils", "cawdor")]
    phones = {gang: signed_in(gang.player) for gang in gangs}
    host, screen = signed_in(club.host), signed_in(club.host, viewport=DESK)
    host.goto(f"{home}dashboard/")
    expect(host.get_by_text("4 gangs are founded.")).to_be_visible()
    tap(host, "Start Round 1 now")
    met = set()
    for button in ("Draw Round 2", "Draw Round 3", "End the event"):
        tap(host, "Draw")
        host.get_by_label("Scenario").select_option("Ambush")
        tap(host, "Set it")
        expect(host.get_by_role("heading", name="Ambush")).to_be_visible()
        check_page(host)
        screen.goto(f"{home}screen/")
        expect(screen.locator(".tables li")).to_have_count(2)
        check_page(screen)
        for table in club.draw():
            winner, loser = sorted(table.gangs, key=gangs.index)
            met.add((winner, loser))
            phones[winner].goto(home)
            expect(
                phones[winner].get_by_text(f"You fight {loser} at table {table.table}.")
            ).to_be_visible()
            tap(phones[winner], "Report it")
            expect(phones[winner].get_by_label("Scenario")).to_have_value("ambush")
            send_and_confirm(phones[winner], phones[loser], home)
        approve_all(host, home)
        tap(host, "Draw")
        tap(host, button)
        tap(host, "Yes, go ahead")
        expect(host.get_by_role("status")).to_contain_text("closed")
    assert len(met) == 6
    assert [club.approved(gang)["points"] for gang in gangs] == [9, 6, 3, 0]
    screen.reload()
    expect(screen.locator(".laurels")).to_contain_text("Ash Rats")


@playing(cycles=1)
def test_from_the_showdown_into_the_next_war(club_on_the_web, signed_in):
    club, home = club_on_the_web, f"/campaigns/{club_on_the_web.pk}/"
    host, rats, dogs = map(signed_in, (club.host, club.a.player, club.b.player))
    club.adjust(club.a, reputation=2)
    club.adjust(club.b, reputation=5)
    club.next_cycle()
    rats.goto(home)
    check_page(rats)
    tap(rats, "Report it")
    pick(rats, "How did Ash Rats do?", "Won")
    expect(rats.locator("#preview")).to_contain_text("Overlord")
    send_and_confirm(rats, dogs, home)
    approve_all(host, home)
    tap(host, "On to the next Turf War")
    check_page(host)
    tap(host, "Open registration")
    rats.goto(home)
    expect(rats.locator(".laurels")).to_contain_text("Ash Rats")
    tap(rats, "On to Test War 2")
    tap(rats, "Register your gang")
    check_page(rats)
    tap(rats, "Bring them back")
    tap(rats, "Ash Rats returned")
    expect(rats.get_by_text("As Overlord, they keep their Turf")).to_be_visible()
