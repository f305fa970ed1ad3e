from functools import partial

import pytest

from rules.data.tables import look_up
from rules.engine.reports import InForce, Order
from tests.support.benches.resolving import (
    RULES,
    WAR,
    fight,
    figures,
    gang,
    held,
    notes,
    place,
    run,
    world,
)

NAMES = """Hive Quake, Rising Sump, Ash Storm, Worker Uprising, Guilder Tithes, Vent Shutdown,
Generatorium Failure, Increased Quotas, Juve Harvest, Enforcer Sanction, Sump Stalker, Bad Ammo,
Head Hunters, Corpse-starch Shortage, Scum Migration, Spire Safari, Cred for the Dead, Hab Purge,
Brainleaf Outbreak, Overproduction, Mutie Cull, Imperium Holy Day, Nomad Caravan, House Feud,
Green Hivers, Lost Vault, Imperial Tithe, New Blood, Wandering Chirurgeon, Initiation,
Impending Doom, Dark Dreams, Guilder Scrutiny, Grey Shivers, Promethium Excess,
Lord Helmawr Speaks"""


def begin(slug, start=None, faces=()):
    return run(partial(WAR.events.begin, slug=slug), start or world(), faces)


def accept(event, start):
    order = Order("o", "a", "event", event.slug, {"answer": "accept"}, 1, (event,))
    return run(partial(WAR.carry_out, order=order), start)[1]


def test_every_row_of_the_table():
    rolls = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
    assert [look_up(RULES.events, r).name for r in rolls] == NAMES.replace("\n", " ").split(", ")


def test_helmawr_rerolls_himself_and_duplicates():
    faces = (6, 6, 1, 2, 1, 2, 2, 1)
    _, slugs = run(
        partial(WAR.events.draw, count=2), world(), faces, events=["lord-helmawr-speaks"]
    )
    assert slugs == ["rising-sump", "generatorium-failure"]


def test_hive_quake():
    start = world(
        place("settlement", key="p1"), place("workshop", key="p2"), gang("c", "venators", turf=0)
    )
    a, b = (6, 5, 6, 5, 1, 1, 1), (1, 1, 2, 2, 4, 6, 4)
    resolution, _ = begin("hive-quake", start, (*a, *b))
    assert (resolution["a"]["turf"], sorted(held(resolution, "a"))) == (7, ["chem-pit", "workshop"])
    assert (resolution["b"]["turf"], held(resolution, "b")) == (1, ["mine-workings", "spore-cave"])
    assert (resolution["c"]["turf"], held(resolution, "c")) == (0, [])


@pytest.mark.parametrize(
    ("event", "credits"),
    [
        ("rising-sump", 100 + 30 + 50 + 10 + 40),
        ("worker-uprising", 100),
        ("juve-harvest", 100 + 30 + 50 + 40),
        ("grey-shivers", 100 + 30 + 40),
        (InForce("guilder-scrutiny", gangs=("a",)), 100 + 30 + 25 + 5 + 20),
        (InForce("guilder-scrutiny", gangs=("b",)), 100 + 30 + 50 + 10 + 40),
    ],
)
def test_events_that_change_income(event, credits):
    start = world(place("drinking-hole"), place("settlement"))
    work = {"aftermath": {"job.work-turf": 1}}
    resolution = fight("ambush", start=start, cycle=2, events=[event], rest=4, a=work)
    assert resolution["a"]["credits"] == credits


@pytest.mark.parametrize(
    ("event", "job", "hands", "faces", "earned", "note"),
    [
        ("spire-safari", "safari", 1, (3, 5), 30, ""),
        ("spire-safari", "safari", 1, (3, 6), 30, "Lasting Injury"),
        ("mutie-cull", "cull", 4, (), 40, ""),
        (InForce("guilder-scrutiny", gangs=("b",)), "inform", 1, (2, 3), 50, ""),
        (InForce("guilder-scrutiny", gangs=("a",)), "inform", 1, (), 0, ""),
    ],
)
def test_events_that_offer_work(event, job, hands, faces, earned, note):
    resolution = fight(
        "ambush", events=[event], faces=faces, a={"aftermath": {f"job.{job}": hands}}
    )
    assert resolution["a"]["credits"] == 100 + earned
    assert note in notes(resolution, "a")


def test_hab_purge_adds_to_turf_gained():
    resolution = fight("border-dispute", events=["hab-purge"], faces=(1, 1, 5, 2, 1))
    assert (resolution["a"]["turf"], held(resolution, "a")) == (5, ["settlement"])


def test_house_feud_pays_only_for_beating_the_rival():
    start = world(gang("b", "escher"), gang("c", "goliath"))
    _, feud = begin("house-feud", start, (1, 2))
    assert feud.houses == ("escher", "orlock")
    assert figures(fight("ambush", start=start, events=[feud], faces=(4,)), "a") == (140, 8, 3)
    assert figures(fight("ambush", events=[feud]), "a") == (100, 6, 3)


def test_scrutiny_falls_on_the_highest_rating_and_then_reputation():
    start = world(gang("b", reputation=6), gang("c", rating=990, reputation=9))
    assert begin("guilder-scrutiny", start)[1].gangs == ("b",)


def test_the_goods_affected_are_rolled():
    assert "heavy weapons" in begin("overproduction", faces=(4, 5))[1].detail


def test_the_tithe_is_paid_whole_or_not_at_all():
    _, tithe = begin("guilder-tithes", faces=(1, 1, 2))
    assert accept(tithe, world())["a"]["credits"] == 20
    poor = accept(tithe, world(gang("a", credits=75)))
    assert (poor["a"]["credits"], len(poor.problems)) == (75, 1)


def test_green_hivers_give_a_settlement():
    assert held(accept(InForce("green-hivers"), world()), "a") == ["settlement"]


def test_the_vault_goes_to_the_higher_rating_on_a_tie():
    gained = {"a": {"reputation": 3}, "b": {"reputation": 3}}
    close = partial(WAR.close_cycle, gained=gained, coming="war")
    resolution, _ = run(close, world(gang("b", rating=1010)), (2,), events=["lost-vault"])
    assert "choose 3 Trading Post items" in notes(resolution, "b")
