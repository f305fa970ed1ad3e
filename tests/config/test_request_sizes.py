"""A request that is too large is told which limit it passed, and large ones take turns."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from campaigns.services import pictures
from campaigns.transfer import importing
from campaigns.web import middleware
from rules.errors import Invalid
from tests.support.club import api, browser, person

pytestmark = pytest.mark.django_db

LONG = "x" * 3_000_000
FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize("format", ["json", "multipart"])
def test_the_api_names_the_limit_on_a_body(format):
    answer = api(person()).post("/api/v1/campaigns/", {"name": LONG}, format)
    assert answer.status_code == 413
    assert "at most 2.5 MB" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("request_", "limit"),
    [
        ({"data": f"login={LONG}", "content_type": FORM}, "at most 2.5 MB"),
        ({"data": {"login": LONG}}, "at most 2.5 MB"),
        ({"data": "a=1&" * 10_001, "content_type": FORM}, "at most 10,000"),
        ({"data": {"a": [SimpleUploadedFile("a", b"")] * 101}}, "at most 100."),
    ],
    ids=["form", "multipart", "fields", "files"],
)
def test_a_page_names_the_limit_on_a_form(request_, limit):
    client = Client(enforce_csrf_checks=True)
    client.get("/accounts/login/")
    answer = client.post("/accounts/login/", **request_)
    assert (answer.status_code, limit in answer.text) == (413, True)
    assert "Back button" in answer.text


def test_a_page_that_stays_in_place_is_given_only_the_reason():
    answer = browser(person()).post("/campaigns/new/", {"name": LONG}, headers={"HX-Request": "1"})
    assert (answer.status_code, answer.text[:22]) == (413, "That is too much text.")


def test_only_a_signed_in_import_may_be_as_large_as_a_campaign_file():
    def send(client, page, size):
        return client.post(page, CONTENT_LENGTH=str(size))

    user = browser(person())
    assert send(Client(), "/campaigns/import/", 300_000_000).status_code == 413
    assert send(user, "/campaigns/new/", 300_000_000).status_code == 413
    assert send(Client(), "/api/v1/campaigns/import/", 300_000_000).status_code == 401
    assert "at most 1,000 MB" in send(user, "/campaigns/import/", 1_100_000_000).text


def is_turn_free():
    def try_it():
        if is_free := middleware._heavy_work.acquire(blocking=False):
            middleware._heavy_work.release()
        return is_free

    with ThreadPoolExecutor(1) as other_thread:
        return other_thread.submit(try_it).result()


def test_uploads_take_turns_and_give_the_turn_back(club, monkeypatch):
    def work(*args, **options):
        free.append(is_turn_free())
        raise Invalid("No.")

    def upload():
        return {"file": SimpleUploadedFile("a", b"a")}

    free = []
    monkeypatch.setattr(pictures, "shrink", work)
    monkeypatch.setattr(importing, "import_campaign", work)
    browser(club.a.player).post(f"/gangs/{club.a.pk}/badge/", upload())
    api(club.host).post("/api/v1/campaigns/import/", upload(), "multipart")
    assert (free, is_turn_free()) == ([False, False], True)


def test_an_oversized_form_is_logged_in_one_line(db, client, settings, caplog):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    assert client.post("/accounts/login/", {"login": "x" * 200}).status_code == 413
    [handler] = [each for each in logging.root.handlers if each.name == "stderr"]
    [line] = [handler.format(record) for record in caplog.records if handler.filter(record)]
    assert "DATA_UPLOAD_MAX_MEMORY_SIZE" in line
    assert "Traceback" not in line
