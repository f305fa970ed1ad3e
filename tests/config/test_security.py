"""HTTPS, rate limits, tokens and invitations."""

import re
import runpy
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.contrib.auth.models import User
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

import config.settings
from campaigns import rate_limits
from campaigns.models import ApiToken, Tally
from campaigns.queries.invitations import awaited
from campaigns.rate_limits import network_of
from campaigns.services import founding, users
from tests.support.club import api, browser, person

SIGN_UP = {"name": "New", "email": "new@example.org", "password1": "a-long-way-down"}


@pytest.fixture
def hosted(settings, monkeypatch):
    """Takes the settings that follow from a host's environment."""

    def host(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(f"TURFBOOK_{name}", value)
        for name, value in runpy.run_path(config.settings.__file__).items():
            if re.match("SECURE_|SESSION_|CSRF_|ALLOWED_|SITE_|PROXIES|LIMITS|SIGN_UP", name):
                setattr(settings, name, value)
        settings.ALLOWED_HOSTS.append("testserver")

    return host


@pytest.fixture
def lowered(monkeypatch):
    return lambda name, most: monkeypatch.setattr(
        rate_limits, name, replace(getattr(rate_limits, name), most=most)
    )


def is_told_to_wait(answer, minutes):
    assert answer.status_code == 429
    assert minutes * 60 - 60 < int(answer["Retry-After"]) <= minutes * 60
    return f"Try again in {minutes} minutes." in answer.text


def test_behind_https_the_deployment_check_is_clean(db, hosted, settings):
    hosted(URL="https://turf.example.org")
    assert checks.run_checks(include_deployment_checks=True, tags=["security"]) == []
    assert settings.SILENCED_SYSTEM_CHECKS == []
    client = Client(HTTP_HOST="turf.example.org")
    moved = client.get("/inbox/?a=1", headers={"X-Forwarded-Proto": "http"})
    assert (moved.status_code, moved["Location"]) == (301, "https://turf.example.org/inbox/?a=1")
    page = client.get("/accounts/login/", headers={"X-Forwarded-Proto": "https"})
    assert page["Strict-Transport-Security"].startswith("max-age=15552000")
    assert page.cookies["csrftoken"]["secure"]
    policy = page["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)
    assert Client().get("/healthz", headers={"Host": "127.0.0.1:8000"}).status_code == 200
    assert "failing" in Client().get("/statusz", headers={"Host": "127.0.0.1:8000"}).json()


def test_plain_http_on_a_clubs_own_network_works(db, hosted):
    hosted(URL="http://192.168.1.20:8000")
    answer = Client(headers={"Host": "192.168.1.20:8000"}).post("/accounts/signup/", SIGN_UP)
    assert (answer["Location"], "Strict-Transport-Security" in answer) == ("/", False)
    assert not answer.cookies["sessionid"]["secure"]


@pytest.mark.parametrize("name", ["LIMITS", "SIGN_UP"])
def test_a_mistyped_setting_is_named(hosted, name):
    with pytest.raises(ImproperlyConfigured, match=f"TURFBOOK_{name}"):
        hosted(**{name: "shut"})


def test_there_is_no_admin(db):
    assert not apps.is_installed("django.contrib.admin")
    root = User.objects.create_superuser("root", "root@example.org")
    assert browser(root).get("/admin/").status_code == 404


def test_wrong_passwords_bar_one_account_for_a_while_from_anywhere(db):
    Client().post("/accounts/signup/", SIGN_UP)

    def sign_in(password, login=SIGN_UP["email"], address="192.0.2.99"):
        form = {"login": login, "password": password}
        return Client(REMOTE_ADDR=address).post("/accounts/login/", form)

    assert {sign_in(SIGN_UP["password1"]).status_code for _ in range(11)} == {302}
    for number in range(10):
        assert sign_in("wrong", "New@Example.org", f"192.0.2.{number}").status_code == 200
    assert is_told_to_wait(sign_in(SIGN_UP["password1"]), 5)
    assert sign_in("wrong", "other@example.org").status_code == 200
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        assert sign_in(SIGN_UP["password1"]).status_code == 302
        assert not Tally.objects.filter(until__lte=timezone.now()).exists()


@pytest.mark.parametrize(
    ("name", "page", "minutes"), [("SIGN_INS", "login", 5), ("SIGN_UPS", "signup", 60)]
)
def test_a_network_is_limited_and_the_host_can_raise_that(db, lowered, hosted, name, page, minutes):
    lowered(name, 2)

    def post(address="192.0.2.1"):
        return Client(REMOTE_ADDR=address).post(f"/accounts/{page}/")

    assert [post().status_code for _ in range(2)] == [200, 200]
    assert is_told_to_wait(post(), minutes)
    assert post("192.0.2.2").status_code == 200
    hosted(LIMITS="2")
    assert [post().status_code for _ in range(2)] == [200, 429]
    hosted(LIMITS="off")
    assert post().status_code == 200


def test_one_mailbox_is_sent_only_so_many_codes(db, lowered):
    lowered("CODES", 1)
    form = {"email": person().email}
    assert Client().post("/accounts/password/reset/", form).status_code == 302
    assert is_told_to_wait(Client().post("/accounts/password/reset/", form), 15)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "network"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.1", "192.0.2.1"),
        (1, "", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, forwarded, network):
    settings.PROXIES = proxies
    assert network_of(rf.get("/", headers={"X-Forwarded-For": forwarded})) == network


def test_wrong_codes_count_together_wherever_they_are_tried(club, lowered, settings):
    lowered("WRONG_INVITATIONS", 4)
    settings.SIGN_UP = "invited"
    client, link = api(person()), f"/join/{club.campaign.invite_code}/"
    assert {Client().get(link).status_code for _ in range(5)} == {200}
    assert Client().get("/join/wrong/").status_code == 404
    assert "By invitation only" in Client().get("/accounts/signup/?next=/join/wrong/").text
    assert client.post("/api/v1/campaigns/join/", {"invite_code": "x"}).status_code == 400
    assert client.post("/api/v1/gangs/claim/", {"claim_code": "x"}).status_code == 400
    assert is_told_to_wait(Client().get(link), 10)
    assert is_told_to_wait(client.post("/api/v1/gangs/claim/", {"claim_code": "x"}), 10)


def test_invitations_and_uploads_are_limited_on_pages_and_the_api_together(club, lowered):
    lowered("INVITATIONS", 3)
    lowered("UPLOADS", 1)
    pages, client, url = browser(club.host), api(club.host), f"/campaigns/{club.pk}/"
    assert pages.post(f"{url}members/", {"emails": "a@x.org b@x.org"}).status_code == 302
    two = {"emails": ["c@x.org", "d@x.org"]}
    assert is_told_to_wait(client.post(f"/api/v1{url}invitations/", two), 1440)
    assert client.post(f"/api/v1{url}invitations/", {"emails": ["c@x.org"]}).status_code == 204
    assert club.campaign.messages.count() == 3

    def upload():
        return {"file": SimpleUploadedFile("gang.json", b"{}")}

    assert client.post(f"/api/v1{url}imports/", upload(), "multipart").status_code == 400
    assert is_told_to_wait(pages.post(f"/gangs/{club.a.pk}/badge/", upload()), 10)
    assert is_told_to_wait(client.post("/api/v1/campaigns/import/", upload(), "multipart"), 10)
    assert Client().post("/accounts/login/", CONTENT_LENGTH=str(10**9)).status_code == 413


def test_processes_share_the_api_limit_and_seldom_ask_the_database(db, monkeypatch):
    client, limit = api(person()), replace(rate_limits.API.limit, most=20)
    statuses = []
    with CaptureQueriesContext(connection) as queries:
        for _process in range(3):
            monkeypatch.setattr(rate_limits, "API", rate_limits.Batched(limit, 10))
            statuses += [client.get("/api/v1/campaigns/").status_code for _ in range(10)]
        assert is_told_to_wait(client.get("/api/v1/campaigns/"), 5)
    assert statuses == [200] * 29 + [429]
    assert sum("tally" in query["sql"] for query in queries) <= 9
    assert api(person()).get("/api/v1/campaigns/").status_code == 200
    wrong = Client(headers={"Authorization": "Bearer wrong"})
    assert [wrong.get("/api/v1/formats/").status_code for _ in range(30)] == [401] * 29 + [429]


def test_reading_pages_counts_nothing(club):
    pages = browser(club.host)
    with CaptureQueriesContext(connection) as queries:
        for url in ("/", f"/campaigns/{club.pk}/", "/accounts/email/"):
            assert pages.get(url).status_code == 200
    assert [query for query in queries if "tally" in query["sql"]] == []


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked_only_by_its_owner(db):
    pages = browser(user := person())
    made = pages.post("/account/", {"do": "token", "label": "Script"})
    token, row = re.search(r"tb_[\w-]+", made.text)[0], ApiToken.objects.get()
    assert "no-store" in made["Cache-Control"]
    assert token not in pages.get("/account/").text + str(vars(row))
    browser(person()).post("/account/", {"do": "revoke", "token": row.pk})
    assert users.bearer(token) == user
    pages.post("/account/", {"do": "revoke", "token": row.pk})
    answer = Client().get("/api/v1/campaigns/", headers={"Authorization": f"Bearer {token}"})
    assert answer.status_code == 401


def test_a_claim_link_is_replaced_from_the_gangs_page(club):
    gang = founding.found_gang(club.arbitrator, "Strays", "orlock", mine=False)
    club.campaign.placeholders.create(user=person(), gang=gang, claim_code=gang.claim_code)
    pages, url = browser(club.host), f"/gangs/{gang.pk}/"
    assert f"{url}new-link/" in pages.get(f"{url}edit/").text
    pages.post(f"{url}new-link/")
    link = re.search(r"/join/[\w-]+/", pages.get(f"{url}edit/").text)[0]
    assert Client().get(f"/join/{gang.claim_code}/").status_code == 404
    assert [each.gang for each in awaited(club.campaign)] == [gang]
    assert browser(person()).post(link).url == url


def test_sign_up_can_be_limited_to_invitations(club, hosted):
    hosted(SIGN_UP="invited")
    before, link = User.objects.count(), f"/join/{club.campaign.invite_code}/"
    assert "/accounts/signup/" not in Client().get("/").text
    for page in ("", "/inbox/", "/nowhere/", "/join/wrong/", f"/join/{club.a.claim_code}/"):
        answer = Client().post("/accounts/signup/", SIGN_UP | {"next": page})
        assert "By invitation only" in answer.text
    assert User.objects.count() == before
    assert f'name="next" value="{link}"' in Client().get(f"/accounts/signup/?next={link}").text
    assert Client().post("/accounts/signup/", SIGN_UP | {"next": link}).url == link
