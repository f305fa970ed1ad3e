import json
import logging
import re
from datetime import timedelta

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battles.services import voiding
from campaigns.delivery import outbox, webhook
from campaigns.newsletter import issues
from campaigns.notices import discord
from campaigns.notices.discord_posts import fit, plain
from campaigns.notices.inbox import inbox
from campaigns.services import events
from campaigns.tasks import tick
from gangs import clock
from rules.errors import Invalid
from tests.support.club import api, browser

TOKEN = "s3cret-Token_" * 5
HOOK = f"/api/webhooks/123456789012345678/{TOKEN}"
ADDRESS = f"https://discord.com{HOOK}"


class Channel:
    """Stands in for Discord. It gives the answers it is handed, and then takes every post."""

    def __init__(self):
        self.requests, self.posts, self.answers = [], [], []

    def __call__(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0) if self.answers else httpx.Response(200, json={})
        if isinstance(answer, Exception):
            raise answer
        if answer.is_success:
            self.posts.append(json.loads(request.content)["content"])
        return answer

    @property
    def heads(self):
        return [post.partition("\n")[0] for post in self.posts]


@pytest.fixture(autouse=True)
def channel(monkeypatch, caplog):
    channel = Channel()
    monkeypatch.setattr(
        webhook, "client", lambda: httpx.Client(transport=httpx.MockTransport(channel))
    )
    caplog.set_level(logging.INFO)
    yield channel
    assert not any(TOKEN in record.getMessage() for record in caplog.get_records("call"))


@pytest.fixture
def two_results(club):
    discord.connect(club.arbitrator, ADDRESS)
    club.play(club.a, club.b)
    club.play(club.c, club.a)
    return ["**Ash Rats beat Bone Dogs**", "**Cold Eels beat Ash Rats**"]


def tick_after(seconds):
    with clock.at(clock.now() + timedelta(seconds=seconds)):
        assert tick() == []


def test_the_end_its_winners_and_a_reopening_are_posted(club, channel):
    club.adjust(club.a, reputation=9)
    discord.connect(club.arbitrator, ADDRESS)
    club.finish()
    voiding.reopen_campaign(club.arbitrator)
    tick_after(1)
    ended, sealed, reopened = channel.posts[-3:]
    assert ended.startswith("**The campaign ended**")
    assert "Ash Rats" in sealed
    assert "was reopened" in reopened


def test_news_is_posted_once_in_order_and_the_past_is_not(club, channel):
    club.play(club.b, club.c)
    issues.send_issue(club.arbitrator)
    discord.connect(club.arbitrator, ADDRESS)
    battle = club.report(club.a, club.b)
    tick()
    assert channel.posts == []
    club.approve(battle)
    issues.send_issue(club.arbitrator)
    voiding.void_battle(club.arbitrator, battle, "Wrong *table*")
    events.choose_event(club.arbitrator, 51)
    tick()
    tick_after(600)
    result, issue, void, event = channel.posts
    assert result.startswith("**Ash Rats beat Bone Dogs**\n")
    assert result.endswith(f"/battles/{battle.pk}/>")
    assert plain(club.campaign.issues.get(number=2).content["headline"]) in issue
    assert issue.endswith("/newsletter/2/>")
    assert void.startswith("**Voided.")
    assert "Wrong \\*table\\*" in void
    assert next(e.name for e in club.campaign.rules.events if e.covers(51)) in event
    for request in channel.requests:
        assert request.url == f"{ADDRESS.replace('/api/', '/api/v10/')}?wait=true"
        assert re.fullmatch(r"DiscordBot \(http\S+, \d\S+\)", request.headers["User-Agent"])
        assert json.loads(request.content)["allowed_mentions"] == {"parse": []}


def test_an_issue_alone_wakes_the_sweep(club, channel):
    discord.connect(club.arbitrator, ADDRESS)
    tick()
    issues.send_issue(club.arbitrator)
    tick()
    assert len(channel.posts) == 1


def test_users_text_stays_text(club, channel):
    discord.connect(club.arbitrator, ADDRESS)
    club.play(club.join("**@everyone** [x](https://a.test) <@1> ||_`~\\"), club.a)
    tick()
    assert channel.heads == [
        r"**\*\*\@everyone\*\* \[x\](https\://a.test) \<\@1\> \|\|\_\`\~\\ beat Ash Rats**"
    ]
    assert plain("- one\n# two\n1. three") == r"\- one \# two 1\. three"


@settings(max_examples=40)
@given(st.text("a \n*\\😀", min_size=1, max_size=12), st.integers(1, 3000))
def test_any_text_fits_and_keeps_its_escapes(piece, times):
    text = plain(piece * times)
    posts = fit(text, "<link>")
    assert 1 <= len(posts) <= 3
    assert all(0 < len(post.encode("utf-16-le")) <= 4000 for post in posts)
    assert posts[-1].endswith("\n<link>")
    assert not any("*" in post.replace("\\\\", "").replace("\\*", "") for post in posts)
    kept = "".join(posts).removesuffix("\n<link>").replace(" ", "")
    whole = text.replace(" ", "")
    assert whole.startswith(kept[:-1]) if kept.endswith("…") else kept == whole


@pytest.mark.parametrize(
    "answer",
    [
        httpx.Response(429, json={"retry_after": 90.5}),
        httpx.Response(429, text="<html>", headers={"Retry-After": "90"}),
    ],
)
def test_a_429_holds_back_every_post_for_as_long_as_asked(two_results, channel, answer):
    channel.answers = [answer]
    tick()
    tick_after(80)
    assert len(channel.requests) == 1
    tick_after(91)
    assert channel.heads == two_results


def test_throttling_never_uses_up_the_attempts(two_results, channel):
    times = outbox.MOST_ATTEMPTS + 1
    channel.answers = [httpx.Response(429, json={"retry_after": "nan"})] * times
    for n in range(times + 1):
        tick_after(n * 6)
    assert channel.heads == two_results


def test_an_empty_allowance_is_waited_out(two_results, channel):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "30"}
    channel.answers = [httpx.Response(200, json={}, headers=spent)]
    tick()
    assert channel.heads == two_results[:1]
    tick_after(31)
    assert channel.heads == two_results


@pytest.mark.parametrize("fault", [httpx.Response(502), httpx.ConnectError(f"No way to {ADDRESS}")])
def test_a_fault_keeps_the_order_and_the_secret(club, two_results, channel, fault):
    channel.answers = [fault]
    tick()
    assert channel.posts == []
    host = browser(club.host)
    for page in ("dashboard", "discord"):
        text = host.get(f"/campaigns/{club.pk}/{page}/").text
        assert "Discord was not reached" in text or "status 502" in text
        assert TOKEN not in text
    tick_after(16)
    assert channel.heads == two_results


def test_a_redirect_is_not_followed(two_results, channel):
    channel.answers = [httpx.Response(307, headers={"Location": "https://elsewhere.invalid/"})]
    tick()
    assert [request.url.host for request in channel.requests] == ["discord.com"] * 2
    assert channel.heads == two_results[1:]


def test_a_deleted_webhook_is_switched_off_and_shown(club, two_results, channel):
    channel.answers = [httpx.Response(404, json={"code": 10015})]
    tick()
    club.play(club.b, club.c)
    outbox.retry_mail(club.arbitrator)
    tick_after(600)
    assert len(channel.requests) == 1
    assert "Switched off" in browser(club.host).get(f"/campaigns/{club.pk}/discord/").text
    assert [need.key for need in inbox(club.host)] == ["discord"]
    discord.connect(club.arbitrator, ADDRESS)
    club.play(club.c, club.b, scenario="ambush")
    tick()
    assert (channel.heads, inbox(club.host)) == (["**Cold Eels beat Bone Dogs**"], [])


@pytest.mark.parametrize(
    "address",
    [
        f"http://discord.com{HOOK}",
        f"https://discord.com.evil.invalid{HOOK}",
        f"https://discord.com@evil.invalid{HOOK}",
        f"https://evil.invalid/https://discord.com{HOOK}",
        f"https://notdiscord.com{HOOK}",
        f"https://discord.com:8443{HOOK}",
        f"{ADDRESS}/../../../users",
        f"{ADDRESS}?next=x",
        f"{ADDRESS}\nHost: x",
        "https://discord.com/api/webhooks/123456789012345678",
        "",
    ],
)
def test_only_discords_own_addresses_pass(address):
    with pytest.raises(Invalid) as refusal:
        webhook.checked(address)
    assert TOKEN not in refusal.value.message


def test_discords_other_spellings_come_to_one():
    old = ADDRESS.replace("discord.com/api", "canary.discordapp.com/api/v10")
    thread = "?thread_id=123456789012345678"
    assert webhook.checked(f" {old}/{thread}\n") == ADDRESS + thread


def test_the_page_and_the_api_never_show_the_address(club, channel):
    page, host, client = f"/campaigns/{club.pk}/discord/", browser(club.host), api(club.host)
    answers = [
        host.post(page, {"address": f"http://discord.com{HOOK}"}),
        host.post(page, {"address": ADDRESS}, follow=True),
        client.put(f"/api/v1{page}", {"address": f"{ADDRESS}!"}),
        client.put(f"/api/v1{page}", {"address": ADDRESS}),
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 400, 200]
    assert "not a Discord webhook address" in answers[0].text
    assert not any(TOKEN in answer.text for answer in answers)
    assert len(channel.posts) == 2
    for _ in range(2):
        host.post(f"{page}test/", {"token": "once"})
    tick()
    club.play(club.a, club.b)
    host.post(f"{page}disconnect/")
    tick()
    assert len(channel.posts) == 3
    assert client.get(f"/api/v1{page}").json()["state"] == "none"


def refusal(status, code, message):
    return httpx.Response(status, json={"message": message, "code": code})


FORUM = "Webhooks posted to forum channels must have a thread_name or thread_id"
THREAD = "987654321098765432"


@pytest.mark.parametrize("connect", [discord.test_and_connect, discord.connect])
def test_a_forum_channel_gets_one_thread_with_every_post(club, channel, connect):
    channel.answers = [
        refusal(400, 220001, FORUM),
        httpx.Response(200, json={"channel_id": THREAD}),
    ]
    connect(club.arbitrator, ADDRESS)
    club.play(club.a, club.b)
    club.play(club.c, club.a)
    tick()
    _, first, *rest = channel.requests
    assert json.loads(first.content)["thread_name"] == "Turfbook"
    assert {request.url.params["thread_id"] for request in rest} == {THREAD}
    assert not any("thread_name" in json.loads(request.content) for request in rest)
    assert channel.heads[-2:] == ["**Ash Rats beat Bone Dogs**", "**Cold Eels beat Ash Rats**"]


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([refusal(404, 10015, "Unknown Webhook")], "Unknown Webhook (error 10015)"),
        ([refusal(401, 50027, f"Invalid {TOKEN}")], "Invalid … (error 50027)"),
        ([refusal(400, 220001, FORUM), refusal(400, 40067, "A tag is required")], "A tag is"),
        ([httpx.Response(403, text="<html>")], "status 403"),
    ],
)
def test_a_refused_test_post_gives_the_reason_and_changes_nothing(club, channel, answers, reason):
    working = discord.connect(club.arbitrator, ADDRESS.replace("1234", "4321")).address
    page, channel.answers = f"/campaigns/{club.pk}/discord/", answers * 2
    assert reason in browser(club.host).post(page, {"address": ADDRESS}).text
    refused = api(club.host).put(f"/api/v1{page}", {"address": ADDRESS})
    assert (refused.status_code, reason in refused.json()["address"][0]) == (400, True)
    assert discord.webhook_of(club.campaign).address == working


def test_a_webhook_set_up_while_discord_is_away_is_tested_later(club, channel):
    channel.answers = [httpx.ConnectError("No way")]
    page = f"/campaigns/{club.pk}/discord/"
    answer = browser(club.host).post(page, {"address": ADDRESS}, follow=True)
    assert "has to be tried again. Discord was not reached." in answer.text
    tick()
    assert len(channel.posts) == 1


def test_a_player_cannot_send_a_test_post(club, channel):
    answer = api(club.a.player).put(f"/api/v1/campaigns/{club.pk}/discord/", {"address": ADDRESS})
    assert (answer.status_code, channel.requests) == (403, [])


def test_the_dashboard_gives_discords_reason_for_a_dropped_post(club, two_results, channel):
    channel.answers = [refusal(400, 200000, "Message was blocked by automatic moderation")]
    tick()
    assert "automatic moderation" in browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
