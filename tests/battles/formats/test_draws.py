"""A tournament's rounds, through the services."""

import pytest

from battles.services import approval, challenges, draws, voiding
from campaigns.services import adjustments, founding
from rules.errors import Invalid
from tests.support.club import Club, api, browser

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    club = Club(format="tournament", start=False)
    club.join("Dust Devils", "cawdor")
    club.join("Echo Boys", "delaque")
    club.start()
    return club


def points(club, gang):
    return club.approved(gang)["points"]


def test_the_next_draw_waits_for_the_results(event):
    first, second, bye = event.draw()
    event.play(*first.gangs)
    waiting = event.report(*second.gangs)
    event.next_cycle()
    assert (event.draw(), event.campaign.turns_at) == ([], None)
    event.approve(waiting)
    assert points(event, bye.challenger) == 3
    met = {frozenset(row.gangs) for row in (first, second, bye)}
    assert len(event.draw()) == 3
    assert not met & {frozenset(row.gangs) for row in event.draw()}


def test_a_late_result_counts_in_its_own_round(event):
    first = event.draw()[0]
    event.next_cycle()
    battle = event.play(*first.gangs)
    assert (battle.cycle.number, battle.is_drawn, battle.batch.flags) == (1, True, [])


def test_a_void_puts_the_table_back(event):
    first = event.draw()[0]
    voiding.void_battle(event.arbitrator, event.play(*first.gangs), "Wrong way round")
    assert (event.draw()[0].state, points(event, first.challenger)) == ("accepted", 0)


def test_a_drop_out_forfeits_and_is_drawn_no_more(event):
    stayer, quitter = event.draw()[0].gangs
    founding.retire_gang(event.arbitrator, quitter, True)
    event.next_cycle()
    assert points(event, stayer) == 3
    assert [len(row.gangs) for row in event.draw()] == [2, 2]
    assert all(quitter not in row.gangs for row in event.draw())


def test_a_forfeit_scores_once(event):
    table = event.draw()[0]
    for _ in range(2):
        challenges.forfeit(event.arbitrator, table, table.opponent)
    assert [points(event, gang) for gang in table.gangs] == [3, 0]


def test_drawing_again_keeps_reported_tables_and_takes_in_latecomers(event):
    first = event.draw()[0]
    event.report(*first.gangs)
    late = event.join("Late Comers")
    draws.set_scenario(event.arbitrator, "ambush")
    draws.redraw(event.arbitrator)
    tables = event.draw()
    assert (tables[0], [row.table for row in tables]) == (first, [1, 2, 3])
    assert [row.scenario for row in tables[1:]] == ["ambush"] * 2
    assert len({gang for row in tables for gang in row.gangs} | {late}) == 6


def test_two_gangs_change_places(event):
    first, second, bye = event.draw()
    draws.swap(event.arbitrator, first.opponent, bye.challenger)
    assert [row.gangs for row in event.draw()] == [
        [first.challenger, bye.challenger],
        second.gangs,
        [first.opponent],
    ]
    with pytest.raises(Invalid, match="two tables"):
        draws.swap(event.arbitrator, *second.gangs)
    assert event.report(first.challenger, bye.challenger).is_drawn


def test_the_screen_shows_a_big_field_in_turns():
    club = Club(format="tournament", start=False)
    names = {club.join(f"Crew {n:02}").name for n in range(17)}
    club.start()
    approval.settle(club.arbitrator)
    screens = [browser(club.host).get(f"/campaigns/{club.pk}/screen/?page={n}") for n in range(3)]
    assert [len(page.context["tables"]) for page in screens] == [8, 2, 8]
    assert {place.gang.name for page in screens for _, place in page.context["ranks"]} >= names


def test_a_late_result_in_a_map_event_keeps_its_stake():
    club = Club(format="map-event")
    table = next(row for row in club.draw() if row.stake)
    sides = [{"gang": g.pk, "result": r} for g, r in zip(table.gangs, ("win", "loss"), strict=True)]
    body = {"scenario": "stand-off", "sides": sides}
    preview = api(club.host).post(f"/api/v1/campaigns/{club.pk}/battles/preview/", body)
    assert "at stake" in preview.text or "the stake" in preview.text
    club.next_cycle()
    club.play(*table.gangs, stake=table.stake, cycle=1)
    place = club.campaign.holdings.get(key=table.stake)
    assert place.fields["team"] == table.challenger.zone.key
    adjustments.move_territory(club.arbitrator, place, None, "Flooded")
    assert "team" not in club.campaign.holdings.get(key=table.stake).fields


def test_reopening_takes_back_the_last_rounds_bye_so_that_it_can_change_hands(event):
    event.finish()
    first, _, bye = event.draw()
    resting, playing = bye.challenger, first.challenger
    before = points(event, resting) - 3, points(event, playing)
    assert "A bye." in browser(event.host).get(f"/campaigns/{event.pk}/draw/").text
    voiding.reopen_campaign(event.arbitrator)
    assert (points(event, resting), points(event, playing)) == before
    draws.swap(event.arbitrator, resting, playing)
    event.finish()
    assert (points(event, resting), points(event, playing)) == (before[0], before[1] + 3)


def test_a_table_made_by_a_swap_takes_the_report_that_its_gangs_have_sent(event):
    first, second, _ = event.draw()
    battle = event.report(first.challenger, second.challenger)
    draws.swap(event.arbitrator, first.opponent, second.challenger)
    assert (event.draw()[0].battle, event.pending(battle).resolution.flags) == (battle, [])


def test_closing_a_round_names_its_unreported_table_though_a_report_waits(event):
    first, second, _ = event.draw()
    event.report(*first.gangs)
    page = browser(event.host).post(f"/campaigns/{event.pk}/next-cycle/").text
    assert (f"Not reported: {second}." in page, f"Not reported: {first}" in page) == (True, False)
