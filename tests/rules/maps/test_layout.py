import copy
import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.maps import layout, map_shapes
from rules.maps.layout import Layout, Site


def charted(sites, chart=None):
    chart = chart or Layout()
    layout.extend(chart, sites)
    return chart


def empires(gangs, zones=1):
    return [Site(f"g{g}-{n}", f"g{g}", f"z{g % zones}") for g in range(gangs) for n in range(3)]


def neutral(count):
    return [Site(f"n{n}") for n in range(count)]


def homes(count):
    return [Site(f"h{n}", f"g{n}", is_home=True) for n in range(count)]


def apart(chart, one, other):
    return abs(layout.point(chart.cells[one]) - layout.point(chart.cells[other]))


def check(chart, sites):
    assert len(set(chart.cells.values())) == len(sites)
    for key, others in list(chart.links.items()):
        assert key not in others
        assert all(key in chart.links[other] for other in others)
    assert len(chart.islands([site.key for site in sites if site.in_play])) <= 1


def test_seven_neutral_places_make_a_wheel():
    chart = charted(neutral(7))
    assert set(chart.cells.values()) == {(0, 0), *layout.STEPS}
    assert sorted(map(len, chart.links.values())) == [3, 3, 3, 3, 3, 3, 6]


@pytest.mark.parametrize("gangs", [0, 1, 2, 7, 64, 128])
def test_each_empire_is_three_touching_places_on_a_compact_map(gangs):
    sites = empires(gangs)
    chart = charted(sites)
    check(chart, sites)
    for gang in range(gangs):
        assert len(chart.islands([f"g{gang}-{n}" for n in range(3)])) == 1
    assert all(apart(chart, a, b) < 1.01 for a in chart.cells for b in chart.links[a])
    disc = math.sqrt(len(sites) * layout.CELL_AREA / math.pi)
    assert all(abs(layout.point(cell)) < 1.3 * disc + 1.5 for cell in chart.cells.values())


def test_the_order_of_the_sites_makes_no_difference():
    sites = [*empires(9, zones=2), *neutral(10)]
    assert charted(sites) == charted(sites[::-1])


def test_the_gangs_of_a_zone_lie_together():
    sites = empires(24, zones=3)
    chart = charted(sites)
    for zone in ("z0", "z1", "z2"):
        assert len(chart.islands([site.key for site in sites if site.zone == zone])) == 1


@pytest.mark.parametrize("zones", [2, 3, 4])
@pytest.mark.parametrize("gangs", [8, 12, 13, 30, 64])
def test_the_turf_of_a_zone_is_joined_by_short_tunnels(gangs, zones):
    sites = [Site(f"g{n}", f"g{n}", f"z{n % zones}", is_home_ground=True) for n in range(gangs)]
    chart = charted(sites)
    for zone in range(zones):
        assert len(chart.islands([site.key for site in sites if site.zone == f"z{zone}"])) == 1
    assert not any(
        map_shapes.is_far(chart.cells[a], chart.cells[b])
        for a in chart.cells
        for b in chart.links[a]
    )


@pytest.mark.parametrize("gangs", [2, 5, 8, 20])
def test_homes_are_spread_round_the_neutral_places(gangs):
    chart = charted([*homes(gangs), *neutral(3 * gangs)])
    keys, taken = [f"h{n}" for n in range(gangs)], set(chart.cells.values())
    for key in keys:
        assert any(other.startswith("n") for other in chart.links[key])
        assert not taken.issuperset(layout.beside(chart.cells[key]))
    if gangs <= 8:
        assert all(apart(chart, one, other) > 1.5 for one, other in combinations(keys, 2))


def test_a_late_home_takes_the_widest_gap():
    chart = charted([*homes(2), *neutral(19)])
    charted([*homes(3), *neutral(19)], chart)
    assert min(apart(chart, "h2", "h0"), apart(chart, "h2", "h1")) > 3


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_every_team_borders_no_mans_land(teams):
    ground = [Site(f"t{t}-{n}", str(t), str(t)) for t in range(teams) for n in range(6)]
    chart = charted([*ground, *neutral(2 * teams)])
    for team in range(teams):
        own = [f"t{team}-{n}" for n in range(6)]
        assert len(chart.islands(own)) == 1
        assert any(other.startswith("n") for key in own for other in chart.links[key])


def test_turf_leaves_ground_for_territories():
    sites = [Site(f"g{n}", f"g{n}", is_home_ground=True) for n in range(19)]
    chart = charted(sites)
    assert all(apart(chart, a, b) > 1.7 for a, b in combinations(chart.cells, 2))
    for n in range(19):
        sites.append(Site(f"found{n}", f"g{n}"))
        assert apart(charted(sites, chart), f"found{n}", f"g{n}") == pytest.approx(1)


ARRIVALS = st.lists(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8), max_size=6
)


@settings(max_examples=40)
@given(ARRIVALS)
def test_newcomers_move_nobody_and_join_their_holder(batches):
    chart, sites = Layout(), []
    for batch in batches:
        before = copy.deepcopy(chart)
        for gang, kind in batch:
            holder, key = f"g{gang}" if gang else "", f"p{len(sites)}"
            sites.append(Site(key, holder, "", kind == 0 < gang, kind == 1 <= gang, kind != 2))
        check(charted(sites, chart), sites)
        assert before.cells.items() <= chart.cells.items()
        assert all(
            chart.links[key] & before.cells.keys() == before.links[key] for key in before.cells
        )
        for gang in range(1, 6):
            own = [site.key for site in sites if site.holder == f"g{gang}" and site.in_play]
            assert len(chart.islands(own)) <= 1


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 200)), max_size=6))
def test_relinking_never_cuts_a_place_off(moves):
    sites = neutral(12)
    chart = charted(sites)
    for place, choice in moves:
        cells = [*chart.room(2), *chart.cells.values()]
        chart.move_and_relink(f"n{place}", cells[choice % len(cells)], list(chart.cells))
        check(chart, sites)


def test_no_district_takes_in_another_dome():
    cells = charted(neutral(40)).cells.values()
    radii = {cell: map_shapes.radius_at(cell) for cell in cells} | {
        (0, 0): map_shapes.home_ground_radius(99)
    }
    for cell, corners in map_shapes.districts(radii).items():
        edges = list(zip(corners, [*corners[1:], corners[0]], strict=True))
        for other in cells:
            at = map_shapes.centre(other)
            inside = all(((b - a).conjugate() * (at - a)).imag > 0 for a, b in edges)
            assert inside == (other == cell)


def test_turf_is_drawn_larger_as_it_grows():
    radii = [map_shapes.home_ground_radius(turf) for turf in (0, 1, 2, 5, 10, 30, 1_000_000)]
    assert radii == sorted(set(radii))
    assert radii[-1] + map_shapes.RADIUS < map_shapes.PITCH
