"""A correction changes only what was wrong."""

from copy import copy
from dataclasses import replace

import pytest

from battles.models import Battle
from battles.queries.orders import OrderInput, preview_input
from battles.queries.resolving import carry_out
from battles.services import aftermath, confirmation, correcting, reporting, voiding
from campaigns.transfer.importing import import_campaign
from gangs.services.undo import UndoBlocked
from rules.engine import effects
from rules.engine.effects import Add
from rules.engine.rolls import DiceSource
from rules.errors import Conflict
from tests.support.club import Club, api, browser
from tests.support.dice import rolling

CRITICAL, GRIEVOUS, DEATH, NO_CAPTURE = (6, 2), (3, 1), (6, 6), (1, 1)


@pytest.fixture
def moles(club):
    return club.muster("Deep Moles", "orlock")


@pytest.fixture
def brutes(club):
    return club.muster("Vat Brutes", "goliath", "leader", "champion", "champion", *["ganger"] * 3)


def ambush(club, winner, loser, *fallen):
    answers = {f"out.{loser.key}": [loser.crew[n] for n in fallen]}
    return club.report_input(winner, loser, scenario="ambush", answers=answers)


def send(club, report_input, *faces):
    with rolling(*faces):
        return club.fresh(reporting.submit_report(club.arbitrator, report_input))


def correct(club, battle, report_input, *faces, **more):
    with rolling(*faces):
        correcting.correct_battle(club.arbitrator, battle, report_input, "Misheard", **more)
    return club.fresh(battle)


def shown(club, battle):
    return api(club.host).get(f"/api/v1/battles/{battle.pk}/").json()


def statuses(club, gang, *which):
    return [club.card(gang, gang.crew[n]).status for n in which]


def credits(club, *gangs):
    return [club.provisional(gang)["credits"] for gang in gangs]


def test_an_injury_follows_to_the_fighter_who_really_fell(club, moles, brutes):
    battle = send(club, ambush(club, moles, brutes, 3), *CRITICAL, *NO_CAPTURE)
    with rolling():
        reporting.amend_report(club.arbitrator, battle, ambush(club, moles, brutes, 4), None, "No")
    assert statuses(club, brutes, 3, 4) == ["active", "critical"]
    assert shown(club, battle)["set_aside"] == []

    reporting.amend_report(club.arbitrator, battle, ambush(club, moles, brutes), None, "Nobody")
    assert [roll["total"] for roll in shown(club, battle)["set_aside"]] == [62, 3]
    assert "Dice set aside" in browser(moles.player).get(battle.get_absolute_url()).text
    with rolling():
        reporting.amend_report(club.arbitrator, battle, ambush(club, brutes, moles, 2), None, "Oh")
    assert statuses(club, moles, 2) == ["critical"]


def test_a_gang_has_first_call_on_its_own_dice(club, moles, brutes):
    battle = send(club, ambush(club, moles, brutes, 3), *CRITICAL, *NO_CAPTURE)
    both = ambush(club, moles, brutes, 4)
    both = replace(both, answers={**both.answers, f"out.{moles.key}": [moles.crew[2]]})
    with rolling(*GRIEVOUS):
        reporting.amend_report(club.arbitrator, battle, both, None, "One each")
    assert statuses(club, brutes, 4) + statuses(club, moles, 2) == ["critical", "recovery"]


def test_the_rewards_follow_to_the_gang_that_really_won(club):
    """The Stand-off pays D6×10 for most points, and D3×5 to the other gang."""
    battle = send(club, club.report_input(club.a, club.b), 6, 1)
    confirmation.dispute_report(club.viewer(club.b), battle, "We had the points")
    assert "We had the points" in browser(club.a.player).get(f"/battles/{battle.pk}/amend/").text
    with rolling():
        lost = club.report_input(club.a, club.b, "loss")
        reporting.amend_report(club.viewer(club.a), battle, lost)
    assert credits(club, club.a, club.b) == [105, 160]


def test_an_approved_battle_is_corrected_in_one_entry_and_later_ones_stand(club):
    battle = club.approve(send(club, club.report_input(club.a, club.b), 6, 1))
    later = club.approve(send(club, club.report_input(club.a, club.c), 2, 2))
    entries = club.campaign.batches.count()
    sides = [{"gang": club.a.pk, "result": "loss"}, {"gang": club.b.pk, "result": "win"}]
    body = {"scenario": "stand-off", "sides": sides, "reason": "The wrong way round"}
    for _twice in range(2):
        with rolling():
            answer = api(club.host).post(f"/api/v1/battles/{battle.pk}/correct/", body, "json")
        assert (answer.status_code, answer.json()["status"]) == (200, "approved")
    assert {r["gang"]: r["total"] for r in answer.json()["rolls"]} == {club.a.pk: 5, club.b.pk: 60}
    assert club.campaign.batches.count() == entries + 1
    assert club.fresh(later).stage == "approved"
    assert credits(club, club.a, club.b) == [125, 160]
    assert [club.approved(club.a)[counter] for counter in ("wins", "losses")] == [1, 1]

    voiding.void_battle(club.arbitrator, battle, "Never played")
    assert credits(club, club.a, club.b) == [120, 100]


@pytest.mark.parametrize(("later", "left"), [("keep", 0), ("undo", 105)])
def test_credits_already_spent_are_asked_about(club, later, left):
    battle = club.approve(send(club, club.report_input(club.a, club.b), 6, 1))
    club.order(club.a, "accounts", spent=150)
    lost = club.report_input(club.a, club.b, "loss")
    with pytest.raises(Conflict, match="have since spent 45 credits"):
        correct(club, battle, lost)
    assert (credits(club, club.a), shown(club, battle)["set_aside"]) == ([10], [])
    correct(club, battle, lost, later=later)
    assert credits(club, club.a, club.b) == [left, 160]


def test_figures_stated_after_approval_count_once(club):
    battle = club.approve(send(club, club.report_input(club.a, club.b), 6, 1))
    club.adjust(club.b, credits=10)
    aftermath.give_aftermath(club.viewer(club.b), club.side(battle, club.b), {"spent": 115})
    correct(club, battle, club.report_input(club.a, club.b, "loss"))
    assert credits(club, club.b) == [55]
    assert "spent" not in club.side(battle, club.b).left_open


def test_a_death_moves_and_a_refused_correction_keeps_its_new_dice(club, moles, brutes):
    battle = club.approve(send(club, ambush(club, moles, brutes, 3), *DEATH, *NO_CAPTURE))
    club.approve(send(club, ambush(club, moles, brutes)))
    correct(club, battle, ambush(club, moles, brutes, 0))
    assert statuses(club, brutes, 0, 3) == ["dead", "active"]
    club.order(brutes, "crown", heir=brutes.crew[1])
    with pytest.raises(Conflict, match="another Leader"):
        correct(club, battle, ambush(club, moles, brutes, 3, 4), *GRIEVOUS)
    correct(club, battle, ambush(club, moles, brutes, 3, 4), later="undo")
    assert statuses(club, brutes, 0, 3, 4) == ["active", "dead", "recovery"]


@pytest.mark.parametrize("route", ["keep", "undo", "void", "by hand"])
def test_no_route_leaves_two_leaders(club, moles, brutes, route):
    battle = club.approve(send(club, ambush(club, moles, brutes, 0), *DEATH, *NO_CAPTURE))
    promotion, _ = club.order(brutes, "crown", heir=brutes.crew[1])
    if route == "void":
        with pytest.raises(UndoBlocked):
            voiding.void_battle(club.arbitrator, battle, "No")
        voiding.void_battle(club.arbitrator, battle, "No", [promotion.batch_id])
    elif route == "by hand":
        club.order(brutes, "correct", brutes.crew[0], by=club.host, state="fit", reason="Alive")
    else:
        correct(club, battle, ambush(club, moles, brutes), later=route)
    leaders = club.campaign.game_format.rosters.leaders(club.look(brutes), brutes.key)
    assert leaders == [brutes.crew[0 if route in ("undo", "void") else 1]]
    assert statuses(club, brutes, 0) == ["active"]


@pytest.mark.parametrize("route", ["correct", "void", "by hand"])
def test_no_route_leaves_a_champion_too_many_unasked(club, moles, brutes, route):
    battle = club.approve(send(club, ambush(club, moles, brutes, 1), *DEATH, *NO_CAPTURE))
    club.adjust(brutes, credits=500)
    relief, _ = club.order(brutes, "hire", "goliath-champion")
    broken = "Vat Brutes are left outside a rule. Champions: 3 of 2 at most."
    if route == "void":
        asked = browser(club.host).get(f"/log/{battle.batch_id}/undo/").text
        assert broken in asked
        assert f"(entry {relief.batch_id})" in asked
    elif route == "by hand":
        alive = OrderInput("correct", brutes.crew[1], {"state": "fit", "reason": "Alive"})
        assert broken in preview_input(club.arbitrator, brutes, alive).warnings
    else:
        with pytest.raises(Conflict, match=broken):
            correct(club, battle, ambush(club, moles, brutes))
        correct(club, battle, ambush(club, moles, brutes), later="undo")
        limits = club.campaign.game_format.rosters.limits(club.look(brutes), brutes.key)
        assert (True, "Champions: 2 of 2 at most") in limits


def test_an_orders_key_keeps_its_meaning_unless_it_is_from_the_first_release(club, moles):
    order, hired = club.order(moles, "hire", "orlock-ganger")

    def keys(**changes):
        again = copy(order)
        vars(again).update(changes)
        before = effects.apply(club.look(moles).world, effects.invert(hired.effects))[0]
        return set(carry_out(again, before, DiceSource()).made.values())

    assert keys() == set(hired.made.values())
    assert keys(subject="orlock-juve").isdisjoint(keys())
    assert f"{order.key}-{moles.key}-1" in keys(keys_by_meaning=False)


@pytest.mark.django_db
@pytest.mark.parametrize("is_from_the_first_release", [False, True])
def test_a_key_keeps_its_meaning(is_from_the_first_release):
    club = Club(format="cod-league", houses=("beol", "cathar", "nepur"), start=False)
    gang = club.join("Dust Owls", "prie", tracking="roster")
    kinds = club.campaign.rules.types_of("prie", "officer")
    officers = [club.add(gang, "hire", kind.slug) for kind in kinds[:2]]
    club.start()
    scenario = club.draw()[0].scenario

    def told(*out):
        return club.report_input(club.a, gang, scenario=scenario, answers={f"out.{gang.key}": out})

    def marks():
        added = (e.holding for e in club.pending(battle).resolution.effects if isinstance(e, Add))
        return {o: h.key for h in added for o in officers if o in h.fields.values()}

    with rolling(rest=4):
        battle = reporting.submit_report(club.arbitrator, told(*officers))
        if is_from_the_first_release:
            Battle.objects.update(keys=None)
            club.confirm(club.fresh(battle))
        first = marks()
        reporting.amend_report(club.arbitrator, battle, told(officers[1]), None, "Only one")
    assert marks() == {officers[1]: first[officers[1]]}
    assert (len(first[officers[1]]) == len("b1-g4-1")) == is_from_the_first_release


def test_a_player_asks_and_the_arbitrator_corrects_from_the_page(club):
    battle = club.approve(send(club, club.report_input(club.a, club.b), 6, 1))
    url, host = battle.get_absolute_url(), browser(club.host)
    browser(club.b.player).post(f"{url}ask-correction/", {"reason": "We had the points"})
    for page in (f"/campaigns/{club.pk}/dashboard/", "/inbox/", url, f"{url}correct/"):
        assert "We had the points" in host.get(page).text
    form = {"gang": club.a.key, "result": "loss", "scenario": "stand-off", "reason": "So you did"}
    unseen = host.post(f"{url}correct/", form | {"do": "send"})
    assert credits(club, club.a) == [160]
    changes = dict(unseen.context["form"].outcome.changes)[club.a].by_counter
    assert (changes["wins"].change, changes["losses"].change) == (-1, 1)
    assert "most points (undone)" in changes["reputation"].steps
    digest = unseen.context["form"].plan.digest
    host.post(f"{url}correct/", form | {"do": "send", "digest": digest})
    assert credits(club, club.a) == [105]
    assert not club.fresh(battle).is_questioned
    assert "as corrected" in host.get(url).text
    assert "Corrected by the arbitrator" in browser(club.a.player).get("/inbox/").text


def test_changing_the_result_leaves_a_number_as_reported(club):
    battle = club.play(club.a, club.b, scenario="looters", answers={"claimed": 3})
    form = {"gang": club.a.key, "result": "draw", "scenario": "looters"}
    form |= {"q.claimed": "3", "was.q.claimed": "3"}
    page = browser(club.host).post(f"{battle.get_absolute_url()}correct/", form)
    assert page.context["form"].cleaned.answers["claimed"] == 3


def test_a_player_hears_that_nothing_was_corrected(club):
    battle = club.play(club.a, club.b)
    correcting.ask_for_correction(club.viewer(club.b), battle, "We had the points")
    correcting.decline_correction(club.arbitrator, battle, "I watched it")
    assert "I watched it" in browser(club.b.player).get("/inbox/").text


def test_a_corrected_battle_travels_in_the_campaign_file(club, moles, brutes):
    battle = club.approve(send(club, ambush(club, moles, brutes, 3, 4), *DEATH, *GRIEVOUS, 1, 1))
    battle = correct(club, battle, ambush(club, moles, brutes, 3))
    answer = api(club.host).get(f"/api/v1/campaigns/{club.pk}/export/")
    copy = import_campaign(club.host, answer.getvalue()).battles.get()
    assert (copy.corrected, copy.keys) == (battle.corrected, {})
    assert [roll["total"] for roll in shown(club, copy)["set_aside"]] == [31]
    assert browser(club.host).get(f"/campaigns/{club.pk}/newsletter/next/").status_code == 200
