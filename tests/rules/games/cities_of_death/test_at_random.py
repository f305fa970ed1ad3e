"""Whatever the pages offer, in any order, the books stay whole."""

from random import Random

import pytest

from rules.engine import effects
from rules.games.cities_of_death import members
from tests.rules.games.cities_of_death.city import City


def every_table_filled_in(random):
    def row(gap, roll):
        outcome = random.choice(list(gap.outcomes) or [None])
        stock = [item.slug for item in random.sample(City().rules.items, 9)]
        return {
            "roll": roll,
            "name": f"Leg {roll}",
            "outcome": outcome,
            "gain": "D8x5",
            "items": stock,
            "changes": {"move": random.choice([-1, 1])},
        }

    rolls = {"D8": "12345678", "1": "1"}
    return [{"slug": g.slug, "rows": [row(g, n) for n in rolls[g.dice]]} for g in City().rules.gaps]


def offered(city, gang, random):
    resolution, rosters = city.resolution, city.game_format.rosters
    roster = rosters.roster(resolution, gang)
    card = random.choice([None, *roster.fighters])
    shelves = [
        *rosters.recruits(resolution, gang).values(),
        city.game_format.available_orders(resolution, gang),
    ] * 2
    shelves.append(
        [c for s in rosters.wares(resolution, gang, card.key if card else "").values() for c in s]
    )
    shelves.append(
        [c for gear in (card.gear if card else roster.stash) for c in gear.available_orders]
    )
    shelves.append(rosters.fighter_orders(resolution, card.key) if card else [])
    shelves = [
        [available for available in shelf if not available.blocked_reason] for shelf in shelves
    ]
    return random.choice(random.choice([shelf for shelf in shelves if shelf] or [[None]]))


def check(city, before):
    if not city.last.problems:
        assert effects.apply(city.world, effects.invert(city.last.effects))[0] == before
    for gang in "ab":
        cards = city.game_format.rosters.roster(city.resolution, gang).fighters
        assert city[gang].rating == sum(card.cost for card in cards)
        for each in members.roster(city.resolution, gang):
            assert all(i.count("value") == i.count("price") * each.heads for i in each.gear)


@pytest.mark.parametrize("seed", range(8))
def test_any_campaign(seed):
    random = Random(seed)
    city = City("cod-race", **({"gaps": every_table_filled_in(random)} if seed % 2 else {}))
    city.random, city.schedule = random, city.schedule[:3]
    for gang, house in zip(
        "ab", (city.rules.houses[seed], city.rules.houses[seed - 3]), strict=True
    ):
        city.found(gang, house.slug, cash=3000)
        city.do(gang, "hire", city.rules.types_of(house.slug, "leader")[0].slug)
    for _ in city.rounds(random):
        for gang in "ab" * 7:
            if available := offered(city, gang, random):
                before = city.world
                city.attempt(gang, available.verb, available.subject, **available.answers)
                check(city, before)
        out = {
            f"out.{g}": [m.key for m in members.roster(city.resolution, g) if random.random() < 0.3]
            for g in "ab"
        }
        before, scenario = city.world, random.choice(city.rules.scenarios).slug
        city.fight(scenario=scenario, result=random.choice(["win", "loss", "draw"]), said=out)
        check(city, before)
        if city.cycle % 2:
            city.step(
                lambda resolution: city.game_format.close_cycle(
                    resolution, {"a": {}, "b": {}}, "campaign"
                )
            )
            assert city.game_format.pressing_orders(city.resolution, "a") == []
