"""The main pages make few queries, and no more as a campaign grows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.club import Club, browser

MOST = {"campaign": 9, "gang": 11, "battle": 9, "preview": 21, "dashboard": 18}


@pytest.mark.django_db
def test_queries_are_few_at_any_size():
    club = Club(events="roll")
    gang = club.muster("Deep Moles", "orlock", "leader", "ganger")
    club.play(gang, club.b)
    battle, home = club.report(gang, club.a), f"/campaigns/{club.pk}/"
    player, host = browser(gang.player), browser(club.host)
    pages = {
        "campaign": lambda: player.get(home),
        "gang": lambda: player.get(gang.get_absolute_url()),
        "battle": lambda: player.get(battle.get_absolute_url()),
        "preview": lambda: player.post(f"{home}report/", {"foes": club.a.key}),
        "dashboard": lambda: host.get(f"{home}dashboard/"),
    }

    def after_a_write(fetch):
        fetch()
        club.adjust(club.c, credits=1)
        with CaptureQueriesContext(connection) as queries:
            assert fetch().status_code == 200
        return len(queries)

    small = {name: after_a_write(fetch) for name, fetch in pages.items()}
    for number in range(3):
        club.play(club.b, other := club.join(f"Gang {number}"))
        club.report(club.c, other)
    assert {name: after_a_write(fetch) for name, fetch in pages.items()} == small
    assert {name: count for name, count in small.items() if count > MOST[name]} == {}
