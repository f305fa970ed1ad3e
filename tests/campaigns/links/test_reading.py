"""The job, against a stand-in for the roster tools."""

from datetime import timedelta
from threading import Event

import pytest

from campaigns import tasks
from campaigns.links import addresses, fetching, linking, reading, status
from campaigns.models import Campaign, Sync, Tally
from campaigns.services import members
from gangs import clock
from rules.errors import Invalid
from tests.campaigns.links.roster_site import (
    CAMPAIGN_ROUTE,
    CAMPAIGN_URL,
    fighter,
    figures,
    gang_route,
    gang_url,
    munda_campaign,
    munda_gang,
    uuid,
)
from tests.support.club import Club, api, browser, person


def link(club, url=None):
    linking.link_gang(club.viewer(club.a), club.a, url or gang_url())


def sync_of(gang):
    return Sync.objects.get(gang=gang)


@pytest.mark.parametrize(
    ("pasted", "kept"),
    [
        (f" mundamanager.com/gang/{uuid(1).upper()}/?tab=stash ", gang_url()),
        (f"<{CAMPAIGN_URL}#battles>", CAMPAIGN_URL),
        (
            "http://yaktribe.games/underhive/gang/rats_2.417/",
            "https://yaktribe.games/underhive/gang/rats_2.417/",
        ),
        (
            "https://yaktribe.games/underhive/json/gang/417.json",
            "https://yaktribe.games/underhive/gang/417/",
        ),
    ],
)
def test_an_address_is_kept_as_its_id_and_a_fixed_host(pasted, kept):
    assert str(addresses.parse(pasted)) == str(addresses.parse(kept)) == kept


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        f"https://www.mundamanager.com.example.org/gang/{uuid(1)}",
        f"https://www.mundamanager.com@example.org/gang/{uuid(1)}",
        f"https://www.mundamanager.com:8/gang/{uuid(1)}",
        f"https://www.mundamanager.com/fighter/{uuid(1)}",
        "https://yaktribe.games/underhive/gang/",
    ],
)
def test_any_other_address_is_refused(pasted):
    with pytest.raises(Invalid, match="not the address of a gang"):
        addresses.parse(pasted)


def test_the_api_links_and_only_the_job_reads(club, tool):
    tool.answers[gang_route()] = munda_gang(rating=950, credits=20, stash=30)
    client, url = api(club.a.player), f"/api/v1/gangs/{club.a.pk}/"
    assert client.put(f"{url}link/", {"url": gang_url()}).json()["due"]
    assert (client.post(f"{url}sync/").status_code, tool.asked) == (200, [])
    assert (
        api(club.b.player).put(f"/api/v1/gangs/{club.b.pk}/link/", {"url": gang_url()}).status_code
        == 409
    )
    assert reading.has_work()
    tasks.tick()
    gang = client.get(url).json()
    assert (gang["rating"], gang["credits"], gang["wealth"]) == (950, 20, 1000)
    assert client.post(f"{url}sync/").json()["read_at"]
    reading.read_due()
    assert tool.asked == [gang_route()]
    assert client.delete(f"{url}link/").status_code == 204
    assert client.get(f"{url}link/").json()["url"] == ""
    assert client.post(f"{url}sync/").status_code == 409


def test_yaktribe_is_read_by_its_number(club, tool):
    ganger = {"ganger_id": "5", "name": "Moth", "cost": "985", "status": "Alive"}
    stated = {"gang_id": "417", "gang_name": "Rats", "gang_rating": "985", "credits": "15"}
    tool.answers["/underhive/json/gang/417.json"] = {"gang": stated | {"gangers": [ganger]}}
    link(club, "https://yaktribe.games/underhive/gang/rats.417/")
    tool.later()
    assert (club.approved(club.a).rating, club.approved(club.a)["credits"]) == (985, 15)
    assert "Moth" in browser(club.b.player).get(club.a.get_absolute_url()).text


def test_a_failure_keeps_the_last_good_figures_and_says_why(club, tool, monkeypatch):
    tool.answers[gang_route()] = munda_gang(credits=77)
    tool.answers["/elsewhere"] = munda_gang(credits=5)
    link(club)
    tool.later()
    stalled = Event()
    failures = [
        ((404, {}, {"error": "Gang not found"}), "may be hidden"),
        ((500, {}, {"error": "Oops"}), "status 500"),
        ((307, {"Location": "/elsewhere"}, b""), "status 307"),
        (b"<html>Sign in</html>", "cannot read"),
        (b"name,cost\nMoth,5", "cannot read"),
        ({"gang": figures(credits=5)}, "cannot read"),
        (munda_gang(credits=5, number=2), "cannot read"),
        ({"gang": figures() | {"credits": "many"}, "fighters": []}, "cannot read"),
        (b" " * 1_000_001, "too large"),
        (lambda: None, "could not be reached"),
        (lambda: stalled.wait(30), "did not answer in time"),
    ]
    for answer, why in failures:
        if "in time" in why:
            monkeypatch.setattr(fetching, "TIMEOUT", 0.05)
        tool.answers[gang_route()] = answer
        linking.request_reading(club.arbitrator, club.a)
        tool.later()
        assert why in sync_of(club.a).error
        assert (club.approved(club.a)["credits"], sync_of(club.a).due_at) == (77, None)
    stalled.set()
    assert "/elsewhere" not in tool.asked
    assert "in time" in browser(club.a.player).get(club.a.get_absolute_url()).text


def test_the_suite_cannot_call_the_real_tools():
    with pytest.raises(fetching.Unread, match="set not to call"):
        fetching.origin(addresses.MUNDA_MANAGER)


def test_a_429_pauses_every_request_to_that_tool_and_is_tried_again(club, tool):
    tool.answers[gang_route()] = (429, {"Retry-After": "600"}, {"error": "Slow down"})
    link(club)
    linking.link_gang(club.arbitrator, club.b, gang_url(2))
    reading.read_due()
    assert (tool.asked, reading.has_work()) == ([gang_route()], False)
    assert Tally.objects.get(key="roster-tool:mundamanager").until > clock.now() + timedelta(
        minutes=9
    )
    tool.answers[gang_route()] = munda_gang(credits=77)
    tool.later()
    assert (club.approved(club.a)["credits"], sync_of(club.a).error) == (77, "")


def test_a_whole_campaign_comes_in_and_hidden_gangs_fall_back_on_it(club, tool):
    den = {"id": "t1", "name": "Generatorium"}
    gangs = [figures(1, "ash rats", credits=90, reputation=7)]
    gangs += [figures(n, f"Gang {n}", reputation=3) for n in range(2, 8)]
    gangs[1]["territories"] = [den]
    tool.answers[CAMPAIGN_ROUTE] = munda_campaign(*gangs)
    tool.answers[gang_route()] = munda_gang([fighter(1, "Moth")], credits=80)
    page = browser(club.host).post(
        f"/campaigns/{club.pk}/fetch/", {"url": CAMPAIGN_URL}, follow=True
    )
    assert "It is being read" in page.text
    reading.read_due()
    assert len(tool.asked) == fetching.MOST_IN_WINDOW
    links = {each.gang.name: each for each in status.all_links(club.campaign)}
    assert [*links] == ["Ash Rats", *(f"Gang {n}" for n in range(2, 8))]
    assert (club.approved(club.a)["credits"], club.approved(club.a)["reputation"]) == (80, 1)
    second = links["Gang 2"].gang
    assert [place.name for place in club.places(second)] == ["Settlement", "Generatorium"]
    assert (second.state["reputation"], links["Gang 2"].unexplained) == (3, 0)
    gangs[1] |= {"credits": 40, "wealth": 940}
    tool.later()
    assert tool.asked.count(CAMPAIGN_ROUTE) == 2
    assert club.approved(second)["credits"] == 40
    assert not Sync.objects.exclude(due_at=None, error="").exists()


def test_a_player_may_link_by_the_campaign_s_address(club, tool):
    tool.answers[CAMPAIGN_ROUTE] = munda_campaign(figures(credits=60), figures(2, "Others"))
    link(club, CAMPAIGN_URL)
    linking.link_gang(club.arbitrator, club.b, CAMPAIGN_URL)
    tool.later()
    assert club.approved(club.a)["credits"] == 60
    assert str(status.all_links(club.campaign)[0].address) == gang_url()
    assert "does not list it" in sync_of(club.b).error


def test_a_player_s_address_founds_their_gang(club, tool):
    user = person()
    members.join(user, club.campaign.invite_code)
    tool.answers[gang_route(4)] = munda_gang(number=4, name="Dust Kings", rating=990, credits=10)
    client, url = api(user), f"/api/v1/campaigns/{club.pk}/gangs/fetch/"
    assert client.post(url, {"url": CAMPAIGN_URL}).status_code == 400
    assert client.post(url, {"url": gang_url(4)}).json()["due"]
    tool.later()
    assert client.get(url).json()["error"] == ""
    (found,) = status.all_links(club.campaign)
    assert (found.gang.player, found.gang.rating, found.unexplained) == (user, 990, 0)


def test_rosters_are_read_once_before_a_close_which_never_waits_for_them(club, tool):
    link(club)
    tool.later()
    assert not reading.has_work()
    Campaign.objects.filter(pk=club.pk).update(turns_at=clock.now() + timedelta(minutes=20))
    tool.answers[gang_route()] = (503, {}, b"")
    assert reading.has_work()
    for _ in range(3):
        tool.later()
    assert (len(tool.asked), reading.has_work()) == (2, False)
    club.next_cycle()
    assert status.all_links(club.campaign)[0].to_enter.credits == 40


def test_a_close_by_hand_has_the_rosters_read_first(club, tool, settings):
    settings.READS_ROSTERS = True
    tool.answers[gang_route()] = (503, {}, b"")
    link(club)
    tool.later()
    host, url, form = browser(club.host), f"/campaigns/{club.pk}/next-cycle/", {"cycle": 1}
    assert browser(club.a.player).post(url, form).status_code == 403
    assert "without waiting" in host.post(url, form, follow=True).text
    assert (sync_of(club.a).due_at is not None, len(tool.asked)) == (True, 1)
    assert "figures count: Ash Rats" in host.post(url, form | {"after-reading": 1}).text
    tool.answers[gang_route()] = munda_gang(rating=1200)
    tool.later()
    waiting = host.get(f"/campaigns/{club.pk}/before-close/").text
    assert ("Go on to close it" in waiting, "grown by 300" in waiting) == (True, True)
    asking = host.post(url, form)
    assert "read lately" not in asking.text
    host.post(url, form | {"agreed": asking.context["digest"]})
    assert (club.campaign.cycle, club.approved(club.a).rating) == (2, 1200)


def test_a_stalled_tool_holds_up_neither_the_worker_nor_a_close(transactional_db, tool):
    club, asked, answered = Club(format="campaign-2026"), Event(), Event()
    tool.answers[gang_route()] = lambda: (asked.set(), answered.wait(60))
    tool.depth = 0
    link(club)
    tasks.read_rosters()
    assert asked.wait(60)
    tasks.read_rosters()
    club.next_cycle()
    assert club.campaign.cycle_set.get(number=1).wound_up
    answered.set()
    tasks.ROSTER_READER.recall()
    assert ("could not be reached" in sync_of(club.a).error, len(tool.asked)) == (True, 1)
