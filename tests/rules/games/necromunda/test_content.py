"""Necromunda's gang content. The expected figures come from the rulebook, not from the data."""

from collections import Counter

import pytest

from rules.data.tables import look_up
from rules.games.catalogue import built_in

RULES = built_in("necromunda-2017")
HOUSES = ("cawdor", "delaque", "escher", "goliath", "orlock", "van-saar")
MEMBERS = ("leader", "champion", "ganger", "juve")
STATS = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int")

FIGHTERS = {
    "cawdor-leader": (105, "5 3 4 3 3 2 4 2 4 6 5 6"),
    "cawdor-champion": (95, "5 4 3 3 3 2 4 2 5 6 7 7"),
    "cawdor-juve": (20, "6 5 5 3 3 1 3 1 8 8 8 9"),
    "cawdor-ganger": (45, "5 4 4 3 3 1 4 1 7 7 7 7"),
    "delaque-leader": (110, "5 3 3 3 3 2 3 2 6 6 5 6"),
    "delaque-champion": (95, "5 3 3 3 3 2 4 2 7 6 6 6"),
    "delaque-juve": (25, "6 5 5 3 3 1 3 1 9 7 8 8"),
    "delaque-ganger": (50, "5 4 4 3 3 1 4 1 7 6 7 7"),
    "escher-leader": (120, "5 3 3 3 3 2 2 3 5 6 6 7"),
    "escher-champion": (95, "5 3 3 3 3 2 2 2 6 7 6 6"),
    "escher-juve": (20, "6 4 5 2 3 1 2 1 8 9 8 8"),
    "escher-ganger": (50, "5 4 4 3 3 1 3 1 7 8 7 7"),
    "goliath-leader": (145, "4 3 3 4 4 2 3 3 5 4 8 7"),
    "goliath-champion": (110, "4 3 4 4 4 2 4 2 6 5 8 8"),
    "goliath-juve": (25, "5 4 5 3 3 1 3 1 9 5 10 9"),
    "goliath-ganger": (60, "4 4 4 4 4 1 4 1 8 5 9 8"),
    "orlock-leader": (120, "5 3 3 3 3 3 4 2 4 5 5 5"),
    "orlock-champion": (95, "5 4 3 3 3 2 4 2 5 6 6 6"),
    "orlock-juve": (30, "6 5 5 3 3 1 3 1 7 8 8 8"),
    "orlock-ganger": (55, "5 4 4 3 3 1 4 1 6 7 7 7"),
    "van-saar-leader": (130, "4 4 2 3 3 2 5 2 4 5 5 4"),
    "van-saar-champion": (110, "4 4 2 3 3 2 4 1 5 6 6 5"),
    "van-saar-juve": (35, "5 5 4 3 3 1 4 1 9 8 9 7"),
    "van-saar-ganger": (65, "4 4 3 3 3 1 5 1 6 7 7 6"),
    "cult-demagogue": (100, "5 3 3 3 3 2 3 2 6 5 6 7"),
    "cult-disciple": (60, "5 4 3 3 3 2 4 1 7 6 8 8"),
    "cult-witch": (70, "5 5 5 3 3 2 4 1 8 7 6 6"),
    "helot-cultist": (35, "5 4 4 3 3 1 3 1 9 7 7 8"),
    "cult-adept": (120, "4 4 4 3 3 2 3 2 3 5 5 4"),
    "cult-alpha": (145, "5 3 3 3 3 2 3 2 3 5 5 4"),
    "hybrid-acolyte": (85, "4 3 3 4 3 1 3 1 4 5 7 6"),
    "aberrant": (95, "5 3 6 5 4 2 5 2 9 4 6 10"),
    "neophyte-hybrid": (45, "4 4 4 3 3 1 4 1 7 5 6 8"),
    "hunt-leader": (
        105,
        "5 3 3 3 3 2 3 2 7 6 6 6",
        "3 3 4 3 4 2 5 2 6 6 5 5",
        "4 3 5 4 4 2 4 2 7 5 8 9",
        "4 4 2 3 3 2 3 1 5 5 6 5",
    ),
    "hunt-champion": (
        80,
        "5 4 4 3 3 2 4 2 7 6 7 7",
        "3 4 4 3 4 2 5 2 6 6 6 5",
        "4 3 5 4 4 2 5 2 7 5 8 8",
        "4 5 2 3 3 2 4 1 6 6 6 6",
    ),
    "hunter": (
        45,
        "5 4 4 3 3 1 4 1 7 6 7 7",
        "3 4 4 3 4 1 5 1 6 6 7 6",
        "4 3 4 3 4 1 5 1 7 6 8 9",
        "4 5 3 3 3 1 4 1 6 6 6 7",
    ),
}

OUTSIDERS = {
    "hive-scum": (30, "5 4 4 3 3 1 4 1 8 8 8 8"),
    "bounty-hunter": (
        80,
        "5 3 3 3 3 2 3 1 7 5 6 6",
        "3 3 4 3 4 2 5 1 5 7 5 5",
        "4 3 4 3 4 1 4 2 7 6 7 8",
    ),
    "grub-targeson": (105, "4 4 3 3 3 1 4 1 8 8 8 6"),
    "slate-merdene": (360, "5 2 3 3 4 3 3 3 4 5 4 5"),
    "macula": (0, "5 3 0 3 3 2 4 2 7 6 8 9"),
    "rogue-doc": (50, "5 5 5 2 3 1 4 1 9 8 7 5"),
    "gang-look-out": (20, "5 5 4 2 3 1 3 1 9 7 5 7"),
    "ambot": (215, "4 3 5 5 5 3 5 2 8 6 8 9"),
    "lugger": (230, "4 5 4 5 5 3 5 2 7 5 9 8"),
    "caryatid": (0, "6 5 0 2 2 1 2 1 7 7 8 8"),
    "sumpkroc": (130, "4 3 0 4 4 2 6 2 8 6 7 11"),
}


def ranked(*ranks):
    return [kind for kind in RULES.fighter_types if kind.rank in ranks]


def test_there_are_nine_lists_of_thirty_six_fighter_types_and_a_spawn():
    assert len(RULES.gang_list) == 9
    assert {kind.slug for kind in ranked(*MEMBERS)} == set(FIGHTERS)
    assert Counter(kind.house for kind in ranked(*MEMBERS)) == {
        **dict.fromkeys(HOUSES, 4),
        "chaos-cult": 4,
        "genestealer-cult": 5,
        "venators": 3,
    }
    assert [kind.cost for kind in ranked("spawn")] == [130]


def test_counts_of_followers_and_hired_guns():
    assert Counter(k.rank for k in ranked("hanger-on", "brute", "beast") if not k.named) == {
        "hanger-on": 5,
        "brute": 8,
        "beast": 9,
    }
    named = Counter(kind.rank for kind in RULES.fighter_types if kind.named)
    assert named == {"scum": 2, "bounty-hunter": 12, "beast": 1}


def test_tactics_card_counts():
    assert Counter(card.house for card in RULES.tactics_cards) == {
        None: 63,
        **dict.fromkeys(("cawdor", "escher", "goliath", "van-saar"), 12),
        "orlock": 8,
    }
    only = {card.name: card.only for card in RULES.tactics_cards}
    assert len(only) == 119
    assert only["Rigged Door"] == "zone-mortalis"
    assert only["Three-Point Landing"] == "sector-mechanicus"
    assert only["Put Them Down!"] is None


@pytest.mark.parametrize(("slug", "printed"), (FIGHTERS | OUTSIDERS).items())
def test_cost_and_profiles(slug, printed):
    cost, *lines = printed
    kind = RULES.fighter_type[slug]
    assert kind.cost == cost
    assert list(kind.profiles) == [
        dict(zip(STATS, map(int, line.split()), strict=True)) for line in lines
    ]


@pytest.mark.parametrize(
    ("slug", "primary", "secondary"),
    [
        ("cawdor-leader", "brawn combat leadership", "ferocity savant"),
        ("delaque-champion", "cunning shooting", "agility leadership savant"),
        ("escher-juve", "agility", "combat cunning"),
        ("goliath-ganger", "brawn ferocity", "combat shooting"),
        ("orlock-champion", "ferocity savant", "brawn leadership shooting"),
        ("van-saar-juve", "agility", "savant shooting"),
        ("cult-witch", "savant", "combat cunning ferocity"),
        ("cult-alpha", "combat leadership shooting", "cunning ferocity"),
        ("lugger", "shooting", "brawn combat"),
        ("sheen-bird", "beast-ferocity", "beast-agility"),
    ],
)
def test_skill_access_is_keyed_by_name(slug, primary, secondary):
    kind = RULES.fighter_type[slug]
    assert set(kind.primary) == set(primary.split())
    assert set(kind.secondary) == set(secondary.split())


def test_skills_follow_the_order_of_the_table():
    rolled = Counter((group.dice, len(group.in_order)) for group in RULES.skill_sets if group.dice)
    assert rolled == {("D6", 6): 8, ("D3", 3): 5}
    assert RULES.skill_set["combat"].in_order[4:] == ("step-aside", "rain-of-blows")
    assert RULES.skill_set["ferocity"].in_order[1:3] == ("impetuous", "fearsome")
    assert RULES.skill_set["savant"].in_order[0] == "ballistics-expert"
    assert RULES.skill_set["shooting"].in_order[0] == "fast-shot"
    assert RULES.skill_set["beast-cunning"].in_order == ("backstab", "evade", "lie-low")


@pytest.mark.parametrize("kind", RULES.fighter_types, ids=lambda kind: kind.slug)
def test_included_gear_fits_with_any_option(kind):
    def slots(*slugs):
        return sum(RULES.item[slug].slots for slug in slugs if slug)

    growth = sum(slots(option.item) - slots(option.replaces) for option in kind.options)
    assert slots(*kind.gear) + growth <= kind.weapon_slots


@pytest.mark.parametrize("house", HOUSES)
def test_house_weapon_restrictions(house):
    leader, champion, ganger, juve = (RULES.fighter_type[f"{house}-{rank}"] for rank in MEMBERS)
    assert leader.may_use is champion.may_use is None
    assert leader.starting_skill == champion.starting_skill == 1
    assert ganger.founding_special
    assert set(ganger.may_use) == {"basic", "close-combat", "pistol", "special"}
    assert (juve.item_cap, set(juve.may_use)) == (20, {"pistol", "close-combat"})
    assert juve.gear == (("armoured-bodyglove",) if house == "van-saar" else ())


@pytest.mark.parametrize("gang", RULES.gang_lists, ids=lambda gang: gang.house)
def test_every_list_limits_champions_and_suggests_names(gang):
    assert [gang.champions.at(reputation) for reputation in (1, 9, 10, 20)] == [2, 2, 3, 4]
    assert min(len(gang.names.given), len(gang.names.nicknames)) >= 10


@pytest.mark.parametrize(
    ("house", "allowed"),
    [
        ("goliath", [1, 2, 2, 3, 4, 5, 6]),
        ("chaos-cult", [1, 2, 2, 3, 4, 5, 6]),
        ("genestealer-cult", [1, 1, 1, 2, 3, 4, 5]),
        ("venators", [0, 0, 0, 1, 2, 3, 4]),
    ],
)
def test_hangers_on_allowance(house, allowed):
    limit = RULES.gang_list[house].hangers_on
    assert [limit.at(reputation) for reputation in (4, 5, 9, 10, 15, 24, 25)] == allowed


def test_chaos_cult_rules():
    gang, witch = RULES.gang_list["chaos-cult"], RULES.fighter_type["cult-witch"]
    assert gang.succession == (("cult-disciple",), ("helot-cultist",))
    assert (gang.captives, gang.counts_as) == ("sacrifice", ("cawdor",))
    assert (witch.most, witch.discipline, witch.powers) == (1, "chaos-cult", ())
    assert (gang.ritual.favour_on, gang.ritual.spurned_on, len(gang.ritual.gods)) == (9, 2, 4)
    assert look_up(gang.spawn.rows, 5).stats == {"ws": 4, "s": 4, "t": 5, "w": 2, "i": 4, "a": 2}
    assert Counter(power.discipline for power in RULES.powers) == {
        "chaos-cult": 6,
        "genestealer-cult": 6,
        "telepathy": 4,
        "telekinesis": 1,
    }


def test_genestealer_cult_rules():
    gang = RULES.gang_list["genestealer-cult"]
    assert (gang.captives, gang.doc_fee, gang.perks) == ("keep", "3D6x10", {"full_price": 1})
    assert (gang.third_arm.cost, gang.third_arm.weapon_slots) == (45, 1)
    assert {k.slug: k.third_arm for k in RULES.fighter_types if k.third_arm != "never"} == {
        "cult-alpha": "always",
        "hybrid-acolyte": "optional",
        "neophyte-hybrid": "optional",
    }


def test_venator_rules():
    gang = RULES.gang_list["venators"]
    assert (gang.equipment, gang.sale_percent, gang.perks) == ((), 100, {"dead_bounty": 50})
    assert (gang.legacy.cost, gang.legacy.houses) == (20, HOUSES)
    assert [(k.rarity_cap, k.weapon_slots) for k in ranked(*MEMBERS) if k.house == "venators"] == [
        (11, 5),
        (10, 5),
        (8, 5),
    ]
    assert set(RULES.fighter_type["bounty-hunter"].houses) == RULES.house.keys() - {"venators"}


def test_hired_gun_rules():
    scum, hunter = RULES.fighter_type["hive-scum"], RULES.fighter_type["bounty-hunter"]
    assert RULES.hired_gun_limits == {"scum": 5, "bounty-hunter": 1}
    assert (scum.allowance, scum.rarity_cap) == (60, 7)
    assert (hunter.allowance, hunter.rarity_cap) == (150, 10)
    assert all(kind.perks["no_injuries"] for kind in ranked("scum", "bounty-hunter"))
    assert all(kind.perks["dead_bounty"] == 50 for kind in ranked("bounty-hunter"))
    assert RULES.fighter_type["kria-kytoro"].houses == ("escher",)
    assert RULES.fighter_type["slate-merdene"].houses == ("orlock",)
    assert RULES.fighter_type["ortruum-8-8"].perks["extra_hunter"]


def test_brutes():
    assert {kind.slug: (kind.cost, kind.most) for kind in ranked("brute")} == {
        "stig-shambler": (240, 1),
        "spyker": (190, 1),
        "khimerix": (220, 1),
        "zerker": (210, 1),
        "servitor-ogryn": (210, 2),
        "ambot": (215, 2),
        "lugger": (230, 1),
        "arachni-rig": (240, 1),
    }
    gun = RULES.fighter_type["arachni-rig"].options[0]
    assert (gun.item, gun.cost, gun.replaces) == ("rad-gun", 60, "servo-arm")
    assert gun.changes == {"a": -1}


def test_the_spekter_is_no_familiar():
    skills = RULES.fighter_type["cephalopod-spekter"].skills
    assert set(skills) == {"flight", "sensor-array", "threat-response", "watchdog"}


def test_every_champion_of_a_large_gang_can_work_the_turf():
    [job] = RULES.jobs
    leader_and_witch = 2
    assert job.most >= leader_and_witch + RULES.gang_list["chaos-cult"].champions.at(100)


def test_texts_keep_their_exceptions():
    assert "other than an ordinary Ganger" in RULES.skill["soul-hound"].text
    assert "each battle it fights" in RULES.fighter_type["chaos-spawn"].text
    assert "Neophyte" in RULES.territory["settlement"].text


def test_everything_is_described():
    assert all(item.profiles or item.text for item in RULES.items)
    assert all(record.text for record in (*RULES.skill.values(), *RULES.powers))
