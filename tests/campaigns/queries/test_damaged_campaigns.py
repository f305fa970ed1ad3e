"""One damaged campaign takes nothing else with it."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from battles.models import StoredOutcome
from campaigns import tasks
from campaigns.models import Campaign
from campaigns.models.campaign import RulesSnapshot
from campaigns.notices.calendar_feed import feed
from campaigns.queries.health import SiteHealth
from campaigns.services import members
from gangs import clock
from gangs.models import Gang
from tests.support.club import Club, api, browser
from tests.support.nudges import nudges


def damage_gangs(pk):
    """While the waiting report's outcome is stored, the inbox does not read its gangs' figures."""
    Gang.objects.filter(campaign=pk).update(counters=7)
    StoredOutcome.objects.filter(battle__campaign=pk).delete()


DAMAGE = {
    "format": lambda pk: Campaign.objects.filter(pk=pk).update(format="lost"),
    "schedule": lambda pk: Campaign.objects.filter(pk=pk).update(schedule=["lost"]),
    "rules": lambda pk: Campaign.objects.filter(pk=pk).update(
        snapshot=RulesSnapshot.objects.create(digest="damaged", data={"lost": 1})
    ),
    "gangs": damage_gangs,
}


@pytest.fixture
def clubs(db):
    """A sound campaign and one to damage. One player has a report to confirm in each."""
    sound, damaged = Club(), Club()
    player = sound.a.player
    damaged.campaign.members.filter(user=damaged.a.player).update(user=player)
    Gang.objects.filter(pk=damaged.a.pk).update(player=player)
    damaged.a.refresh_from_db()
    Campaign.objects.filter(pk=damaged.pk).update(name="Broken", visibility="public")
    for club in (sound, damaged):
        club.report(club.b, club.a)
    tasks.tick()
    return sound, damaged


@pytest.mark.parametrize("damage", DAMAGE)
def test_mail_and_pages_go_on_without_it(clubs, damage, mailoutbox):
    sound, damaged = clubs
    player = sound.a.player
    members.invite(sound.arbitrator, ["new@example.org"])
    DAMAGE[damage](damaged.pk)

    inbox = browser(player).get("/inbox/")
    assert "This campaign is damaged" in inbox.text
    assert sound.b.name in inbox.text
    needs = api(player).get("/api/v1/inbox/").json()["results"]
    assert {need["campaign"] for need in needs} == {sound.pk, damaged.pk}
    listed = api(player).get("/api/v1/campaigns/").json()["results"]
    assert sound.pk in [each["id"] for each in listed]
    assert "Broken" in browser(None).get("/").text
    assert sound.campaign.name.encode() in feed(player)

    with clock.at(clock.now() + timedelta(hours=7)):
        assert tasks.tick() == ["Broken"]
    assert ["new@example.org"] in [mail.to for mail in mailoutbox]
    [nudge] = nudges(player)
    assert sound.campaign.name in nudge.subject
    assert SiteHealth().damaged_campaigns == [damaged.campaign]


def test_once_mended_it_is_cleared_and_its_mail_goes(clubs):
    sound, damaged = clubs
    DAMAGE["format"](damaged.pk)
    with clock.at(clock.now() + timedelta(hours=7)):
        tasks.tick()
    Campaign.objects.update(format="turf-war")
    with clock.at(clock.now() + timedelta(hours=8)):
        assert tasks.tick() == []
    assert SiteHealth().damaged_campaigns == []
    assert "Broken" in nudges(sound.a)[1].subject


def test_verify_names_it_and_checks_the_rest(clubs, capsys):
    sound, damaged = clubs
    DAMAGE["gangs"](sound.pk)
    Gang.objects.filter(pk=damaged.a.pk).update(wealth=1)
    with pytest.raises(CommandError):
        call_command("verify")
    said = capsys.readouterr().err
    assert f"Campaign {sound.pk} ({sound.campaign}). It is damaged" in said
    assert "wealth is 1" in said
