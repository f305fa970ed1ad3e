"""Cities of Death through the services, the pages and the API."""

import pytest

from battles.queries.preview import ReportInput, SideInput, preview
from battles.services import challenges, draws, reporting, voiding
from campaigns.services import founding, house_rules
from gangs.services.undo import UndoBlocked
from rules.editing.shapes import sections
from rules.errors import Conflict
from rules.games.cities_of_death import estates
from rules.games.cities_of_death.members import DUE
from tests.support.club import Club, api, browser

pytestmark = pytest.mark.django_db

HOUSES = ("beol", "cathar", "nepur")


@pytest.fixture
def clubs():
    made = []

    def club(format, houses=HOUSES, **settings):
        made.append(Club(format=format, houses=houses, **settings))
        return made[-1]

    yield club
    assert [club.faults() for club in made] == [[]] * len(made)


def page(club, path, user=None):
    response = browser(user or club.host).get(f"/campaigns/{club.pk}/{path}")
    assert response.status_code == 200, path
    return response.content.decode()


def test_a_game_for_two_takes_no_third_gang(clubs):
    club = clubs("cod-tug-of-war", HOUSES[:2])
    with pytest.raises(Conflict, match="is for 2 gangs"):
        club.join("Third", "prie")


def test_a_lost_last_stand_ends_a_tug_of_war(clubs):
    club = clubs("cod-tug-of-war", HOUSES[:2])
    club.play(club.b, club.a, scenario="last-stand")
    assert (club.campaign.status, club.honours()) == ("finished", {"Winner": [club.b]})


def test_a_race_seats_everyone_at_one_table_and_a_void_puts_the_pot_back(clubs):
    club = clubs("cod-race")
    (table,) = club.draw()
    assert table.gangs == [club.a, club.b, club.c]
    assert "You fight Ash Rats and Bone Dogs at table 1" in page(club, "", club.c.player)
    with pytest.raises(Conflict, match="play on"):
        challenges.forfeit(club.viewer(club.c), table)
    for gang in table.gangs:
        club.order(gang, "property")
    before = [club.places(gang) for gang in table.gangs]
    sides = [SideInput(club.a, "win"), SideInput(club.b, "loss"), SideInput(club.c, "loss")]
    battle = club.approve(
        reporting.submit_report(club.viewer(club.a), ReportInput(table.scenario, sides))
    )
    assert battle.is_drawn
    assert all(len(club.places(g)) == 5 and club.approved(g)["points"] for g in table.gangs)
    voiding.void_battle(club.arbitrator, battle, "The wrong scenario")
    assert [club.places(gang) for gang in table.gangs] == before
    assert "In the pot:" in page(club, "draw/")


def test_a_league_lasts_as_its_field_needs_and_a_dropout_forfeits(clubs):
    club = clubs("cod-league", start=False)
    fourth = club.join("Dust Owls", "prie")
    club.start()
    assert club.campaign.cycles == 3
    with pytest.raises(Conflict, match="who meets whom"):
        draws.swap(club.arbitrator, *(row.challenger for row in club.draw()))
    founding.retire_gang(club.arbitrator, fourth, True)
    club.finish()
    assert [club.approved(gang)["points"] for gang in (club.a, club.b, club.c)] == [1, 1, 1]


def test_the_notice_drops_a_table_that_is_filled_in_and_the_editor_opens(clubs):
    club = clubs("cod-elimination")
    assert (
        "Ego Injury" in browser(club.host).get("/campaigns/new/?format=cod-race").content.decode()
    )
    assert "Ego Injury" in page(club, "settings/")
    for section in sections(type(club.campaign.rules)):
        page(club, f"rules/edit/{section}/")
    for record in ("gaps/ego-injury", "houses/prie", "territories/tavern", "scenarios/ambush"):
        assert "Turf " not in page(club, f"rules/edit/{record}/")
    rows = [{"roll": "1-8", "name": "Sulks", "outcome": "misses"}]
    house_rules.propose(club.arbitrator, {"gaps": [{"slug": "ego-injury", "rows": rows}]})
    house_rules.enact(club.arbitrator)
    assert "Ego Injury" not in page(club, "settings/")


def test_the_api_answers_as_for_any_game(clubs):
    club = clubs("cod-race")
    client = api(club.host)
    gang = client.get(f"/api/v1/gangs/{club.a.pk}/").json()
    figures = ("rating", "wealth", "credits", "reputation", "turf", "wins", "fighters")
    assert [gang[name] for name in figures] == [900, 1000, 100, 0, 0, 0, []]
    jarl = client.get("/api/v1/rulesets/cities-of-death/fighter-types/").json()["results"][0]
    assert (jarl["house"], jarl["name"], jarl["cost"]) == ("beol", "Jarl", 200)
    assert jarl["profile"] == {"move": 4, "mac": 4, "rac": 6, "def": 4, "tac": 6}
    ware = client.get("/api/v1/rulesets/cities-of-death/trading-post/").json()["results"][0]
    assert (ware["name"], ware["cost"], ware["rarity"]) == ("High-Capacity Magazine", 5, None)


def test_a_correction_sends_no_officer_who_has_collected_to_a_second_property(clubs):
    club = clubs("cod-tug-of-war", HOUSES[:2])
    club.order(club.a, "property")
    held = club.look(club.a).world.held(club.a.key, "territory")
    best, *rest = (place.key for place in estates.best_first(club.look(club.a), club.a.key, held))
    scenario = club.draw()[0].scenario
    battle = club.play(club.a, club.b, "draw", scenario, aftermath={"collected": rest})
    told = club.report_input(club.a, club.b, "draw", scenario, aftermath={"collected": ""})
    shown = preview(club.campaign, told, battle).resolution
    incomes = [roll.key for roll in shown.dice_source.rolls if "income." in roll.key]
    assert (len(rest), shown.flags) == (4, [])
    assert not any(best in key for key in incomes)


@pytest.fixture
def tug(clubs):
    """A roster with a Jarl and an Officer, and a report in which the Officer fell."""
    club = clubs("cod-tug-of-war", HOUSES[:1], start=False)
    gang = club.b = club.muster("Moles", "beol", "jarl", "huntmaster")
    club.start()
    club.order(gang, "property")
    answers = {f"out.{gang.key}": gang.crew[1]}
    club.told = club.report_input(club.a, gang, "draw", club.draw()[0].scenario, answers=answers)
    club.battle = reporting.submit_report(club.viewer(club.a), club.told)
    [due] = club.look(gang).world.marks(gang.key, DUE)
    club.order(gang, "injury", due.key)
    club.order(gang, "collect")
    return club


def test_a_void_takes_back_the_income_and_the_points_that_the_battle_allowed(tug):
    tug.approve(tug.battle)
    assert tug.approved(tug.b)["points"]
    with pytest.raises(UndoBlocked, match="collect income") as blocked:
        voiding.void_battle(tug.arbitrator, tug.battle, "Never played")
    also = [batch.pk for batch in blocked.value.plan.in_the_way]
    voiding.void_battle(tug.arbitrator, tug.battle, "Never played", also)
    assert tug.approved(tug.b)["points"] == 0


def test_income_returns_with_a_withdrawn_report_and_so_does_the_injury_that_it_waited_for(tug):
    points = tug.provisional(tug.b)["points"]
    reporting.withdraw_report(tug.viewer(tug.a), tug.battle)
    reporting.submit_report(tug.viewer(tug.a), tug.told)
    assert [each.order.verb for each in tug.pending(tug.battle).orders] == ["injury", "collect"]
    assert tug.provisional(tug.b)["points"] == points > 0
