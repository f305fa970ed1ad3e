"""Every row of the rulebook's tables."""

import re
from collections import Counter

import pytest

from rules.engine import gaps
from rules.games.catalogue import built_in
from tests.rules.games.cities_of_death import book
from tests.rules.games.cities_of_death.city import pair

RULES = built_in("cities-of-death")
RULINGS = {
    "Cloud Grenades": "Glue Grenades",
    "High-Capactity Magazines": "High-Capacity Magazine",
    "Energy Glavie": "Energy Glaive",
    "Camo-Cloaks": "Camo Cloak",
    "Heirophant": "Hierophant",
}


def rows(table):
    return [line.split("|") for line in table.strip().splitlines()]


def plain(name):
    name = RULINGS.get(name, name).lower().replace("armor", "armour").replace("armourer", "armorer")
    return name.removesuffix("s")


ITEMS = {plain(item.name): item for item in RULES.items}


def test_the_counts():
    assert Counter(place.trade for place in RULES.territories).most_common()[-1][1] == 8
    assert len(RULES.territories) == 64
    assert len(RULES.houses) == 8
    tables = Counter(scenario.table for scenario in RULES.scenarios)
    assert tables == {"pitched": 7, "asymmetric": 7, "multiplayer": 6, "special": 6}
    assert len(RULES.items) == len(rows(book.WEAPONS)) - 1 + len(rows(book.GEAR))


@pytest.mark.parametrize("row", rows(book.WEAPONS), ids=lambda row: row[0])
def test_weapons(row):
    name, cost, attacks, short, long, ammo, pierce, hands = row
    item = ITEMS[plain(name)]
    line = item.lines[-1 if name == "Dagger" and long != "-" else 0]
    assert (item.cost, item.hands, line.attacks) == (int(cost), int(hands), attacks)
    # The hammers and the Shotgun Axe have a stray 1 for a dash.
    assert line.ammo == ammo.replace("1", "-")
    if short != "by shell":
        assert (line.short, line.long) == (short, "-" if long == "1" else long.replace("+0", "0"))
    assert pierce.startswith("by") or line.pierce == pierce


def test_ammunition_and_gear():
    assert [[name, str(ITEMS[plain(name)].cost)] for name, _ in rows(book.GEAR)] == rows(book.GEAR)


def test_skills():
    assert [[skill.school, skill.name] for skill in RULES.skills] == rows(book.SKILLS)


@pytest.mark.parametrize(
    ("kind", "row"), list(zip(RULES.fighter_types, rows(book.FIGHTERS), strict=True))
)
def test_fighters(kind, row):
    name, cost, profile, most, size, xp, wields, schools = row
    assert plain(kind.name) == ("mutant" if (name, cost) == ("Brutes", "65") else plain(name))
    assert (kind.cost, kind.most, kind.size, kind.xp) == tuple(map(int, (cost, most, size, xp)))
    assert "".join(str(kind.profile[s]) for s in ("move", "mac", "rac", "def", "tac")) == profile
    assert [each[:2] for each in kind.wields] == wields.lower().split()
    schools = schools.lower().replace("all", "ac en fi le sc sh").replace("ag", "ac")
    assert [each[:2] for each in kind.schools] == schools.split()


LOST_PRICES = {
    "nepur": {"laser cannon": 70, "missile launcher": 85},
    "st-lucifer": {"shotgun": 25},
    "scourge": {"chain claw": 15, "chain sword": 20},
}


@pytest.mark.parametrize("house", book.ARMOURIES)
def test_armouries(house):
    listed = {plain(n): int(c) for n, c in re.findall(r"(\w[^,\d]*) (\d+)", book.ARMOURIES[house])}
    offers = {plain(RULES.item[o.item].name): o.cost for o in RULES.house[house].armoury}
    assert offers == listed | LOST_PRICES.get(house, {})


@pytest.mark.parametrize("row", rows(book.PROPERTIES), ids=lambda row: row[1])
def test_what_each_property_pays_alone_and_in_company(row):
    roll, name, times, plus, rule = row
    index = (int(roll[0]) - 1) * 8 + int(roll[1]) - 1
    place, base = RULES.territories[index], 3 * int(times) + int(plus)
    assert place.name == name
    assert place.pool == 2 * (rule == "pool")
    assert place.market_from == (int(rule[-1]) if rule.startswith("rarity") else 0)

    def income(others, *faces):
        city, jarl = pair("cod-race", places=[place.slug, *others])
        city.cycle = 0
        city.step(lambda resolution: resolution.adjust("a", "books:step", 1, ""))
        city.do(
            "a", "collect", "", *faces, **{f"to.{jarl}": city.world.held("a", "territory")[0].key}
        )
        return city["a"]["points"]

    assert income([], 3) == base
    mates = [RULES.territories[index ^ n].slug for n in (1, 2)]
    if rule == "best":
        assert income(mates, 3, 7) == income(mates, 7, 3) == base + 20
    elif rule == "warehouse":
        assert income(["food-warehouse", "tech-warehouse", *mates], 3) == base + 10
    elif rule.startswith("partner"):
        assert income(mates[:1], 3) == base + int(rule.partition("-")[2])
        assert income(mates[1:], 3) == base
    else:
        assert income([*mates, "brothel"], 3) == base + 10 * (rule == "neighbour")


def test_the_lost_tables_are_all_declared_and_empty():
    assert Counter(gap.group for gap in gaps.missing(RULES)) == {
        "Officer injuries": 9,
        "Improvements": 3,
        "Merchants": 6,
        "Criminal properties": 8,
        "Special scenarios": 3,
    }
