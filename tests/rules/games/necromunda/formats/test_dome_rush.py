import pytest

from rules.engine.contest import Terms
from rules.games.necromunda.formats.dome_rush import DomeRush
from rules.games.necromunda.trade import market
from tests.support.benches.resolving import WAR, notes
from tests.support.benches.wars import WarBench

RUSH = DomeRush()
DRINKING_HOLE, WORKSHOP, CONTACT, DEN = (4, 1), (5, 4), (4, 4), (6, 1)


def rush(*houses, area=WORKSHOP, **more):
    t = WarBench(RUSH, *houses, **more)
    t.deal(*area)
    return t


def test_every_gang_shares_one_neutral_area():
    t = rush("orlock", "venators")
    (area,) = t.world.places
    assert (area.gang, t.held("a"), t.held("b")) == (None, ["workshop"], ["workshop"])
    assert t.resolution.modifier("b", "rarity_reach")[0] == 2
    for place in (area, *t.places("a")):
        assert "never be staked" in RUSH.stakes.objection(
            t.resolution, Terms(("a", "b"), place.key), None
        )


def test_the_area_lasts_for_its_cycle_and_the_next_one_pays():
    t = rush()
    assert t.do(lambda resolution: RUSH.open_cycle(resolution, True)).effects == []
    t.open(*DRINKING_HOLE)
    assert [t.held(gang) for gang in (None, "a", "b")] == [["drinking-hole"]] * 3
    t.turf()
    assert t.figures("credits") == [100 + 10 + 10] * 2


def test_a_latecomer_gets_a_share_and_a_closed_den_stays_closed():
    t = rush()
    t.open(*DEN)
    t.fight("free-form", a={"aftermath": {f"job.{t.places('a')[0].key}": 3}}, faces=(5, 5, 6))
    t.join("c")
    t.deal()
    assert [t.held(gang) for gang in "abc"] == [[], ["gambling-den"], ["gambling-den"]]


def test_genestealers_have_no_use_for_a_guilder_contact():
    t = WarBench(RUSH, "genestealer-cult", "orlock")
    assert "no use" in notes(t.deal(*CONTACT), "a")
    assert (t.held("a"), t.held("b")) == ([], ["guilder-contact"])


@pytest.mark.parametrize(("house", "turf"), [("orlock", 1), ("venators", 0)])
def test_each_point_of_turf_is_cashed_in_for_d6_times_fifty(house, turf):
    t = rush(house, "goliath")
    t.turf(6, 3, a=2, b=-1)
    assert (t.figures("credits"), t.figures("turf")) == ([100 + 450, 100], [turf, 1])
    assert (t.held("a"), t.held("b")) == (["workshop"], ["workshop"])


def test_a_hab_purge_adds_a_find():
    t = rush()
    t.event("hab-purge")
    t.turf(1, 2, a=1, b=-1)
    assert t.figures("credits") == [100 + 150, 100]


def test_a_quake_gives_finds_and_leaves_the_area_alone():
    t = rush()
    t.event("hive-quake", 4, 5, 1, 6, 1, 1)
    assert (t.figures("credits"), t.figures("turf")) == ([100 + 350, 100], [1, 1])
    assert (t.held("a"), t.held("b")) == (["workshop"], ["workshop"])


def test_the_trading_post_is_two_less_rare():
    def rarities(game_format):
        t = WarBench(game_format, rosters="a")
        t.turf()
        return {slug: ware.rarity for slug, ware in market.wares(t.resolution, "a", None).items()}

    rare = {slug: rarity for slug, rarity in rarities(WAR).items() if rarity}
    eased = rarities(RUSH)
    assert rare
    assert {slug: eased[slug] + 2 for slug in rare} == rare


def test_top_dogs_prepare_in_the_last_area_and_fight_for_overlord():
    t = rush(area=DRINKING_HOLE)
    t.open(phase="showdown")
    assert t.figures("credits") == [120, 120]
    t.fight(result="loss", is_drawn=True, rest=1)
    assert t.honours() == {"Overlord": ("b",)}
