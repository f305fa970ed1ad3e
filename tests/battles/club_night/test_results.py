"""An evening's results go into the books together or not at all."""

import re
from random import Random

import pytest

from battles.club_night import results
from battles.models import Battle
from battles.services import approval
from campaigns.services import founding
from gangs import clock
from rules.errors import Conflict
from tests.support.benches.city import CityClub, block
from tests.support.club import Club, api, browser
from tests.support.club_night import fill_grid, hold_night, pair_night

pytestmark = pytest.mark.django_db


def body(winner, loser, scenario="stand-off", **more):
    sides = [{"gang": winner.pk, "result": "win"}, {"gang": loser.pk, "result": "loss"}]
    return {"scenario": scenario, "sides": sides, **more}


def post(club, *rows):
    address = f"/api/v1/campaigns/{club.pk}/results/"
    return api(club.host).post(address, {"results": rows}, format="json")


def stages(club):
    return list(club.campaign.battles.order_by("order").values_list("stage", flat=True))


def faults(page):
    return page.context["form"].faults


def test_the_api_approves_all_but_the_arbitrators_own(club):
    own = founding.found_gang(club.arbitrator, "Host's Own", "cawdor", 900, 100)
    rows = body(club.a, club.b, story="At the bridge."), body(club.b, club.c), body(own, club.a)
    answer = post(club, *rows)
    assert answer.status_code == 201
    assert [each["status"] for each in answer.data["results"]] == ["approved"] * 2 + ["submitted"]
    assert answer.data["results"][0]["sides"][0]["story"] == "At the bridge."
    assert [club.approved(gang).battles for gang in (club.a, club.b, own)] == [1, 2, 0]

    held = post(club, body(own, club.c), body(club.c, club.b, "looters", rematch=True))
    assert "Row 2: It follows a battle of your own" in str(held.data)


def test_a_bad_row_is_named_and_nothing_is_entered_or_rolled(club):
    good, entries = body(club.a, club.b), club.campaign.batches.count()
    rolls = club.campaign.rolls.count()
    for bad, field in [
        (body(club.c, club.c), "sides"),
        (body(club.a, club.c, "no-such"), "scenario"),
        (body(club.a, club.c, "looters", answers={"claimed": 9}), "claimed"),
        (body(club.a, club.c, answers={"what": 1}), "answers"),
        (good, "rematch"),
    ]:
        answer = post(club, good, bad)
        assert answer.status_code == 400
        assert answer.json()["results"]["1"][field][0].startswith("Row 2: ")
    assert list(post(club, good, {"scenario": "ambush"}).json()["results"]) == ["1"]
    assert post(club, *[good] * (results.MOST_ROWS + 1)).status_code == 400
    assert stages(club) == []
    assert (club.campaign.batches.count(), club.campaign.rolls.count()) == (entries, rolls)

    club.report(club.c, club.b)
    assert "Row 1: An earlier report must be settled first" in str(post(club, good).data)
    assert stages(club) == ["pending"]


def test_dice_that_were_rolled_before_a_refusal_are_not_rolled_again(club, monkeypatch):
    rows = [results.Row(club.report_input(club.a, foe)) for foe in (club.b, club.c)]
    approve, before = approval.try_to_approve, set(club.campaign.rolls.all())

    def refuse_the_second(viewer, battle_id, digest):
        is_second = club.c.sides.exists()
        return Conflict("Not this one.") if is_second else approve(viewer, battle_id, digest)

    with monkeypatch.context() as patch:
        patch.setattr(approval, "try_to_approve", refuse_the_second)
        with pytest.raises(results.RowRefused) as refused:
            results.enter(club.arbitrator, rows)
    assert (refused.value.row, stages(club), club.approved(club.a).battles) == (1, [], 0)
    kept = sorted((roll.key, roll.faces) for roll in set(club.campaign.rolls.all()) - before)
    assert kept

    with clock.rolling_with(Random(1)):
        battles = results.enter(club.arbitrator, rows)
    used = [roll for battle in battles for roll in club.fresh(battle).batch.rolls]
    assert sorted((roll["key"], roll["faces"]) for roll in used) == kept


def test_the_grid_takes_a_slip_a_three_way_and_a_table_not_played(club):
    for name in ("Dust Kings", "Ember Saints", "Flint Widows", "Grease Monks"):
        club.join(name)
    hold_night(club)
    three, slipped, idle = sorted(
        (table.challenge for table in pair_night(club)), key=lambda each: -len(each.gangs)
    )
    club.report(*slipped.gangs, "win", slipped.scenario)
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    first, second, third = three.gangs
    typed = fill_grid(host, address, {f"t{three.pk}-winner": third.key})
    assert host.post(address, typed | {"do": "send"}).status_code == 302
    assert host.post(address, typed | {"do": "send"}).status_code == 302
    assert stages(club) == ["approved", "approved"]
    sides = Battle.objects.get(challenge=three).sides.all()
    assert {s.gang: s.result for s in sides} == {first: "loss", second: "loss", third: "win"}
    assert [row.challenge for row in host.get(address).context["form"].rows] == [idle, None]

    stale = host.post(address, typed | {f"t{three.pk}-winner": first.key, "do": "send"})
    assert b"has been reported or changed meanwhile" in stale.content
    assert len(stages(club)) == 2


def test_blank_rows_follow_each_other_and_keep_what_was_typed(club):
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    rows = {"n1-first": club.a.key, "n1-second": club.b.key, "n1-scenario": "stand-off"}
    rows |= {"n2-first": club.b.key, "n2-second": club.a.key, "n2-bottled": club.a.key}
    refused = host.post(address, fill_grid(host, address, rows) | {"do": "send"})
    assert faults(refused) == ["Game 2: Choose the scenario."]
    assert host.get(address).context["form"].rows[1].gangs == [club.b, club.a]

    typed = fill_grid(host, address, {"n2-scenario": "stand-off"})
    second = host.get(address).context["form"].rows[1].form.shown.resolution
    assert not any("first meeting" in effect.reason for effect in second.effects)
    unseen = host.post(address, typed | {"n2-drawn": "on", "do": "send"})
    assert faults(unseen) == ["Nothing is entered yet. Check what follows, and send it again."]
    assert host.post(address, fill_grid(host, address, {}) | {"do": "send"}).status_code == 302
    assert stages(club) == ["approved", "approved"]
    assert club.side(club.campaign.battles.latest("order"), club.a).bottled
    assert not host.get(address).context["form"].filled


@pytest.mark.parametrize(
    "format", ["dominion", "tournament", "classic", "cod-league", "campaign-2026"]
)
def test_a_table_takes_one_tap_in_other_formats(format):
    club = Club(format=format, houses=("orlock", "goliath"))
    hold_night(club)
    [table] = [each.challenge for each in pair_night(club)]
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    picks = {f"t{table.pk}-winner": table.opponent.key}
    if not table.scenario:
        picks[f"t{table.pk}-scenario"] = club.campaign.rules.scenarios[0].slug
    sent = host.post(address, fill_grid(host, address, picks) | {"do": "send"})
    assert sent.status_code == 302, faults(sent)
    battle = club.fresh(Battle.objects.get(challenge=table))
    assert (battle.stage, battle.stake) == ("approved", table.stake)
    assert str(battle) == f"{table.opponent} beat {table.challenger}"
    home = browser(table.opponent.player).get(f"/campaigns/{club.pk}/").content.decode()
    part = re.search(r'href="(/sides/[^"]+)">\s*Add your part', home)[1]
    assert browser(table.opponent.player).post(part, {"do": "send"}).status_code == 302
    assert club.side(battle, table.opponent).owes == ""
    assert club.faults() == []


def test_a_refereed_turn_takes_its_casualties_in_the_grid():
    club = CityClub()
    club.order(club.a, "attack", block("b1"))
    club.deadline()
    [table], fallen = club.draw(), club.b.holdings.get(slug="ganger").key
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    fill_grid(host, address, {f"t{table.pk}-winner": club.a.key})
    out = f"t{table.pk}-q.out.{club.b.key}"
    typed = fill_grid(host, address, {out: ["none", fallen]})
    assert host.post(address, typed | {"do": "send"}).status_code == 302
    battle = club.campaign.battles.get()
    assert (battle.stage, battle.answers[f"out.{club.b.key}"]) == ("approved", fallen)
    assert [side.owes for side in battle.sides.all()] == ["story", "story"]
    assert club.faults() == []


def test_an_earlier_report_holds_a_row_up_until_it_is_ticked(club):
    earlier = club.report(club.a, club.c)
    table = club.challenge(club.a, club.b, scenario="stand-off")
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    typed = fill_grid(host, address, {f"t{table.pk}-winner": "draw"})
    [fault] = faults(host.post(address, typed | {"do": "send"}))
    assert fault.endswith("An earlier report must be settled first: Ash Rats beat Cold Eels.")
    typed = fill_grid(host, address, {f"approve-{earlier.pk}": "on"})
    assert host.post(address, typed | {"do": "send"}).status_code == 302
    assert stages(club) == ["approved", "approved"]


def test_a_report_that_contradicts_the_grid_is_left_waiting(club):
    hold_night(club)
    [table] = [each.challenge for each in pair_night(club, club.a, club.b)]
    winner, loser = table.gangs
    host, address = browser(club.host), f"/campaigns/{club.pk}/results/"
    agreeing, differing = (
        fill_grid(host, address, {f"t{table.pk}-winner": gang.key}) for gang in (winner, loser)
    )
    battle = club.report(winner, loser, "win", table.scenario)
    assert host.post(address, agreeing).context["form"].evening.approving == [battle.pk]
    assert host.post(address, differing).context["form"].evening.approving == []
    later = host.post(address, fill_grid(host, address, {}))
    assert later.context["form"].evening.approving == []
    assert "You had given this table another result." in later.text
    ticked = fill_grid(host, address, {f"approve-{battle.pk}": "on"})
    host.post(address, ticked | {"do": "send"})
    assert stages(club) == ["approved"]


def test_an_arbitrator_confirms_on_the_dashboard_for_an_opponent_with_no_player(club):
    own = founding.found_gang(club.arbitrator, "Host's Own", "orlock", 900, 100, mine=True)
    walk_in = founding.found_gang(club.arbitrator, "Walk-ins", "cawdor", 900, 100, mine=False)
    [battle] = results.enter(club.arbitrator, [results.Row(club.report_input(own, walk_in))])
    host, dashboard = browser(club.host), f"/campaigns/{club.pk}/dashboard/"
    page = host.get(dashboard)
    assert "Confirm on behalf of Walk-ins" in page.text
    assert page.context["desk"].owing == {}
    host.post(f"/battles/{battle.pk}/confirm/", {"gang": walk_in.pk, "version": 1})
    assert [card.refusal for card in host.get(dashboard).context["cards"]] == [""]
