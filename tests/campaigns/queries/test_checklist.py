import re

import pytest

from campaigns.models import Campaign
from campaigns.services import members, zones
from tests.support.club import Club, browser, person

pytestmark = pytest.mark.django_db


def dashboard(user, pk):
    return browser(user).get(f"/campaigns/{pk}/dashboard/").text


def ticked(page):
    return [step.strip() for step in re.findall(r"Done: </span></span>([^<]+)", page)]


def test_creating_a_campaign_leads_to_a_checklist_with_one_tick():
    form = {"name": "New War", "timezone": "UTC", "cycles": 6, "cycle_days": 7, "zones": "Sump"}
    form |= {"zoning": "draw", "events": "none", "approval": "arbitrator", "visibility": "private"}
    page = browser(person()).post("/campaigns/new/?format=turf-war", form, follow=True)
    assert page.redirect_chain == [(f"/campaigns/{Campaign.objects.get().pk}/dashboard/", 302)]
    assert ticked(page.text) == ["Set up the campaign"]


def test_a_player_without_a_gang_is_named_and_takes_the_tick_back():
    club = Club(start=False)
    steps = ["Set up the campaign", "Bring in the players", "Gather two gangs or more"]
    assert ticked(dashboard(club.host, club.pk)) == steps
    members.join(person("<Late>"), club.campaign.invite_code)
    page = dashboard(club.host, club.pk)
    assert ticked(page) == steps[:2]
    assert "Still without one: &lt;Late&gt;." in page


def test_zones_are_a_step_only_when_they_are_filled_by_hand():
    drawn = Club(zones=["North", "South"], start=False)
    assert "Divide the gangs" not in dashboard(drawn.host, drawn.pk)
    club = Club(zones=["North", "South"], start=False, zoning="hand")
    assert "Divide the gangs" in ticked(dashboard(club.host, club.pk))
    zones.add_zone(club.arbitrator, "West")
    page = dashboard(club.host, club.pk)
    assert "Divide the gangs" not in ticked(page)
    assert "Still empty: West." in page


def test_the_checklist_goes_with_the_start():
    club = Club()
    assert "Before the start" not in dashboard(club.host, club.pk)
