"""The rulebook's tables, row by row."""

import pytest

from rules.engine.resolution import Resolution
from tests.support.benches.classic import FORMAT, PLAIN, RULES, STATS, ClassicBench

BASE = dict(zip(STATS, map(int, PLAIN.split()), strict=True))


def changes(fighter):
    return {stat: n - BASE[stat] for stat, n in fighter.profile.items() if n != BASE[stat]}


def wounded(*faces, table=None, **card):
    table = table or ClassicBench()
    key = table.hire(**card)
    table.fight(*faces, out=key, rest=1)
    return table, table[key]


@pytest.mark.parametrize("roll", range(1, 7))
def test_the_dead_earn_nothing_and_lose_their_gear(roll):
    table, fighter = wounded(1, roll, gear="Lasgun")
    assert (fighter.fate, fighter["xp"], table["a"].wealth) == ("dead", 61, 100)


@pytest.mark.parametrize(
    ("faces", "injuries", "lowered"),
    [
        ((2, 2), ["Chest Wound"], {"t": -1}),
        ((2, 3, 3), ["Leg Wound (left)"], {"m": -1}),
        ((2, 4, 4), ["Arm Wound (right)"], {}),
        ((2, 5), ["Head Wound"], {}),
        ((2, 6, 1), ["Blinded (left)"], {"bs": -1}),
        ((3, 1), ["Partially Deafened"], {}),
        ((3, 2), ["Shell Shock"], {"i": -1}),
        ((3, 3, 6, 2), ["Hand Injury (right)"], {"ws": -1}),
        *(((3, n), ["Old Battle Wound"], {}) for n in (4, 5, 6)),
        *(((4, n), [], {}) for n in range(1, 7)),
        *(((5, n), [], {}) for n in range(1, 6)),
        *(((5, 6, n), ["Bitter Enmity (their attacker from B)"], {}) for n in (1, 2)),
        *(((5, 6, n), ["Bitter Enmity (the Leader of B)"], {}) for n in (3, 4)),
        ((5, 6, 5), ["Bitter Enmity (B)"], {}),
        ((5, 6, 6), ["Bitter Enmity (every Orlock gang)"], {}),
        ((6, 4), ["Horrible Scars"], {}),
        ((6, 5), ["Impressive Scars"], {"ld": 1}),
    ],
)
def test_a_serious_injury(faces, injuries, lowered):
    _, fighter = wounded(*faces)
    assert (fighter.injuries, changes(fighter), fighter["xp"]) == (injuries, lowered, 62)


def test_multiple_injuries_reroll_death_and_recovery():
    _, fighter = wounded(2, 1, 2, *(1, 1), *(2, 2), *(4, 4), *(3, 2))
    assert (fighter.fate, changes(fighter)) == ("", {"t": -1, "i": -1})


def test_surviving_against_the_odds_is_worth_a_d6():
    assert wounded(6, 6, 5, 2)[1]["xp"] == 61 + 5 + 2


@pytest.mark.parametrize("roll", [1, 2, 3])
def test_a_captive_still_earns_and_an_escape_artist_gets_away(roll):
    _, captive = wounded(6, roll)
    assert (captive.captor, captive["xp"]) == ("b", 62)
    assert wounded(6, roll, skills="Escape Artist")[1].captor == ""


@pytest.mark.parametrize(
    ("first", "second", "lowered", "fate"),
    [
        ((3, 1), (3, 1), {"ld": -1}, ""),
        ((6, 5), (6, 5), {"ld": 1}, ""),
        ((2, 6, 1), (2, 6, 2), {"bs": -1}, ""),
        ((2, 6, 1), (2, 6, 6), {"bs": -1}, "retired"),
    ],
)
def test_the_same_injury_twice(first, second, lowered, fate):
    table, fighter = wounded(*first)
    table.fight(*second, out=fighter.key, rest=1)
    assert (changes(table[fighter.key]), table[fighter.key].fate) == (lowered, fate)


def test_a_hand_with_no_fingers_is_useless():
    table, fighter = wounded(3, 3, 1, 3)
    table.fight(3, 3, 1, 3, out=fighter.key, rest=1)
    assert (
        "No use of the left hand"
        in FORMAT.rosters.roster(table.resolution, "a").fighters[0].injuries
    )


@pytest.mark.parametrize(("faces", "lowered"), [((3,), {}), ((4, 2, 2), {"t": -1})])
def test_a_fighter_who_is_down_is_injured_on_four_or_more(faces, lowered):
    table = ClassicBench()
    key = table.hire()
    table.fight(*faces, 1, down=key)
    assert changes(table[key]) == lowered


def test_a_medic_rerolls_one_death_and_the_second_roll_stands():
    table = ClassicBench()
    table.hire(skills="Medic")
    one, other = table.hire(), table.hire()
    table.fight(1, 1, 2, 2, 1, 1, out=[one, other], rest=1)
    assert (table[one].injuries, table[other].fate) == (["Chest Wound"], "dead")


@pytest.mark.parametrize(
    ("least", "most", "win", "loss"),
    [
        (-500, 0, 0, 0), (1, 49, 1, 0), (50, 99, 2, 1), (100, 149, 3, 2), (150, 199, 4, 3),
        (200, 249, 5, 4), (250, 499, 6, 5), (500, 749, 7, 6), (750, 999, 8, 7),
        (1000, 1499, 9, 8), (1500, 9000, 10, 9),
    ],
)  # fmt: skip
def test_the_underdog_bonus(least, most, win, loss):
    for difference in (least, most):
        for result, bonus in (("win", win), ("loss", loss)):
            table = ClassicBench()
            key = table.hire()
            table.fight(4, result=result, ratings=(1000, 1000 + difference))
            assert table[key]["xp"] == 61 + 4 + bonus


def test_the_experience_bands():
    tops = [5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 120, 140, 160, 180, 200]
    tops += [240, 280, 320, 360, 400]
    titles = ["Green Juve", "Juve", "Juve", "Top Juve", "New Ganger", *["Ganger"] * 3]
    titles += [*["Gang Champion"] * 7, *["Gang Hero"] * 5, "Mighty Ganger"]
    for number, top in enumerate(tops, 1):
        assert (len(RULES.reached(top)), len(RULES.reached(top + 1))) == (number, number + 1)
    assert [RULES.reached(xp)[-1].name for xp in (*tops, 9999)] == titles


def advanced(*faces, table=None, rank="ganger", **card):
    table = table or ClassicBench()
    key = table.hire(rank, **{"xp": 80} | card)
    table.fight(1, *faces)
    return table, table[key]


@pytest.mark.parametrize(
    ("roll", "low", "high"),
    [(5, "s", "a"), (6, "ws", "bs"), (7, "i", "ld"), (8, "ws", "bs"), (9, "w", "t")],
)
def test_an_advance_in_a_characteristic(roll, low, high):
    for face, stat in ((3, low), (4, high)):
        assert changes(advanced(3, roll - 3, face)[1]) == {stat: 1}


@pytest.mark.parametrize(("roll", "tables"), [(2, 7), (3, 3), (4, 3), (10, 3), (11, 3), (12, 7)])
def test_an_advance_in_a_skill_waits_for_its_table(roll, tables):
    table, fighter = advanced(roll // 2, roll - roll // 2)
    assert [available.verb for available in FORMAT.pressing_orders(table.resolution, "a")] == [
        "learn"
    ]
    table.order("learn", fighter.key, 2, set="shooting")
    assert len(table.resolution.asked[0].question.options) == tables
    assert (table[fighter.key].skills, FORMAT.pressing_orders(table.resolution, "a")) == (
        ["Fast Shot"],
        [],
    )


def test_the_maxima():
    assert [each.most for each in RULES.characteristics] == [4, 6, 6, 4, 4, 3, 6, 3, 9]
    assert advanced(2, 3, profile="4 3 3 4 3 1 3 1 7")[1].stat("a") == 2
    _, fighter = advanced(2, 3, 3, 4, 1, profile="4 3 3 4 3 1 3 3 7")
    assert changes(fighter) == {"s": 1, "a": 2, "i": 1}


def test_each_band_crossed_brings_a_roll_and_a_juve_grows_up_at_21():
    table = ClassicBench()
    young, old = table.hire("juve", xp=14), table.hire("juve", xp=15)
    table.fight(*(6, 3, 4, 1), *(6, 3, 4, 1, 3, 4, 6))
    assert (table[young].rank.slug, changes(table[young])) == ("juve", {"i": 1})
    assert (table[old].rank.slug, changes(table[old])) == ("ganger", {"i": 1, "ld": 1})


SETS = ("agility", "combat", "ferocity", "muscle", "shooting", "stealth", "techno")
ACCESS = {
    "cawdor": "-xx---- xxx---- --xxx-x xxxxx-x",
    "escher": "xx----- xx---x- x--xx-x xxx-xxx",
    "delaque": "----xx- x---xx- ---xxxx xxx-xxx",
    "goliath": "--xx--- -xxx--- -x-xx-x -xxxxxx",
    "orlock": "--x-x-- -xx-x-- -x-xx-x xxx-xxx",
    "van-saar": "----x-x -x--x-x -x-xx-x xxx-xxx",
}


@pytest.mark.parametrize("house", ACCESS)
def test_skill_access(house):
    ranks = ("juve", "ganger", "heavy", "leader")
    rows = ["".join("-x"[each in RULES.access(house, rank)] for each in SETS) for rank in ranks]
    assert " ".join(rows) == ACCESS[house]


SKILLS = (
    "Catfall, Dodge, Jump Back, Leap, Quick Draw, Sprint",
    "Combat Master, Disarm, Feint, Parry, Counter Attack, Step Aside",
    "Berserk Charge, Impetuous, Iron Will, Killer Reputation, Nerves of Steel, True Grit",
    "Body Slam, Bulging Biceps, Crushing Blow, Head Butt, Hurl Opponent, Iron Jaw",
    "Crack Shot, Fast Shot, Gunfighter, Hip Shooting, Marksman, Rapid Fire",
    "Ambush, Dive, Escape Artist, Evade, Infiltration, Sneak Up",
    "Armourer, Fixer, Inventor, Medic, Specialist, Weaponsmith",
)


@pytest.mark.parametrize(("skill_set", "names"), list(zip(SETS, SKILLS, strict=True)))
def test_the_skill_tables(skill_set, names):
    for roll, name in enumerate(names.split(", "), 1):
        rank = {"Iron Will": "leader", "Bulging Biceps": "heavy"}.get(name, "ganger")
        table, fighter = advanced(1, 1, rank=rank)
        table.order("learn", fighter.key, roll, set=skill_set)
        assert table[fighter.key].skills == [name]


@pytest.mark.parametrize(
    ("rank", "skill_set", "faces"),
    [("ganger", "ferocity", (3,)), ("leader", "muscle", (2,)), ("heavy", "techno", (2, 5, 1))],
)
def test_a_skill_that_is_barred_or_known_is_rolled_again(rank, skill_set, faces):
    table, fighter = advanced(1, 1, rank=rank, skills="Armourer")
    table.order("learn", fighter.key, *faces, 6, set=skill_set)
    assert SKILLS[SETS.index(skill_set)].split(", ")[-1] in table[fighter.key].skills


def test_a_cycles_close_can_be_shown_before_its_skills_are_rolled():
    table, _fighter = advanced(2, 2)
    shown = Resolution(table.rules, table.world, "close")
    FORMAT.close_cycle(shown, {"a": {}}, "campaign")
    assert (len(shown.unrolled), shown.effects) == (1, [])


def test_skills_left_unchosen_are_rolled_as_the_cycle_closes():
    table, fighter = advanced(2, 2)
    table.do(lambda resolution: FORMAT.close_cycle(resolution, {"a": {}}, "campaign"), 4)
    assert table[fighter.key].skills == ["Parry"]


WEAPONS = """
massive-axe Combat - +2 1 - -|club Combat - +1 1 - -|chainsword Combat - 4 1 -1 -
flail Combat - +1 1 - -|sword Combat - User 1 - -|autopistol 8/16 +2/- 3 1 - 4+
bolt-pistol 8/16 +2/- 4 1 -1 4+|hand-flamer Template - 4 1 -2 4+|laspistol 8/16 +2/-1 3 1 - 2+
plasma-pistol 6/12 +2/-1 3 1 - 4+|plasma-pistol 6/18 +2/-1 6 1 -1 4+|stub-gun 8/16 -/-1 3 1 - 4+
autogun 12/24 +1/- 3 1 - 4+|boltgun 12/24 +1/- 4 1 -1 6+|lasgun 12/24 +1/- 3 1 -1 2+
shotgun 4/18 -/-1 4 1 - 4+|shotgun 4/18 +1/-1 3 1 - 4+|shotgun 4/18 -/- 4 1 -2 4+
shotgun 4/18 -/-1 4 1 - 6+|shotgun 4/24 +1/- 4 1 -1 6+|flamer Template - 4 1 -2 4+
grenade-launcher 20/60 -/-1 - - - Auto|meltagun 6/12 +1/- 8 D6 -4 4+
plasma-gun 6/12 +1/- 5 1 -1 4+|plasma-gun 6/24 +1/- 7 1 -2 4+|autocannon 20/72 -/- 8 D6 -3 4+
heavy-bolter 20/40 -/- 5 D4 -2 5+|heavy-plasma-gun 20/40 -/- 7 D4 -2 4+
heavy-plasma-gun 20/72 -/- 10 D10 -6 4+|heavy-stubber 20/40 -/- 4 1 -1 4+
lascannon 20/60 -/- 9 2D6 -6 4+|missile-launcher 20/72 -/- 8 D10 -6 Auto
missile-launcher 20/72 -/- 4 1 -1 Auto|krak-grenades - - 6 D6 -3 -|frag-grenades - - 3 1 -1 -
"""


def test_the_weapon_table():
    rows = [
        f"{item.slug} {p.range} {p.to_hit} {p.strength} {p.damage} {p.save} {p.ammo}"
        for item in RULES.items
        for p in item.profiles
    ]
    assert rows == WEAPONS.strip().replace("\n", "|").split("|")
