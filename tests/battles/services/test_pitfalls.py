"""Faults that other campaign tools have shipped."""

import pytest

from battles.queries.review import DashboardState
from battles.services import aftermath
from campaigns.services import adjustments, founding
from rules.errors import Conflict, Invalid
from tests.support.club import api, browser


def grant(club, gang, slug="workshop"):
    adjustments.grant_territory(club.arbitrator, gang, slug, "A gift")
    return club.campaign.holdings.latest("pk")


def test_the_second_reporter_is_offered_the_first_report_and_a_rematch_is_possible(club):
    first = club.report(club.a, club.b)
    client, url = browser(club.b.player), f"/campaigns/{club.pk}/report/"
    form = {"foes": club.a.key, "result": "loss", "do": "send", "token": "t"}
    assert f'href="{first.get_absolute_url()}">Open that report' in client.post(url, form).text
    assert club.campaign.battles.count() == 1
    for _ in range(2):
        client.post(url, form | {"rematch": "on"})
    assert [each.remarks for each in DashboardState(club.arbitrator).reviews] == [
        [],
        ["Declared a rematch"],
    ]
    rematch = club.campaign.battles.get(rematch=True)
    assert api(club.host).get(f"/api/v1/battles/{rematch.pk}/").json()["duplicate_of"] is None


def test_an_undeclared_second_report_is_flagged(club):
    first = club.report(club.a, club.b)
    club.report(club.b, club.a, "loss")
    assert DashboardState(club.arbitrator).reviews[1].duplicate_of == first.pk


def test_credits_cannot_be_overspent(club):
    for spent in (60, 25):
        club.order(club.a, "accounts", spent=spent)
    entries = club.campaign.batches.count()
    with pytest.raises(Conflict, match="they have 15"):
        club.order(club.a, "accounts", spent=20, rating=2000)
    state = club.approved(club.a)
    assert (state["credits"], state.rating, club.campaign.batches.count()) == (15, 900, entries)


def test_an_adjustment_that_is_gone_back_to_and_changed_is_another(club):
    form = {"do": "figure", "token": "t", "figure-counter": "credits", "figure-reason": "Prize"}
    for amount in (50, 20, 20):
        browser(club.host).post(f"/gangs/{club.a.pk}/adjust/", form | {"figure-amount": amount})
    assert club.approved(club.a)["credits"] == 100 + 50 + 20


def test_a_gift_shows_everywhere(club):
    form = {"do": "figure", "token": "t", "figure-counter": "credits", "figure-amount": 50}
    client = browser(club.host)
    for _ in range(2):
        client.post(f"/gangs/{club.a.pk}/adjust/", form | {"figure-reason": "Painted gang"})
    assert club.approved(club.a).wealth == 1050
    assert 'figure=credits">150</a>' in client.get(club.a.get_absolute_url()).text
    assert 'data-label="Credits">150<' in client.get(f"/campaigns/{club.pk}/").text
    log = " ".join(client.get(f"/campaigns/{club.pk}/log/").text.split())
    assert (log.count('Credits 100 → <span class="up">150'), log.count("Painted gang")) == (1, 1)


def test_a_loser_claims_a_fortune_and_a_bystanders_territory(club):
    claim = {"scenario": "free-form", "answers": {"credits.g1": 6000}}
    elsewhere = grant(club, club.c).key
    with pytest.raises(Invalid, match="held by a gang in this battle"):
        club.report(club.a, club.b, "loss", stake=elsewhere, **claim)
    with pytest.raises(Invalid, match="Choose among"):
        club.report(club.a, club.b, scenario="sabotage", answers={"target": elsewhere})
    club.report(club.a, club.b, "loss", **claim)
    assert DashboardState(club.arbitrator).reviews[0].flags == [
        "Entered by hand. Credits won or lost by Ash Rats: 6000"
    ]


@pytest.mark.parametrize(("result", "holder"), [("draw", "b"), ("loss", "b"), ("win", "a")])
def test_a_stake_is_recorded_and_only_a_win_takes_it(club, result, holder):
    place = grant(club, club.b)
    battle = club.play(club.a, club.b, result, stake=place.key)
    place.refresh_from_db()
    assert (battle.stake, place.gang) == (place.key, getattr(club, holder))


def test_a_territory_is_made_neutral(club):
    place = grant(club, club.b)
    adjustments.move_territory(club.arbitrator, place, None, "Abandoned")
    place.refresh_from_db()
    assert (place.gang, place.in_play) == (None, True)
    assert "held before by Bone Dogs" in browser(club.host).get(f"/campaigns/{club.pk}/log/").text


def test_a_late_joiner_starts_as_everyone_did(club):
    founded = club.approved(club.a).counters
    club.next_cycle()
    club.next_cycle()
    assert club.approved(club.join("Late Comers")).counters == founded


def test_the_arbitrator_acts_for_an_absent_player(club):
    absent = founding.found_gang(club.arbitrator, "No Account", "delaque", 950, mine=False)
    battle = club.report(absent, club.b, by=club.host, writings={"story": "By proxy"})
    aftermath.give_aftermath(club.arbitrator, club.side(battle, absent), {"spent": 50})
    assert club.confirm(battle, club.host).status == "confirmed"
    assert "Confirmed on behalf of No Account" in battle.steps.values_list("action", flat=True)
    assert club.approve(battle).status == "approved"


def test_the_report_form_opens_before_an_opponent_is_picked(club):
    page = browser(club.a.player).get(f"/campaigns/{club.pk}/report/")
    assert page.status_code == 200
    assert page.context["form"].errors == ["Pick your opponent."]
