"""Necromunda's equipment and its prices. The expected figures come from the rulebook."""

from collections import Counter

import pytest

from rules.games.catalogue import built_in

RULES = built_in("necromunda-2017")
WEAPONS = ("basic", "close-combat", "pistol", "special", "heavy")

LIST_PRICES = {
    "cawdor": {"polearm-blunderbuss": 40, "heavy-crossbow": 125, "flamer": 130, "cult-icon": 40},
    "delaque": {"autopistol": 5, "web-pistol": 80, "stun-grenades": 10, "photo-goggles": 20},
    "escher": {"lasgun": 5, "combi-bolter-needler": 80, "chem-thrower": 135, "acid-rounds": 15},
    "goliath": {"fighting-knife": 10, "renderizer": 40, "rivet-cannon": 70, "furnace-plates": 10},
    "orlock": {"shotgun": 25, "combat-shotgun": 55, "demo-charges": 45, "telescopic-sight": 25},
    "van-saar": {"laspistol": 5, "combi-lasgun-plasma": 75, "meltagun": 135, "suspensor": 60},
    "chaos-cult": {"hand-flamer": 70, "demo-charges": 65, "chaos-familiar": 25, "sword": 20},
    "genestealer-cult": {"needle-pistol": 40, "flamer": 100, "heavy-stubber": 145, "long-las": 20},
}


def prices(offers):
    return {offer.item: offer.cost for offer in offers}


def posted(item):
    [offer] = [offer for offer in RULES.trading_post if offer.item == item]
    return offer


@pytest.mark.parametrize("house", LIST_PRICES)
def test_a_list_has_thirty_nine_different_entries(house):
    equipment = RULES.gang_list[house].equipment
    assert len(equipment) == len(prices(equipment)) == 39


def test_trading_post_counts():
    sections = Counter(offer.section for offer in RULES.trading_post)
    assert len(RULES.trading_post) == len(prices(RULES.trading_post)) == 153
    assert len(sections) == 14
    assert (sections["Exotic beasts"], sections["Bionics"], sections["Status items"]) == (7, 9, 8)


@pytest.mark.parametrize(("house", "sample"), LIST_PRICES.items())
def test_list_prices(house, sample):
    listed = prices(RULES.gang_list[house].equipment)
    assert {item: listed[item] for item in sample} == sample


@pytest.mark.parametrize(
    ("section", "item", "cost", "rarity"),
    [
        ("Basic weapons", "combat-shotgun", 70, 7),
        ("Basic weapons", "executioner-ammo", 20, 9),
        ("Pistols", "combi-bolt-pistol-hand-flamer", 110, 11),
        ("Pistols", "stub-gun", 5, None),
        ("Heavy weapons", "missile-launcher", 165, 10),
        ("Heavy weapons", "heavy-stubber", 130, 7),
        ("Grenades", "choke-gas-grenades", 50, 9),
        ("Grenades", "demo-charges", 50, 12),
        ("Special weapons", "launcher-choke-gas", 35, 9),
        ("Special weapons", "combi-bolter-plasma", 115, 10),
        ("Close combat weapons", "sword", 20, 6),
        ("Close combat weapons", "power-sword", 50, 9),
        ("Armour", "heavy-carapace", 100, 11),
        ("Bionics", "lobo-chip-improved", 45, 12),
        ("Bionics", "bionic-leg", 25, 12),
        ("Exotic beasts", "phyrr-cat", 120, 12),
        ("Exotic beasts", "caryatid", 0, 15),
        ("Field armour", "displacer-field", 70, 12),
        ("Gang equipment", "frag-trap", 20, None),
        ("Gang equipment", "ammo-cache", 60, 8),
        ("Personal equipment", "full-servo-harness", 160, 12),
        ("Status items", "opulent-jewellery", 80, 11),
        ("Weapon accessories", "telescopic-sight", 25, None),
    ],
)
def test_trading_post_prices(section, item, cost, rarity):
    offer = posted(item)
    assert (offer.section, offer.cost, offer.rarity) == (section, cost, rarity)


def test_trading_post_rows_that_vary():
    harness = {"goliath": 11, "orlock": 11, "van-saar": 10}
    assert {o.item: o.rarity_for for o in RULES.trading_post if o.rarity_for} == {
        "mining-laser": {"orlock": 8},
        "heavy-rock-cutter": {"goliath": 8, "orlock": 8},
        "partial-servo-harness": harness,
        "full-servo-harness": harness,
    }
    assert posted("cyberachnid").houses == ("van-saar",)
    assert (posted("master-crafted").cost, posted("master-crafted").percent) == (0, 25)


@pytest.mark.parametrize(
    ("item", "name", "figures", "trait"),
    [
        ("boltgun", "", '12" 24" +1 - 4 -1 2 6+', "Rapid Fire (1)"),
        ("plasma-gun", "Maximal", '12" 24" +1 - 7 -2 3 5+', "Unstable"),
        ("shotgun", "Scatter", '4" 8" +2 - 2 - 1 4+', "Scattershot"),
        ("lascannon", "", '24" 48" - +1 10 -3 3 4+', "Knockback"),
        ("chain-glaive", "", 'E 2" -1 - +2 -2 2 -', "Versatile"),
        # These three rows are printed a column short.
        ("incendiary-charges", "", "- Sx3 - - 3 - 1 5+", "Blaze"),
        ("melta-bombs", "", "- Sx3 - -1 8 -4 3 6+", "Melta"),
        ("rad-grenades", "", "- Sx3 - - 2 -2 1 4+", "Rad-phage"),
    ],
)
def test_weapon_lines(item, name, figures, trait):
    [line] = [line for line in RULES.item[item].profiles if line.name == name]
    assert " ".join(line.model_dump(exclude={"name", "traits"}).values()) == figures
    assert trait in line.traits


def test_misprints_name_the_real_thing():
    names = {record.name for record in (*RULES.items, *RULES.fighter_types, *RULES.skill.values())}
    assert names >= {"Juve", "Suspensor", "Evade", "Neophyte Hybrid", "Non-sanctioned Psyker"}
    assert names.isdisjoint(
        {"Juvve", "Suspenders", "Evasive", "Neophyte Acolyte", "Melta-grenade", "Unsanctioned"}
    )
    assert "non-sanctioned-psyker" in RULES.fighter_type["spyker"].skills


@pytest.mark.parametrize(
    ("item", "alias"),
    [
        ("photon-flash-grenades", "Photon flash flares"),
        ("incendiary-charges", "Incendiary grenades"),
        ("demo-charges", "Demolitions charge"),
        ("renderizer", "Renderer's serrated axe"),
    ],
)
def test_two_names_are_one_item(item, alias):
    assert [i.slug for i in RULES.items if alias in (i.name, *i.aliases)] == [item]


def test_an_asterisk_or_unwieldy_takes_two_slots():
    for item in RULES.items:
        unwieldy = any("Unwieldy" in line.traits for line in item.profiles)
        if unwieldy or item.slug in ("harpoon-launcher", "rivet-cannon"):
            assert item.slots == 2, item.slug
        else:
            assert item.slots == (item.category in WEAPONS and item.slug != "digi-laser"), item.slug
    assert RULES.item["digi-laser"].most_per_fighter == 10


def test_weapons_without_a_price_are_not_for_sale():
    offers = [*RULES.trading_post, *(o for gang in RULES.gang_lists for o in gang.equipment)]
    unpriced = {"bonesword", "flensing-claw", "lash-whip", "toxin-injector-claw"}
    assert unpriced <= RULES.item.keys() - prices(offers).keys()


def test_wargear_that_changes_the_books():
    item = RULES.item
    assert item["partial-servo-harness"].changes == {"s": 2, "t": 1, "m": -1, "i": -1}
    assert item["gold-plated-gun"].changes == {"ld": 1}
    assert item["exotic-furs"].perks == {"availability": 1}
    assert RULES.skill["savvy-trader"].perks == {"availability": 1, "savvy_trader": 20}
    assert (item["bionic-eye"].offsets, item["bionic-eye"].damaged_by) == (("bs",), ("eye-injury",))
    assert [item[f"lobo-chip-{grade}"].offsets_count for grade in ("mundane", "improved")] == [1, 2]
    assert item["armoured-bodyglove"].exclusive == item["armoured-undersuit"].exclusive
    assert item["armoured-bodyglove"].exclusive != item["flak-armour"].exclusive
    for slug in ("refractor-field", "ammo-cache", "filter-plugs", "gun-skull", "dum-dum-rounds"):
        assert item[slug].expendable
