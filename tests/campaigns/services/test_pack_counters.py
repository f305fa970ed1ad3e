"""Counters that the editor refuses, but that packs and stored rules may hold."""

import pytest
import tomli_w

from campaigns.queries import house_rules as queries
from campaigns.queries.trends import trends
from campaigns.services import house_rules, setup
from gangs.replay import discrepancies
from rules.editing import amending
from tests.support.club import browser

pytestmark = pytest.mark.django_db


def upload(club, layer):
    header = {"pack": {"version": 1, "ruleset": club.campaign.rules.slug}}
    house_rules.propose_pack(club.arbitrator, tomli_w.dumps(header | layer).encode())


def page(club, path):
    response = browser(club.host).get(f"/campaigns/{club.pk}/{path}")
    assert response.status_code == 200
    return response.text


def clashing(slug):
    reward = {"why": "found", "counter": slug}
    return {
        "counters": [{"slug": slug, "name": slug.title(), "start": 7}],
        "events": [{"slug": "windfall", "name": "Windfall", "rewards": [reward]}],
    }


@pytest.mark.parametrize("slug", ["wealth", "territories", "recruitment", "stashed"])
def test_a_clashing_counter_keeps_its_name_under_a_free_slug(club, slug):
    for _ in range(2):
        upload(club, clashing(slug))
    titles = [e.title for change in queries.waiting(club.campaign) for e in change.entries]
    assert sorted(titles) == sorted([slug.title(), "Windfall"])
    house_rules.enact(club.arbitrator)
    rules, own = club.campaign.rules, f"own-{slug}"
    (reward,) = rules.event["windfall"].rewards
    assert reward.counter == own
    assert slug not in rules.counter
    club.a.refresh_from_db()
    assert (club.a.state[own], club.a.wealth) == (7, 1000)


def test_the_free_slug_is_not_another_counters(club):
    upload(club, {"counters": [{"slug": "own-wealth", "name": "Savings"}]})
    upload(club, clashing("wealth"))
    counter = queries.draft(club.campaign).counter
    assert (counter["own-wealth"].name, counter["own-wealth-2"].name) == ("Savings", "Wealth")


def test_a_start_below_the_floor_begins_at_the_floor(club):
    upload(club, {"counters": [{"slug": "meat", "name": "Meat", "start": 1, "floor": 37}]})
    (change,) = queries.waiting(club.campaign)
    assert " ".join(change.entries[0].lines).count("37") == 2
    house_rules.enact(club.arbitrator)
    club.a.refresh_from_db()
    assert club.a.state["meat"] == 37


def test_such_counters_in_force_leave_wealth_alone_and_block_no_edit(club):
    layer = clashing("wealth")
    layer["counters"].append({"slug": "meat", "name": "Meat", "start": 1, "floor": 3})
    setup.change_rules(club.arbitrator, amending.amend(club.campaign.rules, layer), "Stored")
    club.a.refresh_from_db()
    assert (
        club.a.wealth == trends(club.campaign, [club.a], ["wealth"])[club.a, "wealth"][-1] == 1000
    )
    house_rules.propose(club.arbitrator, {"budget": 1200})
    house_rules.enact(club.arbitrator)
    house_rules.propose_pack(club.arbitrator, page(club, "rules/pack.toml").encode())
    assert club.campaign.proposed_rules == {"counters": [{"slug": "meat", "start": 3}]}
    assert "Meat" in page(club, "rules/")
    assert list(discrepancies(club.pk)) == []


@pytest.mark.parametrize("slug", ["wealth", "territories", "stashed"])
def test_an_arbitrator_keeps_a_counter_in_force_apart_from_the_built_in_figure(club, slug):
    setup.change_rules(club.arbitrator, amending.amend(club.campaign.rules, clashing(slug)), "Old")
    assert "Keep them apart" in page(club, "rules/")
    for _ in range(2):
        house_rules.separate_counters(club.arbitrator)
    club.play(club.b, club.c)
    club.a.refresh_from_db()
    assert (club.a.state[f"own-{slug}"], club.a.wealth) == (7, 1000)
    assert club.campaign.rules.event["windfall"].rewards[0].counter == f"own-{slug}"
    assert "Keep them apart" not in page(club, "rules/")
    assert slug.title() in browser(club.host).get(club.a.get_absolute_url()).text
