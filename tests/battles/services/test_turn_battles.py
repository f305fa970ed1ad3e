"""The battles of a refereed turn: their date, their dice, forfeits and gangs that retire."""

from datetime import timedelta

import pytest

from battles.models import Battle
from battles.queries import turn_progress as queries
from battles.queries.preview import ReportInput, SideInput
from battles.queries.stored_queue import store
from battles.services import aftermath, challenges, confirmation, reporting, turn_rulings, voiding
from campaigns.notices.inbox import inbox
from campaigns.queries import calendar
from campaigns.services.founding import retire_gang
from gangs import clock
from rules.errors import Conflict, Invalid
from tests.support.benches.city import CityClub, block
from tests.support.club import browser
from tests.support.dice import rolling
from tests.support.forms import agree

DEAD, UNHURT = 1, 6


@pytest.fixture
def club(db):
    club = CityClub()
    yield club
    assert club.faults() == []


def attack(club):
    club.order(club.a, "attack", block("b1"))
    club.deadline()
    (table,) = club.draw()
    return table


def told(table, gangs=None, **more):
    first, *rest = gangs or table.gangs
    sides = [SideInput(first, "win"), *(SideInput(gang, "loss") for gang in rest)]
    return ReportInput(table.scenario, sides, **{"stake": table.stake} | more)


def ganger(gang):
    return gang.holdings.get(slug="ganger")


def turn_report(club, gang):
    return browser(gang.player).get(f"/gangs/{gang.pk}/turns/1/").text


@pytest.fixture
def second_turn(club):
    """Its table, and a day that belongs to the first turn alone."""
    day = calendar.today(club.campaign)
    with clock.at(clock.now() + timedelta(days=3)):
        club.deadline()
        yield attack(club), day


def test_a_report_cannot_be_dated_in_an_earlier_turn(club, second_turn):
    table, day = second_turn
    for when in ({"played_on": day}, {"cycle": 1}):
        with pytest.raises(Invalid, match="Turn 2"):
            reporting.submit_report(club.viewer(club.a), told(table, **when))
    battle = club.report_table(table)
    with pytest.raises(Invalid, match="Turn 2"):
        reporting.amend_report(club.viewer(club.a), battle, told(table, played_on=day))
    club.approve(battle)
    assert club.campaign.cycle == 3


def misdate(club, table, battle):
    """As the first release stored a report that was dated in the turn before."""
    Battle.objects.filter(pk=battle.pk).update(cycle=club.campaign.cycle_set.get(number=1))
    store.forget(club.campaign)
    table.save()


def test_a_stored_report_of_an_earlier_turn_is_not_approved(club, second_turn):
    table, _ = second_turn
    misdate(club, table, battle := club.report_table(table))
    with pytest.raises(Conflict, match="turn that is over"):
        club.approve(battle)


def test_voiding_a_battle_of_an_earlier_turn_does_not_turn_the_clock_back(
    club, second_turn, monkeypatch
):
    table, _ = second_turn
    misdate(club, table, battle := club.report_table(table))
    monkeypatch.setattr("battles.queries.queue.PendingReport.obstacle", "")
    voiding.void_battle(club.arbitrator, club.approve(battle), "The wrong day")
    now = club.progress
    assert (now.turn, now.coming.slug, now.takes_orders, now.awaited) == (
        2,
        "income",
        False,
        [table],
    )


def test_a_report_that_names_no_block_is_of_its_table(club):
    table = attack(club)
    battle = reporting.submit_report(club.viewer(club.a), told(table, stake=None))
    reporting.withdraw_report(club.viewer(club.a), battle)
    challenges.forfeit(club.viewer(club.b), table)
    assert club.approved(club.a)["wins"] == 1


def test_a_correction_cannot_move_a_report_to_the_other_table_of_its_gangs(club):
    for gang in (club.a, club.b):
        hired = [club.add(gang, "hire") for _ in range(2)]
        club.order(gang, "attack", block("a2"), figures=hired)
        club.order(gang, "attack", block("b2"))
    club.deadline()
    first, second = club.draw()
    with pytest.raises(Invalid, match="Withdraw"):
        reporting.amend_report(club.viewer(club.a), club.report_table(first), told(second))


@pytest.fixture
def casualty(club):
    """`a` reports that the ganger of `b` went out of action. No die is rolled for that yet."""
    table = attack(club)
    with rolling():
        return club.report_table(table, **{f"out.{club.b.key}": ganger(club.b).key})


def test_the_side_that_did_not_report_types_its_own_recovery_dice(club, casualty):
    player, url = browser(club.b.player), f"/sides/{club.side(casualty, club.b).pk}/"
    assert "Type your real dice" in player.get(casualty.get_absolute_url()).text
    assert "Type your real dice" not in browser(club.a.player).get(casualty.get_absolute_url()).text
    assert any("Confirming rolls" in " ".join(need.facts) for need in inbox(club.b.player))
    (die,) = player.get(url).context["form"]["dice"]
    with rolling():
        aftermath.give_aftermath(
            club.viewer(club.a), club.side(casualty, club.a), {}, {die.roll.key: str(UNHURT)}
        )
        player.post(url, {"do": "send", die.name: DEAD})
        club.approve(club.confirm(casualty))
    assert club.card(club.b, ganger(club.b).key).status == "dead"


def test_confirming_rolls_the_dice_that_a_side_left_and_disputing_does_not(club, casualty):
    with rolling():
        confirmation.dispute_report(club.viewer(club.b), casualty, "Let me look")
    with rolling(DEAD):
        club.confirm(casualty)
    assert club.card(club.b, ganger(club.b).key).status == "dead"


def test_approval_rolls_the_dice_of_a_side_that_never_answered(club, casualty):
    with rolling(DEAD):
        battle = club.approve(casualty, club.pending(casualty).digest)
    assert [roll["faces"] for roll in battle.batch.rolls] == [[DEAD]]
    assert club.card(club.b, ganger(club.b).key).status == "dead"


def test_the_memorial_does_not_deny_the_deaths_that_it_hides(club, casualty):
    with rolling(DEAD):
        club.approve(casualty)
    url = f"/campaigns/{club.pk}/memorial/"
    own, other = browser(club.b.player).get(url).text, browser(club.c.player).get(url).text
    assert ("Ganger 1" in own, "Ganger 1" in other) == (True, False)
    assert "Nobody has died" not in other
    assert all("secret until the campaign ends" in page for page in (own, other))


def test_a_forfeit_warns_of_the_raid_and_gives_no_stage_away(club):
    table, mine = attack(club), browser(club.b.player)
    page = mine.post(f"/challenges/{table.pk}/forfeit/", {"gang": club.b.key})
    assert "take all the cash that you keep in one" in page.text
    ((title, outcome),) = page.context["entries"]
    assert title == "Bone Dogs forfeited against Ash Rats"
    assert [gang for gang, _ in outcome.changes] == [club.b]
    assert club.campaign.cycle == 1
    assert "Forfeited." in agree(mine, page).text
    assert club.campaign.cycle == 2


def test_the_turn_report_tells_of_a_forfeit(club):
    challenges.forfeit(club.viewer(club.b), attack(club))
    for gang in (club.a, club.b):
        assert "Bone Dogs forfeited against Ash Rats" in turn_report(club, gang)
        assert "the battle in B1" in turn_report(club, gang)
    assert "forfeit" not in turn_report(club, club.c)


def test_the_turn_report_tells_of_a_forfeit_that_was_stored_without_words(club, monkeypatch):
    table = attack(club)
    monkeypatch.setattr("rules.engine.resolution.Resolution.note", lambda *args: None)
    challenges.forfeit(club.viewer(club.b), table)
    assert "Bone Dogs forfeited against Ash Rats" in turn_report(club, club.a)


def test_the_turn_report_tells_of_a_battle_that_was_called_off(club):
    attack(club)
    turn_rulings.run_stage(club.arbitrator, 1, "income")
    assert "The battle in B1 was not fought" in turn_report(club, club.a)


def test_a_gang_that_retires_forfeits_before_the_income(club):
    attack(club)
    retire_gang(club.viewer(club.b), club.b, True)
    club.settle()
    assert (club.campaign.cycle, club.approved(club.a)["wins"]) == (2, 1)
    assert "The search of B1" in turn_report(club, club.a)


def test_two_of_three_fight_on_only_once_the_third_has_retired(club):
    club.order(club.c, "move", block("d2"))
    club.deadline()
    club.order(club.c, "attack", block("b1"))
    table, pair = attack(club), [club.a, club.b]
    with pytest.raises(Invalid, match="no such battle"):
        reporting.submit_report(club.viewer(club.a), told(table, pair))
    retire_gang(club.viewer(club.c), club.c, True)
    club.settle()
    assert [each.gangs for each in club.progress.awaited] == [pair]
    club.approve(reporting.submit_report(club.viewer(club.a), told(table, pair)))
    assert (club.campaign.cycle, queries.Progress(club.campaign).done) == (3, [])
