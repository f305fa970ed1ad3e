import pytest

from campaigns.services import house_rules
from rules.errors import Conflict
from rules.games.catalogue import FORMATS, rules_for
from tests.support.club import Club


def test_no_counter_of_a_game_is_taken_for_a_house_counter():
    assert [c.slug for each in FORMATS.values() for c in rules_for(each).house_counters] == []


@pytest.mark.django_db
@pytest.mark.parametrize("format", ["turf-war", "classic"])
def test_a_summary_gang_spends_one_down_to_its_floor(format):
    club = Club(format=format, houses=["orlock"])
    pack = f'[pack]\nversion = 1\nruleset = "{club.campaign.rules.slug}"\n'
    pack += '[[counters]]\nslug = "meat"\nname = "Meat"\nstart = 3\nfloor = 1'
    house_rules.propose_pack(club.arbitrator, pack.encode())
    house_rules.enact(club.arbitrator)
    with pytest.raises(Conflict, match="cannot spend 3 Meat: they can spare 2"):
        club.order(club.a, "accounts", **{"spent-meat": 3})
    _, resolution = club.order(club.a, "accounts", note="A feast", **{"spent-meat": 2})
    assert [effect.reason for effect in resolution.effects] == ["spent: A feast"]
    assert (club.approved(club.a)["meat"], club.faults()) == (1, [])
