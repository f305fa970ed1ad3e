from datetime import timedelta

import pytest

from battles.club_night import nights, scheduling, seating
from battles.queries import challenges
from battles.services import approval
from gangs import clock
from rules.errors import Conflict, Invalid
from rules.games.catalogue import FORMATS
from tests.support.club import HOUSES, Club, api, browser
from tests.support.club_night import hold_night, night_tables, pair_night, slip_form

pytestmark = pytest.mark.django_db

KINDS = ("campaign-2026", "hive-empires", "classic", "tournament", "cod-league")


def seated(tables):
    """Each table's number, and its gangs' initials."""
    return {t.number: "".join(sorted(g.name[0] for g in t.challenge.gangs)) for t in tables}


def join(club, *ratings):
    names = zip(("Dust", "Ember", "Flint"), ratings, strict=False)
    return [club.join(name, rating=rating, credits=0) for name, rating in names]


def test_agreed_challenges_are_kept_and_rematches_avoided(club):
    d, e, f = join(club, 700, 700, 910)
    club.play(d, e)
    agreed, day = club.challenge(club.a, club.b), hold_night(club)
    tables = pair_night(club)
    assert tables[0].challenge == agreed
    assert "DE" not in seated(tables).values()
    assert [t.challenge.is_paired for t in tables] == [False, True, True]
    assert seating.pair(club.arbitrator, day) == []
    # Nobody issued the other two, so they use up nobody's challenge.
    assert len(challenges.calls(club.campaign.challenges.all(), 1)) == 1

    pair_night(club, club.a, club.c, d, e, f)
    agreed.refresh_from_db()
    assert agreed.is_open
    assert agreed not in [table.challenge for table in night_tables(club)]


def test_a_battle_agreed_for_a_later_day_is_left_for_that_day(club):
    join(club, 500)
    day = hold_night(club)
    club.challenge(club.a, club.b, play_on=day + timedelta(days=2))
    assert "AB" not in seated(pair_night(club)).values()


def test_latecomers_and_swaps_change_only_the_tables_that_they_must(club):
    d, e, f = join(club, 500, 510, 890)
    day = hold_night(club)
    first = pair_night(club, club.a, club.b, d, e)
    number = {gangs: n for n, gangs in seated(first).items()}
    assert number.keys() == {"AB", "DE"}
    three = pair_night(club, club.a, club.b, club.c, d, e)
    assert seated(three) == {number["AB"]: "ABC", number["DE"]: "DE"}
    scenario = club.campaign.rules.scenario[three[number["AB"] - 1].challenge.scenario]
    assert scenario.group == "Multi-player"
    six = pair_night(club)
    assert sorted(map(len, seated(six).values())) == [2, 2, 2]
    assert six[number["DE"] - 1].code == first[number["DE"] - 1].code

    made = seating.swap(club.arbitrator, day, d, f)
    assert len(made) == 2
    assert seated(night_tables(club))[number["DE"]] == "EF"
    with pytest.raises(Invalid):
        seating.swap(club.arbitrator, day, e, f)
    club.report(e, f)
    with pytest.raises(Invalid):
        seating.swap(club.arbitrator, day, e, d)
    assert seated(pair_night(club, afresh=True))[number["DE"]] == "EF"
    assert challenges.open_challenges(club.campaign).count() == 2


def test_where_three_cannot_fight_they_sit_out_in_turn():
    club, out = Club(format="classic"), []
    hold_night(club)
    for week in range(3):
        with clock.at(clock.now() + timedelta(weeks=week)):
            tables = pair_night(club)
            out += nights.sitting_out(nights.next_night(club.campaign), tables)
            page = browser(club.host).get(f"/campaigns/{club.pk}/night/").text
            assert f"Sitting out: {out[-1]}." in page
    assert set(out) == {club.a, club.b, club.c}


def test_each_table_has_its_own_stake_and_a_late_report_still_settles_it():
    club = Club(format="dominion")
    join(club, 900)
    day = hold_night(club)
    one, two = (table.challenge for table in pair_night(club))
    unclaimed = {place.key for place in club.places()}
    assert one.stake != two.stake
    assert {one.stake, two.stake} <= unclaimed
    with pytest.raises(Conflict, match="already at stake"):
        seating.set_terms(club.arbitrator, day, 1, "stand-off", two.stake)
    seating.set_terms(club.arbitrator, day, 1, "stand-off", one.stake)
    assert pair_night(club, afresh=True)[0].challenge.scenario == "stand-off"

    with clock.at(clock.now() + timedelta(days=4)):
        approval.settle(club.arbitrator)
        assert not challenges.open_challenges(club.campaign).exists()
        another = club.report(*two.gangs, stake=two.stake)
        late = club.report(*one.gangs, stake=one.stake, played_on=day)
    assert [table.challenge.battle for table in night_tables(club)] == [late, None]
    assert another.is_waiting


@pytest.mark.parametrize("slug", KINDS)
def test_each_kind_of_format_seats_tables_that_can_be_reported_as_they_stand(slug):
    game_format = FORMATS[slug]
    club = Club(format=slug, start=False, houses=HOUSES[: game_format.most_gangs])
    for name in ("Dust", "Ember", "Flint")[: 3 if game_format.draws.every_cycle else 2]:
        if club.campaign.gangs.count() < (game_format.most_gangs or 9):
            club.join(name, club.a.house, rating=900, credits=0)
    club.start()
    hold_night(club)
    tables = pair_night(club)
    if nights.is_drawn(club.campaign):
        assert [t.challenge for t in tables] == [each for each in club.draw() if each.is_open]
    else:
        sizes = sorted(map(len, seated(tables).values()))
        assert sizes == ([2, 2] if slug == "classic" else [2, 3])
    for table in tables:
        form = slip_form(table)
        assert form.shown.challenge == table.challenge
        assert not [problem for problem in form.shown.resolution.problems if not problem.question]
        assert not table.challenge.is_paired or "Say what was at stake." not in form.errors
    for page in ("screen/", "night/"):
        assert browser(club.b.player).get(f"/campaigns/{club.pk}/{page}").status_code == 200


def test_a_night_through_the_api(club):
    host, home = api(club.host), f"/api/v1/campaigns/{club.pk}/"
    host.put(f"{home}club-night/", {"weekday": 3, "time": "18:30", "place": "Upstairs"})
    listed = host.get(f"{home}nights/").json()["results"]
    assert [night["day"] for night in listed[:2]] == ["2027-01-07", "2027-01-14"]
    night = f"{home}nights/2027-01-07/"
    for gang, coming in ((club.a, True), (club.b, True), (club.c, False)):
        api(gang.player).post(f"{night}attendance/", {"gang": gang.pk, "coming": coming})
    paired = host.post(f"{night}pair/", {}).json()
    assert (paired["coming"], paired["away"]) == ([club.a.pk, club.b.pk], [club.c.pk])
    (table,) = paired["tables"]
    assert table["slip"].endswith(f"/slip/{night_tables(club)[0].code}/")
    assert api(club.a.player).get(night).json()["tables"] == [table | {"slip": None}]
    changed = host.put(f"{night}tables/1/", {"scenario": "ambush"}).json()
    assert changed["tables"][0]["challenge"]["scenario"] == "ambush"
    assert host.post(f"{home}nights/2027-01-14/pair/", {}).status_code == 409
    assert host.get(f"{home}nights/2027-01-08/").status_code == 404
    assert host.patch(night, {"skipped": True}).json()["tables"] == []
    assert not challenges.open_challenges(club.campaign).exists()


def test_a_night_with_a_result_keeps_its_day(club):
    day = hold_night(club)
    pair_night(club, club.a, club.b)
    host, page = browser(club.host), f"/campaigns/{club.pk}/night/"
    scheduling.answer(club.viewer(club.b), day, club.b, False)
    assert "No longer coming: Bone Dogs." in host.get(page).text
    club.report(club.a, club.b)
    assert "Skip this night" not in host.get(f"{page}on/{day}/").text
    with pytest.raises(Conflict, match="has been reported"):
        scheduling.change(club.arbitrator, day, skipped=True)
    scheduling.set_regular(club.arbitrator, 0)
    assert [night.day.day for night in nights.planned(club.campaign)[:2]] == [7, 11]
