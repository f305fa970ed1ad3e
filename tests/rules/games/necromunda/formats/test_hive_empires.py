import pytest

from rules.engine.contest import Terms
from rules.games.necromunda.formats.hive_empires import HiveEmpires
from rules.maps.place_names import place_name
from tests.support.benches.base import Refused
from tests.support.benches.wars import WarBench

EMPIRES = HiveEmpires()


def empires(*houses, rest=2):
    """Every Special Territory is a Settlement, or with fours a Guilder Contact."""
    t = WarBench(EMPIRES, *houses)
    t.deal(rest=rest)
    return t


def zones(t, gang):
    return [place.key for place in t.places(gang) if place.slug == "zone"]


def state(t, zone):
    held = t.world.holdings
    inside = [place.gang for place in held.values() if place.text("within") == zone]
    return held[zone].gang, held[zone].count("turf"), inside


def conquer(t, zone):
    for _ in range(3):
        t.turf(3, stake=zone)


def test_place_names_never_repeat():
    assert len({place_name(number) for number in range(2000)}) == 2000


@pytest.mark.parametrize("house", ["goliath", "venators"])
def test_a_gang_starts_with_3000_credits_and_three_zones_of_three_territories(house):
    t = empires("orlock", house)
    assert (t["b"].wealth, t["b"]["turf"], t["b"]["territories"]) == (3000, 30, 3)
    assert [state(t, zone) for zone in zones(t, "b")] == [("b", 10, ["b"] * 3)] * 3
    t.cycle = 2
    t.turf()
    assert t["b"]["credits"] == 100 + 300 + 9 * 10


def test_a_latecomer_gets_new_zones_and_the_conquered_do_not():
    t = empires()
    for zone in zones(t, "b"):
        conquer(t, zone)
    assert t.join("c", rating=2900).flags == []
    t.deal(rest=2)
    assert (t.figures("territories"), t.figures("turf")) == ([6, 0, 3], [60, 1, 30])
    assert len({place.name for place in t.world.places}) == 9


def test_attacks_wear_a_zone_down_until_it_falls_with_all_it_holds():
    t = empires()
    zone = zones(t, "b")[0]
    t.turf(1, stake=zone)
    assert (state(t, zone), t.figures("turf")) == (("b", 8, ["b"] * 3), [30, 28])
    t.turf(3, stake=zone)
    t.turf(2, stake=zone)
    assert (state(t, zone), t.figures("turf")) == (("b", 1, ["b"] * 3), [30, 21])
    t.turf(3, stake=zone)
    assert (state(t, zone), t.figures("turf")) == (("a", 10, ["a"] * 3), [40, 20])
    assert t.figures("territories") == [4, 2]


@pytest.mark.parametrize("result", ["loss", "draw"])
def test_a_failed_attack_costs_nothing(result):
    t = empires()
    t.turf(stake=zones(t, "b")[0], result=result)
    assert (state(t, zones(t, "b")[0])[1], t.figures("turf")) == (10, [30, 30])


def test_scenarios_and_quakes_move_turf_but_no_zone_or_territory():
    t = empires()
    before = t.world.holdings
    assert "Nothing was at stake." in t.turf(a=6, b=-6).flags
    t.event("hive-quake", 6, 6, 1, 1)
    assert (t.figures("turf"), t.world.holdings) == ([41, 19], before)


def test_only_a_zone_can_be_attacked():
    t = empires()
    with pytest.raises(Refused, match="never be staked"):
        t.turf(stake=next(place.key for place in t.places("b") if place.text("within")))


@pytest.mark.parametrize("challenger", ["a", "b", ""])
def test_the_zone_must_be_linked_to_one_of_the_attackers(challenger):
    t = empires()
    own, (near, far, _) = zones(t, "a")[0], zones(t, "b")
    links = {own: {near}, near: {own, far}, far: {near}}

    def objection(zone, links=links):
        return EMPIRES.stakes.objection(
            t.resolution, Terms(("a", "b"), zone, "", challenger), links
        )

    assert (objection(near), objection(far, None)) == ("", "")
    assert "not linked to a Zone of A" in objection(far)


def test_a_gang_with_no_zone_may_attack_any():
    t = empires()
    for zone in zones(t, "b"):
        conquer(t, zone)
    assert EMPIRES.stakes.objection(t.resolution, Terms(("b", "a"), zones(t, "a")[0]), {}) == ""


@pytest.mark.parametrize(
    ("gangs", "how", "faces", "left"),
    [("ab", "forfeited", (2,), 7), ("ab", "declined", (), 10), ("ba", "forfeited", (), 10)],
)
def test_only_the_holders_forfeit_counts_as_a_successful_attack(gangs, how, faces, left):
    t = empires()
    zone = zones(t, "b")[0]
    t.do(
        lambda resolution: EMPIRES.walk_over(resolution, Terms(tuple(gangs), zone, "", "a"), how),
        faces,
    )
    assert (state(t, zone)[1], t.figures("turf")) == (left, [30, 20 + left])


def test_a_neutral_zone_falls_to_the_first_win():
    t = empires()
    zone = zones(t, "b")[0]
    t.reconciled(lambda resolution: resolution.move(resolution.world.holdings[zone], None, ""))
    t.turf(stake=zone)
    assert (state(t, zone), t["a"]["turf"]) == (("a", 10, ["a"] * 3), 40)


def test_guilder_contacts_lie_idle_while_genestealers_hold_their_zone():
    t = WarBench(EMPIRES, "genestealer-cult", "orlock")
    t.deal(*[2] * 18, rest=4)
    zone = zones(t, "b")[0]
    conquer(t, zone)
    assert state(t, zone) == ("a", 10, [None] * 3)
    for _ in range(3):
        t.turf(3, stake=zone, result="loss")
    assert state(t, zone) == ("b", 10, ["b"] * 3)


def test_the_largest_empire_is_honoured_beside_the_overlord():
    t = empires()
    assert t.honours()["Largest Empire"] == ()
    t.give("b", turf=50)
    assert t.honours()["Largest Empire"] == ("b",)
    conquer(t, zones(t, "b")[0])
    t.open(phase="showdown")
    assert t.fight(result="loss", is_drawn=True, rest=1).flags == []
    assert t.honours() == {"Overlord": ("b",), "Largest Empire": ("a",)}
