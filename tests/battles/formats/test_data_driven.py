"""The formats that are data, through the real services."""

from contextlib import suppress
from random import Random

import pytest

from battles.services import aftermath, approval, challenges, voiding
from campaigns.services import house_rules, sequels
from gangs import clock
from rules.errors import Conflict, Invalid
from rules.games.data_driven.names import spelt
from tests.support.club import Club, browser
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db


def club_of(format="campaign-2026"):
    """With every die on 1, each Territory of 2026 is a Bullet Den."""
    with rolling(rest=1):
        return Club(format=format)


def test_a_close_waits_for_its_reports_and_pays_what_they_won():
    club = club_of()
    stake = club.places()[0].key
    club.challenge(club.a, club.b, stake)
    with rolling(rest=1):
        battle = club.report(club.a, club.b, scenario="turf-war", stake=stake)
        club.order(club.a, "end-of-cycle", **{"work-territory": 2})
        club.next_cycle()
        assert club.approved(club.c)["credits"] == 100
        club.approve(club.confirm(battle))
    assert club.approved(club.a)["credits"] == 100 + 20 + 30 + 45 + 20
    assert club.approved(club.c)["credits"] == 100 + 30 + 10
    assert club.available_orders(club.c) == ["late-actions", "end-of-cycle"]
    assert club.faults() == []


def test_a_late_close_pays_for_what_was_held_when_the_cycle_ended():
    club = club_of()
    with rolling(rest=1):
        d = club.join("Dust Kings")
        slow = club.report(club.c, d, scenario="turf-war")
        club.next_cycle()
        club.play(club.a, club.b, scenario="turf-war", stake=club.places()[0].key)
        club.approve(club.confirm(slow))
    # The win pays 20. The close pays for two Territories and Reputation 1, not three and 2.
    assert club.approved(club.a)["credits"] == 100 + 20 + 30 + 10
    assert club.faults() == []


def test_one_challenge_each_and_a_gang_that_has_challenged_declines_free():
    club = club_of()
    first, second, third = (place.key for place in club.places()[:3])
    club.challenge(club.b, club.c, first, accept=False)
    with pytest.raises(Conflict, match="once they have played"):
        club.challenge(club.b, club.a, second)
    challenges.decline(club.viewer(club.b), club.challenge(club.a, club.b, second, accept=False))
    challenges.decline(club.viewer(club.c), club.campaign.challenges.get(stake=first))
    assert [len(club.places(gang)) for gang in (club.a, club.b)] == [2, 3]
    challenges.issue(club.arbitrator, club.a, club.c, third)
    page = browser(club.a.player).get(f"/campaigns/{club.pk}/challenges/").text
    assert page.count("Has challenged") == 2


def test_a_void_takes_back_the_stake_its_reputation_and_the_ransom():
    with rolling(3, 1, 3, 1, 3, 1, 3, 1, rest=1):
        club = Club(format="campaign-2026")
    before = [club.approved(gang) for gang in (club.a, club.b)]
    with rolling(rest=3):
        stake = club.places()[0].key
        battle = club.play(
            club.a, club.b, "win", "turf-war", stake=stake, answers={"captured.g2": 1}
        )
    assert club.approved(club.a)["reputation"] == 4
    assert club.campaign.holdings.filter(slug="ransom", in_play=True).count() == 1
    voiding.void_battle(club.arbitrator, battle, "Wrong crews.")
    assert [club.approved(gang) for gang in (club.a, club.b)] == before
    assert not club.campaign.holdings.filter(slug="ransom", in_play=True).exists()


def test_a_triumph_earns_one_bonus_for_a_new_gang_of_any_type():
    club = club_of()
    club.adjust(club.a, credits=500, reputation=3)
    club.finish()
    old, sequel = club.a, sequels.open_sequel(club.arbitrator, "The next")
    club.pk = sequel.pk
    pages, url = browser(old.player), f"/campaigns/{club.pk}/found/"
    assert "Found their successors" in pages.get(url).text
    form = {"name": "Heirs", "house": "venators", "rating": 1000}
    form |= {"colour": old.colour, "emblem": old.emblem}
    pages.post(f"{url}?forebear={old.pk}&lineage=successor", form)
    heir = sequel.gangs.get(house="venators")
    (claim,) = sequel.game_format.pressing_orders(club.look(heir), heir.key)
    club.order(heir, "claim-bonus", claim.subject, triumph="creditor")
    assert club.approved(heir)["credits"] == 100
    assert club.available_orders(heir) == []


def test_an_answer_for_a_territory_can_come_after_approval():
    club = club_of("dominion-2023")
    dome = next(place for place in club.places() if place.slug == "mine-workings")
    with rolling(rest=2):
        battle = club.play(club.a, club.b, "win", "cargo-run", stake=dome.key)
        side = club.side(battle, club.a)
        aftermath.give_aftermath(club.viewer(club.a), side, {f"boon-2.{dome.key}": 3})
    assert club.approved(club.a)["credits"] == 100 + 20 + 20 + 60


def test_the_schedule_the_standings_and_the_events_follow_the_rules():
    club = Club(format="custom", events="roll")
    layer = {
        "phases": [{"slug": "campaign", "cycles": 2}, {"slug": "end", "name": "End", "cycles": 1}],
        "counters": [{"slug": "meat", "name": "Meat", "start": 4}],
        "standings": {"ranked_by": ["meat"], "columns": ["meat"]},
        "events": [{"slug": "glut", "name": "Glut", "roll": "11-66"}],
        "payments": [
            {"slug": "glut", "name": "Glut", "at": "opening", "during": ["glut"], "counter": "meat"}
        ],
    }
    house_rules.propose(club.arbitrator, layer)
    house_rules.enact(club.arbitrator)
    approval.settle(club.arbitrator)
    assert club.campaign.schedule == ["campaign", "campaign", "end"]
    assert "Meat" in browser(club.host).get(f"/campaigns/{club.pk}/").text
    club.next_cycle()
    assert club.approved(club.a)["meat"] == 5


@pytest.mark.parametrize("format", ["campaign-2026", "dominion-2023", "custom"])
def test_careless_players_leave_the_books_whole(format):
    random = Random(format)

    def report(one, other):
        stake = random.choice([None, *(p.key for p in club.places()[:1] + club.places(other))])
        asked = [each.slug for each in club.campaign.rules.questions if each.when == "1"]
        answers = {f"{spelt(slug)}.{one.key}": random.randint(0, 1) for slug in asked}
        result = random.choice(["win", "loss", "draw"])
        battles.append(club.report(one, other, result, "free-form", stake=stake, answers=answers))

    def give_orders(one, other):
        for each in club.campaign.game_format.available_orders(club.look(one), one.key):
            club.order(one, each.verb, each.subject)

    def approve(one, other):
        for battle in battles:
            if club.fresh(battle).is_waiting:
                club.approve(club.confirm(battle))

    def void(one, other):
        for battle in battles[-1:]:
            voiding.void_battle(club.arbitrator, club.fresh(battle), "A mistake.")

    with clock.rolling_with(random):
        club, battles = Club(format=format, cycles=3), []
        for _ in range(3):
            for step in random.sample([report, report, give_orders, approve, void], 5):
                with suppress(Conflict, Invalid):
                    step(*random.sample([club.a, club.b, club.c], 2))
            club.next_cycle()
    assert battles
    assert club.faults() == []
    for gang in (club.a, club.b, club.c):
        assert club.approved(gang)["territories"] == len(club.places(gang))
        assert club.approved(gang)["reputation"] >= 1
