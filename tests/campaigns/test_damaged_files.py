"""A campaign file is untrusted. One that is refused names the cause, and changes nothing."""

import json
from random import Random

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from campaigns.transfer import parsing
from campaigns.transfer.importing import import_campaign
from gangs.replay import discrepancies
from rules.errors import Invalid
from tests.support.club import api, browser, person
from tests.support.travel import addresses, encoded, staged_file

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
        (b"PK\x03\x04\xff\xfe", "not JSON"),
        (b'{"turfbook": 1, "gangs": [', "cut short"),
        (b'{"gang_name": "Ash Rats"}', "not a Turfbook campaign file"),
        (b'{"turfbook": 2, "anything": {}}', "newer Turfbook"),
        (b'{"turfbook": "1"}', "number of the file's version"),
        (b'{"turfbook": 1}', "has no “batches”"),
        (b"[" * 33 + b"]" * 33, "nested at most 32"),
        (b'{"a":' * 100_000, "nested at most 32"),
        (b"[" + b'{"id":1},' * 250_001 + b"1]", "250,000 rows"),
        (b"[" + b"1," * 8_000_001 + b"1]", "8,000,000 values"),
        (b'{"turfbook": 1, "a": NaN}', "NaN"),
        (b'{"turfbook": 1, "a": ' + b"9" * 5000 + b"}", "a number is at most"),
        (b'{"turfbook": 1, "a": "\\u0000"}', "null or a broken character"),
        (b'{"turfbook": 1, "a": "\\ud83d"}', "null or a broken character"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_campaign_file(content, cause):
    assert cause in refusal(content)


def test_brackets_and_escapes_in_text_are_only_text():
    text = '\\u0000 \\" ' + "[{" * 40 + "🔥\\"
    assert parsing.parse(encoded({"turfbook": 1, "a": text})) == {"a": text}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_may_be_saved_again_by_an_editor(encoding):
    data = json.loads(staged_file())
    text = json.dumps(data, indent=1, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert {"turfbook": 1} | parsing.parse(text.encode(encoding)) == data


def test_pages_and_the_api_name_the_cause(monkeypatch):
    monkeypatch.setattr(parsing, "LARGEST_FILE", 1_000_000)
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
