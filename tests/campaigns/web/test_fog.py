"""The fog of war: secrets are planted, and everything that others can get is searched for them."""

from dataclasses import replace
from datetime import timedelta

import httpx
import pytest
from django.core import mail

from battles.queries.turn_progress import last_stage
from battles.services import rehearsal, turn_rulings
from campaigns.delivery import webhook
from campaigns.newsletter import issues
from campaigns.notices import discord
from campaigns.permissions import job_viewer
from campaigns.services import cycles, members
from campaigns.services.offers import posting, scheduled_events
from campaigns.tasks import tick
from campaigns.web.drawing.link_preview import card
from gangs import clock
from tests.campaigns.notices.test_discord import ADDRESS, Channel
from tests.config.who_may import KNOWN
from tests.support.benches.city import CityClub, block
from tests.support.benches.city_secrets import STORY, CityWithSecrets, fetch_all, sightings
from tests.support.club import Club, api, browser
from tests.support.routes import A, address, set_up_routes

pytestmark = pytest.mark.django_db

OF_THE_REFEREE = ["whisper from the mayor", "The docks flood"]
WARNING = "one who also plays would see everything"


@pytest.fixture
def channel(monkeypatch):
    channel = Channel()
    transport = httpx.MockTransport(channel)
    monkeypatch.setattr(webhook, "client", lambda: httpx.Client(transport=transport))
    return channel


def send_everything(club):
    """The newsletter, Discord posts, and the nudges that wait for a quiet hour."""
    issues.send_issue(club.arbitrator)
    for hours in (0, 7):
        with clock.at(clock.now() + timedelta(hours=hours)):
            assert tick() == []


def received(user):
    return {
        f"mail {n}": " ".join([each.subject, each.body, *(html for html, _ in each.alternatives)])
        for n, each in enumerate(mail.outbox)
        if user and each.to == [user.email]
    }


def test_secrets_reach_only_those_who_know_them(channel):
    club = CityWithSecrets()
    owner, opponent, bystander = club.a.player, club.b.player, club.c.player
    discord.connect(club.arbitrator, ADDRESS)
    club.first_turn()
    club.second_turn()
    send_everything(club)
    before = r"/report/|prepar|battles/preview"
    before += r"|^get .*(challenges/\d*/?|board/|inbox/|ics|campaigns/\d+/)$"
    texts = {
        user: {f"before {k}": text for k, text in club.fetched(user, before).items()}
        for user in (opponent, bystander)
    }
    club.report_again()
    send_everything(club)
    private = [*club.of_the_gang(), "two ledgers"]
    shared = [*club.of_the_table(), "Loaded dice"]
    own = r"^get .*(log|data|(battles|challenges)/\d+|campaigns/\d+)/$"
    # The opponent alone tries every button, a roster's pages, and the rules' own lists.
    rest = r"^(?!.*(/gangs/\d+/(?!board|turn|$)|schema|rulesets|formats))"
    rest += r"(get|.*(report|prepar|preview|battles/$))"
    for user, only in ((opponent, ""), (bystander, rest), (None, "^(?!.*schema)"), (owner, own)):
        texts[user] = texts.get(user, {}) | club.fetched(user, only) | received(user)
    texts[None] |= dict(enumerate(channel.posts))

    assert sightings(private + OF_THE_REFEREE, texts[opponent]) == {}
    assert sightings(private + shared + OF_THE_REFEREE, texts[bystander]) == {}
    assert sightings(private + shared + OF_THE_REFEREE, texts[None]) == {}
    assert sightings(OF_THE_REFEREE, texts[owner]) == {}

    # The search is not blind.
    arbitrators = r"get .*/(log|offers)/$"
    assert [*sightings(private + shared, texts[owner])] == private + shared
    assert [*sightings(shared, texts[opponent])] == shared
    assert [*sightings(OF_THE_REFEREE, club.fetched(club.host, arbitrators))] == OF_THE_REFEREE
    assert any("/report/?" in place for place in sightings(shared, texts[opponent])["Tablethorn"])
    assert sightings(["486,173"], received(owner))
    assert sightings(["You fight Ash Rats"], received(opponent))
    assert sightings([STORY], received(bystander))
    assert "**Turn 1\\: income**" in channel.heads


def test_secret_missions_and_scheduled_events_need_no_fog(channel):
    club = Club(visibility="public")
    discord.connect(club.arbitrator, ADDRESS)
    ids, body, extras = set_up_routes(club)
    host, a, b = club.arbitrator, club.a, club.b
    posting.post_bounty(host, a, {"credits": 20})
    key = posting.set_mission(host, a, "Pinch the mace", "By moonlight", {"credits": 7319}, True)
    scheduled_events.schedule_event(
        host, 2, "", "The docks flood", "Bring boots", {"credits": 8461}
    )
    scheduled_events.schedule_event(host, 2, event="ash-storm")
    mission = ["Pinch the mace", "By moonlight", r"(?<![\w.])7,?319\b", key]
    event = ["The docks flood", "Bring boots", r"(?<![\w.])8,?461\b"]
    send_everything(club)
    ids |= {"offer": key, "code": ids["join"]}
    form = {"gang": b.key, "foes": a.key, "do": "preview", f"q.claim.{key}": a.key, "reason": "Why"}

    def requests():
        for method, route in KNOWN:
            sent = body | extras.get(route, {}) if route.startswith(A) else form
            yield method.lower(), address(route, ids), None if method == "GET" else sent

    def seen(user, only):
        return fetch_all(user, requests(), only) | received(user)

    opponent = seen(b.player, "^(?!.*(schema|rulesets|formats))")
    stranger = seen(None, r"offers|log|gangs/\d+/$|campaigns/\d+/$") | dict(
        enumerate(channel.posts)
    )
    owner = seen(a.player, r"^get .*(offers|inbox|report|campaigns/\d+|gangs/\d+)/$")
    # The report's form carries back the answer that the opponent made up.
    assert sightings(mission[:3] + event, opponent) == {}
    assert sightings([key], {k: v for k, v in opponent.items() if k.startswith("get")}) == {}
    assert sightings(mission + event, stranger) == {}
    assert sightings(event, owner) == {}
    assert [*sightings(mission, owner)] == mission
    assert sightings(mission, received(a.player))
    assert [*sightings(event, seen(club.host, "^get .*offers/$"))] == event

    def turn(viewer):
        cycles.next_cycle(replace(job_viewer(viewer.campaign), locked=True))

    def titles(who):
        return " ".join(
            str(batch) for batch, _ in rehearsal.rehearse(club.viewer(who), turn).entries
        )

    assert "The docks flood" in titles(club.host)
    assert "Event" not in titles(b)


def test_a_route_that_does_not_declare_itself_safe_is_closed_until_the_end():
    club = CityWithSecrets()
    home, gang = f"/campaigns/{club.pk}/", club.a.get_absolute_url()
    pages = [f"{home}honours/", f"{home}downloads/rosters.csv", f"{gang}print/"]
    pages.append(f"/api/v1{home}honours/")

    def statuses(user):
        return {(api if "api" in url else browser)(user).get(url).status_code for url in pages}

    assert (statuses(club.c.player), statuses(club.host)) == ({404}, {200})
    assert "Behind the fog" in browser(club.c.player).get(pages[0]).text
    type(club.campaign).objects.filter(pk=club.pk).update(schedule=["campaign"])
    club.deadline()
    assert statuses(club.c.player) == {200}
    assert "Quillfeather" in browser(None).get(gang).text


def test_nothing_is_in_standings_order():
    club = CityClub(visibility="public")
    home = f"/campaigns/{club.pk}/"

    def seen():
        listed = api(None).get(f"/api/v1{home}gangs/").json()["results"]
        return listed, browser(None).get(home).text, card(club.campaign)

    club.adjust(club.b, credits=5000)
    first = seen()
    club.adjust(club.c, credits=9000)
    assert seen() == first
    assert [gang["name"] for gang in first[0]] == ["Ash Rats", "Bone Dogs", "Cold Eels"]
    assert not {"house", "rating", "counters"} & first[0][0].keys()
    club.order(club.a, "move", block("a2"))
    assert club.a.orders.get().rivals_above == 0


def test_a_reporter_cannot_roll_or_probe_for_the_other_side():
    club = CityWithSecrets()
    a, b = club.a, club.b
    club.order(a, "attack", block("b1"), figures=[club.boss, club.hand])
    club.deadline()
    url = f"/api/v1/campaigns/{club.pk}/battles/"
    body = {"sides": [{"gang": gang.pk, "result": "draw"} for gang in (a, b)]}
    body |= {"scenario": "street-fight", "answers": {f"out.{a.key}": club.hand}}
    (die,) = api(a.player).post(f"{url}preview/", body).json()["needed"]
    assert api(b.player).post(f"{url}preview/", body).json()["needed"] == []
    refused = api(b.player).post(url, body | {"dice": {die["key"]: [6, 6]}})
    assert "has no roll" in refused.json()["dice"][0]
    assert api(club.c.player).post(f"{url}preview/", body).status_code == 403


def test_public_news_leads_the_paper_and_is_posted_and_corrected(channel):
    club = CityClub()
    discord.connect(club.arbitrator, ADDRESS)
    club.order(club.a, "rob", block("c1"))
    club.deadline()
    club.approve(club.report_table(club.draw()[0]))
    send_everything(club)
    news = "The gun shop has been robbed"
    assert club.campaign.issues.get(number=1).content["headline"] == news
    assert [post for post in channel.posts if news in post and "Ash Rats" not in post]
    turn_rulings.undo_stage(club.arbitrator, last_stage(club.campaign), "Ash Rats never got in")
    send_everything(club)
    pieces = {each["key"]: each for each in club.campaign.issues.get(number=2).content["pieces"]}
    assert [line["title"] for line in pieces["corrections"]["lines"]] == [news]
    assert "never got in" not in " ".join(channel.posts)
    assert "never got in" not in browser(club.b.player).get(f"/campaigns/{club.pk}/log/").text


def test_an_arbitrator_who_would_play_is_warned_and_the_players_are_told():
    club = Club(start=False, format="city-blocks", houses=("street",) * 2)
    plain = Club(start=False, houses=())
    host = browser(club.host)
    assert WARNING in host.get("/campaigns/new/?format=city-blocks").text
    assert WARNING in host.get(f"/campaigns/{club.pk}/found/").text
    assert WARNING not in host.get("/campaigns/new/?format=turf-war").text
    assert WARNING not in browser(plain.host).get(f"/campaigns/{plain.pk}/found/").text
    members.set_role(club.arbitrator, club.viewer(club.a).member, "arbitrator")
    log = browser(club.b.player).get(f"/campaigns/{club.pk}/log/").text
    assert "The player of Ash Rats became an arbitrator" in log
