"""The arbitrated kinds, through the services."""

import pytest

from battles.services import voiding
from campaigns.models import Campaign
from campaigns.queries.events import campaign_resolution
from rules.engine.state import TERRITORY
from rules.errors import Forbidden
from rules.games import catalogue
from rules.games.necromunda.formats.dome_rush import DomeRush
from rules.games.necromunda.formats.helmawrs_war import HelmawrsWar
from rules.games.necromunda.formats.hive_empires import HiveEmpires
from rules.games.necromunda.formats.last_gang_standing import LastGangStanding
from rules.games.necromunda.formats.nomads import Nomads
from tests.support.club import Club
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db


@pytest.fixture
def found(monkeypatch):
    def club(kind, **settings):
        monkeypatch.setitem(catalogue.FORMATS, kind.slug, kind())
        return Club(format=kind.slug, **settings)

    return club


def winners(club):
    assert club.campaign.status == Campaign.Status.FINISHED
    assert club.faults() == []
    return club.campaign.game_format.standings.honours(campaign_resolution(club.campaign))[0].gangs


def test_a_dome_rush_moves_on_each_cycle(found):
    with rolling(5, 4, 4, 1):
        club = found(DomeRush)
        club.next_cycle()
    places = campaign_resolution(club.campaign).world.holdings.values()
    assert [place.slug for place in places] == ["drinking-hole"] * 4
    assert club.faults() == []


def test_last_gang_standing_ends_with_the_last_but_one(found):
    club = found(LastGangStanding)
    for loser in (club.b, club.c):
        club.play(club.a, loser, answers={f"wiped.{loser.key}": 1})
    assert winners(club) == (club.a.key,)


def test_voiding_a_conquest_gives_the_zone_back(found):
    with rolling(rest=3):
        club = found(HiveEmpires)
        zone = campaign_resolution(club.campaign).world.held(club.b.key, TERRITORY)[0]
        for _ in range(3):
            before = campaign_resolution(club.campaign).world
            battle = club.play(club.a, club.b, stake=zone.key)
    assert club.approved(club.a)["territories"] == 4
    voiding.void_battle(club.arbitrator, battle, "Misreported")
    assert (campaign_resolution(club.campaign).world, club.faults()) == (before, [])


def test_nomads_end_when_one_territory_is_left(found):
    club = found(Nomads)
    for loser in (club.b, club.c):
        club.play(club.a, loser, scenario="border-dispute")
    assert "keep-territory" in club.available_orders(club.a)
    club.next_cycle()
    assert winners(club) == (club.a.key,)


def test_only_the_arbitrator_changes_a_gangs_side(found):
    club = found(HelmawrsWar)
    with pytest.raises(Forbidden):
        club.order(club.a, "change-side")
    assert club.campaign.game_format.standings.label(club.approved(club.a)) == "Outlaw"
    club.order(club.a, "change-side", by=club.host)
    gang = club.approved(club.a)
    assert (club.campaign.game_format.standings.label(gang), gang["credits"]) == ("Deputised", 350)
    assert club.faults() == []
