"""What a new fighter may carry."""

import pytest

from rules.games.necromunda.roster import fighters
from tests.rules.games.necromunda.roster.recruiting import (
    CARDS,
    carried,
    resolution_of,
    rich,
    stashed,
)
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES


@pytest.mark.parametrize(
    ("kind", "gear", "refusal"),
    [
        ("orlock-juve", "flail chainsword", "nothing over 20"),
        ("orlock-juve", "autogun", "not for a Juve"),
        ("orlock-ganger", "flamer heavy-stubber", "not for a Ganger"),
        ("orlock-ganger", "autogun maul stub-gun frag-grenades flail", "carry only 3 weapons"),
        ("orlock-leader", "heavy-stubber maul flail", "carry only 3 weapons"),
        ("orlock-leader", "harpoon-launcher two-handed-hammer", "carry only 3 weapons"),
        ("orlock-leader", "respirator respirator", "already has"),
        ("orlock-leader", "maul telescopic-sight", "no weapon that takes"),
        ("orlock-leader", "lasgun", "not one of the choices"),
        ("cult-demagogue", "flamer heavy-stubber", "not for a Cult Demagogue"),
        ("cult-disciple", "lasgun mono-sight infra-sight", "no weapon that takes"),
        ("cult-witch", "laspistol lasgun", "not for a Cult Witch"),
        ("helot-cultist", "cult-icon", "only for a Leader or Champion"),
        ("aberrant", "power-pick mesh-armour respirator", "not for an Aberrant"),
        ("cult-alpha", "lasgun laspistol chainsword power-maul autogun", "carry only 4 weapons"),
        ("hunter", "maul axe flail lasgun stub-gun autogun", "carry only 5 weapons"),
        ("hunter", "two-handed-axe two-handed-hammer", "only 1 Unwieldy"),
        ("hunter", "long-las", "not for a Hunter"),
        ("hunter", "boltgun plasma-pistol", r"Rare \(8\)"),
        ("hunt-champion", "heavy-bolter meltagun", r"Rare \(10\)"),
        ("hunt-leader", "meltagun demo-charges", r"Rare \(11\)"),
        ("hive-scum", "sword shotgun flail", "60 credits"),
        ("hive-scum", "dum-dum-rounds", "no weapon"),
        ("hive-scum", "sword chainsword", r"Rare \(7\)"),
        ("hive-scum", "long-las", "not for"),
        ("rogue-doc", "maul", "not for"),
        ("ambot", "respirator", "not for an"),
    ],
)
def test_the_last_item_is_one_too_many(kind, gear, refusal):
    bench = rich(RULES.fighter_type[kind].house or "orlock")
    *allowed, last = gear.split()
    key = bench.hire("a", kind, *allowed)
    with pytest.raises(Refused, match=refusal):
        bench.buy(key, last)


@pytest.mark.parametrize("kind", ["orlock-ganger", "helot-cultist", "neophyte-hybrid"])
def test_one_special_weapon_among_the_gangers_at_founding(kind):
    bench = rich(RULES.fighter_type[kind].house)
    bench.hire("a", kind, "flamer")
    second = bench.hire("a", kind)
    with pytest.raises(Refused, match="only one"):
        bench.buy(second, "grenade-launcher")
    bench.give("a", wins=1)
    bench.buy(second, "grenade-launcher")
    assert "grenade-launcher" in carried(bench, second)


def test_included_armour_is_free_on_its_wearer_and_worth_its_price_elsewhere():
    bench = RulesBench()
    ganger = bench.hire("a", "orlock-ganger", "flak-armour")
    assert (carried(bench, ganger), stashed(bench)) == (["flak-armour"], [("Mesh armour", 15)])
    mesh, start = fighters.stash(bench.resolution, "a")[0].key, bench.world
    bench.order("a", "give", mesh, fighter=ganger)
    assert (resolution_of(bench), stashed(bench)) == ((945, 55), [])
    bench.world = start
    juve = bench.hire("a", "orlock-juve")
    bench.order("a", "give", mesh, fighter=juve)
    assert bench.fighter(juve).cost == 45
    bench.order("a", "dismiss", ganger)
    assert (resolution_of(bench), carried(bench, juve)) == ((970, 30), [])


def test_a_third_arm():
    bench = RulesBench("genestealer-cult")
    plain = bench.hire("a", "hybrid-acolyte")
    armed = bench.hire("a", "hybrid-acolyte", third_arm=1)
    assert resolution_of(bench) == (785, 215)

    def attacks():
        cards = CARDS.roster(bench.resolution, "a").fighters
        return {card.key: card.stats[7].value for card in cards}

    assert attacks() == {plain: "1", armed: "2"}
    bench.buy(armed, "heavy-stubber")
    assert attacks()[armed] == "1"
