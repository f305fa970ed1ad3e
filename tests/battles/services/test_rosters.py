"""Roster gangs through the services: orders, the queue, and the usual pitfalls."""

import pytest

from battles.queries.review import DashboardState
from battles.services import approval, orders, reporting, voiding
from campaigns.newsletter.composing import compose
from campaigns.queries.newsletter import next_issue
from campaigns.services import adjustments, events, setup
from gangs.models import Roll
from gangs.services.undo import UndoBlocked
from rules.errors import Conflict, Forbidden, Invalid
from tests.support.club import api, browser
from tests.support.dice import rolling

GRIEVOUS, DEATH, OUT_COLD = (3, 1), (6, 6), (1, 2)
NO_CAPTURE = (1, 1)


@pytest.fixture
def moles(club):
    """120 + 95 + 3 × 55: rated 380, with 620 credits."""
    return club.muster("Deep Moles", "orlock")


@pytest.fixture
def brutes(club):
    """145 + 110 + 3 × 60: rated 435, with 565 credits."""
    return club.muster("Vat Brutes", "goliath")


def felling(winner, loser, victim=2, killer=0):
    fallen = loser.crew[victim]
    return {f"out.{loser.key}": [fallen], f"by.{fallen}": winner.crew[killer]}


def ambush(club, winner, loser, *faces, **who):
    """It rolls no rewards, so the dice are the injury's and the capture's."""
    with rolling(*faces):
        return club.report(winner, loser, scenario="ambush", answers=felling(winner, loser, **who))


def test_a_roster_is_rated_on_its_fighters_and_its_stash_counts_in_wealth(club, moles):
    club.order(moles, "buy", moles.crew[2], item="autogun")
    club.order(moles, "buy", item="stub-gun")
    state = club.approved(moles)
    assert (state.rating, state["credits"], state.wealth) == (395, 600, 1000)
    shown = api(moles.player).get(f"/api/v1/gangs/{moles.pk}/").json()
    assert [fighter["cost"] for fighter in shown["fighters"]] == [120, 95, 70, 55, 55]
    assert (shown["rating"], shown["wealth"]) == (395, 1000)


def test_two_games_in_one_evening(club, moles, brutes):
    hurt = brutes.crew[2]
    with rolling(*GRIEVOUS, *NO_CAPTURE, 6, 1):
        first = club.report(moles, brutes, answers=felling(moles, brutes))
    assert club.card(brutes, hurt).status == "recovery"
    with pytest.raises(Invalid, match="Choose among"):
        club.report(moles, brutes, answers=felling(moles, brutes))
    with rolling(2, 2):
        second = club.report(brutes, moles)
    assert (club.card(brutes, hurt).battles, club.card(brutes, hurt).status) == (1, "active")

    # 620 in the stash, 60 from the first game and 10 from the second.
    club.order(moles, "accounts", spent=690)
    assert (club.approved(moles)["credits"], club.provisional(moles)["credits"]) == (620, 0)
    rolled = list(Roll.objects.values_list("scope", "key", "faces"))
    with rolling():
        approval.reject_report(club.arbitrator, first, "A practice game")
    (review,) = DashboardState(club.arbitrator).reviews
    assert review.battle == second
    assert "an earlier report was rejected" in review.flags[0]
    assert "cannot spend 690 credits: they have 630" in review.flags[1]
    assert list(Roll.objects.values_list("scope", "key", "faces")) == rolled
    orders.cancel_order(club.viewer(moles), club.pending(second).orders[0].order)
    club.approve(second)
    assert (club.approved(moles)["credits"], club.card(brutes, hurt).battles) == (630, 0)


@pytest.mark.parametrize("ending", ["rejected", "withdrawn"])
def test_shopping_outlives_its_report_where_it_can(club, moles, brutes, ending):
    with rolling(6, 1):
        battle = club.report(moles, brutes)
    club.order(moles, "buy", moles.crew[2], item="autogun")
    with rolling(4):
        club.order(moles, "work", "job.work-turf", hands=[moles.crew[0]])
    if ending == "rejected":
        approval.reject_report(club.arbitrator, battle, "Never played")
    else:
        reporting.withdraw_report(club.viewer(moles), battle)
    assert (club.approved(moles)["credits"], club.approved(moles).rating) == (605, 395)
    assert "dropped with its report" in club.campaign.batches.latest("pk").title
    if ending == "withdrawn":
        with rolling():
            club.report(moles, brutes)
        assert club.provisional(moles)["credits"] == 605 + 60 + 40


def test_a_roll_cannot_be_cancelled_by_whoever_made_it(club, moles, brutes):
    club.report(moles, brutes)
    order, _ = club.order(moles, "work", "job.work-turf")
    with pytest.raises(Conflict, match="dice have been rolled"):
        orders.cancel_order(club.viewer(moles), order)
    orders.cancel_order(club.arbitrator, order)
    assert "work" in club.available_orders(moles)


def test_one_player_can_enter_both_sides_until_the_other_confirms(club, moles, brutes):
    battle = club.report(moles, brutes)
    club.order(brutes, "work", "job.work-turf", by=moles, hands=[brutes.crew[0]])
    with pytest.raises(Forbidden):
        club.order(brutes, "buy", by=moles, item="stub-gun")
    assert "Entered for you: Work." in browser(brutes.player).get(f"/campaigns/{club.pk}/").text
    club.confirm(battle)
    with pytest.raises(Forbidden):
        club.order(brutes, "work", "job.work-turf", by=moles)


def test_voiding_restores_both_rosters_and_names_what_is_in_the_way(club, moles, brutes):
    before = [club.look(gang).world for gang in (moles, brutes)]
    battle = club.approve(ambush(club, moles, brutes, *DEATH, *NO_CAPTURE))
    assert club.approved(brutes).rating == 375
    work, _ = club.order(moles, "work", "job.work-turf")
    with pytest.raises(UndoBlocked) as refusal:
        voiding.void_battle(club.arbitrator, battle, "Wrong crews")
    assert refusal.value.plan.in_the_way == [work.batch]
    voiding.void_battle(club.arbitrator, battle, "Wrong crews", [work.batch_id])
    assert [club.look(gang).world for gang in (moles, brutes)] == before


def test_a_hire_cannot_be_undone_from_under_its_gear(club, moles):
    hire = club.campaign.orders.last().batch
    gun, _ = club.order(moles, "buy", moles.crew[-1], item="autogun")
    with pytest.raises(UndoBlocked):
        voiding.undo_entry(club.arbitrator, hire, "A slip")
    voiding.undo_entry(club.arbitrator, hire, "A slip", [gun.batch_id])
    assert (club.approved(moles).rating, club.approved(moles)["credits"]) == (325, 675)


def test_an_advancement_confirmed_twice_is_taken_once(club, moles):
    leader, client = moles.crew[0], browser(moles.player)
    club.order(moles, "correct", leader, by=club.host, xp=12, reason="Earned on paper")
    form = {"do": "send", "token": "once", f"own.{moles.key}.advancement": "ws"}
    for _ in range(2):
        answer = client.post(f"/gangs/{moles.pk}/orders/advance/?subject={leader}", form)
        assert answer.status_code == 302
    card = club.card(moles, leader)
    assert (card.xp, card.advancements, card.cost) == (6, 1, 140)


def test_an_injury_sent_twice_is_one_and_can_come_again_later(club, moles, brutes):
    told = club.report_input(moles, brutes, scenario="ambush", answers=felling(moles, brutes))
    with rolling(5, 2, *NO_CAPTURE):
        for _ in range(2):
            reporting.submit_report(club.viewer(moles), told, token="first")
    assert club.card(brutes, brutes.crew[2]).injuries == ["Eye Injury"]
    club.report(moles, brutes, scenario="ambush")
    ambush(club, moles, brutes, 5, 2, *NO_CAPTURE)
    assert club.card(brutes, brutes.crew[2]).injuries == ["Eye Injury ×2"]


def test_the_arbitrator_ransoms_a_captive_for_absent_players(club, moles, brutes):
    captive, client = brutes.crew[2], browser(club.host)
    club.approve(ambush(club, moles, brutes, *OUT_COLD, 6, 6))
    assert (club.card(brutes, captive).status, club.approved(brutes).rating) == ("captured", 435)
    terms = {"do": "send", f"own.{moles.key}.credits": "40"}
    client.post(f"/gangs/{moles.pk}/orders/offer/?subject={captive}", terms)
    (deal,) = [
        c
        for c in club.campaign.game_format.available_orders(club.look(brutes), brutes.key)
        if c.pressing
    ]
    client.post(f"/gangs/{brutes.pk}/orders/deal/?subject={deal.subject}", {"do": "send"})
    assert club.card(brutes, captive).status == "active"
    assert [club.approved(gang)["credits"] for gang in (moles, brutes)] == [660, 525]


def test_a_pending_sale_of_a_captive_comes_before_its_owners_next_report(club, moles, brutes):
    captive = brutes.crew[2]
    club.approve(ambush(club, moles, brutes, *OUT_COLD, 6, 6))
    club.play(moles, brutes, scenario="ambush")
    elsewhere = club.report(moles, club.a, scenario="ambush")
    club.order(moles, "sell-captives")
    later = club.report(brutes, club.b, scenario="ambush")
    assert club.pending(later).behind == [elsewhere]
    assert (club.approved(brutes).rating, club.provisional(brutes).rating) == (435, 375)
    club.approve(elsewhere)
    assert (club.card(brutes, captive).status, club.approved(brutes).rating) == ("sold", 375)


def test_only_an_arbitrator_overrules_and_the_reason_is_logged(club, moles):
    with pytest.raises(Conflict, match="one Leader"):
        club.order(moles, "hire", "orlock-leader")
    with pytest.raises(Forbidden):
        club.order(moles, "hire", "orlock-leader", overrule="Twins")
    order, _ = club.order(moles, "hire", "orlock-leader", by=club.host, overrule="Twins")
    assert "Twins" in order.batch.flags[0]


def test_rating_every_equipment_set_is_a_setting(club, moles):
    leader = moles.crew[0]
    guns = [club.add(moles, "buy", leader, item=gun) for gun in ("autogun", "autopistol")]
    club.order(moles, "sets", leader, count=2, **dict(zip(guns, "AB", strict=True)))
    assert club.approved(moles).rating == 380 + 15
    setup.change_settings(club.arbitrator, {"equipment_sets": "all"})
    assert club.approved(moles).rating == 380 + 15 + 10


def test_lifting_an_event_takes_back_the_answers_to_it(club, moles):
    with rolling(1, 1, 1):
        events.choose_event(club.arbitrator, 15)
    event = club.campaign.batches.latest("pk")
    club.order(moles, "event", "guilder-tithes", answer="accept")
    assert club.approved(moles)["credits"] == 560
    voiding.undo_entry(club.arbitrator, event, "Rolled too early")
    assert club.approved(moles)["credits"] == 620


def test_the_dead_reach_the_memorial_and_the_newsletter_once_approved(club, moles, brutes):
    name, client = club.card(brutes, brutes.crew[2]).name, browser(club.a.player)
    battle = ambush(club, moles, brutes, *DEATH, *NO_CAPTURE)
    assert name not in client.get(f"/campaigns/{club.pk}/memorial/").text
    club.order(brutes, "rename", brutes.crew[2], notes="Never ducked <once>.")
    club.approve(battle)
    page = client.get(f"/campaigns/{club.pk}/memorial/").text
    assert name in page
    assert "Never ducked &lt;once&gt;." in page
    pieces = compose(next_issue(club.campaign)).pieces
    (obituary,) = (piece for piece in pieces if piece.section == "Obituaries")
    assert (obituary.title, obituary.quote) == (name, "Never ducked <once>.")
    career = client.get(f"/gangs/{moles.pk}/fighters/{moles.crew[0]}/").text
    assert f"took out {name}" in career


def test_a_preparation_rolls_once_and_carries_into_the_report(club, moles, brutes):
    mine, theirs = browser(moles.player), browser(brutes.player)
    chosen = {"gangs": [moles.key, brutes.key]}
    url = mine.post(f"/campaigns/{club.pk}/prepare/", chosen).url
    assert theirs.post(f"/campaigns/{club.pk}/prepare/", chosen).url == url
    with rolling():
        mine.post(url, {"do": "send", "q.method": "none", "d.all/scenario/1": "6 6"})
    assert "Rolled 12: Deep Moles choose" in theirs.get(url).text
    answers = {"q.scenario": "ambush", "q.battlefield": "zone-mortalis"}
    answers[f"q.crew.{moles.key}"] = ["none", *moles.crew[:2]]
    with rolling(rest=1):
        mine.post(url, {"do": "send", "d.all/scenario/1": "1 1", **answers})
    page = mine.get(url).text
    assert "Rolled 12" in page
    assert "Ready to fight" in page
    assert "The cards dealt to Vat Brutes" not in page
    form = theirs.get(f"/campaigns/{club.pk}/report/").context["form"]
    assert (form.scenario.slug, form.attackers, form.foes) == ("ambush", [moles.key], [moles])
    battle = reporting.submit_report(club.viewer(brutes), form.cleaned)
    assert [club.card(moles, key).battles for key in moles.crew] == [1, 1, 0, 0, 0]
    assert mine.get(url).url == battle.get_absolute_url()


def test_one_tap_gives_a_routine_order_and_any_other_opens_its_form(club, moles):
    client, url = browser(moles.player), f"/gangs/{moles.pk}/orders/"
    buying = {"chore": f"buy?subject={moles.crew[2]}&own.{moles.key}.item=autogun", "token": "t"}
    for _ in range(2):
        assert client.post(url, buying).url == moles.get_absolute_url()
    assert club.approved(moles)["credits"] == 605
    form = client.post(url, {"chore": "hire?subject=orlock-champion"}).url
    assert "Starting skill" in client.get(form).text
    assert club.approved(moles)["credits"] == 605


def test_orders_through_the_api(club, moles):
    client, url = api(moles.player), f"/api/v1/gangs/{moles.pk}/"
    offered = client.get(f"{url}chores/").json()["results"]
    juve = next(available for available in offered if available["subject"] == "orlock-juve")
    assert (juve["verb"], juve["price"]) == ("hire", 30)
    body = {"verb": "hire", "subject": "orlock-juve", "answers": {"name": "Spanner"}}
    assert client.post(f"{url}orders/preview/", body).json()["problems"] == []
    for _ in range(2):
        assert client.post(f"{url}orders/", body, HTTP_IDEMPOTENCY_KEY="k").status_code == 201
    assert [f["name"] for f in client.get(url).json()["fighters"]].count("Spanner") == 1
    assert "verb" in client.post(f"{url}orders/", {"verb": "fly"}).json()
    assert "answers" in client.post(f"{url}orders/", body | {"answers": {"hat": 1}}).json()
    adjustments.adjust(club.arbitrator, moles, "credits", -590, "Robbed")
    assert client.post(f"{url}orders/", body).status_code == 409


def test_the_lists_of_a_ruleset(db):
    client, url = api(None), "/api/v1/rulesets/necromunda-2017/"
    kinds = client.get(f"{url}fighter-types/").json()["results"]
    leader = next(k for k in kinds if (k["house"], k["name"]) == ("goliath", "Leader"))
    assert (leader["cost"], leader["profile"]["ws"], leader["profile"]["t"]) == (145, 3, 4)
    first = client.get(f"{url}trading-post/").json()
    wares = {w["name"]: w for w in first["results"] + client.get(first["next"]).json()["results"]}
    assert [(wares[n]["cost"], wares[n]["rarity"]) for n in ("Autogun", "Boltgun")] == [
        (15, None),
        (55, 8),
    ]
