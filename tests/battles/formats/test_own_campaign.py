"""Setting up, trying and sharing a campaign of the club's own, and changing a closed Cycle."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.queries.corrections import planning
from battles.queries.preview import ReportInput, SideInput, preview
from campaigns import rate_limits
from campaigns.models import Campaign
from campaigns.queries import house_rules as queries
from campaigns.services import house_rules, members, setup
from tests.support.club import Club, api, browser, person
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db

LISTS = ("houses", "scenarios", "counters")
"""Each is named in one sentence, in whatever order the campaign met them."""
WAGE = {"payments": [{"slug": "wage", "name": "Wage", "at": "closing", "amount": "25"}]}


def test_the_api_starts_a_custom_campaign_as_a_copy():
    client, body = api(person()), {"name": "Ours", "start_from": "campaign-2026"}
    made = client.post("/api/v1/campaigns/", body | {"format": "custom"}, format="json").json()
    runs = [(run["phase"], run["cycles"]) for run in made["phases"]]
    assert runs == [("occupation", 3), ("downtime", 1), ("takeover", 3)]
    assert not setup.rules_are_outdated(Campaign.objects.get(pk=made["id"]))
    refused = client.post("/api/v1/campaigns/", body | {"format": "turf-war"}, format="json")
    assert refused.status_code == 400


@pytest.mark.parametrize(
    ("source", "target"),
    [("campaign-2026", ""), ("", "campaign-2026"), ("dominion-2023", "campaign-2026")],
)
def test_a_pack_carries_the_whole_campaign(source, target):
    ours, theirs = (
        Club(format="custom", start_from=each, houses=(), start=False) for each in (source, target)
    )
    house_rules.propose(ours.arbitrator, WAGE)
    house_rules.enact(ours.arbitrator)
    house_rules.propose_pack(theirs.arbitrator, queries.rules_pack(ours.campaign).encode())
    house_rules.enact(theirs.arbitrator)

    def said(campaign):
        topics = campaign.game_format.design.outline(campaign.rules, campaign.schedule)
        by_record = [topic for topic in topics if topic.section not in LISTS]
        return {each for topic in by_record for each in topic.sentences}

    assert said(theirs.campaign) == said(ours.campaign)


def test_a_trial_plays_the_draft_writes_only_its_tally_and_is_limited(settings):
    club = Club(format="custom", start=False)
    house_rules.propose(club.arbitrator, WAGE)
    client, url = browser(club.host), f"/campaigns/{club.pk}/rules/trial/"
    settings.LIMITS = 1
    with CaptureQueriesContext(connection) as seen:
        page = client.post(url, {"gangs": 4})
    assert page.context["sources"] == [("Wage", 25 * 6 * 4)]
    writes = [q["sql"] for q in seen if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert all("tally" in sql for sql in writes)
    rate_limits.TRIALS.count(club.host.pk, rate_limits.TRIALS.most)
    assert client.post(url).status_code == 429
    outline = f"/campaigns/{club.pk}/rules/outline/"
    assert "Wage" in client.get(outline).text
    assert "Wage" not in browser(club.a.player).get(outline).text


def test_every_part_of_a_copy_can_be_opened_from_the_outline():
    club = Club(format="custom", start_from="campaign-2026", houses=(), start=False)
    client = browser(club.host)
    page = client.get(f"/campaigns/{club.pk}/rules/outline/")
    for each in page.context["topics"]:
        listing = client.get(f"/campaigns/{club.pk}/rules/edit/{each['section'].slug}/")
        assert listing.status_code == 200
    order = {"f": ["n1"], "f.n1": "takeover"}
    client.post(f"/campaigns/{club.pk}/rules/edit/phase-order/", order)
    house_rules.enact(club.arbitrator)
    assert club.campaign.schedule[:4] == ["takeover"] * 3 + ["occupation"]


def test_a_player_types_a_gang_type():
    club = Club(format="campaign-2026", houses=())
    house_rules.propose(club.arbitrator, {"houses": [{"slug": "venators", "hidden": True}]})
    house_rules.enact(club.arbitrator)

    def found(name, typed):
        members.join(user := person(), club.campaign.invite_code)
        form = {"name": name, "other_type": typed}
        client = browser(user)
        form |= {key: client.get(url).context["form"].initial[key] for key in ("colour", "emblem")}
        return client.post(url, form)

    url = f"/campaigns/{club.pk}/found/"
    for name, typed in (("One", "Sump Pirates"), ("Two", " sump  pirate"), ("Three", "escher")):
        assert found(name, typed).status_code == 302
    names = [club.campaign.rules.house[g.house].name for g in club.campaign.gangs.order_by("pk")]
    assert names == ["Sump Pirates", "Sump Pirates", "House Escher"]
    assert "not on offer" in found("Four", "Venators").text
    assert "Choose a gang type" in found("Four", "").text
    body = {"name": "Five", "house": "Ратлинги"}
    made = api(club.host).post(f"/api/v1/campaigns/{club.pk}/gangs/", body, format="json")
    assert club.campaign.rules.house[made.json()["house"]].name == "Ратлинги"
    assert club.faults() == []


def test_a_home_named_after_the_founding_is_given_at_the_start():
    club = Club(format="custom", start=False)
    layer = {"territories": [{"slug": "den", "name": "Den"}], "deal": {"home": "den"}}
    house_rules.propose(club.arbitrator, layer)
    house_rules.enact(club.arbitrator)
    club.start()
    assert [place.name for place in club.places(club.a)] == ["Den"]


def test_the_arbitrator_is_told_what_a_closed_cycle_misses():
    """In 2026, a Bullet Den pays 15 as a Cycle closes, and each point of Reputation 10."""
    with rolling(rest=1):
        club = Club(format="campaign-2026")
        first, second = (place.key for place in club.places()[:2])
        club.play(club.a, club.b, scenario="turf-war", stake=first)
    battle = club.campaign.battles.get()
    undo = f"/log/{battle.batch_id}/undo/"
    assert browser(club.host).get(undo).context["missed"] == []
    club.next_cycle()
    warning = browser(club.host).get(undo).context["missed"][0]
    assert "Ash Rats would no longer earn 15 Credits from Bullet Den" in warning
    assert "10 Credits from Income from Reputation" in warning

    def late(result, other):
        sides = [SideInput(club.c, result, attacker=True), SideInput(club.b, other)]
        return preview(club.campaign, ReportInput("turf-war", sides, cycle=1, stake=second))

    assert "Cold Eels would earn 15 Credits" in late("win", "loss").resolution.flags[-1]
    assert late("draw", "draw").resolution.flags == []
    sides = [SideInput(club.a, "loss", attacker=True), SideInput(club.b, "win")]
    shown = preview(club.campaign, ReportInput("turf-war", sides, stake=first), battle)
    (flag,) = planning.plan(battle, shown).difference.flags
    assert "Bone Dogs would earn 15 Credits" in flag
    assert "has closed" in browser(club.host).get(undo).text


def test_a_copy_does_not_offer_the_phase_of_the_blank_that_it_replaced():
    club = Club(format="custom", start_from="campaign-2026", houses=(), start=False)
    page = browser(club.host).get(f"/campaigns/{club.pk}/rules/edit/payments/occupation-win/")
    offered = re.findall(r'name="f.during"\s+value="([^"]+)"', page.text)
    assert sorted(offered) == ["downtime", "occupation", "takeover"]
