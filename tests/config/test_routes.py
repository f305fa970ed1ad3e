"""Every route, as every kind of visitor. A route that `who_may` does not list fails the test."""

import pytest
from django.db import transaction

from campaigns.services import job_runs, setup
from tests.config.who_may import KNOWN, MEMBERS, READERS, ROLES, SITE_OWNER, TURNS, routes
from tests.support.club import Club, api, browser
from tests.support.routes import A, address, set_up_routes


def test_every_route_is_listed():
    assert {route for route, _ in routes()} == {route for _, route in KNOWN | TURNS}
    for route, view in routes():
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if hasattr(getattr(view, "cls", None), method.lower()):
                assert (method, route) in KNOWN | TURNS


@pytest.mark.parametrize("visibility", ["private", "public"])
@pytest.mark.parametrize("role", ROLES)
def test_who_may(club, role, visibility, monkeypatch):
    monkeypatch.setattr(club.campaign.game_format.draws, "every_cycle", True)
    setup.change_settings(club.arbitrator, {"visibility": visibility})
    ids, body, extras = set_up_routes(club)
    job_runs.record_sweep()
    players = [None, Club().host, club.c.player, club.b.player, club.a.player, club.host]
    user = players[ROLES.index(role)]
    pages, client, wrong = browser(user), api(user), []
    hidden = role not in MEMBERS and visibility == "private"
    for (method, route), who in KNOWN.items():
        ids["code"] = ids.get(route.partition("/")[0])
        url = address(route, ids)
        with transaction.atomic():
            if route.startswith(A):
                sent = None if method == "GET" else body | extras.get(route, {})
                sent = {} if method == "PATCH" else sent
                answer = getattr(client, method.lower())(url, sent)
            else:
                answer = getattr(pages, method.lower())(url, {"reason": "Why"})
            transaction.set_rollback(True)
        status = 401 if "/accounts/login/" in answer.get("Location", "") else answer.status_code
        if role in who or (who is READERS and not hidden):
            right = status in ((200, 302) if method == "GET" else (200, 201, 204, 302, 400, 409))
        elif who is SITE_OWNER:
            right = status == (403 if user else 401)
        else:
            right = status == (404 if not who else 401 if not user else 404 if hidden else 403)
        if not right:
            wrong.append(f"{method} {route}: {status}")
    assert wrong == []


def test_only_arbitrators_are_shown_the_links_that_grant_access(club):
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    ids, _, _ = set_up_routes(club)
    secrets = [ids["join"], ids["unsubscribe"], club.b.claim_code, club.b.player.email]
    secrets.append(ids["slip_code"])
    pages, client = browser(club.a.player), api(club.a.player)
    for (method, route), who in KNOWN.items():
        if method == "GET" and "owner" in who and "code" not in route:
            url = address(route, ids)
            text = (client if route.startswith(A) else pages).get(url).content.decode("latin-1")
            assert [secret for secret in secrets if secret in text] == [], route
