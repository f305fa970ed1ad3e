"""Who may join a gang, and with what."""

import pytest

from rules.games.necromunda.roster import fighters, hiring, skills
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES, WAR

CARDS = WAR.rosters
CLANS = ["cawdor", "delaque", "escher", "goliath", "orlock", "van-saar"]
LISTS = [(house, f"{house}-leader", f"{house}-champion", f"{house}-ganger") for house in CLANS] + [
    ("chaos-cult", "cult-demagogue", "cult-disciple", "helot-cultist"),
    ("genestealer-cult", "cult-adept", "hybrid-acolyte", "neophyte-hybrid"),
    ("venators", "hunt-leader", "hunt-champion", "hunter"),
]


def rich(house="orlock", **counters):
    bench = RulesBench(house)
    bench.give("a", credits=9000, **counters)
    return bench


def carried(bench, key):
    return [item.slug for item in bench.fighter(key).gear]


def stashed(bench):
    return [(gear.name, gear.value) for gear in CARDS.roster(bench.resolution, "a").stash]


def resolution_of(bench):
    return bench["a"]["credits"], bench["a"].rating


@pytest.mark.parametrize(("house", "leader", "champion", "ganger"), LISTS)
def test_composition(house, leader, champion, ganger):
    bench = rich(house)
    for kind in (leader, champion, champion, ganger, ganger):
        bench.hire("a", kind)
    with pytest.raises(Refused, match="one Leader"):
        bench.hire("a", leader)
    with pytest.raises(Refused, match="only 2"):
        bench.hire("a", champion)
    assert [kept for kept, _ in hiring.advice(bench.resolution, "a")] == [True, True, False, True]
    bench.hire("a", ganger)
    assert all(kept for kept, _ in hiring.advice(bench.resolution, "a"))
    bench.give("a", wins=1, reputation=9)
    with pytest.raises(Refused, match="at least half"):
        bench.hire("a", champion)
    bench.hire("a", ganger)
    bench.hire("a", champion)
    with pytest.raises(Refused, match="only 3"):
        bench.hire("a", champion)


def test_every_type_can_be_hired_by_someone():
    hired = set()
    for house in RULES.house:
        bench = rich(house, reputation=20)
        start = bench.world
        for kind in (k for k in hiring.hireable(bench.resolution, "a") if k.slug not in hired):
            bench.world = start
            dice = {"faces": [1, 2, 3]} if kind.slug == "bounty-hunter" else {}
            bench.hire("a", kind.slug, **dice)
            assert resolution_of(bench) == (10_000 - kind.cost, kind.cost)
            assert (
                sum(card.cost for card in CARDS.roster(bench.resolution, "a").fighters) == kind.cost
            )
            hired.add(kind.slug)
    assert hired == {k.slug for k in RULES.fighter_types if k.rank not in ("beast", "spawn")}


@pytest.mark.parametrize(
    ("house", "kind"),
    [
        ("venators", "bounty-hunter"),
        ("orlock", "kria-kytoro"),
        ("escher", "slate-merdene"),
        ("orlock", "zerker"),
        ("orlock", "goliath-ganger"),
        ("orlock", "cyber-mastiff"),
        ("chaos-cult", "chaos-spawn"),
    ],
)
def test_who_cannot_be_hired(house, kind):
    with pytest.raises(Refused, match="cannot hire"):
        rich(house).hire("a", kind)


@pytest.mark.parametrize(
    ("kind", "gear", "refusal"),
    [
        ("orlock-juve", "flail chainsword", "nothing over 20"),
        ("orlock-juve", "autogun", "not for a Juve"),
        ("orlock-ganger", "flamer heavy-stubber", "not for a Ganger"),
        ("orlock-ganger", "autogun maul stub-gun frag-grenades flail", "room for 3"),
        ("orlock-leader", "heavy-stubber maul flail", "room for 3"),
        ("orlock-leader", "harpoon-launcher two-handed-hammer", "room for 3"),
        ("orlock-leader", "respirator respirator", "already has"),
        ("orlock-leader", "maul telescopic-sight", "no weapon that takes"),
        ("orlock-leader", "lasgun", "not one of the choices"),
        ("cult-demagogue", "flamer heavy-stubber", "not for a Cult Demagogue"),
        ("cult-disciple", "lasgun mono-sight infra-sight", "no weapon that takes"),
        ("cult-witch", "laspistol lasgun", "not for a Cult Witch"),
        ("helot-cultist", "cult-icon", "only for a Leader or Champion"),
        ("aberrant", "power-pick mesh-armour respirator", "not for an Aberrant"),
        ("cult-alpha", "lasgun laspistol chainsword power-maul autogun", "room for 4"),
        ("hunter", "maul axe flail lasgun stub-gun autogun", "room for 5"),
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


def test_a_venator_picks_a_profile_and_a_legacy():
    bench = RulesBench("venators")
    key = bench.hire("a", "hunter", "stub-cannon", profile="3", legacy="goliath")
    assert [bench.fighter(key).stat(stat) for stat in ("m", "ws", "bs")] == [4, 5, 3]
    assert resolution_of(bench) == (915, 85)
    with pytest.raises(Refused):
        bench.hire("a", "hunter", "stub-cannon")


def test_venators_rank_four_skill_sets():
    bench = RulesBench("venators")
    champion = bench.hire("a", "hunt-champion")
    assert [c.blocked_reason for c in WAR.available_orders(bench.resolution, "a")] == [
        "",
        "Rank the gang's skill sets first.",
    ]

    def rank(*sets):
        bench.order("a", "rank-skills", **{f"set-{n + 1}": s for n, s in enumerate(sets)})

    for sets in (["leadership"], ["brawn", "brawn"]):
        with pytest.raises(Refused):
            rank(*sets)
    rank("shooting", "cunning", "brawn", "savant")
    access = {
        kind: [
            set(skills.access(bench.resolution, "a", RULES.fighter_type[kind], level))
            for level in ("primary", "secondary")
        ]
        for kind in ("hunt-leader", "hunt-champion", "hunter")
    }
    assert access == {
        "hunt-leader": [{"shooting", "cunning", "leadership"}, {"brawn", "savant"}],
        "hunt-champion": [{"shooting", "cunning"}, {"brawn", "savant", "leadership"}],
        "hunter": [{"shooting", "cunning"}, {"brawn", "savant"}],
    }
    bench.order("a", "starting-skill", champion, skill="marksman")
    rank("agility", "cunning", "brawn", "savant")
    assert bench.fighter(champion).skills == []
    bench.give("a", wins=1)
    with pytest.raises(Refused, match="settled"):
        rank("shooting", "cunning", "brawn", "savant")


def test_a_starting_skill_is_primary_and_can_change_until_the_first_battle():
    bench = RulesBench()
    with pytest.raises(Refused):
        bench.hire("a", "orlock-champion", skill="mentor")
    key = bench.hire("a", "orlock-leader", skill="mentor")
    bench.order("a", "starting-skill", key, skill="fixer")
    leader = bench.fighter(key)
    assert (leader.skills, leader["advancements"], leader.cost) == (["fixer"], 0, 120)
    bench.fight(rest=3)
    with pytest.raises(Refused, match="no starting skill"):
        bench.order("a", "starting-skill", key, skill="mentor")


@pytest.mark.parametrize("skill", ["non-sanctioned-psyker", "mind-control", "infiltrate"])
def test_an_adept_starts_with_a_skill_or_a_power(skill):
    bench = RulesBench("genestealer-cult")
    assert bench.fighter(bench.hire("a", "cult-adept", skill=skill)).skills == [skill]


def test_changes_are_free_until_the_first_battle():
    bench = RulesBench("chaos-cult")
    gear = "lasgun", "mono-sight", "flak-armour", "mesh-armour", "chaos-familiar"
    key = bench.hire("a", "cult-demagogue", *gear)
    assert resolution_of(bench) == (810, 190)
    start = bench.world
    bench.order("a", "dismiss", key)
    assert (resolution_of(bench), bench.world.holdings) == ((1000, 0), {})
    bench.world = start
    bench.give("a", wins=1)
    gun = bench.fighter(key).gear[0].key
    for verb, subject in (("dismiss", key), ("return", gun), ("stash", gun)):
        with pytest.raises(Refused):
            bench.order("a", verb, subject)


def test_a_copy_has_the_same_gear_on_the_same_weapons():
    bench = RulesBench()
    model = bench.hire("a", "orlock-ganger", "stub-gun", "autogun", "flak-armour")
    bench.buy(model, "telescopic-sight", weapon=bench.fighter(model).gear[1].key)
    asked = bench.order("a", "copy", model).asked
    first, second = CARDS.roster(bench.resolution, "a").fighters
    assert [g.name for g in second.gear] == [g.name for g in first.gear]
    assert (resolution_of(bench), [each.question.key for each in asked]) == ((780, 220), ["name"])


def test_a_copy_that_breaks_a_rule_is_barred():
    bench = RulesBench()
    model = bench.hire("a", "orlock-ganger", "flamer")
    bars = {
        available.verb: available.blocked_reason
        for available in CARDS.fighter_orders(bench.resolution, model)
    }
    assert "only one Ganger" in bars["copy"]


def test_suggested_names_never_repeat():
    bench = rich("chaos-cult")
    bench.hire("a", "cult-demagogue", "chaos-familiar", "chaos-familiar")
    for _ in range(30):
        bench.hire("a", "helot-cultist")
    assert len({each.name for each in fighters.roster(bench.resolution, "a")}) == 33


@pytest.mark.parametrize(
    ("house", "limits"),
    [
        ("orlock", {1: 1, 4: 1, 5: 2, 9: 2, 10: 3, 20: 5}),
        ("genestealer-cult", {1: 1, 9: 1, 10: 2, 15: 3, 25: 5}),
        ("venators", {1: 0, 9: 0, 10: 1, 15: 2, 25: 4}),
    ],
)
def test_reputation_limits_hangers_on_and_brutes(house, limits):
    kinds = ["ambot", "slopper", "rogue-doc", "rogue-doc", "ammo-jack", "ammo-jack"]
    for reputation, most in limits.items():
        bench = rich(house, reputation=reputation - 1)
        for kind in kinds[:most]:
            bench.hire("a", kind)
        with pytest.raises(Refused, match="No room"):
            bench.hire("a", kinds[most])


@pytest.mark.parametrize(
    "kinds",
    [
        ["rogue-doc"] * 3,
        ["dome-runner"] * 2,
        ["lugger"] * 2,
        ["hive-scum"] * 6,
        ["mad-dog-mono", *["hive-scum"] * 5],
        ["yar-umbra", "ortruum-8-8", "belladonna"],
    ],
)
def test_the_last_recruit_is_one_too_many(kinds):
    bench = rich(reputation=30)
    for kind in kinds[:-1]:
        bench.hire("a", kind)
    with pytest.raises(Refused, match="only"):
        bench.hire("a", kinds[-1])


def test_a_brute_pays_for_its_options():
    bench = RulesBench()
    key = bench.hire("a", "lugger", options="0")
    assert (carried(bench, key), resolution_of(bench)) == (
        ["heavy-bolter", "light-carapace"],
        (720, 280),
    )
    bench.order("a", "dismiss", key)
    assert resolution_of(bench) == (1000, 0)
    with pytest.raises(Refused, match="Only one option"):
        bench.hire("a", "lugger", options="0,1")


@pytest.mark.parametrize(
    ("answers", "faces", "learned"),
    [
        ({"set-1": "brawn"}, [1, 1, 1, 2], {"catfall", "bull-charge", "clamber"}),
        ({"skill": "catfall"}, [1, 6], {"catfall", "sprint"}),
    ],
)
def test_a_bounty_hunters_skills(answers, faces, learned):
    bench = RulesBench()
    key = bench.hire("a", "bounty-hunter", faces=faces, **answers)
    assert set(bench.fighter(key).skills) == learned


def test_a_bounty_hunter_leaves_no_armour_in_the_stash():
    bench = RulesBench()
    bench.give("a", wins=1)
    key = bench.hire("a", "bounty-hunter", "light-carapace", "boltgun", faces=[1, 2, 3])
    assert (resolution_of(bench), stashed(bench)) == ((785, 215), [])
    with pytest.raises(Refused, match="150 credits"):
        bench.buy(key, "flail")


def test_scum_can_be_sent_away_until_they_fight_and_then_leave():
    bench = RulesBench()
    bench.give("a", wins=1)
    bench.order("a", "dismiss", bench.hire("a", "hive-scum", "lasgun"))
    assert resolution_of(bench) == (1000, 0)
    bench.hire("a", "hive-scum", "lasgun")
    assert bench["a"].rating == 45
    bench.fight(rest=3)
    assert (bench["a"].rating, stashed(bench)) == (0, [])


@pytest.mark.parametrize(
    ("event", "kind", "answers", "paid", "rated"),
    [
        ("hab-purge", "orlock-ganger", {}, 45, 55),
        ("hab-purge", "orlock-juve", {}, 20, 30),
        ("hab-purge", "orlock-champion", {}, 95, 95),
        ("scum-migration", "hive-scum", {}, 15, 30),
        ("head-hunters", "bounty-hunter", {"gratis": 1, "faces": [1, 2, 3]}, 0, 80),
    ],
)
def test_events_change_a_recruits_price_and_not_their_rating(event, kind, answers, paid, rated):
    bench = RulesBench(events=[event])
    for each in ("orlock-leader", "orlock-ganger", "orlock-ganger"):
        bench.hire("a", each)
    bench.give("a", wins=1)
    assert resolution_of(bench) == (770, 230)
    bench.hire("a", kind, **answers)
    assert resolution_of(bench) == (770 - paid, 230 + rated)


def test_a_penniless_gang_is_offered_the_head_hunter():
    bench = RulesBench(events=["head-hunters"])
    bench.give("a", credits=-1000)
    shelves = CARDS.recruits(bench.resolution, "a").values()
    assert [(c.subject, c.price) for s in shelves for c in s if not c.blocked_reason] == [
        ("bounty-hunter", 0)
    ]


@pytest.mark.parametrize(
    ("event", "kind"), [("juve-harvest", "orlock-juve"), ("guilder-tithes", "hive-scum")]
)
def test_events_stop_recruiting_unless_the_arbitrator_overrules(event, kind):
    bench = RulesBench(events=[event])
    bench.hire("a", "orlock-ganger")
    bench.give("a", wins=1)
    with pytest.raises(Refused, match=RULES.event[event].name):
        bench.hire("a", kind)
    (flag,) = bench.order("a", "hire", kind, pinned={"overrule": "A story"}).flags
    assert flag.startswith("Overruled")
    assert flag.endswith("A story")
