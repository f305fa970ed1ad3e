"""The main pages make few queries, and no more as a campaign grows."""

from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.links import linking
from gangs.queries import batches_in_force
from tests.support.club import Club, browser

MOST = {"campaign": 8, "gang": 10, "battle": 10, "preview": 12, "dashboard": 18}


def with_a_roster():
    club = Club(events="roll")
    return club, club.muster("Deep Moles", "orlock", "leader", "ganger"), {}


def with_a_link_and_stakes():
    club = Club(format="campaign-2026")
    gang = club.join("Deep Moles", club.a.house)
    linking.link_gang(club.viewer(gang), gang, f"https://gyrinx.app/list/{UUID(int=1)}")
    club.challenge(club.b, club.c, club.places()[0].key)
    return club, gang, {"scenario": "turf-war"}


@pytest.mark.django_db
@pytest.mark.parametrize("begin", [with_a_roster, with_a_link_and_stakes])
def test_queries_are_few_at_any_size(begin):
    club, gang, terms = begin()
    club.play(gang, club.b, **terms)
    battle, home = club.report(gang, club.a, **terms), f"/campaigns/{club.pk}/"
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
        club.play(club.b, other := club.join(f"Gang {number}", club.a.house), **terms)
        club.report(club.c, other, **terms)
    assert {name: after_a_write(fetch) for name, fetch in pages.items()} == small
    # The dashboard also lists the linked gangs, with their provisional figures.
    most = MOST | {"dashboard": MOST["dashboard"] + 3 * (begin is with_a_link_and_stakes)}
    assert {name: count for name, count in small.items() if count > most[name]} == {}


def test_the_batches_in_force_are_found_by_their_campaign(club):
    plan = batches_in_force(club.pk).filter(cycle__gte=1).order_by("-pk").explain()
    assert "gangs_batch USING INDEX sqlite_autoindex_gangs_batch_1" not in plan
