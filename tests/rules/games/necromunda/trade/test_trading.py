"""Buying, selling and handing out, once the gang has fought."""

import pytest

from rules.engine.reports import InForce
from rules.engine.state import MARK
from rules.games.necromunda.battle import favours
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.trade import market
from tests.support.benches.base import Refused, RulesBench, added
from tests.support.benches.resolving import RULES, WAR

CARDS = WAR.rosters
PISTOLS = ("close-combat", "pistol")


class Shop(RulesBench):
    """A gang with a Leader, a battle behind it and 1,000 credits."""

    def __init__(self, house="orlock", *gear, events=(), skill=None, **options):
        super().__init__(house, **options)
        self.leader = self.hire("a", RULES.gang_list[house].leader, *gear, skill=skill)
        self.give("a", wins=1)
        self.holding(1000)
        self.events = list(events)

    def holding(self, credits):
        self.give("a", credits=credits - self.credits)

    @property
    def credits(self):
        return self["a"]["credits"]

    @property
    def stash(self):
        return [(item.slug, item.count("value")) for item in fighters.stash(self.resolution, "a")]

    def visit(self, level=20, buys=9, **more):
        fields = {"level": level, "buys": buys, "cycle": self.cycle, **more}
        self.do(lambda resolution: resolution.add("a", MARK, "visit", "A trip", "", **fields))

    def stock(self, item, **answers):
        return added(self.order("a", "buy", item=item, **answers), "item")

    def correct(self, key, **answers):
        self.order("a", "correct", key, reason="test", **answers)

    def blocked_reason(self, item):
        shelves = CARDS.wares(self.resolution, "a", self.leader).values()
        return next(
            c.blocked_reason for shelf in shelves for c in shelf if c.answers["item"] == item
        )


def test_every_item_on_sale_can_be_bought_by_someone():
    bought = set()
    for house, own in RULES.gang_list.items():
        shop = Shop(house)
        for kind in (own.rank_and_file, own.rank_and_file, own.champion):
            buyer = shop.hire("a", kind)
        for injury in (i for i in RULES.careers.injuries if i.lowers):
            shop.correct(buyer, state=f"suffer:{injury.slug}")
        shop.visit()
        start, wares = shop.world, market.wares(shop.resolution, "a", shop.fighter(buyer))
        assert {o.item for o in own.equipment} <= {s for s, ware in wares.items() if ware.listed}
        for slug in wares.keys() - bought:
            item, shop.world = RULES.item[slug], start
            mounts = [s for s, w in wares.items() if {s, w.item.category} & set(item.fits)]
            if mounts:
                shop.buy(buyer, "lasgun" if "lasgun" in mounts else mounts[0])
            is_spare = item.category == "gang" or slug in shop.fighter(buyer).kind.gear
            before = shop["a"].wealth
            assert shop.stock(slug) if is_spare else shop.buy(buyer, slug)
            assert shop["a"].wealth >= before
            bought.add(slug)
    offers = [*RULES.trading_post, *(o for own in RULES.gang_lists for o in own.equipment)]
    assert {offer.item for offer in offers} - bought == {"caryatid"}


def test_credits_cannot_be_overspent():
    bench = RulesBench("goliath")
    bench.give("a", credits=-900, wins=1)
    key = bench.hire("a", "goliath-ganger")
    bench.order("a", "grant", item="lasgun", reason="test")
    bench.order("a", "give", fighters.stash(bench.resolution, "a")[0].key)
    bench.buy(key, "telescopic-sight")
    with pytest.raises(Refused, match="cannot spend 20 credits: they have 15"):
        bench.buy(key, "brute-cleaver", pinned={"overrule": "Not even so"})
    assert bench["a"]["credits"] == 15


def test_a_gun_is_refunded_once():
    bench = RulesBench("goliath")
    gun = bench.buy(bench.hire("a", "goliath-ganger"), "shotgun")
    bench.give("a", credits=100 - bench["a"]["credits"])
    bench.order("a", "return", gun)
    with pytest.raises(Refused, match="no longer there"):
        bench.order("a", "return", gun)
    assert bench["a"]["credits"] == 130


def test_a_beast_is_rated_once_and_waits_for_a_new_owner():
    shop = Shop()
    ganger = shop.hire("a", "orlock-ganger")
    shop.visit()
    with pytest.raises(Refused, match="only for a Leader or Champion"):
        shop.buy(ganger, "cyber-mastiff")
    dog = added(shop.order("a", "buy", shop.leader, item="cyber-mastiff"), "fighter")
    assert (shop.credits, shop["a"].rating) == (845, 275)
    shop.order("a", "retire", shop.leader)
    assert shop["a"].rating == 55
    shop.order("a", "adopt", dog)
    assert shop["a"].rating == 155
    shop.buy(ganger, "cyber-mastiff")
    shop.buy(ganger, "cyber-mastiff")
    with pytest.raises(Refused, match="only 3"):
        shop.buy(ganger, "cyber-mastiff")


@pytest.mark.parametrize(
    ("house", "event", "item", "price", "value", "rarity"),
    [
        ("orlock", None, "combat-shotgun", 55, 55, None),
        ("chaos-cult", None, "demo-charges", 65, 65, None),
        ("orlock", None, "lasgun", 15, 15, None),
        ("orlock", None, "mining-laser", 125, 125, 8),
        ("escher", None, "mining-laser", 125, 125, 9),
        ("orlock", InForce("increased-quotas", tags=PISTOLS), "stub-gun", 5, 5, 10),
        ("orlock", InForce("increased-quotas", tags=PISTOLS), "servo-claw", 35, 30, 10),
        ("orlock", InForce("increased-quotas", tags=PISTOLS), "thunder-hammer", 70, 70, 11),
        ("goliath", InForce("increased-quotas", tags=PISTOLS), "renderizer", 40, 40, 10),
        ("orlock", InForce("increased-quotas", tags=PISTOLS), "autogun", 15, 15, None),
        ("orlock", InForce("overproduction", tags=PISTOLS), "power-sword", 25, 50, 7),
        ("orlock", InForce("overproduction", tags=PISTOLS), "flail", 10, 20, None),
        ("orlock", "nomad-caravan", "long-rifle", 30, 30, None),
        ("orlock", "nomad-caravan", "power-axe", 35, 35, 7),
        ("orlock", "promethium-excess", "scrap-flamer", 60, 60, None),
        ("orlock", "promethium-excess", "fire-bombs", 30, 30, None),
        ("orlock", "worker-uprising", "autogun", 15, 15, None),
    ],
)
def test_price_and_rarity(house, event, item, price, value, rarity):
    shop = Shop(house, events=[event] if event else [])
    if rarity:
        shop.visit(rarity - 1)
        with pytest.raises(Refused, match=rf"Rare \({rarity}\)"):
            shop.stock(item)
        shop.visit(rarity)
    shop.stock(item)
    assert (1000 - shop.credits, shop.stash) == (price, [(item, value)])


@pytest.mark.parametrize(
    ("house", "event", "item"),
    [
        ("orlock", "worker-uprising", "lasgun"),
        ("venators", "worker-uprising", "lasgun"),
        ("orlock", "guilder-tithes", "autogun"),
    ],
)
def test_events_that_shut_the_shops(house, event, item):
    shop = Shop(house, events=[event])
    with pytest.raises(Refused, match=RULES.event[event].name):
        shop.buy(shop.leader, item)


def test_paying_the_tithe_opens_the_shops():
    shop = Shop(events=[InForce("guilder-tithes", cost=200)])
    shop.order("a", "event", "guilder-tithes", answer="accept")
    shop.stock("autogun")
    assert shop.credits == 785


def test_scrap_weapons_last_one_cycle():
    shop = Shop(events=["promethium-excess"])
    shop.buy(shop.leader, "scrap-flamer")
    shop.do(lambda resolution: WAR.close_cycle(resolution, {"a": {}}, "war"))
    assert shop["a"].rating == 120


@pytest.mark.parametrize(
    ("item", "event", "faces", "price"),
    [
        ("boltgun", None, [1], 45),
        ("boltgun", None, [6], 5),
        ("stub-gun", None, [1], 5),
        ("bolt-pistol", "increased-quotas", [], 90),
    ],
)
def test_selling(item, event, faces, price):
    shop = Shop()
    key = shop.stock(item)
    shop.holding(0)
    shop.events = [InForce(event, tags=PISTOLS)] if event else []
    shop.order("a", "sell", key, faces=faces)
    assert (shop.credits, shop.stash) == (price, [])


def test_a_glut_is_no_mint():
    shop = Shop(events=[InForce("overproduction", tags=PISTOLS)])
    shop.order("a", "sell", shop.stock("stub-gun"), faces=[1])
    assert shop.credits == 1000


def test_nothing_sells_in_an_uprising():
    shop = Shop(events=["worker-uprising"])
    key = shop.stock("autogun")
    with pytest.raises(Refused, match="shut"):
        shop.order("a", "sell", key)
    assert "shut" in CARDS.roster(shop.resolution, "a").stash[0].available_orders[-1].blocked_reason


def test_each_trader_buys_one_rare_item():
    bench = RulesBench()
    traders = [
        bench.hire("a", kind, skill="true-grit") for kind in ("orlock-leader", "orlock-champion")
    ]
    bench.fight(rest=3)
    bench.give("a", reputation=24 - bench["a"]["reputation"])
    bench.order("a", "trade", faces=[2, 2], traders=[f"action.{key}" for key in traders])
    with pytest.raises(Refused, match=r"Rare \(10\)"):
        bench.order("a", "buy", item="suspensor")
    # House-list and Common goods take up nobody's purchase.
    for item in ("shock-stave", "plasma-gun", "lasgun", "power-sword"):
        bench.order("a", "buy", item=item)
    with pytest.raises(Refused, match="Trade action"):
        bench.order("a", "buy", item="sword")


def test_a_workshop_stretches_one_purchase():
    shop = Shop()
    shop.visit(8, reach=2)
    shop.stock("power-axe")
    shop.stock("suspensor")
    with pytest.raises(Refused, match="Trade action"):
        shop.stock("power-sword")


def test_a_savvy_trader_gets_one_sword_for_thirty():
    shop = Shop(skill="savvy-trader")
    shop.fight(rest=3)
    shop.order("a", "trade", faces=[3, 3])
    shop.holding(30)
    assert shop.blocked_reason("power-sword") == ""
    shop.stock("power-sword")
    assert (shop.credits, shop.stash) == (0, [("power-sword", 50)])
    shop.holding(50)
    shop.visit()
    shop.stock("power-sword", haggle=1)
    assert shop.credits == 0


def test_the_lost_vault_needs_no_credits_and_no_roll():
    shop = Shop()
    shop.do(
        lambda resolution: favours.voucher(resolution, "a", "Lost Vault", 250, items=2, vault=1)
    )
    shop.stock("multi-melta")
    with pytest.raises(Refused):
        shop.stock("light-carapace")
    shop.stock("power-sword")
    with pytest.raises(Refused):
        shop.stock("sword")
    assert (shop.credits, shop.stash) == (1000, [("multi-melta", 180), ("power-sword", 50)])


def test_a_master_crafted_combi_weapon_costs_145():
    shop = Shop()
    shop.visit()
    shop.buy(shop.leader, "combi-bolter-plasma")
    shop.buy(shop.leader, "master-crafted")
    assert (shop.credits, shop["a"].rating, shop.stash) == (855, 265, [])


def test_master_crafting_an_old_weapon_buys_a_new_one():
    shop = Shop("orlock", "boltgun")
    shop.visit()
    shop.holding(69)
    assert shop.blocked_reason("master-crafted") == "1 credit short."
    shop.holding(70)
    shop.buy(shop.leader, "master-crafted")
    assert (shop.credits, shop["a"].rating, shop.stash) == (0, 190, [("boltgun", 55)])


def test_gold_plating_counts_once_and_stays_among_officers():
    shop = Shop("orlock", "boltgun", "maul")
    ganger = shop.hire("a", "orlock-ganger")
    shop.hire("a", "orlock-ganger")
    shop.hire("a", "orlock-champion")
    shop.visit()
    shop.buy(shop.leader, "gold-plated-gun")
    shop.buy(shop.leader, "gold-plated-gun")
    assert shop.fighter(shop.leader).stat("ld") == 3
    shop.order("a", "retire", shop.leader)
    gun = next(item for item in fighters.stash(shop.resolution, "a") if item.slug == "boltgun")
    with pytest.raises(Refused, match="only for a Leader or Champion"):
        shop.order("a", "give", gun.key, fighter=ganger)


@pytest.mark.parametrize(
    ("injury", "item", "answers", "stats"),
    [
        ("eye-injury", "bionic-eye", {}, {"bs": 3}),
        ("hobbled", "bionic-leg", {}, {"m": 5}),
        ("humiliated", "lobo-chip-mundane", {"mends": "cl"}, {"ld": 5, "cl": 5}),
        ("humiliated", "lobo-chip-improved", {}, {"ld": 4, "cl": 5}),
    ],
)
def test_a_bionic_makes_good_one_injury(injury, item, answers, stats):
    shop = Shop()
    shop.visit()
    assert "no injury" in shop.blocked_reason(item)
    shop.correct(shop.leader, state=f"suffer:{injury}")
    key = shop.buy(shop.leader, item, **answers)
    leader = shop.fighter(shop.leader)
    assert ({stat: leader.stat(stat) for stat in stats}, leader.status(1)) == (stats, "recovery")
    assert "no injury" in shop.blocked_reason(item)
    with pytest.raises(Refused, match="cannot be taken off"):
        shop.order("a", "stash", key)


def test_armour_an_undersuit_and_a_field_combine():
    shop = Shop()
    shop.visit()
    worn = ["light-carapace", "armoured-undersuit", "refractor-field", "partial-servo-harness"]
    for item in worn:
        shop.buy(shop.leader, item)
    leader = shop.fighter(shop.leader)
    assert ([item.slug for item in leader.gear], shop.stash) == (worn, [("mesh-armour", 15)])
    assert [leader.stat(stat) for stat in ("m", "s", "t", "i")] == [4, 5, 4, 5]
    assert "cannot be combined" in shop.blocked_reason("servo-claw")


def test_wargear_comes_off_only_for_new_wargear_and_weapons_stay():
    shop = Shop("orlock", "autogun", "telescopic-sight", "filter-plugs")
    armour, gun, sight, plugs = (item.key for item in shop.fighter(shop.leader).gear)
    shop.order("a", "lose", plugs)
    shop.buy(shop.leader, "stub-gun")
    for held in (armour, sight):
        with pytest.raises(Refused, match="new wargear"):
            shop.order("a", "stash", held)
    new = shop.buy(shop.leader, "respirator")
    with pytest.raises(Refused, match="new wargear"):
        shop.order("a", "stash", new)
    shop.order("a", "stash", sight)
    assert (shop["a"].rating, shop.stash) == (120 + 15 + 5 + 15, [("telescopic-sight", 25)])
    for verb in ("stash", "lose", "sell"):
        with pytest.raises(Refused):
            shop.order("a", verb, gun)


def test_wargear_from_the_stash_is_new_until_the_next_battle():
    shop = Shop()
    (armour,) = shop.fighter(shop.leader).gear
    shop.order("a", "buy", item="respirator")
    shop.give("a", wins=1)

    def offered():
        (card,) = CARDS.roster(shop.resolution, "a").fighters
        return [
            each.key for each in card.gear if "stash" in (c.verb for c in each.available_orders)
        ]

    assert offered() == []
    shop.order("a", "give", fighters.stash(shop.resolution, "a")[0].key)
    assert offered() == [armour.key]
    shop.give("a", wins=1)
    assert offered() == []


@pytest.mark.parametrize(("option", "gear"), [("dearest", 100), ("all", 140)])
def test_a_leader_with_two_equipment_sets(option, gear):
    shop = Shop("goliath", "renderizer", equipment_sets=option)
    bare, axe = shop["a"].rating - 40, shop.fighter(shop.leader).gear[-1].key
    shop.order("a", "sets", shop.leader, count=2, **{axe: "A"})
    shop.buy(shop.leader, "grenade-launcher", cards="B")
    shop.buy(shop.leader, "spud-jacker", cards="B")
    shop.order("a", "give", shop.stock("frag-grenades"))
    assert shop["a"].rating == bare + gear
    with pytest.raises(Refused, match="carry only 3 weapons"):
        shop.order("a", "sets", shop.leader, count=1)


def test_gear_goes_on_the_cards_that_have_room():
    shop = Shop("orlock", "heavy-stubber", "maul")
    stubber = shop.fighter(shop.leader).gear[1].key
    shop.order("a", "sets", shop.leader, count=2, **{stubber: "A"})
    assert shop.blocked_reason("boltgun") == ""
    shop.buy(shop.leader, "boltgun")
    shop.buy(shop.leader, "flak-armour", cards="B")
    sets = CARDS.roster(shop.resolution, "a").fighters[0].sets
    assert [(card, [each.name for each in gear]) for card, gear in sets] == [
        ("A", ["Mesh armour", "Heavy stubber", "Maul (club)"]),
        ("B", ["Maul (club)", "Boltgun", "Flak armour"]),
    ]
    with pytest.raises(Refused, match="Only Leaders and Champions"):
        shop.order("a", "sets", shop.hire("a", "orlock-ganger"), count=2)
