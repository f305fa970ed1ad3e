"""Spending Experience, the Ganger table, the skill tables and the arbitrator's corrections."""

import pytest

from rules.engine.reports import Order
from rules.engine.resolution import Resolution
from rules.games import catalogue
from rules.games.necromunda.roster import advancement, fighters
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import RULES, WAR

SKILLS = {
    "agility": "catfall clamber dodge mighty-leap spring-up sprint",
    "brawn": "bull-charge bulging-biceps crushing-blow headbutt hurl iron-jaw",
    "combat": "combat-master counter-attack disarm parry step-aside rain-of-blows",
    "cunning": "backstab escape-artist evade infiltrate lie-low overwatch",
    "ferocity": "berserker impetuous fearsome nerves-of-steel true-grit unstoppable",
    "leadership": "commanding-presence inspirational iron-will mentor overseer regroup",
    "savant": "ballistics-expert connected fixer medicae munitioneer savvy-trader",
    "shooting": "fast-shot gunfighter hip-shooting marksman precision-shot trick-shot",
    "beast-agility": "catfall dodge sprint",
    "beast-brawn": "bull-charge crushing-blow iron-jaw",
    "beast-combat": "counter-attack disarm step-aside",
    "beast-cunning": "backstab evade lie-low",
    "beast-ferocity": "berserker fearsome nerves-of-steel",
}


def options(resolution, fighter):
    return dict(advancement.affordable(resolution, fighter, 1000))


class Pupil(RulesBench):
    def __init__(self, kind, xp=0, **answers):
        super().__init__(RULES.fighter_type[kind].house or "orlock")
        if RULES.fighter_type[kind].rank == "beast":
            self.key = self.buy(self.hire("a", "cult-demagogue"), kind)
        else:
            self.key = self.hire("a", kind, **answers)
        self.earn(xp)

    @property
    def now(self):
        return self.fighter(self.key)

    def earn(self, xp):
        self.do(lambda resolution: resolution.count(self.key, "xp", xp))

    def advance(self, what=None, *faces, **answers):
        self.order("a", "advance", self.key, faces, advancement=what, **answers)

    def correct(self, **answers):
        return self.order("a", "correct", self.key, **{"reason": "A slip"} | answers)


@pytest.mark.parametrize(
    ("what", "xp", "value", "result"),
    [
        ("wil", 3, 5, 5),
        ("int", 3, 5, 5),
        ("ld", 4, 10, 4),
        ("cl", 4, 10, 5),
        ("i", 5, 10, 3),
        ("m", 5, 10, 6),
        ("ws", 6, 20, 3),
        ("bs", 6, 20, 2),
        ("random-primary", 6, 20, "impetuous"),
        ("s", 8, 30, 4),
        ("t", 8, 30, 4),
        ("chosen-primary", 9, 20, "medicae"),
        ("random-secondary", 9, 35, "bulging-biceps"),
        ("w", 12, 45, 3),
        ("a", 12, 45, 3),
        ("random-any", 15, 50, "impetuous"),
    ],
)
def test_the_cost_table(what, xp, value, result):
    pupil = Pupil("orlock-champion", xp - 1, skill="fixer")
    faces = [2] * what.startswith("random")
    with pytest.raises(Refused):
        pupil.advance(what)
    pupil.earn(1)
    pupil.advance(what, *faces, skill="medicae")
    now = pupil.now
    assert (now["xp"], now["advancements"], pupil["a"].rating) == (0, 1, 95 + value)
    assert now.stat(what) == result if type(result) is int else set(now.skills) == {"fixer", result}


@pytest.mark.parametrize(
    ("kind", "costs"),
    [("orlock-champion", [5, 7, 7]), ("ambot", [5, 7, 7]), ("orlock-juve", [5, 5, 3])],
)
def test_each_advancement_makes_the_next_dearer_except_for_juves(kind, costs):
    pupil, paid = Pupil(kind, 30), []
    for what in ("i", "m", "wil"):
        before = pupil.now["xp"]
        pupil.advance(what)
        paid.append(before - pupil.now["xp"])
    assert paid == costs


def test_maxima():
    pupil = Pupil("orlock-juve", 500)
    best = {"m": 8, "ws": 2, "bs": 2, "s": 5, "t": 5, "w": 2, "i": 2, "a": 2}
    best |= {"ld": 3, "cl": 3, "wil": 3, "int": 3}
    for stat in best:
        while stat in options(pupil.resolution, pupil.now):
            pupil.advance(stat)
    assert {stat: pupil.now.stat(stat) for stat in best} == best


def test_a_juves_first_advancement_lifts_the_cap():
    pupil = Pupil("orlock-juve", 3)
    pupil.advance("wil")
    pupil.buy(pupil.key, "plasma-pistol")
    assert pupil.now.cost == 85


@pytest.mark.parametrize(
    ("totals", "results", "value"),
    [
        ((3, 4), {"ws": 3, "bs": 3}, 20),
        ((5, 6), {"s": 4, "t": 4}, 30),
        ((7,), {"m": 6, "i": 3}, 10),
        ((8, 9), {"wil": 6, "int": 6}, 5),
        ((10, 11), {"ld": 5, "cl": 6}, 10),
    ],
)
def test_the_ganger_table(totals, results, value):
    for total, (stat, result) in ((t, r) for t in totals for r in results.items()):
        pupil = Pupil("orlock-ganger", 7)
        pupil.advance(None, total // 2, total - total // 2)
        pupil.advance(stat=stat)
        assert (pupil.now.stat(stat), pupil.now["xp"], pupil.now.cost) == (result, 1, 55 + value)
        assert not advancement.is_due(pupil.resolution, pupil.now)


@pytest.mark.parametrize(
    ("faces", "maxed", "specialist", "cost"),
    [
        ((1, 1), "", True, 55),
        ((6, 6), "", True, 55),
        ((1, 2), "ws bs", True, 55),
        ((1, 2), "ws", False, 75),
    ],
)
def test_becoming_a_specialist(faces, maxed, specialist, cost):
    pupil = Pupil("orlock-ganger", 5)
    for stat in maxed.split() * 2:
        pupil.correct(stat=f"raised:{stat}")
    with pytest.raises(Refused, match="cannot advance yet"):
        pupil.advance()
    pupil.earn(1)
    pupil.advance(None, *faces)
    assert (pupil.now.is_specialist, pupil.now.cost) == (specialist, cost)


def test_a_ganger_who_rolls_late_loses_nothing():
    pupil = Pupil("orlock-ganger", 13)
    for stat in ("s", "t"):
        pupil.advance(None, 2, 3)
        pupil.advance(stat=stat)
    assert (pupil.now["advancements"], pupil.now["xp"], pupil.now.cost) == (2, 1, 55 + 30 + 30)
    assert not advancement.is_due(pupil.resolution, pupil.now)


def test_a_ganger_who_becomes_a_specialist_late_spends_the_rest():
    pupil = Pupil("orlock-ganger", 13)
    pupil.advance(None, 6, 6)
    pupil.advance("i")
    assert (pupil.now.stat("i"), pupil.now["xp"]) == (3, 0)


def as_release_1_stored(rules):
    data = rules.model_dump(mode="json")
    data["careers"].pop("maxima_by_type", None)
    if data["law"]["name"] == "Dominion":
        data["law"]["modifiers"]["ganger_keeps_xp"] = 1
    return catalogue.parse(data)


@pytest.mark.parametrize("stored", [lambda rules: rules, as_release_1_stored])
@pytest.mark.parametrize(
    ("format", "best"),
    [("turf-war", {"m": 8, "w": 2, "a": 2}), ("dominion", {"m": 7, "w": 3, "a": 3})],
)
def test_the_maxima_of_a_juve_who_became_a_champion(stored, format, best):
    """An Orlock Juve has M 6, W 1 and A 1, and a Champion 5, 2 and 2."""
    bench = RulesBench(game_format=catalogue.FORMATS[format])
    bench.rules = stored(bench.rules)
    key = bench.hire("a", "orlock-juve")
    bench.do(lambda b: (b.count(key, "xp", 500), b.set(key, "slug", "orlock-champion")))
    for stat in best:
        while stat in options(bench.resolution, bench.fighter(key)):
            bench.order("a", "advance", key, advancement=stat)
    assert {stat: bench.fighter(key).stat(stat) for stat in best} == best


def test_a_venator_in_dominion_is_measured_by_the_profile_they_were_hired_with():
    bench = RulesBench("venators", game_format=catalogue.FORMATS["dominion"])
    key = bench.hire("a", "hunter", profile="3")
    bench.do(lambda resolution: resolution.count(key, "raised:m", 2))
    assert (bench.fighter(key).stat("m"), bench.fighter(key).can_raise("m")) == (6, False)


def test_a_specialist_is_promoted_beyond_the_limit_on_hiring_champions():
    pupil = Pupil("orlock-ganger", 6)
    pupil.advance(None, 6, 6)
    pupil.earn(14)
    pupil.hire("a", "orlock-champion")
    pupil.hire("a", "orlock-champion")
    pupil.advance("promotion", 3, set="savant")
    now = pupil.now
    assert (now.rank, now.cost, now["xp"], now.skills) == ("champion", 95, 0, ["fixer"])
    assert now.stat("w") == 1
    assert "promotion" not in options(pupil.resolution, now)
    with pytest.raises(Refused, match="only 2 Champions"):
        pupil.order("a", "copy", pupil.key)
    pupil.give("a", reputation=19)
    pupil.order("a", "copy", pupil.key)
    assert fighters.roster(pupil.resolution, "a")[-1].stat("w") == 2


@pytest.mark.parametrize("group", SKILLS)
def test_the_skill_tables(group):
    pupil = Pupil("chaos-familiar" if group.startswith("beast") else "orlock-juve", 15)
    pupil.do(lambda resolution: resolution.set(pupil.key, "specialist", 1))
    start, known = pupil.world, set(pupil.now.skills)
    for face, skill in enumerate(SKILLS[group].split(), 1):
        pupil.world = start
        pupil.advance("random-any", face, set=group)
        assert set(pupil.now.skills) - known == {skill}


def test_a_known_skill_is_rolled_again_and_a_full_set_is_not_offered():
    pupil = Pupil("orlock-juve", 100)
    pupil.advance("random-primary", 1)
    pupil.advance("random-primary", 1, 1, 2)
    for face in (3, 4, 5, 6):
        pupil.advance("random-primary", face)
    assert set(pupil.now.skills) == set(SKILLS["ferocity"].split())
    assert not {"random-primary", "chosen-primary"} & set(options(pupil.resolution, pupil.now))


def test_a_witch_buys_powers_as_primary_skills():
    pupil = Pupil("cult-witch", 6)
    pupil.advance("random-primary", 6, set="wyrd-powers")
    card = WAR.rosters.roster(pupil.resolution, "a").fighters[0]
    assert (card.cost, "Assail" in dict(card.skills)) == (90, True)


@pytest.mark.parametrize("kind", ["rogue-doc", "hive-scum", "yar-umbra"])
def test_hangers_on_and_hired_guns_never_advance(kind):
    with pytest.raises(Refused, match="cannot advance"):
        Pupil(kind, 20).advance()


def test_the_arbitrator_corrects_a_card():
    pupil = Pupil("orlock-leader", skill="fixer")
    pupil.correct(xp=4, worth=-20, stat="lowered:t", skill="fixer", state="recovery")
    now = pupil.now
    assert (now["xp"], now.cost, now.stat("t"), now.skills) == (4, 100, 2, [])
    assert now.status(1) == "recovery"
    pupil.order("a", "starting-skill", pupil.key, skill="mentor")
    assert pupil.now.skills == ["mentor"]


@pytest.mark.parametrize(
    ("state", "status"),
    [
        ("suffer:memorable-death", "dead"),
        ("suffer:critical-injury", "critical"),
        ("captor:b", "captured"),
    ],
)
def test_the_arbitrator_restores_a_fighter(state, status):
    pupil = Pupil("orlock-juve")
    pupil.correct(state=state)
    assert pupil.now.status(1) == status
    pupil.correct(state="fit")
    assert (pupil.now.status(1), pupil["a"].rating, pupil["a"].ties) == ("active", 30, set())


def test_a_hired_gun_stays_a_captive_when_the_arbitrator_names_another_captor():
    bench = RulesBench(others=["escher"])
    key = bench.hire("a", "hive-scum")
    for captor in "bc":
        bench.order("a", "correct", key, reason="A slip", state=f"captor:{captor}")
    assert (bench.fighter(key).status(1), bench["a"].ties) == ("captured", {"c"})


def test_the_arbitrator_heals_an_injury():
    pupil = Pupil("orlock-juve")
    pupil.correct(state="suffer:hobbled")
    pupil.correct(state="heal:hobbled")
    assert (pupil.now.stat("m"), pupil.now.scars) == (6, 0)


@pytest.mark.parametrize(
    "answers",
    [
        {"xp": -1},
        {"worth": -31},
        {"stat": "lowered:w"},
        {"reason": "", "state": "suffer:lesson-learned"},
    ],
)
def test_a_bad_correction_is_refused(answers):
    pupil = Pupil("orlock-juve")
    order = Order("o", "a", "correct", pupil.key, {"reason": "A slip"} | answers)
    resolution = WAR.carry_out(Resolution(RULES, pupil.world, "o"), order)
    assert resolution.problems
    assert not resolution.dice_source.rolls


def test_the_arbitrator_grants_an_item_at_its_house_price():
    bench = RulesBench()
    bench.order("a", "grant", item="combat-shotgun", reason="A prize")
    assert (bench["a"]["credits"], bench["a"].wealth) == (1000, 1055)
