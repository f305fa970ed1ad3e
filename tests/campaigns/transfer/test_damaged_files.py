"""A campaign file is untrusted. One that is refused names the cause, and changes nothing."""

import json
from io import BytesIO
from random import Random

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from campaigns.models import Campaign
from campaigns.transfer import outline, parsing
from campaigns.transfer.importing import import_campaign
from gangs.replay import discrepancies
from rules.errors import Invalid
from tests.support.club import api, browser, person
from tests.support.transfer import addresses, encoded, export, staged_file

pytestmark = pytest.mark.django_db

GONE = object()
JUNK = [GONE, None, True, 0, -1, 2, 40_000, 10**11, 1.5, "", "x", "g2", "<b>\n", [], ["x"], {}]


def census():
    return {model: model.objects.count() for model in apps.get_models()}


def refusal(content):
    user = person()
    before = census()
    with pytest.raises(Invalid) as refused:
        import_campaign(user, content)
    assert (refused.value.field, census()) == ("file", before)
    return refused.value.message


def damaged(path, value):
    data = parent = json.loads(staged_file())
    for step in path[:-1]:
        parent = parent[step]
    if value is GONE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return encoded(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b"PK\x03\x04", "not JSON"),
        (b"[1]", "not a Turfbook campaign file"),
        (b'{"turfbook": 1, "gangs": [{}, {}, {"a', "in “gangs”, after row 2"),
        (b'{"turfbook": 1} {}', "not JSON"),
        (b'{"anything": [], "turfbook": 2}', "newer Turfbook"),
        (b'{"turfbook": 1, "gangs": [', "cut short"),
        (b'{"gang_name": "Ash Rats"}', "not a Turfbook campaign file"),
        (b'{"turfbook": 2, "anything": {}}', "newer Turfbook"),
        (b'{"turfbook": "1"}', "number of the file's version"),
        (b'{"turfbook": 1}', "has no “batches”"),
        (b'{"a":' + b"[" * 32 + b"]" * 32 + b"}", "nested at most 32"),
        (b'{"a":' * 100_000, "nested at most 32"),
        (b'{"entries": [' + b'{"id":1},' * 250_001, "250,000 rows"),
        (b'{"zones": [' + b"{}," * 33, "32 rows in “zones”"),
        (b'{"a": [[' + b"1," * 400_000, "250,000 values"),
        (b'{"a": "' + b"x" * 9_000_000, "8,000,000 characters"),
        (b'{"turfbook": 1, "a": NaN}', "not JSON"),
        (b'{"turfbook": 1, "a": 1e13}', "a number is at most"),
        (b'{"turfbook": 1, "a": 1e999}', "a number is at most"),
        (b'{"turfbook": 1, "a": "\\udc00"}', "null or a broken character"),
        (b'{"turfbook": 1, "a": "\\ud83d\\u0041"}', "null or a broken character"),
        (b'{"turfbook": 1, "a": ' + b"9" * 5000 + b"}", "a number is at most"),
        (b'{"turfbook": 1, "a": "\\u0000"}', "null or a broken character"),
        (b'{"turfbook": 1, "a": "\\ud83d"}', "null or a broken character"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_campaign_file(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("chunk", [*range(1, 14), parsing.CHUNK])
def test_brackets_and_escapes_in_text_are_only_text(chunk, monkeypatch):
    def parse(content):
        return dict(parsing.Parser(BytesIO(content)).members())

    monkeypatch.setattr(parsing, "CHUNK", chunk)
    data = {"a": '\\u0000 \\" ' + "[{" * 40 + "🔥\\🔥\\\\ud83d" + "\\" * 20}
    assert parse(encoded(data)) == parse(json.dumps(data, ensure_ascii=False).encode()) == data
    for broken in ("\\\ud83d", "\ud83d🔥", "\\\0"):
        with pytest.raises(Invalid, match="broken character"):
            parse(encoded({"a": broken}))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MOST_VALUES", "100 values."),
        ("LARGEST_WITHOUT_PICTURES", "100 characters outside its pictures"),
        ("MOST_STATE_VALUES", "100 values outside its history"),
        ("LARGEST_STATE", "100 characters outside its history"),
    ],
)
def test_each_total_has_a_limit(limit, cause, monkeypatch):
    content = staged_file()
    monkeypatch.setattr(outline, limit, 100)
    assert cause in refusal(content)


def test_a_list_that_comes_twice_is_not_half_dropped():
    assert "“rolls” twice" in refusal(staged_file().replace(b'"zones":', b'"rolls":[],"zones":', 1))


def test_it_may_be_saved_again_by_an_editor():
    data = json.loads(staged_file())
    data["entries"].reverse()
    text = json.dumps(data, indent=1, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    campaign = import_campaign(person(), text.encode("utf-8-sig"))
    assert json.loads(export(campaign)) == json.loads(staged_file())


@pytest.mark.parametrize("encoding", ["Windows-1250", "utf-16"])
def test_another_encoding_is_never_guessed(encoding):
    def send(**more):
        body = {"file": SimpleUploadedFile("a", content), **more}
        return client.post("/api/v1/campaigns/import/", body, format="multipart")

    text = staged_file().decode().replace("Test War", "Řezník")
    content, client = text.encode(encoding, "ignore"), api(person())
    refused = send()
    assert refused.status_code == 400
    assert "not text saved as Unicode (UTF-8)" in refused.data["encoding"][0]
    assert "must be one of" in send(encoding="rot13").data["encoding"][0]
    assert not Campaign.objects.exists()
    assert send(encoding=encoding).data["name"] == "Řezník"


def test_utf_16_that_passes_for_utf_8_is_asked_about_too():
    with pytest.raises(Invalid, match="not text saved as") as refused:
        import_campaign(person(), json.dumps(json.loads(staged_file())).encode("utf-16-le"))
    assert refused.value.field == "encoding"


def test_pages_and_the_api_name_the_cause(monkeypatch):
    monkeypatch.setattr(outline, "LARGEST_FILE", 1_000_000)
    user, large = person(), b" " * 1_000_001
    page = browser(user).post("/campaigns/import/", {"file": SimpleUploadedFile("a", large)})
    assert "at most 1 MB" in page.text
    body = {"file": SimpleUploadedFile("a", large)}
    answer = api(user).post("/api/v1/campaigns/import/", body, format="multipart")
    assert (answer.status_code, answer.data) == (
        400,
        {"file": ["A campaign file has at most 1 MB."]},
    )


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("campaign", "format"), "chess", "no format “chess”"),
        (("campaign", "invite_code"), "mine", "has “invite_code”, which"),
        (("campaign", "name"), "War\nBcc: you", "one line"),
        (("campaign", "turns_at"), "2027-01-01", "must be a time such as"),
        (("gangs", 1, "tracking"), "paper", "“gangs”, row 2: “tracking” must be one of"),
        (("gangs", 0, "wealth"), 5000, "wealth is 5000, but the ledger gives"),
        (("gangs", 0, "counters", "credits"), "100", "“counters” is wrong at credits"),
        (("gangs", 1, "name"), "ASH RATS", "gang_name_once"),
        (("gangs", 0, "player"), 99, "nothing in “people” has that id"),
        (("entries", 0, "gang"), 2, "about another gang"),
        (("battles", 0, "batch"), None, "“batch” is not its own"),
        (("rules", 0, "data", "events", 0), GONE, "The event table"),
        (("newsletters", 0, "content", "pieces", 0, "gangs"), ["x"], "wrong at pieces.0.gangs"),
    ],
)
def test_damage_is_named(path, value, cause):
    assert cause in refusal(damaged(path, value))


def somewhere(data, random):
    """A path into the file, as likely to lead into a small table as a large one."""
    path, node = [], data
    while node and isinstance(node, dict | list) and (len(path) < 3 or random.random() < 0.9):
        path.append(random.choice(list(node) if isinstance(node, dict) else range(len(node))))
        node = node[path[-1]]
    return path


def try_damage(seed, user):
    """Return whether the file was accepted, in which case all of it must work."""
    random = Random(seed)
    path, value = somewhere(json.loads(staged_file()), random), random.choice(JUNK)
    content, before = damaged(path, value), census()
    with transaction.atomic():
        try:
            campaign = import_campaign(user, content)
        except Invalid:
            assert census() == before, (path, value)
            return False
        assert list(discrepancies(campaign.pk)) == []
        pages, client = browser(user), api(user)
        for url in addresses(campaign):
            answer = (client if url.startswith("/api") else pages).get(url)
            assert answer.status_code < 500, (path, value, url)
        transaction.set_rollback(True)
    return True


def test_random_damage_is_refused_or_harmless():
    user = person()
    assert {try_damage(seed, user) for seed in range(8)} == {True, False}
