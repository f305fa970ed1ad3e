"""After a grid of results, each gang adds its own casualties, once."""

import pytest

from battles.club_night import casualties, results
from battles.queries.review import DashboardState
from battles.services import voiding
from campaigns.notices.inbox import inbox
from rules.errors import Conflict, Forbidden, Invalid
from tests.support.club import Club, api, browser
from tests.support.dice import rolling

GRIEVOUS, DEATH, NO_CAPTURE = (3, 1), (6, 6), (1, 1)


def enter(club, winner, loser, scenario="ambush"):
    row = results.Row(club.report_input(winner, loser, scenario=scenario))
    return club.fresh(results.enter(club.arbitrator, [row])[0])


def asked_of(gang):
    return [need.text for need in inbox(gang.player) if need.key.startswith("owes:")]


def test_each_roster_gang_adds_its_own_and_injuries_are_rolled_once(club):
    moles, brutes = club.muster("Deep Moles", "orlock"), club.muster("Vat Brutes", "goliath")
    battle = enter(club, moles, brutes)
    theirs, ours = club.side(battle, brutes), club.side(battle, moles)
    fallen, killer = brutes.crew[2], moles.crew[0]
    felling = {f"out.{brutes.key}": [fallen], f"by.{fallen}": killer}
    assert asked_of(brutes) == [
        "Deep Moles beat Vat Brutes. Add your casualties, and tell the story."
    ]

    with pytest.raises(Forbidden):
        casualties.add(club.viewer(moles), theirs, felling)
    for not_ours in (felling, {"fate": "escaped"}):
        with pytest.raises(Invalid, match="no question"):
            casualties.add(club.viewer(moles), ours, not_ours)

    xp = club.look(moles).world.holdings[killer].count("xp")
    player, page = browser(brutes.player), f"/sides/{theirs.pk}/casualties/"
    assert page in player.get(f"/campaigns/{club.pk}/").text
    assert page in player.get(f"/sides/{theirs.pk}/").text
    host, correction = browser(club.host), f"/battles/{battle.pk}/correct/"
    opened = host.get(correction)
    assert "Start from the new version" not in opened.text
    typed = {f"q.{key}": answer for key, answer in felling.items()} | {"story": "We slipped."}
    assert "Who took out" in player.post(page, typed).text
    with rolling(*GRIEVOUS, *NO_CAPTURE):
        assert player.post(page, typed | {"do": "send"}).url == battle.get_absolute_url()
        player.post(page, typed | {"do": "send"})
    assert player.get(page).url == battle.get_absolute_url()
    outdated = host.post(correction, dict(opened.context["form"].data.lists()))
    assert "Start from the new version" in outdated.text
    assert club.card(brutes, fallen).status == "recovery"
    assert club.look(moles).world.holdings[killer].count("xp") == xp + 1
    assert (club.side(battle, brutes).story, asked_of(brutes)) == ("We slipped.", [])
    with pytest.raises(Conflict, match="Ask for a correction"):
        casualties.add(club.viewer(brutes), theirs, {})

    sent = {"gang": moles.pk, "answers": {f"out.{moles.key}": [moles.crew[3]]}}
    with rolling(*DEATH):
        answer = api(moles.player).post(f"/api/v1/battles/{battle.pk}/casualties/", sent, "json")
    assert [side["owes"] for side in answer.data["sides"]] == ["", ""]
    assert club.look(moles).world.holdings[moles.crew[3]].text("fate") == "dead"
    assert club.card(brutes, fallen).status == "recovery"
    assert "Who took out whom" in player.get(battle.get_absolute_url()).text

    voiding.void_battle(club.arbitrator, club.fresh(battle), "Never played")
    assert club.card(brutes, fallen).status == club.card(moles, moles.crew[3]).status == "active"


def test_a_summary_gang_is_asked_for_its_figures_and_story_until_the_next_cycle_ends(club):
    battle = enter(club, club.a, club.b)
    assert asked_of(club.a) == ["Ash Rats beat Bone Dogs. Add your figures, and tell the story."]
    typed = {f"own.{club.a.key}.takedowns": 3, "story": "Easy.", "do": "send"}
    browser(club.a.player).post(f"/sides/{club.side(battle, club.a).pk}/", typed)
    assert (club.approved(club.a)["takedowns"], asked_of(club.a)) == (3, [])
    club.next_cycle()
    assert asked_of(club.b)
    club.next_cycle()
    assert asked_of(club.b) == []


@pytest.mark.django_db
def test_a_classic_summary_gang_counts_its_fallen():
    club = Club(format="classic")
    battle = enter(club, club.a, club.b, club.campaign.rules.scenarios[0].slug)
    casualties.add(club.viewer(club.b), club.side(battle, club.b), {f"losses.{club.b.key}": 3})
    assert club.fresh(battle).answers[f"losses.{club.b.key}"] == 3
    assert club.faults() == []


def test_casualties_can_follow_the_gangs_next_battle(club):
    moles = club.muster("Deep Moles", "orlock")
    first, _second = enter(club, moles, club.a), enter(club, moles, club.b)
    with rolling(*DEATH):
        answers = {f"out.{moles.key}": [moles.crew[2]]}
        casualties.add(club.viewer(moles), club.side(first, moles), answers)
    assert club.look(moles).world.holdings[moles.crew[2]].text("fate") == "dead"
    assert club.approved(moles).battles == 2
    assert asked_of(moles) == [
        "Deep Moles beat Bone Dogs. Add your casualties, and tell the story."
    ]


def test_an_action_taken_by_a_fighter_who_proves_dead_stands_and_is_flagged(club):
    moles = club.muster("Deep Moles", "orlock")
    battle, champion = enter(club, moles, club.a), moles.crew[1]
    club.order(moles, "trade", traders=[f"action.{champion}"])
    with rolling(*DEATH):
        answers = {f"out.{moles.key}": [champion]}
        casualties.add(club.viewer(moles), club.side(battle, moles), answers)
    [entry] = DashboardState(club.arbitrator).flagged
    assert "What they did with it stands." in entry.flags[0]


def test_a_2026_gang_adds_the_tallies_that_the_grid_left_out(db):
    club = Club(format="campaign-2026")
    a, b, stake = club.a, club.b, club.places()[0].key
    given = {f"enemies_out.{b.key}": 2}
    row = results.Row(club.report_input(a, b, scenario="turf-war", stake=stake, answers=given))
    battle = club.fresh(results.enter(club.arbitrator, [row])[0])
    theirs = browser(b.player).get(f"/sides/{club.side(battle, b).pk}/casualties/").text
    assert "How many fighters of Bone Dogs were Captured?" in theirs
    assert "How many enemies" not in theirs
    with pytest.raises(Invalid, match="no question"):
        casualties.add(club.viewer(a), club.side(battle, a), {f"captured.{b.key}": 1})
    before = club.approved(a)["credits"]
    own = {f"enemies_out.{a.key}": 5, f"side_job.{a.key}": True}
    with rolling(3):
        casualties.add(club.viewer(a), club.side(battle, a), own)
    assert (club.approved(a)["takedowns"], club.approved(b)["takedowns"]) == (5, 2)
    # A Side Job pays D3x10 in the Occupation.
    assert club.approved(a)["credits"] == before + 30
    assert club.faults() == []
