"""The routes of a refereed game, as every kind of visitor."""

import pytest
from django.db import transaction

from campaigns.services import setup
from tests.config.who_may import READERS, TURNS
from tests.support.benches.city import CityClub, block
from tests.support.club import api, browser, person
from tests.support.routes import A, address

BODY = {"turn": 1, "stage": "spending", "entry": 0, "reason": "Why", "square": block("b2")}


def statuses(user, ids):
    pages, client = browser(user), api(user)
    for (method, route), who in TURNS.items():
        url = address(route, ids)
        with transaction.atomic():
            send = getattr(client if route.startswith(A) else pages, method.lower())
            answer = send(url, BODY if method == "POST" else None)
            transaction.set_rollback(True)
        is_turned_away = "/accounts/login/" in answer.get("Location", "")
        yield method, route, who, 401 if is_turned_away else answer.status_code


@pytest.mark.django_db
def test_who_may():
    club, wrong = CityClub(), []
    ids = {"campaign": club.pk, "gang": club.a.pk, "number": 1, "square": block("a1")}
    outsiders = {"stranger": None, "outsider": person()}
    members = {"bystander": club.c.player, "owner": club.a.player, "arbitrator": club.host}
    for visibility, users in (("private", outsiders | members), ("public", outsiders)):
        setup.change_settings(club.arbitrator, {"visibility": visibility})
        for role, user in users.items():
            for method, route, who, status in statuses(user, ids):
                if role in who or (who is READERS and visibility == "public"):
                    right = status in ((200,) if method == "GET" else (200, 201, 302, 400))
                else:
                    right = status == (404 if user else 401)
                if not right:
                    wrong.append(f"{role}, {visibility}: {method} {route}: {status}")
    assert wrong == []


def test_a_format_with_no_turns_says_so(club):
    ids = {"campaign": club.pk, "gang": club.a.pk, "number": 1, "square": block("a1")}
    for method, route, _, status in statuses(club.host, ids):
        assert status == (409 if route.startswith(A) else 302), f"{method} {route}"
    page = browser(club.host).get(f"/campaigns/{club.pk}/board/", follow=True)
    assert "Turf War has no secret orders." in page.text
