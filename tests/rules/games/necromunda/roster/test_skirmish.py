"""Founding a gang to a rules pack."""

import pytest

from rules.engine.contest import Terms
from rules.games.catalogue import parse
from rules.games.necromunda.formats.tournament import Tournament
from rules.games.necromunda.options import NecromundaOptions
from tests.support.benches.base import Refused, RulesBench
from tests.support.benches.resolving import notes

FORMAT = Tournament()


def event(a="orlock", **more):
    return RulesBench(a, game_format=FORMAT, events=["skirmish"], **more)


def hire(bench, kind, count):
    return [bench.hire("a", f"orlock-{kind}") for _ in range(count)]


def advice(bench):
    return {rule: kept for kept, rule in FORMAT.rosters.roster(bench.resolution, "a").advice}


def offered(bench, key):
    return {
        c.verb for c in FORMAT.rosters.fighter_orders(bench.resolution, key) if not c.blocked_reason
    }


def teach(bench, key, *skills):
    answers = {f"skill-{n}": slug for n, slug in enumerate(skills, 1)}
    return bench.order("a", "extra-skills", key, **answers)


@pytest.mark.parametrize("house", ["orlock", "venators"])
@pytest.mark.parametrize(("pack", "start"), [("one-day", (1250, 5, 3)), ("two-day", (1750, 15, 8))])
def test_every_gang_starts_on_the_packs_figures(house, pack, start):
    gang = event(house, pack=pack)["a"]
    assert (gang["credits"], gang["reputation"], gang["turf"]) == start


def test_a_pack_leaves_no_trace_once_changed_and_survives_being_pinned():
    long, short = event(pack="two-day").rules, event().rules
    assert long.counter["turf"].start == 8
    changed = FORMAT.with_options(long.model_copy(update={"options": NecromundaOptions()}))
    assert changed.counter["turf"].start == 3
    assert changed.model_dump() == short.model_dump()
    assert parse(long.model_dump(mode="json")).model_dump() == long.model_dump()


@pytest.mark.parametrize(("pack", "cap"), [("one-day", 9), ("two-day", 11)])
def test_rare_gear_is_bought_up_to_the_limit_with_no_roll(pack, cap):
    bench = event(pack=pack)
    listed = {offer.item for offer in bench.rules.gang_list["orlock"].equipment}
    by_rarity = {
        offer.rarity: offer.item
        for offer in bench.rules.trading_post
        if offer.item not in listed and not (bench.rules.item[offer.item].beast or offer.percent)
        if not (offer.rarity_for or offer.houses)
    }
    bench.order("a", "buy", item=by_rarity[cap])
    with pytest.raises(Refused, match=rf"up to Rare \({cap}\)"):
        bench.order("a", "buy", item=by_rarity[cap + 1])


@pytest.mark.parametrize(("pack", "most"), [("one-day", 12), ("two-day", 20)])
def test_hired_guns_and_hangers_on_count_towards_the_most_fighters(pack, most):
    bench = event(pack=pack)
    gangers = hire(bench, "ganger", most - 2)
    bench.hire("a", "hive-scum")
    bench.hire("a", "slopper")
    for verb, subject in (("hire", "orlock-juve"), ("hire", "hive-scum"), ("copy", gangers[0])):
        with pytest.raises(Refused, match=f"allows {most} fighters"):
            bench.order("a", verb, subject)
    assert all(
        c.blocked_reason
        for shelf in FORMAT.rosters.recruits(bench.resolution, "a").values()
        for c in shelf
    )


@pytest.mark.parametrize(("pack", "least"), [("one-day", 8), ("two-day", 10)])
def test_they_do_not_count_towards_the_fewest(pack, least):
    bench = event(pack=pack, summary="b")
    bench.hire("a", "orlock-leader")
    hire(bench, "ganger", least - 2)
    bench.hire("a", "hive-scum")
    bench.hire("a", "slopper")
    short = f"Fighters from the gang's list: {least - 1} of {least} at least"
    assert [rule for rule, kept in advice(bench).items() if not kept] == [short]
    assert bench.fight(is_drawn=True).flags == [f"A begin outside the rules. {short}."]


@pytest.mark.parametrize(("pack", "most", "champions"), [("one-day", 1, 2), ("two-day", 3, 3)])
def test_nobody_is_lost_when_reputation_falls(pack, most, champions):
    bench = event(pack=pack)
    bench.hire("a", "orlock-leader")
    hire(bench, "champion", champions)
    hire(bench, "ganger", 6)
    for _ in range(most):
        bench.hire("a", "ammo-jack")
    with pytest.raises(Refused, match="No room for a hanger-on"):
        bench.hire("a", "slopper")
    bench.fight()
    bench.give("a", reputation=-20)
    assert not bench.do(
        lambda resolution: FORMAT.close_cycle(resolution, {"a": {}}, "skirmish")
    ).effects
    assert all(advice(bench).values())
    assert FORMAT.available_orders(bench.resolution, "a") == []


def test_hired_guns_stay_and_unspent_credits_go():
    bench = event()
    scum = bench.hire("a", "hive-scum")
    bench.fight()
    bench.fight()
    assert (bench.fighter(scum).status(1), bench["a"].rating) == ("active", 30)
    assert bench["a"]["credits"] == 0


def test_a_chaos_cult_buys_two_spawn_and_rolls_for_each():
    bench = event("chaos-cult")
    (available,) = FORMAT.rosters.recruits(bench.resolution, "a")["Chaos Spawn"]
    bench.order("a", available.verb, rest=1)
    bench.order("a", available.verb, rest=6)
    weak, strong = FORMAT.rosters.roster(bench.resolution, "a").fighters
    assert bench.fighter(weak.key).stat("s") < bench.fighter(strong.key).stat("s")
    assert (bench["a"].rating, bench["a"]["credits"]) == (260, 990)
    assert "dismiss" not in offered(bench, weak.key)
    with pytest.raises(Refused, match="only 2"):
        bench.order("a", "spawn")
    with pytest.raises(Refused, match="cannot hire that"):
        bench.order("b", "spawn")


@pytest.mark.parametrize(("pack", "most"), [("one-day", 3), ("two-day", 4)])
def test_specialists_are_limited_and_can_be_swapped(pack, most):
    bench = event(pack=pack)
    spare, *chosen = hire(bench, "ganger", most + 1)
    for key in chosen:
        bench.order("a", "specialist", key)
    assert advice(bench)[f"Specialists: {most} of {most} at most"]
    assert "specialist" not in offered(bench, spare)
    with pytest.raises(Refused, match=f"allows {most}"):
        bench.order("a", "specialist", spare)
    bench.order("a", "specialist", chosen[0], specialist=0)
    bench.order("a", "specialist", spare)
    assert bench.fighter(spare).is_specialist


def test_a_ganger_has_an_extra_skill_only_while_a_specialist():
    bench = event()
    ganger, juve = bench.hire("a", "orlock-ganger"), bench.hire("a", "orlock-juve")
    with pytest.raises(Refused, match="Only a Ganger"):
        bench.order("a", "specialist", juve)
    with pytest.raises(Refused, match="Extra skills go to"):
        teach(bench, ganger, "fearsome")
    bench.order("a", "specialist", ganger)
    teach(bench, ganger, "fearsome")
    assert bench.fighter(ganger).skills == ["fearsome"]
    bench.order("a", "specialist", ganger, specialist=0)
    assert bench.fighter(ganger).skills == []


def test_one_day_gives_five_primary_skills_one_to_a_fighter_and_for_nothing():
    bench = event()
    leader = bench.hire("a", "orlock-leader", skill="iron-will")
    spare, *juves = hire(bench, "juve", 5)
    before = bench["a"].rating, bench["a"]["credits"]
    assert len(teach(bench, leader, "fearsome").asked) == 1
    for key in juves:
        teach(bench, key, "fearsome")
    assert bench.fighter(leader).skills == ["fearsome", "iron-will"]
    assert (bench["a"].rating, bench["a"]["credits"]) == before
    with pytest.raises(Refused, match="Primary skills: the rules pack allows 5"):
        teach(bench, spare, "fearsome")
    teach(bench, leader, "true-grit")
    assert bench.fighter(leader).skills == ["iron-will", "true-grit"]
    bench.order("a", "dismiss", juves[0])
    teach(bench, spare, "fearsome")
    assert advice(bench)["Extra Primary skills: 5 of 5 at most"]


def test_only_two_days_give_a_secondary_skill_and_only_one():
    for pack in ("one-day", "two-day"):
        bench = event(pack=pack)
        one, other = hire(bench, "ganger", 2)
        bench.order("a", "specialist", one)
        bench.order("a", "specialist", other)
        if pack == "two-day":
            teach(bench, one, "fearsome", "fast-shot")
            assert bench.fighter(one).skills == ["fast-shot", "fearsome"]
        with pytest.raises(Refused, match="allows 1" if pack == "two-day" else "not possible"):
            teach(bench, other, "fast-shot")


def test_a_skill_cannot_be_had_twice():
    bench = event(pack="two-day")
    leader = bench.hire("a", "orlock-leader", skill="iron-will")
    with pytest.raises(Refused, match="two different"):
        teach(bench, leader, "fearsome", "fearsome")
    with pytest.raises(Refused, match="An extra skill"):
        teach(bench, leader, "iron-will")


@pytest.mark.parametrize(("pack", "most"), [("one-day", 2), ("two-day", 3)])
def test_increases_are_limited_and_one_to_a_fighter(pack, most):
    bench = event(pack=pack)
    spare, *chosen = hire(bench, "ganger", most + 1)
    for key in chosen:
        bench.order("a", "increase", key, stat="bs")
    assert bench.fighter(chosen[0]).stat("bs") == 3
    with pytest.raises(Refused, match=f"allows {most}"):
        bench.order("a", "increase", spare, stat="t")
    bench.order("a", "increase", chosen[0], stat="t")
    assert [bench.fighter(chosen[0]).stat(stat) for stat in ("bs", "t")] == [4, 4]
    bench.order("a", "increase", chosen[0], stat="none")
    bench.order("a", "increase", spare, stat="t")
    assert [bench.fighter(key).stat("t") for key in (chosen[0], spare)] == [3, 4]


def test_two_extra_skills_and_an_increase_exclude_each_other():
    bench = event(pack="two-day")
    leader = bench.hire("a", "orlock-leader", skill="iron-will")
    teach(bench, leader, "fearsome", "true-grit")
    with pytest.raises(Refused, match="two extra skills"):
        bench.order("a", "increase", leader, stat="t")
    teach(bench, leader, "fearsome", "none")
    bench.order("a", "increase", leader, stat="t")
    with pytest.raises(Refused, match="one extra skill only"):
        teach(bench, leader, "fearsome", "true-grit")


def test_a_venator_gives_back_an_extra_skill_whose_set_is_ranked_down():
    bench = event("venators", pack="two-day")

    def rank(*sets):
        bench.order("a", "rank-skills", **{f"set-{n}": s for n, s in enumerate(sets, 1)})

    rank("ferocity", "shooting", "agility", "brawn")
    champion = bench.hire("a", "hunt-champion", skill="true-grit")
    teach(bench, champion, "fearsome", "fast-shot")
    rank("ferocity", "agility", "shooting", "brawn")
    assert bench.fighter(champion).skills == ["fearsome", "true-grit"]


def test_the_first_battle_fixes_everything_but_names():
    bench = event()
    leader, ganger = bench.hire("a", "orlock-leader"), bench.hire("a", "orlock-ganger")
    gun, scum = bench.buy(ganger, "autogun"), bench.hire("a", "hive-scum")
    assert {"specialist", "increase", "copy", "dismiss"} <= offered(bench, ganger)
    bench.fight()
    orders = [("hire", "orlock-ganger"), ("dismiss", scum), ("return", gun), ("stash", gun)]
    orders += [(verb, ganger) for verb in ("buy", "copy", "retire", "specialist", "increase")]
    orders += [(verb, leader) for verb in ("starting-skill", "extra-skills", "sets")]
    for verb, subject in orders:
        with pytest.raises(Refused, match="cannot change after its first battle"):
            bench.order("a", verb, subject)
    for card in FORMAT.rosters.roster(bench.resolution, "a").fighters:
        assert offered(bench, card.key) == {"rename"}
        assert not card.can_shop
        assert not any(gear.available_orders for gear in card.gear)
    assert all(
        c.blocked_reason
        for shelf in FORMAT.rosters.wares(bench.resolution, "a", "").values()
        for c in shelf
    )
    bench.order("a", "rename", ganger, name="Flint")
    assert bench.fighter(ganger).name == "Flint"


def test_an_arbitrator_can_overrule_that():
    bench = event()
    ganger = bench.hire("a", "orlock-ganger")
    bench.fight()
    bench.order("a", "increase", ganger, stat="t", pinned={"overrule": "It was on their list."})
    assert bench.fighter(ganger).stat("t") == 4


@pytest.mark.parametrize(("gangs", "how"), [("a", "bye"), ("ab", "forfeited"), ("ba", "forfeited")])
def test_a_gang_that_has_only_had_a_walk_over_is_still_being_founded(gangs, how):
    bench = event()
    ganger = bench.hire("a", "orlock-ganger")
    bench.do(lambda resolution: FORMAT.walk_over(resolution, Terms(tuple(gangs)), how))
    bench.do(lambda resolution: FORMAT.close_cycle(resolution, {"a": {}}, "skirmish"))
    assert FORMAT.rosters.roster(bench.resolution, "a").is_founding
    assert "dismiss" in offered(bench, ganger)
    bench.order("a", "dismiss", ganger)
    bench.hire("a", "orlock-leader", "lasgun")
    assert bench["a"]["wins"] + bench["a"]["losses"] == 1
    assert "A begin outside the rules" in " ".join(bench.fight().flags)


def test_a_summary_gang_is_told_the_pack_and_states_its_rating_until_it_fights():
    bench = event(summary="a")
    told = notes(bench.do(lambda resolution: FORMAT.found(resolution, "a", 0, 0)), "a")
    assert "1,250 credits, 8 to 12 fighters, and gear up to Rare (9)" in told
    assert [available.verb for available in FORMAT.available_orders(bench.resolution, "a")] == [
        "rating"
    ]
    bench.order("a", "rating", rating=1245)
    assert (bench["a"].rating, bench["a"]["credits"]) == (1245, 5)
    with pytest.raises(Refused, match="allows 1,250"):
        bench.order("a", "rating", rating=1255)
    bench.fight()
    assert FORMAT.available_orders(bench.resolution, "a") == []
    with pytest.raises(Refused, match="cannot change"):
        bench.order("a", "rating", rating=1250)
