import pytest

from battles.queries.challenges import rivals
from battles.services import voiding
from campaigns import teams
from campaigns.queries.standings import are_allied
from campaigns.transfer.importing import import_campaign
from gangs.models import Gang
from gangs.services.undo import UndoBlocked
from gangs.text import rounded
from rules.errors import Conflict
from tests.support.club import Club, api, browser, person
from tests.support.transfer import export


def table(viewer):
    board = teams.known_table(viewer)
    return [
        (team.rank, team.name, sorted(map(str, team.gangs)), team.figures[0][1])
        for team in (board.teams if board else ())
    ]


def test_teams_are_ranked_by_average_and_travel_and_are_sealed(club):
    a, b, c = club.a, club.b, club.c
    club.adjust(a, reputation=4)
    club.adjust(c, reputation=3)
    host, url = browser(club.host), f"/campaigns/{club.pk}/teams/"
    entries = club.campaign.batches.count()
    for _twice in range(2):
        assert host.post(url, {"name": "Pact", "gangs": [a.pk, b.pk]}).status_code == 302
    assert club.campaign.batches.count() == entries + 1
    assert table(club.arbitrator) == [(1, "Pact", ["Ash Rats", "Bone Dogs"], 6)]
    refused = host.post(url, {"name": "PACT", "gangs": [c.pk]})
    assert "already a team" in refused.text
    assert f'value="{c.pk}" checked' in refused.text
    answer = api(club.host).post(f"/api/v1{url}", {"name": "Loners", "gangs": [c.pk]}, "json")
    assert [team["gangs"] for team in answer.json()["results"]] == [[c.pk], [a.pk, b.pk]]
    expected = [(1, "Loners", ["Cold Eels"], 4), (2, "Pact", ["Ash Rats", "Bone Dogs"], 3)]
    assert table(club.arbitrator) == expected
    for page in (club.campaign, a):
        assert "Loners" in host.get(page.get_absolute_url()).text
    a, b, c = Gang.objects.filter(campaign=club.pk).order_by("pk")
    assert (are_allied(club.campaign, a, b), are_allied(club.campaign, a, c)) == (True, False)
    assert [(each.gang, each.is_ally) for each in rivals(club.campaign, a)] == [(c, 0), (b, 1)]
    copy = import_campaign(heir := person(), export(club))
    assert "Loners" in browser(heir).get(copy.get_absolute_url()).text
    club.finish()
    assert {row[1] for row in table(club.arbitrator)} == {"Loners", "Pact"}
    with pytest.raises(Conflict, match="is over"):
        teams.set_team(club.arbitrator, "", [], "Pact")


def test_an_undo_never_leaves_a_gang_in_two_teams(club):
    def change(*args):
        teams.set_team(club.arbitrator, *args)
        return club.campaign.batches.latest("pk")

    change("Pact", [club.a.pk, club.b.pk])
    change("League", [club.a.pk, club.b.pk], "Pact")
    disbanding = change("", [], "League")
    assert table(club.arbitrator) == []
    forming = change("Union", [club.a.pk])
    with pytest.raises(UndoBlocked):
        voiding.undo_entry(club.arbitrator, disbanding, "A slip")
    voiding.undo_entry(club.arbitrator, disbanding, "A slip", [forming.pk])
    assert table(club.arbitrator) == [(1, "League", ["Ash Rats", "Bone Dogs"], 2)]


def test_where_the_rules_set_the_teams_the_page_says_how(db):
    club = Club(format="house-war", houses=("orlock", "orlock"), start=False)
    page = browser(club.host).get(f"/campaigns/{club.pk}/teams/").text
    assert ("Each House is a team" in page, "Make a team" in page) == (True, False)
    assert are_allied(club.campaign, club.a, club.b)
    with pytest.raises(Conflict, match="Each House"):
        teams.set_team(club.arbitrator, "Pact", [club.a.pk])


def test_the_page_says_who_left_another_team_and_rounds_averages(club):
    host, url = browser(club.host), f"/campaigns/{club.pk}/teams/"
    teams.set_team(club.arbitrator, "Pact", [club.a.pk, club.b.pk])
    page = host.post(url, {"name": "Union", "gangs": [club.a.pk]}, follow=True).text
    assert "saved. Ash Rats have left Pact.<" in page
    form = {"was": "Union", "name": "Union", "gangs": [club.a.pk, club.b.pk]}
    page = host.post(url, form, follow=True).text
    assert "saved. Bone Dogs have left Pact. Pact is disbanded." in page
    assert [*map(rounded, (1003.33, 2.67, 2, 0))] == ["1,003", "2.7", "2", "0"]
