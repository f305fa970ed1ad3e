"""From a Turf War's last Cycle, through its Showdown, to the start of the next."""

import pytest

from battles.services import approval, challenges, voiding
from campaigns.models import Message
from campaigns.services import founding, sequels, setup
from campaigns.services.front.writing import describe_gang
from rules.errors import Conflict, Invalid
from tests.support.club import Club, api, browser
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db


def next_war(club):
    club.finish()
    sequel = Club.__new__(Club)
    sequel.host, sequel.pk = club.host, sequels.open_sequel(club.arbitrator, "The Next War").pk
    return sequel


def back(sequel, gang, turf_lost=1):
    with rolling(rest=turf_lost):
        return founding.register_gang(sequel.viewer(gang), gang)


@pytest.fixture
def showdown():
    club = Club(cycles=1)
    club.adjust(club.a, reputation=9)
    club.adjust(club.b, reputation=4)
    club.next_cycle()
    return club


def test_the_top_dogs_are_drawn_against_each_other(showdown):
    (table,) = showdown.draw()
    assert (table.gangs, table.scenario) == ([showdown.a, showdown.b], "stand-off")
    state = api(showdown.host).get(f"/api/v1/campaigns/{showdown.pk}/").json()
    assert (state["cycle"], state["phase"], state["status"]) == (1, "showdown", "running")


def test_the_showdown_ends_the_war_and_a_void_unseats_its_winner(showdown):
    battle = showdown.play(showdown.b, showdown.a)
    assert showdown.campaign.status == "finished"
    assert showdown.honours() == {"Overlord": [showdown.b]}
    voiding.void_battle(showdown.arbitrator, battle, "Loaded dice")
    assert showdown.honours() == {"Overlord": [showdown.a]}
    showdown.play(showdown.b, showdown.a)
    assert showdown.honours() == {"Overlord": [showdown.b]}
    assert showdown.faults() == []


def test_a_showdown_can_be_forfeited(showdown):
    challenges.forfeit(showdown.viewer(showdown.a), showdown.draw()[0])
    assert showdown.campaign.status == "finished"
    assert showdown.honours() == {"Overlord": [showdown.b]}


def test_the_top_dogs_wait_for_the_last_reports():
    club = Club(cycles=1)
    club.adjust(club.a, reputation=1)
    club.adjust(club.b, reputation=2)
    battle = club.report(club.c, club.a)
    club.next_cycle()
    assert club.draw() == []
    club.approve(battle)
    assert set(club.draw()[0].gangs) == {club.b, club.c}


def test_only_the_overlord_keeps_their_turf(showdown):
    showdown.adjust(showdown.a, turf=7)
    showdown.adjust(showdown.b, turf=7)
    showdown.adjust(showdown.c, turf=1)
    sequel = next_war(showdown)
    gangs = [back(sequel, gang, 5) for gang in (showdown.a, showdown.b, showdown.c)]
    assert [gang.state["turf"] for gang in gangs] == [8, 3, 1]
    assert [gang.state["reputation"] for gang in gangs] == [10, 5, 1]
    assert Message.objects.filter(campaign=sequel.pk).count() == 3
    assert sequel.faults() == []


def test_registration_waits_for_the_end_and_opens_once(club):
    with pytest.raises(Conflict, match="not over"):
        sequels.open_sequel(club.arbitrator, "Too soon")
    assert next_war(club).pk == next_war(club).pk


def test_old_enemies_are_no_first_meeting_and_newcomers_are():
    club = Club(cycles=3)
    club.play(club.a, club.b)
    sequel = next_war(club)
    a, b, new = back(sequel, club.a), back(sequel, club.b), sequel.join("New Blood")
    sequel.start()
    reasons = [
        {effect.reason for effect in sequel.pending(sequel.report(a, foe)).resolution.effects}
        for foe in (b, new)
    ]
    assert ["first meeting" in each for each in reasons] == [False, True]


def test_a_gang_brings_its_motto_and_backstory(club):
    describe_gang(club.viewer(club.a), club.a, "Dig", "*Deep*")
    gang = back(sequel := next_war(club), club.a)
    assert (gang.motto, gang.backstory_html) == ("Dig", "<p><em>Deep</em></p>\n")
    assert sequel.campaign.bylines.filter(user=club.a.player).count() == 2


def test_a_gang_that_has_moved_on_is_closed_behind_it(club):
    sequel = next_war(club)
    assert back(sequel, club.a) == back(sequel, club.a)
    with pytest.raises(Conflict, match="moved on"):
        club.order(club.a, "accounts", spent=5)
    with pytest.raises(Conflict, match="moved on"):
        club.report(club.b, club.a)
    with pytest.raises(Invalid, match="cannot be brought"):
        founding.register_gang(sequel.viewer(club.b), club.c)


def test_overlords_stay_in_their_zones():
    club = Club(zones=["North", "South"], cycles=1, start=False)
    others = [club.join(f"Gang {n}") for n in range(5)]
    club.start()
    club.adjust(club.a, reputation=9)
    club.a.refresh_from_db()
    sequel = next_war(club)
    returned = [back(sequel, gang) for gang in (club.a, club.b, club.c, *others)]
    sequel.start()
    zones = dict(sequel.campaign.gangs.values_list("pk", "zone__name"))
    assert zones[returned[0].pk] == club.a.zone.name
    assert sorted(zones.values()) == ["North"] * 4 + ["South"] * 4


@pytest.fixture
def veterans():
    """Orlocks who have fought: a Leader (120), a Champion (95), four Gangers and three Juves."""
    club = Club(cycles=2)
    kinds = ("leader", "champion", *["ganger"] * 5, *["juve"] * 3)
    club.old = club.muster("Old Hands", "orlock", *kinds)
    club.order(club.old, "buy", club.old.crew[1], item="autogun")
    club.play(club.old, club.a, "loss")
    club.adjust(club.a, reputation=20)
    return club


def old_hands(sequel, gang, kind):
    rows = gang.holdings.filter(slug=f"orlock-{kind}", fields__fate="waiting").order_by("pk")
    return [row.key for row in rows]


def test_a_roster_returns_whole(veterans):
    sequel = next_war(veterans)
    gang = back(sequel, veterans.old)

    def cards(club, gang):
        roster = club.campaign.game_format.rosters.roster(club.look(gang), gang.key)
        return [(c.name, c.cost, c.xp, [g.name for g in c.gear]) for c in roster.fighters]

    assert cards(sequel, gang) == cards(veterans, veterans.old)
    assert gang.wealth == veterans.approved(veterans.old).wealth
    assert "trade" not in sequel.available_orders(gang)


def test_a_big_gang_fractures_and_buys_its_fighters_back(veterans):
    old = veterans.old
    for key in old.crew[:2]:
        veterans.order(old, "correct", key, by=veterans.host, worth=800, reason="Legends")
    sequel = next_war(veterans)
    gang, foe = back(sequel, old), back(sequel, veterans.a)
    champion = gang.holdings.get(slug="orlock-champion").key
    cost, before = sequel.card(gang, champion).cost, gang.rating
    assert before > 2000
    with pytest.raises(Conflict, match="below 2,000"):
        sequel.order(gang, "fracture", fighters=[gang.holdings.filter(slug="orlock-juve")[0].key])
    sequel.order(gang, "fracture", fighters=[champion])
    assert sequel.approved(gang).rating == before - cost
    sequel.start()
    sequel.adjust(gang, credits=1000)
    with pytest.raises(Conflict, match="next battle"):
        sequel.order(gang, "rehire", champion)
    sequel.play(gang, foe)
    purse = sequel.approved(gang)["credits"]
    sequel.order(gang, "rehire", champion)
    card = sequel.card(gang, champion)
    assert (card.xp, card.cost, card.status) == (0, cost, "active")
    assert sequel.approved(gang)["credits"] == purse - cost
    assert sequel.faults() == []


@pytest.mark.parametrize(("gang", "fractures"), [("a", False), ("b", True)])
def test_an_overlord_may_be_bigger(showdown, gang, fractures):
    showdown.adjust(getattr(showdown, gang), rating=1500)
    sequel = next_war(showdown)
    assert (
        "fracture" in sequel.available_orders(back(sequel, getattr(showdown, gang)))
    ) == fractures


def branch(club, sequel, way):
    viewer = sequel.viewer(club.old)
    return founding.found_gang(
        viewer, "Young Blood", "orlock", tracking="roster", forebear=club.old, lineage=way
    )


def test_an_offshoot_takes_a_champion_two_juves_and_half_the_gangers(veterans):
    sequel = next_war(veterans)
    gang = branch(veterans, sequel, "offshoot")
    with pytest.raises(Conflict, match="Champion of the old gang"):
        sequel.order(gang, "hire", "orlock-leader")
    (champion,) = old_hands(sequel, gang, "champion")
    cost = veterans.card(veterans.old, veterans.old.crew[1]).cost
    sequel.order(gang, "rehire", champion)
    assert sequel.card(gang, champion).role == "Leader"
    assert (sequel.approved(gang)["credits"], sequel.approved(gang).rating) == (1000 - cost, cost)
    for kind in ("juve", "ganger"):
        first, second, third, *_ = old_hands(sequel, gang, kind)
        sequel.order(gang, "rehire", first)
        sequel.order(gang, "rehire", second)
        with pytest.raises(Conflict, match="takes 2 of the old gang"):
            sequel.order(gang, "rehire", third)
    sequel.order(gang, "leave-behind", second)
    assert sequel.approved(gang).wealth == 1000

    sequel.start()
    third_war = next_war(sequel)
    returned = back(third_war, veterans.old)
    left = sorted(returned.holdings.filter(kind="fighter").values_list("slug", flat=True))
    assert left == ["orlock-ganger"] * 4 + ["orlock-juve", "orlock-leader"]
    assert third_war.faults() == sequel.faults() == []


def test_a_splinter_gang_promotes_its_juves(veterans):
    veterans.finish()
    later = Club(format="dominion", start=False)
    later.campaign.members.create(user=veterans.old.player)
    gang = branch(veterans, later, "splinter")
    first, second, third = old_hands(later, gang, "juve")
    for key in (first, second):
        later.order(gang, "rehire", key)
        assert later.card(gang, key).role == "Champion"
    with pytest.raises(Conflict, match="only 2 Champions"):
        later.order(gang, "rehire", third)


def test_the_hall_of_fame_keeps_every_war(showdown):
    sequel = next_war(showdown)
    page = browser(showdown.c.player).get(f"/campaigns/{sequel.pk}/honours/").text
    assert "Test War" in page
    assert "Ash Rats" in page
    setup.change_settings(sequel.arbitrator, {"visibility": "public"})
    assert "Ash Rats" not in browser(None).get(f"/campaigns/{sequel.pk}/honours/").text


def test_the_report_that_stands_is_the_showdown(showdown):
    first, second = showdown.report(showdown.a, showdown.b), showdown.report(showdown.b, showdown.a)
    approval.reject_report(showdown.arbitrator, first, "They lost")
    showdown.approve(second)
    assert showdown.honours() == {"Overlord": [showdown.b]}


def test_nothing_is_voided_or_adjusted_behind_a_gang_that_moved_on(showdown):
    battle = showdown.play(showdown.b, showdown.a)
    back(next_war(showdown), showdown.b)
    with pytest.raises(Conflict, match="moved on"):
        voiding.void_battle(showdown.arbitrator, battle, "Too late")
    with pytest.raises(Conflict, match="moved on"):
        showdown.adjust(showdown.b, credits=5)
    assert showdown.fresh(battle).stage == "approved"


def test_an_end_that_came_too_early_can_be_taken_back(showdown):
    battle = showdown.play(showdown.b, showdown.a)
    with pytest.raises(Conflict, match="end again at once"):
        voiding.reopen_campaign(showdown.arbitrator)
    voiding.void_battle(showdown.arbitrator, battle, "Never played")
    voiding.reopen_campaign(showdown.arbitrator)
    assert (showdown.campaign.stage, showdown.draw()[0].state) == ("Showdown", "accepted")
    showdown.play(showdown.a, showdown.b)
    closings = showdown.campaign.batches.filter(kind="closing", undone_by=None, cycle=2)
    assert (showdown.campaign.status, closings.count(), showdown.faults()) == ("finished", 1, [])
