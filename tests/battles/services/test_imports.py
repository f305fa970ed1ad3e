from dataclasses import replace

import pytest

from battles.services import imports, tracking, voiding
from gangs.models import Gang
from gangs.services.register import nearest_colour
from gangs.services.undo import UndoBlocked
from rules.data import layers
from rules.errors import Conflict, Forbidden, Invalid
from rules.games import catalogue
from rules.games.necromunda.importer.names import Names
from rules.imports.statement import (
    StatedFighter,
    StatedGang,
    StatedPrice,
    StatedTerritory,
    Statement,
)
from tests.support.club import Club
from tests.support.imports import BOSS, DRILLERS, GHOST, HAND, STRAY, cards, import_gangs, newcomer

FORMAT = catalogue.FORMATS["turf-war"]
RULES = catalogue.rules_for(FORMAT)


@pytest.fixture
def drillers(club):
    return import_gangs(club, newcomer(club))[0].gang


def figures(club, gang):
    state = club.approved(gang)
    return state.rating, state["credits"], state.wealth


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Orlock (HoI)", "orlock"),
        ("HOUSE VAN SAAR", "van-saar"),
        ("Genestealer Cults", "genestealer-cult"),
        ("Helot Chaos Cult", "chaos-cult"),
        ("Venator Gang", "venators"),
        ("Squat Prospectors", None),
    ],
)
def test_houses_match_loosely(name, slug):
    assert Names(RULES).house(name) == slug


def test_colours_go_by_hue():
    found = map(nearest_colour, ("#ec0404", "#00d8f5", "#000000", "#448c37", "#ffc700", "red"))
    assert list(found) == ["blood", "cyan", "steel", "moss", "ochre", ""]


def test_a_gang_arrives_exactly_as_stated(club):
    sent, import_preview = import_gangs(club, newcomer(club))
    found, state = cards(club, sent.gang), club.approved(sent.gang)
    assert (sent.gang.house, state["reputation"], state["meat"]) == ("orlock", 4, 2)
    assert figures(club, sent.gang) == (420, 35, 420 + 35 + 15)
    marl = found["Marl"]
    assert (marl.cost, marl.xp, marl.takedowns, marl.advancements) == (260, 7, 3, 1)
    assert " ".join(s.value for s in marl.stats) == '5" 2+ 4+ 3 3 3 4+ 2 4+ 5+ 5+ 5+'
    assert {name for name, _ in marl.skills} == {"Overseer", "Rail Rider"}
    assert sorted(marl.injuries) == ["Critical Injury", "Eye Injury"]
    assert [c.status for c in found.values()] == ["active", "recovery", "active", "dead"]
    assert [gear.name for gear in found["Tick"].gear] == ["Stub gun", "Stub gun (dum dum rounds)"]
    assert import_preview.additions.unmatched == [
        "Fighter type, taken for a Ganger: Sump Diver",
        "Equipment: Sump Lantern",
        "Skill: Rail Rider",
        "Resource: Meat",
    ]
    assert club.campaign.rules.item["sump-lantern"].hidden


@pytest.mark.parametrize("cost", [3, 60, 400])
def test_stashing_imported_gear_makes_nobody_richer(club, cost):
    cheap = replace(HAND, cost=cost, gear=["Boltgun", "Mesh armour", "Lantern"], status="active")
    gang = import_gangs(club, newcomer(club), fighters=[cheap], stash=[])[0].gang
    tick = cards(club, gang)["Tick"]
    assert tick.cost == cost
    with pytest.raises(Conflict, match="refund"):
        club.order(gang, "dismiss", tick.key)
    for gear in tick.gear:
        with pytest.raises(Conflict, match="only free"):
            club.order(gang, "return", gear.key)
        club.order(gang, "stash", gear.key)
    assert figures(club, gang)[1:] == (35, cost + 35)


def test_what_was_hired_here_is_not_refunded_after_an_import(db):
    club = Club(start=False)
    gang = club.muster("Deep Moles", "orlock", "leader")
    leader = StatedFighter(club.card(gang, gang.crew[0]).name, "Leader", 120)
    import_gangs(club, gang, StatedGang("Deep Moles", "", "", {"credits": 1500}, [leader]))
    assert "the budget is 1,000" in club.campaign.batches.last().flags[0]
    with pytest.raises(Conflict, match="refund"):
        club.order(gang, "dismiss", gang.crew[0])


def test_an_update_keeps_careers_and_can_be_undone(club, drillers):
    before, entries = cards(club, drillers), club.campaign.batches.count()
    assert import_gangs(club, drillers, fighters=DRILLERS.fighters[::-1])[0].stage == "unchanged"
    assert club.campaign.batches.count() == entries
    marl = replace(BOSS, name="Marl the Red", cost=240, xp=1, gear=["Lasgun"], injuries=[])
    marl = replace(marl, profile=BOSS.profile | {"bs": 3, "m": 0})
    new = replace(STRAY, source_id="5", cost=80)
    sent, _ = import_gangs(
        club, club.host, fighters=[new, GHOST, replace(HAND, status="dead"), marl]
    )
    after = cards(club, drillers)
    assert after["Marl the Red"].key == before["Marl"].key
    assert [s.value for s in after["Marl the Red"].stats[:3]] == ["–", "2+", "3+"]
    assert club.card(drillers, before["Wick"].key).status == "left"
    assert figures(club, drillers) == (320, 35, 370)
    assert club.campaign.batches.count() == entries + 1
    voiding.undo_entry(club.arbitrator, sent.batch, "The wrong file")
    assert cards(club, drillers) == before


def test_the_old_file_again_does_not_wipe_out_a_battle(club, drillers):
    club.play(drillers, club.a)
    held = figures(club, drillers)
    assert import_gangs(club, drillers)[0].stage == "unchanged"
    assert figures(club, drillers) == held


def test_a_players_update_waits_for_an_arbitrator(club, drillers):
    first, _ = import_gangs(club, drillers, figures={"credits": 80}, stash=["Zapper"])
    second, _ = import_gangs(club, drillers, figures={"credits": 90})
    assert (second.stage, figures(club, drillers)[1]) == ("waiting", 35)
    with pytest.raises(Forbidden):
        imports.approve(club.viewer(drillers), drillers)
    with pytest.raises(Conflict, match="replaced"):
        imports.approve(club.arbitrator, drillers, first.pk)
    for _ in range(2):
        imports.approve(club.arbitrator, drillers, second.pk)
    assert figures(club, drillers)[1] == 90
    assert "zapper" not in club.campaign.rules.item


def test_an_update_never_overwrites_what_happened_since(club, drillers):
    battle = club.report(drillers, club.a)
    import_gangs(club, drillers, figures={"credits": 500})
    with pytest.raises(Conflict, match="report must be settled"):
        imports.approve(club.arbitrator, drillers)
    with pytest.raises(Conflict, match="report must be settled"):
        import_gangs(club, club.host, figures={"credits": 500})
    club.approve(battle)
    with pytest.raises(Conflict, match="changed since"):
        imports.approve(club.arbitrator, drillers)
    import_gangs(club, drillers, figures={"credits": 500})
    imports.approve(club.arbitrator, drillers)
    assert (figures(club, drillers)[1], club.approved(drillers)["wins"]) == (500, 1)


def test_nobody_imports_over_another_players_gang(club, drillers):
    with pytest.raises(Conflict, match="not yours"):
        import_gangs(club, newcomer(club))
    with pytest.raises(Invalid, match="already has a gang"):
        import_gangs(club, newcomer(club), source_id="")
    with pytest.raises(Forbidden):
        import_gangs(club, club.a, gang=drillers)
    with pytest.raises(Invalid, match="another game"):
        imports.enter_import(
            club.arbitrator, Statement("Old file", [DRILLERS], ruleset="necromunda-1995")
        )


def test_a_captive_stays_one_and_keeps_the_roster(club, drillers):
    key = cards(club, drillers)["Wick"].key
    club.order(drillers, "correct", key, club.host, state=f"captor:{club.a.key}", reason="Taken")
    _, import_preview = import_gangs(club, club.host, fighters=[BOSS])
    assert "Wick is held by Ash Rats, and stays their captive." in import_preview.warnings
    with pytest.raises(Conflict, match="held by Ash Rats"):
        tracking.keep_summary(club.viewer(drillers), drillers)


@pytest.mark.parametrize("format", ["turf-war", "dominion"])
def test_a_house_that_the_rules_lack_can_fight_and_advance(db, format):
    club = Club(format=format)
    crew = [replace(BOSS, type="Charter Master", xp=20), replace(STRAY, xp=6)]
    places = [StatedTerritory("Salt Flats")]
    sent, _ = import_gangs(club, newcomer(club), house="Сквоты", fighters=crew, territories=places)
    gang, keys = sent.gang, [card.key for card in cards(club, sent.gang).values()]
    club.order(gang, "advance", keys[0], advancement="random-primary")
    club.order(gang, "advance", keys[1])
    club.play(gang, club.a, answers={f"out.{gang.key}": keys})
    game_format, resolution = club.campaign.game_format, club.look(gang)
    assert game_format.rosters.wares(resolution, gang.key, "")
    assert game_format.rosters.recruits(resolution, gang.key)
    assert [club.card(gang, key).advancements for key in keys] == [2, 1]
    club.next_cycle()
    assert club.faults() == []


def test_a_campaign_arrives_as_unclaimed_summaries_with_its_deck(db):
    club = Club(format="dominion")
    dealt = {place.name for place in club.places()}
    free = next(t.name for t in club.campaign.rules.territories[2:] if t.name not in dealt)
    held = [StatedTerritory(name) for name in ("Settlement", min(dealt - {"Settlement"}))]
    stated = {"rating": 1200, "credits": 50, "wealth": 1300}
    gangs = [
        StatedGang("Ściągacze", "House Delaque", "munda:1", stated, None, (), held, "", "#ec0404"),
        StatedGang("Arroyo", "Ash Waste Nomads", "munda:2", {"rating": 900}),
        StatedGang("Ash Rats", "Orlock", "munda:3", {"rating": 5}),
    ]
    statement = Statement("Campaign", gangs, unclaimed=[StatedTerritory(free)])
    with pytest.raises(Forbidden):
        imports.enter_import(club.viewer(club.a), statement)
    sent, import_preview = imports.enter_import(club.arbitrator, statement)
    one, other = Gang.objects.filter(campaign=club.pk, player=None).order_by("pk")
    assert (one.colour, one.has_roster, figures(club, one)) == ("blood", False, (1200, 50, 1300))
    assert figures(club, other) == (900, 100, 1000)
    assert [place.name for place in club.places(one)][::-1] == [p.name for p in held]
    assert len(club.places()) == 9
    assert "Ash Rats is left out" in import_preview.warnings[0]
    assert imports.enter_import(club.arbitrator, statement)[0].stage == "unchanged"
    voiding.undo_entry(club.arbitrator, sent.batch, "Too soon")
    assert (figures(club, one), club.faults()) == ((1000, 0, 1000), [])


def test_every_price_is_in_the_layer_or_in_a_warning():
    rows = [
        StatedPrice(2, "LASGUNS", 20, rarity=7),
        StatedPrice(3, "Lasgun", 25),
        StatedPrice(4, "Gilding", percent=25),
        StatedPrice(5, "Autogun", percent=10),
        StatedPrice(6, "Smoke", 12, section="Grenades"),
        StatedPrice(7, "Smoke Grenades", 9, section="Ammo"),
    ]
    found = FORMAT.importer.prices(RULES, rows)
    rules = catalogue.parse(layers.overlay(RULES.model_dump(mode="json"), found.layer))
    posted = {offer.item: (offer.cost, offer.percent, offer.rarity) for offer in rules.trading_post}
    assert (posted["lasgun"], posted["gilding"]) == ((20, 0, 7), (0, 25, None))
    costs = {rules.item[slug].name: price[0] for slug, price in posted.items()}
    assert (costs["Smoke grenades"], costs["Smoke grenades (launcher)"]) == (12, 9)
    *left_out, unrated, unmoved = found.warnings
    assert [warning[:5] for warning in left_out] == ["Row 3", "Row 5"]
    assert "so Common: Gilding" in unrated
    assert unmoved.startswith("These stay in their present sections: Smoke")


def test_summary_to_roster_and_back(club):
    gang, viewer = club.a, club.viewer(club.a)
    club.play(gang, club.b)
    credits = figures(club, gang)[1]
    with pytest.raises(Invalid, match="at least one fighter"):
        tracking.keep_roster(viewer, gang, [])
    tracking.keep_roster(viewer, gang, [BOSS, HAND], ["Autogun"])
    held, before = figures(club, gang), cards(club, gang)
    assert held == (350, credits, 365 + credits)
    assert "The rating of Ash Rats goes from 900 to 350." in club.campaign.batches.last().flags
    for _ in range(2):
        tracking.keep_summary(viewer, gang)
    assert (club.approved(gang).has_roster, figures(club, gang)) == (False, held)
    tracking.keep_roster(viewer, gang, *imports.queries.draft_of(club.campaign, gang))
    assert (cards(club, gang), figures(club, gang)) == (before, held)
    assert club.campaign.batches.last().flags == []


def test_a_void_across_a_change_of_tracking_takes_the_change_with_it(club):
    plain = club.play(club.a, club.c)
    battle = club.play(club.a, club.b, aftermath={"rating": 800})
    tracking.keep_roster(club.viewer(club.a), club.a, [BOSS])
    switch = club.campaign.batches.last()
    voiding.void_battle(club.arbitrator, plain, "Never played")
    assert figures(club, club.a)[0] == 260
    with pytest.raises(UndoBlocked, match="between a summary and a roster"):
        voiding.void_battle(club.arbitrator, battle, "Never played")
    voiding.void_battle(club.arbitrator, battle, "Never played", [switch.pk])
    assert (club.approved(club.a).has_roster, figures(club, club.a)) == (False, (900, 100, 1000))


def test_tracking_does_not_change_under_a_pending_report(club, drillers):
    club.report(club.a, drillers)
    with pytest.raises(Conflict, match="report must be settled"):
        tracking.keep_roster(club.viewer(club.a), club.a, [BOSS])
    with pytest.raises(Conflict, match="report must be settled"):
        tracking.keep_summary(club.viewer(drillers), drillers)


def test_a_list_of_gangs_is_founded_in_a_few_queries_for_each(django_assert_max_num_queries, db):
    club = Club(zones=("North", "South"), start=False)
    stated = [StatedGang(f"Gang {number}", house="Orlock", player="Sam") for number in range(20)]
    with django_assert_max_num_queries(60 + 3 * 20):
        imports.enter_import(club.arbitrator, Statement("A list", gangs=stated))
    gangs = list(club.campaign.gangs.order_by("pk"))[3:]
    assert [gang.key for gang in gangs] == [f"g{number}" for number in range(4, 24)]
    assert {(gang.wealth, gang.player_name) for gang in gangs} == {(1000, "Sam")}
    assert sorted(zone.gangs.count() for zone in club.campaign.zones.all()) == [11, 12]
    assert club.campaign.batches.filter(source__startswith="found:").count() == 23
