"""The 26 Territories, and how each variant deals them."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from pydantic import ValidationError

from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import TERRITORY, GangState, World
from rules.games import catalogue
from rules.games.necromunda.formats.dominion import Dominion, IntoTheUnknown, OldKingdoms
from tests.support.benches.resolving import RULES as WAR_RULES

RULES = catalogue.rules_for(Dominion())
DECKS = {
    "cawdor": {"refuse-drift": 1, "corpse-farm": 1, "bone-shrine": 2},
    "delaque": {"drinking-hole": 2, "gambling-den": 2, "needle-ways": 0},
    "escher": {"synth-still": 1, "stinger-mould-sprawl": 1, "narco-den": 1},
    "goliath": {"slag-furnace": 2, "fighting-pit": 2, "smelting-works": 0},
    "orlock": {"mine-workings": 2, "tunnels": 1, "toll-crossing": 0},
    "van-saar": {"generatorium": 1, "archaeotech-device": 2, "tech-bazaar": 1},
}
"""Each House's cards, and the Reputation that they give that House."""


def step(game_format, world, do, seed=0):
    key = f"k{len(world.holdings)}"
    resolution = Resolution(
        catalogue.rules_for(game_format), world, key, DiceSource(random=Random(seed))
    )
    do(resolution)
    game_format.reconcile(resolution)
    return resolution


def dealt(game_format, houses, seed=0, world=None):
    gangs = dict(world.gangs) if world else {}
    gangs |= {
        f"g{n}": GangState(f"g{n}", "G", h, {"reputation": 1})
        for n, h in enumerate(houses, len(gangs))
    }
    return step(
        game_format, World(gangs, world.holdings if world else {}), game_format.deal, seed
    ).world


def slugs(world):
    return [place.slug for place in world.places]


def test_the_house_decks_and_their_reputation():
    assert len(RULES.territories) == 26
    for house, deck in DECKS.items():
        assert deck == {
            card.slug: sum(b.amount for b in card.boons_for(house) if b.kind == "reputation")
            for card in RULES.territories
            if card.house == house
        }
    famous = {c.slug for c in RULES.territories if any(b.kind == "reputation" for b in c.boons)}
    assert famous == {"settlement", "drinking-hole", "gambling-den"}
    assert set(RULES.event["worker-uprising"].closed_territories) == set(RULES.territory)


def test_a_territory_in_words():
    plain, better = "Income: 2D6×5 credits.", ["Reputation: +2.", "Income: 4D6×5 credits."]
    assert RULES.describe_territory("bone-shrine", "goliath") == [plain]
    assert RULES.describe_territory("bone-shrine", "venators") == [plain]
    assert RULES.describe_territory("bone-shrine", "cawdor") == better
    assert RULES.describe_territory("bone-shrine", "chaos-cult") == better
    assert RULES.describe_territory("bone-shrine") == [
        plain,
        "Reputation for Cawdor: +2.",
        "Income for Cawdor: 4D6×5 credits.",
    ]
    assert WAR_RULES.describe_territory("workshop") == [WAR_RULES.territory["workshop"].text]


def test_the_rules_survive_a_snapshot_and_refuse_a_boon_that_names_nothing():
    data = RULES.model_dump(mode="json")
    assert catalogue.parse(data).territories == RULES.territories
    data["territories"][0]["boons"] = [{"kind": "equipment", "item": "lance"}]
    with pytest.raises(ValidationError, match="no item called “lance”"):
        catalogue.parse(data)


@pytest.mark.parametrize("gangs", [0, 1, 2, 3, 8, 9, 128])
def test_three_for_each_gang_and_a_new_deck_only_when_one_runs_out(gangs):
    world = dealt(Dominion(), ["orlock"] * gangs)
    assert len({place.name for place in world.places}) == len(world.places) == 3 * gangs
    assert not any(place.gang for place in world.places)
    times = [Counter(slugs(world))[slug] for slug in RULES.territory]
    assert max(times) - min(times) <= 1


@pytest.mark.parametrize("seed", range(10))
def test_each_house_has_a_card_and_so_has_a_latecomer(seed):
    world = dealt(Dominion(), ["chaos-cult", "genestealer-cult"], seed)
    assert all(DECKS[house].keys() & slugs(world) for house in ("cawdor", "orlock"))
    assert dealt(Dominion(), [], seed, world) == world
    later = dealt(Dominion(), ["escher"], seed, world)
    assert len(set(slugs(later))) == 9
    assert DECKS["escher"].keys() & slugs(later)


def test_only_contenders_bring_cards():
    bystander = GangState("x", "X", "escher", contends=False)
    assert len(dealt(Dominion(), ["orlock"], world=World({"x": bystander})).places) == 3


def test_old_kingdoms_deals_each_gang_two_once():
    game_format = OldKingdoms()
    world = dealt(game_format, ["orlock", "escher", "goliath"])
    assert Counter(p.gang for p in world.places) == {"g0": 2, "g1": 2, "g2": 2, None: 3}
    lost = step(
        game_format, world, lambda b: b.move(world.held("g0", TERRITORY)[0], "g1", "")
    ).world
    later = dealt(game_format, ["cawdor"], world=lost)
    assert [gang["territories"] for gang in later.contenders] == [1, 3, 2, 2]
    assert len(later.held(None, TERRITORY)) == 4


def test_face_down_cards_hold_no_secret():
    houses = ["orlock", "escher"]
    world = dealt(IntoTheUnknown(), houses, seed=1)
    assert world == dealt(IntoTheUnknown(), houses, seed=2)
    assert [(p.slug, p.name, p.fields) for p in world.places] == [
        ("unknown", f"Unknown Territory {n}", {}) for n in range(1, 7)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_turning_every_card_gives_each_house_one(seed):
    game_format = IntoTheUnknown()
    world = dealt(game_format, ["van-saar", "delaque"])
    keys = [place.key for place in world.places]
    for n, key in enumerate(keys):
        world = step(
            game_format, world, lambda b, key=key: game_format.stakes.reveal(b, key), seed * 10 + n
        ).world
    assert [place.key for place in world.places] == keys
    assert len(set(slugs(world)) - {"unknown"}) == 6
    assert all(DECKS[house].keys() & slugs(world) for house in ("van-saar", "delaque"))
    assert (
        step(
            game_format, world, lambda resolution: game_format.stakes.reveal(resolution, keys[0])
        ).effects
        == []
    )


def test_a_card_turned_in_a_gangs_hands_gives_its_boons():
    game_format = IntoTheUnknown()
    world = dealt(game_format, ["cawdor"])
    last = replace(world.places[0], gang="g0")
    world = step(
        game_format,
        World(world.gangs, {last.key: last}),
        lambda b: game_format.stakes.reveal(b, last.key),
    ).world
    assert world.gangs["g0"]["reputation"] == 1 + DECKS["cawdor"][slugs(world)[0]]
