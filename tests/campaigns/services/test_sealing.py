"""A finished campaign's result stands, until an arbitrator corrects it or reopens the campaign."""

import re

import pytest
from django.urls import reverse

from battles.services import aftermath, correcting, voiding
from campaigns import tasks
from campaigns.queries import seals, standings
from campaigns.services import founding, sealing, sequels
from campaigns.transfer.importing import import_campaign
from gangs.models import Entry
from rules.errors import Conflict
from rules.games.catalogue import FORMATS
from tests.support.club import Club, api, browser, person
from tests.support.dice import rolling
from tests.support.transfer import export

pytestmark = pytest.mark.django_db


@pytest.fixture
def over():
    """A Dominion that is over. Ash Rats are its Creditor and its Powerbroker."""
    club = Club(format="dominion", cycles=1)
    club.adjust(club.a, credits=50, reputation=3)
    club.finish()
    yield club
    assert club.faults() == []


def table(campaign):
    boards = standings.by_zone(campaign, standings.ranked(campaign))
    return [(p.rank, p.gang.name, p.state.wealth) for _, places in boards for p in places]


def page(club, path="", user=None):
    return browser(user or club.host).get(f"/campaigns/{club.pk}/{path}").text


def forget_the_seal(club):
    """As a release that had no seals would have stored it."""
    Entry.objects.filter(holding=seals.RESULT).delete()
    club.campaign.holdings.filter(key=seals.RESULT).delete()
    club.campaign.batches.filter(source__startswith="result:").delete()


@pytest.mark.parametrize("format", [s for s, each in FORMATS.items() if not each.turns])
def test_in_every_format_retiring_after_the_end_changes_nothing(format, monkeypatch):
    houses = ("orlock", "goliath", "escher")[: FORMATS[format].most_gangs]
    club = Club(format=format, houses=houses, zones=("North", "South"))
    with monkeypatch.context() as unsealed:
        unsealed.setattr(sealing, "keep_sealed", lambda write: None)
        club.finish()
        shown = club.honours(), table(club.campaign)
    for gang in (club.a, club.b):
        founding.retire_gang(club.viewer(gang), gang, True)
    assert (club.honours(), table(club.campaign)) == shown
    assert club.faults() == []


def test_spending_after_the_end_reaches_neither_the_result_nor_its_correction(over):
    before = table(over.campaign)
    over.order(over.a, "accounts", spent=150)
    founding.retire_gang(over.viewer(over.a), over.a, True)
    assert (over.honours()["Creditor"], table(over.campaign)) == ([over.a], before)
    over.adjust(over.b, reputation=9)
    assert (over.honours()["Creditor"], over.honours()["Powerbroker"]) == ([over.a], [over.b])
    assert "The result was corrected" in page(over)
    assert "Powerbroker: Bone Dogs" in page(over, "log/")
    assert "winners have changed" in browser(over.c.player).get("/inbox/").text


def test_it_waits_for_the_last_report():
    club = Club(format="dominion", cycles=1)
    battle = club.report(club.b, club.a)
    club.finish()
    assert seals.seal_of(club.campaign) is None
    assert "not final until this report is settled" in page(club, user=club.c.player)
    club.approve(battle)
    assert "The result is sealed." in page(club)


def test_a_late_report_counts_only_when_the_arbitrator_says_so(over):
    before = over.honours()
    over.play(over.b, over.c)
    battle = over.play(over.b, over.a)
    assert over.honours() == before
    assert "Too late for the result" in page(over, "dashboard/")
    late = [batch.pk for batch in seals.left_out(over.campaign, seals.seal_of(over.campaign))]
    client, url = browser(over.host), f"/campaigns/{over.pk}/count-late/"
    asked = client.post(url, {"entries": late}).text
    assert ("Warmonger: Bone Dogs" in asked, over.honours()) == (True, before)
    client.post(url, {"entries": late, "agreed": re.search(r'"agreed" value="(\w+)', asked)[1]})
    assert over.honours()["Warmonger"] == [over.b]
    assert "Too late for the result" not in page(over, "dashboard/")
    assert "Warmonger: nobody" in client.get(reverse("undo", args=[battle.batch_id])).text
    voiding.void_battle(over.arbitrator, battle, "Never played")
    assert over.honours()["Warmonger"] == []


def test_reopening_unseals_it_and_the_next_end_seals_it_again(over):
    voiding.reopen_campaign(over.arbitrator)
    assert not seals.sealed_rows(over.campaign)
    over.order(over.a, "accounts", spent=150)
    over.finish()
    assert seals.seal_of(over.campaign)
    assert over.a not in over.honours()["Creditor"]
    assert "The result was unsealed" in page(over, "log/")
    assert api(over.host).get(f"/api/v1/campaigns/{over.pk}/log/").status_code == 200


def test_the_job_seals_one_that_was_stored_without_a_seal(over):
    forget_the_seal(over)
    tasks.tick()
    assert seals.seal_of(over.campaign).honours[2].gangs == (over.a.key,)


def test_a_campaign_file_carries_its_seal(over):
    before = table(over.campaign)
    over.order(over.a, "accounts", spent=150)
    assert table(import_campaign(person(), export(over.campaign))) == before


def test_an_old_invitation_admits_nobody(over):
    code, late = over.campaign.invite_code, person()
    assert api(late).post("/api/v1/campaigns/join/", {"invite_code": code}).status_code == 409
    assert "is over" in browser(late).post(f"/join/{code}/").text
    assert not late.memberships.exists()
    assert code not in page(over, "members/")


def test_earnings_are_refused_behind_a_gang_that_has_moved_on(club):
    side = club.side(club.play(club.a, club.b), club.b)
    club.finish()
    assert "Finish your books" in page(club, user=club.b.player)
    sequel = sequels.open_sequel(club.arbitrator, "The Next War")
    later = Club.__new__(Club)
    later.pk = sequel.pk
    with rolling(rest=1):
        founding.register_gang(later.viewer(club.b), club.b)
    with pytest.raises(Conflict, match="moved on"):
        aftermath.give_aftermath(club.viewer(club.b), side, {"spent": 10})
    assert "Finish your books" not in page(club, user=club.b.player)


def test_correcting_the_showdown_seals_the_result_again_and_says_so():
    club = Club(cycles=1, houses=("orlock", "goliath"))
    club.next_cycle()
    battle = club.play(club.a, club.b)
    told = club.report_input(club.a, club.b, "loss")
    correcting.correct_battle(club.arbitrator, battle, told, "The wrong way round")
    assert club.honours() == {"Overlord": [club.b]}
    shown = page(club)
    assert "Now: Overlord: Bone Dogs. Before: Overlord: Ash Rats." in shown
    assert "won&nbsp;0&nbsp;of&nbsp;1" in shown
    assert club.faults() == []


def test_a_late_report_says_that_it_is_outside_the_result(over):
    assert "an arbitrator decides whether" in page(over, "report/", over.a.player)
    battle = over.report(over.a, over.b)
    shown = browser(over.a.player).get(battle.get_absolute_url()).text
    assert ("decides whether the result counts it" in shown, "by hand if" in shown) == (True, False)


def test_a_change_of_winners_is_shown_before_it_is_made():
    club = Club(format="tournament", houses=("orlock", "goliath"))
    battle = club.play(club.a, club.b)
    club.finish()
    host, url = browser(club.host), f"/battles/{battle.pk}/correct/"
    form = {"gang": club.a.key, "scenario": battle.scenario, "do": "preview"}
    assert "winners" not in " ".join(
        host.post(url, form | {"result": "win"}).context["form"].warnings
    )
    [warning] = host.post(url, form | {"result": "loss"}).context["form"].warnings
    assert warning.index("Ash Rats") < warning.index("After it") < warning.index("Bone Dogs")
    form = {
        "do": "figure",
        "figure-counter": "points",
        "figure-amount": 9,
        "figure-reason": "Paint",
    }
    asking = host.post(f"/gangs/{club.b.pk}/adjust/", form).text
    assert all(text in asking for text in ("Nothing is done yet", "Bone Dogs. Before:"))
