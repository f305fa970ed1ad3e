"""Challenges and stakes, through the services and the API."""

from datetime import timedelta

import pytest
from django.urls import reverse

from battles.queries.challenges import rivals
from battles.services import approval, challenges, reporting, voiding
from campaigns.queries.calendar import today
from campaigns.services import adjustments, events, founding, setup
from gangs.services.undo import UndoBlocked
from rules.engine.contest import Terms
from rules.errors import Conflict, Forbidden, Invalid
from rules.games.catalogue import built_in
from rules.games.necromunda.battle import captives
from rules.games.necromunda.roster.fighters import fighter
from tests.support.benches.territories import write
from tests.support.club import Club, api, browser

pytestmark = pytest.mark.django_db


@pytest.fixture
def dominion():
    return Club(format="dominion")


def state_of(challenge):
    challenge.refresh_from_db()
    return challenge.state


def holder_of(place):
    place.refresh_from_db()
    return place.gang


def to_takeover(club):
    while club.campaign.phase.slug != "takeover":
        club.next_cycle()


def test_a_report_settles_its_challenge_and_a_withdrawal_reopens_it(club):
    challenge = club.challenge(club.a, club.b)
    battle = club.report(club.b, club.a)
    assert (state_of(challenge), challenge.battle) == ("fought", battle)
    reporting.withdraw_report(club.viewer(club.b), battle)
    assert state_of(challenge) == "accepted"


def test_declining_costs_nothing_in_a_turf_war(club):
    challenge, before = club.challenge(club.a, club.b, accept=False), club.approved(club.b)
    with pytest.raises(Forbidden):
        challenges.decline(club.viewer(club.a), challenge)
    for _ in range(2):
        challenges.decline(club.viewer(club.b), challenge)
    assert (state_of(challenge), club.approved(club.b)) == ("declined", before)


def test_either_side_moves_the_day_but_not_into_the_past(club):
    challenge, day = club.challenge(club.a, club.b), today(club.campaign)
    challenges.reschedule(club.viewer(club.b), challenge, day + timedelta(days=3))
    with pytest.raises(Invalid, match="later day"):
        challenges.reschedule(club.viewer(club.a), challenge, day - timedelta(days=1))
    assert (state_of(challenge), challenge.play_on) == ("accepted", day + timedelta(days=3))


def test_two_gangs_have_one_challenge_and_it_ends_when_one_retires(club):
    challenge = club.challenge(club.a, club.b)
    with pytest.raises(Conflict, match="a battle to fight first"):
        club.challenge(club.b, club.a)
    founding.retire_gang(club.viewer(club.b), club.b, True)
    approval.settle(club.arbitrator)
    assert state_of(challenge) == "lapsed"


def test_strangers_close_in_rating_are_suggested_first(club):
    far, near = club.join("Far", rating=500), club.join("Near", rating=890)
    club.report(club.a, club.b)
    assert [each.gang for each in rivals(club.campaign, club.a)] == [club.c, near, far, club.b]


def test_a_territory_is_staked_once_at_a_time(dominion):
    club, place = dominion, dominion.places()[0]
    first = club.challenge(club.a, club.b, place.key, accept=False)
    with pytest.raises(Conflict, match="already at stake"):
        club.challenge(club.c, club.b, place.key)
    with pytest.raises(Conflict, match="already at stake"):
        club.report(club.c, club.a, stake=place.key)
    challenges.withdraw(club.viewer(club.a), first)
    club.report(club.c, club.a, stake=place.key)
    with pytest.raises(Invalid):
        club.report(club.a, club.b, stake=place.key)


def test_a_dominion_challenge_needs_a_stake_that_can_be_won(dominion):
    (home,) = dominion.places(dominion.b)
    with pytest.raises(Invalid, match="Name what is at stake"):
        dominion.challenge(dominion.a, dominion.b)
    with pytest.raises(Invalid):
        dominion.challenge(dominion.a, dominion.b, home.key)
    listed = api(dominion.host).get(f"/api/v1/campaigns/{dominion.pk}/territories/").json()
    stakeable = [(t["holder"] is None, t["stakeable"]) for t in listed["results"]]
    assert sorted(stakeable) == [(False, False)] * 3 + [(True, True)] * 9


@pytest.mark.parametrize("how", ["decline", "forfeit"])
def test_whoever_will_not_fight_gives_up_the_stake(dominion, how):
    club, place = dominion, dominion.places()[0]
    challenge = club.challenge(club.a, club.b, place.key, accept=how == "forfeit")
    getattr(challenges, how)(club.viewer(club.b), challenge)
    assert (holder_of(place), club.approved(club.a)["wins"]) == (club.a, 0)
    challenge.refresh_from_db()
    voiding.undo_entry(club.arbitrator, challenge.batch, "He was ill")
    assert holder_of(place) is None
    assert club.faults() == []


def test_a_challenger_cannot_back_out_of_an_accepted_stake(dominion):
    challenge = dominion.challenge(dominion.a, dominion.b, dominion.places()[0].key)
    with pytest.raises(Forbidden):
        challenges.withdraw(dominion.viewer(dominion.a), challenge)


def test_the_report_form_is_filled_in_from_the_challenge(dominion):
    club, place = dominion, dominion.places()[3]
    challenge = club.challenge(club.a, club.b, place.key, scenario="sabotage")
    page = browser(club.b.player).get(f"/campaigns/{club.pk}/report/")
    form = page.context["form"]
    assert page.context["challenge"] == challenge
    assert (form.sides, form.attackers, form.errors) == ([club.b, club.a], [club.a.key], [])
    assert (form.report_input.scenario, form.report_input.stake) == ("sabotage", place.key)


def hand(club, gang, slug):
    adjustments.grant_territory(club.arbitrator, gang, slug, "For the test")
    return club.places(gang)[-1]


def test_a_void_returns_the_territory_with_its_boons(dominion):
    club = dominion
    gang = club.muster("Fuel Thieves", "orlock")
    to_takeover(club)
    hole, cache = hand(club, gang, "drinking-hole"), hand(club, gang, "promethium-cache")
    charges = gang.holdings.filter(slug="incendiary-charges", in_play=True)
    for place in (hole, cache):
        before = club.approved(gang), club.approved(club.a)
        assert (before[0]["reputation"], charges.count()) == (3, 3)
        battle = club.play(club.a, gang, stake=place.key, scenario="free-form")
        after = club.approved(gang)["reputation"], charges.count()
        assert (holder_of(place), after) == (club.a, (2, 3) if place == hole else (3, 0))
        voiding.void_battle(club.arbitrator, battle, "Never played")
        assert (holder_of(place), club.approved(gang), club.approved(club.a)) == (gang, *before)
    assert club.faults() == []


def test_a_void_names_the_battle_that_took_the_territory_on(dominion):
    club, place = dominion, dominion.places()[0]
    first = club.play(club.a, club.b, stake=place.key)
    to_takeover(club)
    second = club.play(club.c, club.a, stake=place.key)
    with pytest.raises(UndoBlocked, match="Cold Eels beat Ash Rats") as refusal:
        voiding.void_battle(club.arbitrator, first, "Never played")
    assert holder_of(place) == club.c
    assert second.batch in refusal.value.plan.in_the_way


def test_the_occupation_ends_when_all_is_held(dominion):
    *rest, last = dominion.places()
    for place in rest:
        dominion.play(dominion.a, dominion.b, stake=place.key)
    battle = dominion.report(dominion.b, dominion.a, stake=last.key)
    assert dominion.campaign.phase.slug == "occupation"
    dominion.approve(battle)
    assert dominion.campaign.schedule == ["occupation", "downtime", *["takeover"] * 3]
    assert dominion.campaign.phase.slug == "downtime"


def test_a_run_of_phases_can_change_ahead_but_not_behind(dominion):
    def runs(*pairs):
        return {"phases": [{"phase": phase, "cycles": count} for phase, count in pairs]}

    longer = ("occupation", 3), ("downtime", 1), ("takeover", 3), ("downtime", 1), ("takeover", 3)
    setup.change_settings(dominion.arbitrator, runs(*longer))
    assert dominion.campaign.cycles == 11
    with pytest.raises(Conflict, match="cannot change"):
        setup.change_settings(dominion.arbitrator, runs(("takeover", 3)))
    with pytest.raises(Invalid, match="Choose among"):
        setup.change_settings(dominion.arbitrator, runs(("occupation", 1), ("siesta", 1)))


def test_nothing_tells_of_a_territory_until_it_is_fought_over():
    club = Club(format="into-the-unknown")
    names = {t.name for t in built_in("necromunda-2017", "dominion").territories} - {"Settlement"}
    place = club.places()[0]
    challenge = club.challenge(club.a, club.b, place.key, accept=False)

    def seen():
        base, client, pages = f"/campaigns/{club.pk}/", api(club.a.player), browser(club.a.player)
        parts = ("", "log/", "map/", "challenges/", "challenges/new/", "report/", "honours/")
        text = [pages.get(base + part).text for part in parts]
        text += [pages.get(challenge.get_absolute_url()).text]
        text += [client.get(f"/api/v1{base}{part}").text for part in ("territories/", "log/")]
        text += [str(list(club.campaign.holdings.values()))]
        return {name for name in names if name in " ".join(text)}

    assert seen() == set()
    challenges.accept(club.viewer(club.b), challenge)
    place.refresh_from_db()
    assert place.slug == "settlement" or place.name in seen()
    assert len([each for each in club.places() if each.slug == "unknown"]) == 8

    other = club.places()[1]
    battle = club.report(club.a, club.c, stake=other.key)
    assert len([each for each in club.places() if each.slug == "unknown"]) == 8
    club.approve(battle)
    assert holder_of(other) == club.a
    assert other.slug != "unknown"
    assert club.faults() == []


def test_an_arbitrators_gang_fights_but_cannot_win(club):
    watch = founding.found_gang(club.arbitrator, "The Watch", "orlock", 5000, arbitrated=True)
    assert watch.entries.first().batch.flags == []
    club.play(watch, club.a, by=club.host)
    club.finish()
    assert watch not in club.honours()["Overlord"]
    assert club.approved(watch)["wins"] == 1


def test_a_permanent_event_outlasts_its_cycle_until_it_is_let_end(club):
    def in_force():
        answer = api(club.host).get(f"/api/v1/campaigns/{club.pk}/").json()
        return [(event["roll"], event["permanent"]) for event in answer["events"]]

    events.choose_event(club.arbitrator, 14, permanent=True)
    events.choose_event(club.arbitrator, 12)
    club.next_cycle()
    assert in_force() == [(14, True)]
    battle = club.report(club.a, club.b)
    assert "Worker Uprising" in " ".join(e.reason for e in club.pending(battle).resolution.effects)
    events.choose_event(club.arbitrator, 14, permanent=False)
    assert in_force() == [(14, False)]
    club.next_cycle()
    assert in_force() == []


def test_a_summary_gangs_spare_gear_counts_as_wealth(dominion):
    dominion.order(dominion.a, "accounts", spent=60, stashed=60)
    assert (dominion.approved(dominion.a).wealth, dominion.honours()["Creditor"]) == (1000, [])
    battle = dominion.play(dominion.a, dominion.b, aftermath={"stashed": 0})
    assert dominion.approved(dominion.a)["stashed"] == 0
    assert "stashed" not in dominion.side(battle, dominion.a).left_open
    assert dominion.faults() == []


def test_a_retired_gangs_territories_can_be_fought_for(dominion):
    club, place = dominion, dominion.places()[0]
    club.play(club.c, club.a, stake=place.key)
    to_takeover(club)
    founding.retire_gang(club.viewer(club.c), club.c, True)
    assert [each.slug for each in club.places(club.c)] == ["settlement"]
    assert club.approved(club.c)["territories"] == 1
    club.challenge(club.a, club.b, place.key)
    club.play(club.a, club.b, stake=place.key)
    assert (holder_of(place), club.faults()) == (club.a, [])


def test_what_a_gang_wins_in_a_report_approved_after_it_retired_is_unclaimed(dominion):
    club, place = dominion, dominion.places()[0]
    battle = club.report(club.c, club.a, stake=place.key)
    founding.retire_gang(club.viewer(club.c), club.c, True)
    club.approve(battle)
    assert (holder_of(place), club.faults()) == (None, [])


def test_a_dominion_shows_gang_rating_and_prints_wealth_once(dominion):
    gang = dominion.muster("Deep Moles", "orlock", "leader")
    client = browser(gang.player)
    assert 'data-label="Rating">900<' in client.get(dominion.campaign.get_absolute_url()).text
    assert "<dt>Rating</dt>" in client.get(dominion.a.get_absolute_url()).text
    sheet = client.get(reverse("print", args=[gang.pk])).text
    assert (sheet.count("Rating <b>120</b>"), sheet.count("Wealth <b>")) == (1, 1)


def test_a_printed_roster_has_wealth_where_the_standings_do_not(club):
    gang = club.muster("Deep Moles", "orlock", "leader")
    sheet = browser(gang.player).get(reverse("print", args=[gang.pk])).text
    assert sheet.count(f"Wealth <b>{club.campaign.rules.budget:,}</b>") == 1


@pytest.mark.parametrize("format", ["turf-war", "dominion"])
def test_a_rescue_needs_a_captive_in_that_gangs_hands(format):
    club = Club(format=format)
    gang = club.muster("Deep Moles", "orlock")
    write(club.arbitrator, lambda b: captives.capture(b, fighter(b, gang.crew[2]), club.b.key))
    with pytest.raises(Invalid, match="nobody to rescue"):
        club.challenge(gang, club.a, scenario="rescue-mission")
    chosen = {"opponent": club.a.key, "scenario": "rescue-mission"}
    form = browser(gang.player).get(reverse("new-challenge", args=[club.pk]), chosen)
    assert "nobody to rescue" in form.text
    assert club.challenge(gang, club.b, scenario="rescue-mission").state == "accepted"
    assert club.challenge(club.a, club.c, scenario="rescue-mission").state == "accepted"


def test_a_skirmish_rescue_needs_no_captive():
    club = Club(format="tournament", start=False)
    gang = club.muster("Deep Moles", "orlock")
    club.start()
    terms = Terms((gang.key, club.a.key), None, "rescue-mission", gang.key)
    assert club.campaign.game_format.scenario_objection(club.look(gang), terms) == ""


@pytest.mark.parametrize("leaves", [False, True])
def test_last_gang_standing_gives_no_second_gang_to_a_player_who_has_fought(leaves):
    club = Club(format="last-gang-standing")
    club.play(club.a, club.b, answers={f"wiped.{club.b.key}": True})
    beaten, unblooded = club.b.player, club.c.player
    for gang in (club.b, club.c):
        founding.retire_gang(club.viewer(gang), gang, True)
    if leaves:
        founding.hand_over(club.arbitrator, club.b, None)
    with pytest.raises(Conflict, match="no second gang"):
        founding.found_gang(club.viewer(beaten), "Fresh Faces", "orlock")
    assert founding.found_gang(club.viewer(unblooded), "Second Thoughts", "orlock").contends
