"""Dominion through the real services and the ledger."""

import pytest

from battles.services import voiding
from campaigns.services import adjustments
from gangs.queries import world_of
from rules.errors import Conflict
from rules.games import catalogue
from tests.support.benches.dominion import DOMINION
from tests.support.club import Club

pytestmark = pytest.mark.django_db


@pytest.fixture
def club(monkeypatch):
    monkeypatch.setitem(catalogue.FORMATS, DOMINION.slug, DOMINION)
    return Club(format=DOMINION.slug)


def neutral(club):
    return [place.key for place in world_of(club.pk, []).places]


def unclaimed(club, slug):
    adjustments.grant_territory(club.arbitrator, club.c, slug, "a test")
    place = club.campaign.holdings.get(slug=slug, gang=club.c, in_play=True)
    adjustments.move_territory(club.arbitrator, place, None, "a test")
    return place.key


def test_the_occupation_gives_way_to_downtime_when_all_nine_are_held(club):
    places = neutral(club)
    assert len(places) == 9
    for stake in places:
        assert club.campaign.phase.slug == "occupation"
        club.play(club.a, club.b, stake=stake)
    assert club.campaign.phase.slug == "downtime"
    assert [club.approved(club.a)[c] for c in ("territories", "recruitment")] == [10, 250]
    club.order(club.b, "fresh-recruits")
    club.next_cycle()
    assert (club.approved(club.a)["recruitment"], club.approved(club.b).rating) == (0, 1150)
    assert club.faults() == []


def test_a_void_takes_the_boons_back_unless_a_recruit_is_in_the_way(club):
    gang = club.muster("Iron Lungs", "goliath")
    stake = unclaimed(club, "fighting-pit")
    battle = club.play(gang, club.a, scenario="ambush", stake=stake)
    assert club.approved(gang)["reputation"] == 2 + 1 + 2
    order, _ = club.order(gang, "take-on", f"{stake}.hive-scum")
    with pytest.raises(Conflict):
        voiding.void_battle(club.arbitrator, battle, "a mistake")
    voiding.void_battle(club.arbitrator, battle, "a mistake", [order.batch.pk])
    assert club.approved(gang)["reputation"] == 2
    assert stake in neutral(club)
    assert club.faults() == []


def test_a_toll_is_paid_to_a_gang_outside_the_order(club):
    club.play(club.a, club.b, stake=unclaimed(club, "toll-crossing"))
    before = club.approved(club.a)["credits"]
    (toll,) = (
        c for c in DOMINION.available_orders(club.look(club.c), club.c.key) if c.verb == "toll"
    )
    club.order(club.c, "toll", toll.subject)
    club.next_cycle()
    assert (club.approved(club.a)["credits"], club.approved(club.c)["credits"]) == (before + 20, 80)
    assert club.faults() == []
