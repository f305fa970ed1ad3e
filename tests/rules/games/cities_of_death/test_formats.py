"""The five campaigns."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest

from rules.games.cities_of_death.formats import rounds
from rules.pairing import brackets
from tests.rules.games.cities_of_death.city import City

A = ("fungus-field", "tavern", "generator", "oil-drip", "ash-pile")
B = ("settlement", "work-hall", "manufactory", "trade-school", "sludge-lake")


def field(format, count, zones=1):
    city = City(format)
    for n in range(count):
        city.found(f"g{n + 1}", zone=str(n % zones))
    return city


def duel(format):
    city = City(format)
    city.found("a", places=A)
    city.found("b", places=B)
    return city


def key_of(city, slug):
    return next(place.key for place in city.world.places if place.slug == slug)


def play_out(city, random, results=("win", "loss", "draw")):
    for matches in city.rounds(random):
        for match in (each for each in matches if each.other):
            assert city.fight(gangs=(match.one, match.other), result=random.choice(results)) == ""
        yield matches


def test_a_gang_rolls_four_properties_and_picks_one_none_of_them_criminal():
    city = City()
    city.found("a")
    city.hold("a")
    city.step(
        lambda resolution: city.game_format.found(resolution, "a", 0, 0), 1, 1, 7, 8, 5, 2, 2, 4
    )
    assert city.held("a") == ["fungus-field", "manufactory", "monitoring-station", "tavern"]
    assert "not one of" in city.attempt("a", "property", property="brothel")
    city.do("a", "property", property="generator")
    assert len(city.held("a")) == 5


@pytest.mark.parametrize(
    ("format", "last"), [("cod-tug-of-war", "destroyed"), ("cod-league", "left")]
)
def test_two_properties_are_wagered_and_a_third_is_new(format, last):
    city = duel(format)
    city.open(rest=8)
    tavern, hall = key_of(city, "tavern"), key_of(city, "work-hall")
    said = {"wagered.a": tavern, "wagered.b": hall, "taken": hall, last: tavern}
    assert city.fight(result="win", said=said) == ""
    assert set(city.held("a")) == {*A, "work-hall"} - {"tavern"}
    assert set(city.held("b")) == {*B, "stim-den" if last == "destroyed" else "tavern"} - {
        "work-hall"
    }


@pytest.mark.parametrize("format", ["cod-tug-of-war", "cod-league", "cod-elimination"])
def test_a_draw_moves_no_property(format):
    city = duel(format)
    city.open(rest=8)
    city.fight(rest=1)
    assert (city.held("a"), city.held("b")) == (sorted(A), sorted(B))


def test_in_elimination_each_takes_one_of_two_and_discards():
    city = duel("cod-elimination")
    city.open(1, 7, 8, 8, 7)
    city.fight(
        result="loss",
        said={"taken.b": "new-1", "dropped.b": key_of(city, "settlement"), "dropped.a": "new"},
    )
    assert set(city.held("b")) - set(B) == {"brothel"}
    assert (len(city.held("b")), city.held("a")) == (5, sorted(A))


def test_a_race_pot_goes_by_place_and_by_lot_among_the_tied():
    city = duel("cod-race")
    city.found("c", places=A)
    city.step(city.game_format.draws.fix_scenarios, rest=1)
    (match,) = city.open(7, 8, 7, 7, 7, 6)
    assert (match.gangs, match.scenario) == (("a", "b", "c"), "multiplayer-pride-fight")
    said = {"taken.c": "new-2", "taken.a": "new-1"}
    assert city.fight(2, gangs="abc", results=("loss", "loss", "win"), said=said) == ""
    gained = [set(city.held(gang)) - {*A, *B} for gang in "abc"]
    assert gained == [{"distribution-pipes"}, {"monitoring-station"}, {"maintenance-corridor"}]
    assert {len(city.held(gang)) for gang in "abc"} == {5}


@pytest.mark.parametrize("seed", range(8))
def test_the_lists_of_ten_scenarios(seed):
    def drawn(format, gangs):
        city = field(format, gangs)
        next(city.rounds(Random(seed)))
        return [
            city.rules.battle[slug] for _, slug in sorted(rounds.scenarios(city.resolution).items())
        ]

    tug = drawn("cod-tug-of-war", 2)
    assert [each.table for each in tug] == ["pitched", "asymmetric"] * 5
    assert (len({each.slug for each in tug}), tug[-1].slug) == (10, "last-stand")
    for gangs, table in ((2, "pitched"), (5, "multiplayer")):
        race = drawn("cod-race", gangs)
        assert [each.table for each in race] == [table] * 10
        assert all(one != other for one, other in pairwise(race))
        assert max(Counter(each.slug for each in race).values()) == 2


def test_two_thousand_points_end_it_and_every_idle_officer_then_collects():
    city = City("cod-tug-of-war")
    for gang, points in (("a", 1990), ("b", 1999)):
        city.found(gang, places=["fungus-field"])
        city.hire(gang, "jarl")
        city.step(
            lambda resolution, gang=gang, points=points: resolution.adjust(
                gang, "points", points, ""
            )
        )
    city.fight()
    assert not city.game_format.phase_is_over(city.resolution)
    city.do("a", "collect", "", 2)
    assert city.game_format.phase_is_over(city.resolution)
    city.step(
        lambda resolution: city.game_format.close_cycle(resolution, {"a": {}, "b": {}}, ""), 1
    )
    assert city.game_format.standings.honours(city.resolution)[0].gangs == ("b",)


def test_a_dissolved_gang_loses_a_tug_of_war_and_its_points_in_a_race():
    for format in ("cod-tug-of-war", "cod-race"):
        city = duel(format)
        city.open(rest=1)
        city.step(lambda resolution: resolution.adjust("a", "points", 500, ""))
        city.do("a", "dissolve", sure=1)
        is_tug = format == "cod-tug-of-war"
        assert (city.game_format.phase_is_over(city.resolution), city["a"]["points"]) == (
            is_tug,
            500 * is_tug,
        )
        assert city.game_format.standings.honours(city.resolution)[0].gangs == ("b",) * is_tug


def test_learn_to_play():
    city = City("cod-learn-to-play")
    for gang in "ab":
        city.found(gang)
    jarl, seen = city.hire("a", "jarl"), []
    for (match,) in city.rounds(Random(1)):
        city.fight(scenario=match.scenario, result="win" if city.cycle < 4 else "loss")
        seen.append((match.scenario, match.one, city.member(jarl)["xp"], city["a"]["books:step"]))
    assert seen[:3] == [
        ("pride-fight", "a", 20, 0),
        ("ambush", "b", 22, 0),
        ("strongpoint-defense", "a", 24, 1),
    ]
    assert city.rules.battle[seen[3][0]].table == "pitched"
    assert city.held("a") == ["ration-packing-plant", "starch-refinery"]
    assert city.held("b") == ["fungus-field", "fungus-harvester"]
    assert city.game_format.standings.honours(city.resolution)[0].gangs == ("b",)


def test_seeding():
    assert brackets.seed(range(1, 8)) == [1, None, 4, 5, 3, 6, 7, 2]
    assert [len(brackets.seed(range(n))) for n in (4, 7, 8, 9)] == [4, 8, 8, 16]
    for size in (2, 4, 16, 32, 128):
        assert {a + b for a, b in brackets.in_pairs(brackets.seed(range(1, size + 1)))} == {
            size + 1
        }


@pytest.mark.parametrize(("count", "games"), [(4, 2), (5, 3), (8, 3), (9, 4), (16, 4)])
def test_the_rulebooks_season_of_twelve_games(count, games):
    city = field("cod-elimination", count)
    city.schedule = city.game_format.calendar.schedule(13)
    next(city.rounds(Random(0)))
    assert len(city.schedule) == 12
    assert len(city.game_format.draws.programmes(city.resolution)[0].rounds) == games


@pytest.mark.parametrize("count", range(4, 17))
def test_elimination_pairs_by_record_and_ranks_everyone(count):
    city, random, depth = field("cod-elimination", count), Random(count), brackets.depth(count)
    city.schedule, met = city.game_format.calendar.schedule(2 * depth), Counter()

    def path(gang):
        played = range(city.cycle - (city.cycle - 1) % depth, city.cycle)
        return ["W" in rounds.letter(city[gang], cycle, True) for cycle in played]

    def record(gang):
        results = [rounds.result(city[gang], cycle) for cycle in range(1, city.cycle + 1)]
        assert all(results)
        halves = sum(0.5**n for n, result in enumerate(reversed(results), 1) if result == "win")
        return results.count("win") - results.count("loss") + halves

    for matches in play_out(city, random):
        assert sorted(gang for match in matches for gang in match.gangs) == sorted(city.world.gangs)
        for match in (each for each in matches if each.other):
            assert path(match.one) == path(match.other)
            met[(city.cycle - 1) // depth, frozenset(match.gangs)] += 1
            assert match.scenario != "last-stand"
            assert city.cycle > depth or city.rules.battle[match.scenario].table == "pitched"
    assert set(met.values()) == {1}
    ranking = sorted(
        city.world.gangs, key=lambda gang: city.game_format.standings.sort_key(city[gang])
    )
    for lower, higher in pairwise(ranking):
        is_level = city.game_format.standings.sort_key(
            city[lower]
        ) == city.game_format.standings.sort_key(city[higher])
        assert record(lower) == record(higher) if is_level else record(lower) < record(higher)
    assert ranking[-1] in city.game_format.standings.honours(city.resolution)[0].gangs
    assert {len(city.held(gang)) for gang in ranking} == {5}


@pytest.mark.parametrize("count", range(4, 17))
def test_without_draws_one_bracket_gives_everyone_a_rank_of_their_own(count):
    city = field("cod-elimination", count)
    city.schedule = city.game_format.calendar.schedule(1)
    list(play_out(city, Random(count), ("win", "loss")))
    assert (
        len({city.game_format.standings.sort_key(gang) for gang in city.world.gangs.values()})
        == count
    )


@pytest.mark.parametrize(
    ("count", "leagues"), [*((n, 1) for n in range(4, 17)), (8, 2), (9, 2), (15, 3), (16, 3)]
)
def test_in_a_league_every_pair_meets_once(count, leagues):
    city, met = field("cod-league", count, leagues), Counter()
    for matches in play_out(city, Random(count)):
        seated = [gang for match in matches for gang in match.gangs]
        assert len(seated) == len(set(seated))
        met.update(frozenset(match.gangs) for match in matches)
        table = city.rules.battle[matches[0].scenario].table
        assert table == "pitched" or city.cycle > len(city.schedule) / 2
    gangs = city.world.gangs
    pairs = [pair for pair in combinations(gangs, 2) if gangs[pair[0]].zone == gangs[pair[1]].zone]
    sizes = Counter(gang.zone for gang in gangs.values())
    byes = [[key] for key, gang in gangs.items() if sizes[gang.zone] % 2]
    assert met == Counter(map(frozenset, [*pairs, *byes]))
    assert (
        len(city.game_format.standings.honours(city.resolution))
        == len(city.game_format.draws.programmes(city.resolution))
        == leagues
    )


def test_a_latecomer_takes_the_place_of_a_leagues_bye_and_waits_for_the_next_bracket():
    for format, first in (("cod-league", 2), ("cod-elimination", 4)):
        city, seen = field(format, 5), []
        for matches in play_out(city, Random(2)):
            seen += [city.cycle for match in matches if "late" in match.gangs]
            if city.cycle == 1:
                city.found("late", zone="0")
        assert seen[0] == first


def test_a_battle_outside_the_draw_moves_no_points():
    city = duel("cod-league")
    city.fight(result="win", drawn=False)
    assert (city["a"]["points"], city["a"]["wins"], city.held("a")) == (0, 1, sorted(A))
    assert "not in the draw" in " ".join(city.last.flags)
