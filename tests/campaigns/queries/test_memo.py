"""What is remembered between requests: never stale, and few queries at any size."""

import re
from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.services import challenges, preparing, reporting, voiding
from campaigns.accounts import erasure
from campaigns.queries import memo
from campaigns.services import events, founding, members, setup
from tests.support.club import Club, browser
from tests.support.memo import recall

TOKENS = re.compile(r'name="(csrfmiddlewaretoken|token)" value="\w+"')


def pages(club, gang, rival, battle):
    home = f"/campaigns/{club.pk}/"
    client, host = browser(gang.player), browser(club.host)
    return {
        "campaign": lambda: client.get(home),
        "gang": lambda: client.get(gang.get_absolute_url()),
        "battle": lambda: client.get(battle.get_absolute_url()),
        "preview": lambda: client.post(f"{home}report/", {"foes": rival.key}),
        "dashboard": lambda: host.get(f"{home}dashboard/"),
    }


def test_no_page_is_stale_after_any_kind_of_write(club, monkeypatch):
    gang, host = club.muster("Deep Moles", "orlock", "leader", "ganger"), club.arbitrator
    battle = club.report(gang, club.a)
    fetches = pages(club, gang, club.a, battle).values()

    def seen():
        return [TOKENS.sub("", fetch().text) for fetch in fetches]

    writes = [
        lambda: club.confirm(battle),
        lambda: club.approve(battle),
        lambda: club.order(gang, "rename", gang.crew[0], name="Old Marl"),
        lambda: browser(club.a.player).post("/account/", {"do": "name", "name": "Renamed"}),
        lambda: founding.restyle_gang(host, club.a, "Soot Rats", "plum", "bug"),
        lambda: challenges.issue(club.viewer(club.b), club.b, gang, ""),
        lambda: preparing.begin(host, [gang, club.c]),
        lambda: reporting.withdraw_report(club.viewer(gang), club.report(gang, club.a)),
        lambda: club.play(club.b, club.c),
        lambda: voiding.void_battle(host, club.campaign.battles.latest("pk"), "Wrong crews"),
        lambda: events.choose_event(host, 12),
        lambda: setup.change_settings(host, {"name": "Another War"}),
        lambda: members.set_role(host, club.viewer(gang).member, "arbitrator"),
        lambda: erasure.delete_account(club.b.player),
        club.next_cycle,
    ]
    before = seen()
    for number, write in enumerate(writes):
        write()
        after = seen()
        with monkeypatch.context() as forgetting:
            forgetting.setattr(memo, "_kept", type(memo._kept)())
            assert after == seen(), number
        assert after != before, number
        before = after


def test_a_request_that_writes_reads_afresh(club):
    campaign, numbers = club.campaign, count()
    ask = memo.remembered(lambda campaign: next(numbers))
    with memo.reading(campaign):
        reporting.keep_draft(club.viewer(club.a), "report", "foes=g2")
        assert (ask(campaign), ask(campaign)) == (0, 0)
        club.adjust(club.a, credits=1)
        assert (ask(campaign), ask(campaign)) == (1, 2)


@pytest.mark.django_db
def test_queries_are_few_at_any_size(monkeypatch):
    monkeypatch.setattr(memo, "recall", recall)
    club = Club(events="roll")
    gang = club.muster("Deep Moles", "orlock", "leader", "ganger")
    club.play(gang, club.b)
    fetches = pages(club, gang, club.a, club.report(gang, club.a))

    def counted(fetch):
        with CaptureQueriesContext(connection) as queries:
            assert fetch().status_code == 200
        return len(queries)

    def after_a_write_and_again(fetch):
        fetch()
        club.adjust(club.c, credits=1)
        return counted(fetch), counted(fetch)

    small = {name: after_a_write_and_again(fetch) for name, fetch in fetches.items()}
    for number in range(3):
        club.play(club.b, other := club.join(f"Gang {number}"))
        club.report(club.c, other)
    assert {name: after_a_write_and_again(fetch) for name, fetch in fetches.items()} == small
    assert small["campaign"][1] <= 12
    assert max(small[name][1] for name in ("gang", "battle", "preview")) <= 15
