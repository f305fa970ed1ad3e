"""A linked gang's money, in whichever order things happen."""

import json
from itertools import permutations

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from battles.services import approval, correcting, voiding
from campaigns.captives import captivities
from campaigns.links import linking, status
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.columns import obituaries
from campaigns.services.offers.posting import post_bounty
from campaigns.transfer.importing import import_campaign
from gangs.models import Gang
from rules.engine.named_fighters import serving
from rules.errors import Conflict
from tests.campaigns.links.roster_site import fighter, gang_route, gang_url, munda_gang
from tests.support.club import Club, api, browser, person
from tests.support.dice import rolling
from tests.support.transfer import export


def link_of(club, gang=None):
    return status.link_of(club.campaign, Gang.objects.get(pk=(gang or club.a).pk))


def read(club, tool, gang=None, **stated):
    gang, number = gang or club.a, stated.get("number", 1)
    tool.answers[gang_route(number)] = munda_gang(**stated)
    linking.link_gang(club.viewer(gang), gang, gang_url(number))
    tool.later()
    assert link_of(club, gang).sync.error == ""


def tick(club, link=None):
    link = link or link_of(club)
    owed = link.to_enter
    linking.tick_off(club.viewer(club.a), club.a, link.number, **owed.figures)


def win(club, **more):
    return club.report(club.a, club.b, scenario="turf-war", **more)


def upload(user, club, content):
    file = SimpleUploadedFile("gang.json", json.dumps(content).encode())
    return api(user).post(f"/api/v1/campaigns/{club.pk}/gangs/import/", {"file": file}, "multipart")


def test_nothing_is_counted_twice_in_any_order(club, tool):
    read(club, tool)
    battle = win(club)
    shown, there = link_of(club), {}
    assert str(shown.to_enter) == "+20 credits, +1 Reputation (making 2)"
    steps = {
        "enter": lambda: there.update(credits=120, reputation=2),
        "tick": lambda: tick(club, shown),
        "read": lambda: read(club, tool, **there),
        "approve": lambda: club.approve(battle),
    }
    for order in permutations(steps):
        there.clear()
        with transaction.atomic():
            tool.depth = 2
            for name in order:
                steps[name]()
                assert club.provisional(club.a).wealth <= 1020, order
                assert link_of(club).unexplained == 0, order
            steps["read"]()
            state = club.approved(club.a)
            assert (state["credits"], state.wealth, state["reputation"]) == (120, 1020, 2), order
            assert str(link_of(club).to_enter) == "", order
            transaction.set_rollback(True)


def test_a_list_is_ticked_off_once_and_only_as_it_was_shown(club, tool):
    read(club, tool)
    club.approve(win(club))
    shown = link_of(club)
    club.next_cycle()
    tick(club, shown)
    tick(club, shown)
    # A Settlement and a Bullet Den pay 15 each, and Reputation 2 pays 20.
    assert str(link_of(club).to_enter) == "+50 credits"


@pytest.mark.parametrize("is_approved", [True, False])
def test_a_battle_that_is_struck_out_after_its_money_is_spent_is_to_be_taken_off(
    club, tool, is_approved
):
    read(club, tool)
    battle = win(club)
    tick(club)
    read(club, tool, rating=1020, credits=0, reputation=2)
    if is_approved:
        voiding.void_battle(club.arbitrator, club.approve(battle), "Wrong gang")
    else:
        approval.reject_report(club.arbitrator, battle, "Wrong gang")
    assert str(link_of(club).to_enter) == "−20 credits, −1 Reputation (making 1)"
    assert (club.approved(club.a)["credits"], link_of(club).unexplained) == (0, 20)
    tick(club)
    read(club, tool, rating=1000, credits=0)
    assert (str(link_of(club).to_enter), link_of(club).unexplained) == ("", 0)


def test_an_adjustment_and_a_void_from_before_the_link_go_on_the_list(club, tool):
    battle = club.approve(win(club))
    read(club, tool, credits=120, reputation=2)
    club.adjust(club.a, credits=55)
    voiding.void_battle(club.arbitrator, battle, "Wrong gang")
    assert (club.approved(club.a)["credits"], link_of(club).to_enter.credits) == (120, 35)


@pytest.mark.parametrize("credits_read", [100, 120])
def test_unlinking_pays_what_is_owed_once(club, tool, credits_read):
    read(club, tool)
    battle = club.approve(win(club))
    read(club, tool, credits=credits_read)
    linking.unlink_gang(club.viewer(club.a), club.a)
    assert club.approved(club.a)["credits"] == 120
    voiding.void_battle(club.arbitrator, battle, "Wrong gang")
    assert (club.approved(club.a)["credits"], club.approved(club.a)["to-enter"]) == (100, 0)


def test_the_arbitrator_sees_growth_that_was_not_paid_though_a_death_hides_it(club, tool):
    read(club, tool, fighters=[fighter(1, "Moth"), fighter(2, "Brick", captured=True)])
    club.approve(win(club))
    read(club, tool, fighters=[fighter(1, "Moth"), fighter(2, "Brick")], rating=1000, credits=120)
    assert link_of(club).unexplained == 0
    crew = [fighter(1, "Moth", killed=True), fighter(2, "Brick")]
    read(club, tool, fighters=crew, rating=900, credits=120, stash=75)
    linking.unlink_gang(club.viewer(club.a), club.a)
    read(club, tool, fighters=crew, rating=900, credits=120, stash=75)
    page = browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    assert "grown by 75 more than the campaign paid" in page
    linking.accept_growth(club.arbitrator, club.a, 75, "Advancements")
    assert link_of(club).unexplained == 0
    with pytest.raises(Conflict):
        linking.accept_growth(club.arbitrator, club.a, 75, "Advancements")


def test_downtime_credits_go_on_the_list_and_the_last_income_counts_as_wealth(club, tool):
    read(club, tool)
    for _ in range(3):
        club.next_cycle()
    club.order(club.a, "spend", "downtime-credits", amount=250)
    assert (club.approved(club.a).rating, link_of(club).to_enter.credits) == (900, 3 * 40 + 250)
    club.finish()
    assert club.approved(club.a).wealth == 1000 + 40
    tick(club)
    assert (club.approved(club.a).wealth, str(link_of(club).to_enter)) == (1040, "")


def test_gyrinx_is_never_read_and_its_figures_are_typed(club, tool):
    address = "https://gyrinx.app/list/aaaaaaaa-0000-4000-8000-000000000001"
    linking.link_gang(club.viewer(club.a), club.a, address)
    with pytest.raises(Conflict, match="no export"):
        linking.request_reading(club.viewer(club.a), club.a)
    club.approve(win(club))
    club.order(club.a, "accounts", rating=1000, credits=30)
    tool.later()
    assert (club.approved(club.a).wealth, link_of(club).unexplained, tool.asked) == (1030, 10, [])


def test_names_feed_who_took_out_whom_and_the_obituaries(club, tool):
    read(club, tool, fighters=[fighter(1, "Moth"), fighter(2, "Old Tam", killed=True)])
    read(club, tool, club.b, number=2, fighters=[fighter(3, "Brick")])
    world = club.look(club.a).world, club.look(club.b).world
    (moth,), (brick,) = serving(world[0], club.a.key), serving(world[1], club.b.key)
    answers = {f"took-out.{club.a.key}": moth.key, f"victims.{moth.key}": brick.key}
    battle = win(club, answers=answers)
    read(club, tool, club.b, number=2, fighters=[fighter(3, "Brick", killed=True)], rating=800)
    club.approve(battle)
    assert "took out Brick" in browser(club.host).get(battle.get_absolute_url()).text
    (obituary,) = obituaries(Chronicle(club.campaign, 0))
    assert (obituary.title, "Killed by Moth" in obituary.text) == ("Brick", True)
    assert "Brick" in browser(club.host).get(f"/campaigns/{club.pk}/memorial/").text


def test_an_uploaded_file_of_a_linked_gang_is_a_reading(club, tool):
    read(club, tool)
    win(club)
    answer = upload(club.a.player, club, munda_gang(credits=120, reputation=9)).json()
    assert (answer["credits"], answer["reputation"], answer["waiting"]) == (120, 1, False)
    assert answer["provisional"]["credits"] == 120


def test_a_new_gang_s_stated_figures_stand(club):
    crew = [fighter(1, "Moth", 300), fighter(2, "Brick", 65, captured=True)]
    stated = {"rating": 300, "credits": 85, "stash": 10, "reputation": 4, "type": "Sump Pirates"}
    answer = upload(club.host, club, munda_gang(crew, name="Magpies", **stated)).json()
    figures = [answer[each] for each in ("rating", "credits", "wealth", "reputation", "tracking")]
    assert figures == [300, 85, 395, 4, "summary"]
    assert answer["unmatched"] == ["Gang type: Sump Pirates"]
    assert answer["counters"]["territories"] == 2


def test_a_game_with_rosters_takes_the_fighters_and_no_link(db):
    club = Club()
    crew = [fighter(1, "Moth", 300), fighter(2, "Brick", 65, killed=True)]
    answer = upload(club.host, club, munda_gang(crew, name="Magpies", rating=300)).json()
    assert ([each["name"] for each in answer["fighters"]], answer["rating"]) == (["Moth"], 300)
    with pytest.raises(Conflict, match="cannot be linked"):
        linking.link_gang(club.arbitrator, club.a, gang_url())


def test_a_link_and_its_list_travel_in_the_campaign_file(club, tool):
    read(club, tool, fighters=[fighter(1, "Moth")], stash=35)
    club.approve(win(club))
    (link,) = status.all_links(import_campaign(person(), export(club.campaign)))
    assert (str(link.address), link.to_enter.credits, link.unexplained) == (gang_url(), 20, 15)


def test_a_ransom_is_paid_from_what_is_owed(club, tool):
    read(club, tool, club.b, number=2, rating=1000, credits=0)
    with rolling(rest=2):
        club.approve(win(club, answers={f"captured.{club.b.key}": 1}))
    club.next_cycle()
    # The loss pays 20, two Territories 30 and Reputation 10. The ransom is 20.
    assert (club.approved(club.b)["credits"], link_of(club, club.b).to_enter.credits) == (0, 40)


@pytest.mark.parametrize("is_linked_first", [True, False])
def test_a_correction_puts_its_difference_on_the_list(club, tool, is_linked_first):
    if is_linked_first:
        read(club, tool)
    battle = club.approve(win(club))
    if is_linked_first:
        tick(club)
    read(club, tool, credits=120, reputation=2)
    lost = club.report_input(club.a, club.b, "loss", "turf-war")
    correcting.correct_battle(club.arbitrator, battle, lost, "The other way round")
    assert str(link_of(club).to_enter) == "−10 credits, −1 Reputation (making 1)"
    assert club.approved(club.a)["credits"] == 120


def test_a_bounty_goes_to_the_list_of_what_to_enter(club, tool):
    read(club, tool)
    purse, key = (
        club.approved(club.a)["credits"],
        post_bounty(club.arbitrator, club.b, {"credits": 7000}),
    )
    club.approve(win(club, answers={f"claim.{key}": club.a.key}))
    assert link_of(club).to_enter.credits // 7000 == 1
    assert club.approved(club.a)["credits"] == purse


def test_no_more_fighters_act_than_are_fit(club, tool):
    crew = [fighter(1, "Ash"), fighter(2, "Bo"), fighter(3, "Cy", recovery=True)]
    crew += [fighter(4, "Di", killed=True), fighter(5, "Ed", captured=True)]
    read(club, tool, fighters=crew)
    with pytest.raises(Conflict, match=r"more actions \(3\) than fit fighters \(2\)"):
        club.order(club.a, "end-of-cycle", **{"work-territory": 2, "leader-trades": 1})
    club.order(club.a, "end-of-cycle", **{"work-territory": 1, "leader-trades": 1})
    [held] = captivities(club.arbitrator)
    assert (held.captive.name, held.captor, bool(held.since)) == ("Ed", None, True)
    read(club, tool, fighters=[crew[0], fighter(2, "Bo", recovery=True), *crew[2:]])
    club.next_cycle()
    [flag] = club.campaign.batches.get(kind="closing").flags
    assert "more actions (2) than fit fighters (1)" in flag
