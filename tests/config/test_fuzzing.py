"""No request to the API is a server error. `FUZZ=40` asks every route, 40 times."""

import json
import os
import traceback
from datetime import timedelta
from random import Random

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import got_request_exception, request_finished, request_started
from django.db import close_old_connections, transaction
from django.utils import timezone
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from campaigns.services import users
from campaigns.tasks import tick
from tests.support.club import Club, api, browser, person
from tests.support.routes import A, C, G, set_up_routes

LONG = int(os.environ.get("FUZZ", 0))

PACK = '[pack]\nversion = 1\nruleset = "necromunda-2017"'
NUMBERS = [0, -1, 2**15, 2**31, 2**63, -(2**63) - 1, 10**400]
DAYS = ["0001-01-01", "0999-01-01", "9999-12-31"]
TEXTS = [
    "\0",
    "\ud800",
    "\x01",
    "²",
    "9" * 5000,
    "ß" * 60,
    "{0}%(x)s",
    "../..",
    "a = " + "[" * 2000,
]
AWKWARD = {
    "integer": NUMBERS,
    "date": DAYS,
    "date-time": [day + time for day in DAYS for time in ("T00:00+14:00", "T23:59-12:00")],
    "string": TEXTS,
    "anything": [*NUMBERS, *TEXTS, None, True, 1.5, [], {}, [[1]], [{}], [2**63], ["\0"], ["²"]],
}


class Target:
    """A staged campaign, to which each request is made and then taken back."""

    def __init__(self, club):
        approved = club.play(club.b, club.c)
        self.ids, self.body, self.extras = set_up_routes(club)
        self.client, self.pages, self.faults = api(club.host), browser(club.host), {}
        self.client.raise_request_exception = self.pages.raise_request_exception = False
        self.schema, self.sent = self.client.get("/api/v1/schema/").json(), None
        self.headers = {"Authorization": f"Bearer {users.issue_token(club.host, '')}"}
        unstarted, finished = Club(start=False, houses=["orlock"]), Club(cycles=1)
        finished.finish()
        for other in (unstarted, finished):
            other.campaign.members.create(user=club.host, role="arbitrator")
        self.unstarted, soon = unstarted.pk, timezone.now() + timedelta(days=2)

        # A request that would be refused anyway tries nothing beyond its first check.
        self.body |= {"closes_at": soon.isoformat(), "play_on": soon.date().isoformat()}
        self.body |= {"opponent": club.c.pk, "pack": "one-day"}
        fighters = [{"name": "Marl", "type": "Leader", "cost": 100}]
        self.extras |= {
            f"{A}{C}rules/propose/": {"pack": PACK},
            f"{A}{G}territories/": {"territory": "workshop"},
            f"{A}{G}tracking/": {"tracking": "roster", "fighters": fighters},
        }
        self.elsewhere = {"void": {"battle": approved.pk}, "tracking": {"gang": club.c.pk}}
        self.elsewhere["sequel"] = {"campaign": finished.pk}

    def ids_for(self, path):
        return self.ids | self.elsewhere.get(path.split("/")[-2], {})

    def note(self, **_):
        cause = traceback.format_exc().splitlines()
        ours = [line for line in cause if 'File "' in line and "site-packages" not in line]
        self.faults.setdefault(ours[-1] if ours else cause[-1], f"{cause[-1]} {self.sent!a:.600}")

    def shape(self, part):
        part = part.get("allOf", [part])[0]
        return self.schema["components"]["schemas"].get(part.get("$ref", "").split("/")[-1], part)

    def takes(self, path, method):
        content = self.schema["paths"][path][method].get("requestBody", {}).get("content", {})
        return self.shape(next(iter(content.values()))["schema"]) if content else {}

    def sound_body(self, path, method):
        route = path[1:].replace("{", "<int:").replace("}", ">")
        body, fields = self.body | self.extras.get(route, {}), self.takes(path, method)
        wanted = fields.get("properties", ()) if method != "patch" else ()
        return {name: body[name] for name in wanted if name in body}

    def spoilt(self, shape, sound):
        """Copies of a sound value, each with one awkward part."""
        shape = self.shape(shape)
        if "properties" in shape:
            for name, part in shape["properties"].items():
                for value in (None, *self.spoilt(part, (sound or {}).get(name))):
                    yield (sound or {}) | {name: value}
        elif "items" in shape:
            first, *rest = sound or [None]
            yield from ([value, *rest] for value in self.spoilt(shape["items"], first))
        elif "additionalProperties" in shape:
            yield from ({text: 1} for text in TEXTS)
            for key in sound or ["x"]:
                values = self.spoilt(shape["additionalProperties"], None)
                yield from ((sound or {}) | {key: value} for value in values)
        else:
            yield from AWKWARD.get(shape.get("format") or shape.get("type", "anything"), TEXTS)

    def send(self, method, path, body=None, **ids):
        """What was accepted must not break the jobs or the pages that come after it."""
        ids = self.ids_for(path) | ids
        self.sent = method, path.format(**ids), body
        with transaction.atomic():
            text = json.dumps(body)
            answer = self.client.generic(method, self.sent[1], text, "application/json")
            if LONG and method != "get" and answer.status_code < 300:
                is_new = path.endswith(("campaigns/", "sequel/", "copy/"))
                made = answer.json()["id"] if is_new else ids["campaign"]
                assert tick() == [], self.sent
                for page in ("", "dashboard/", "challenges/"):
                    self.pages.get(f"/campaigns/{made}/{page}")
            transaction.set_rollback(True)
        return answer


@pytest.fixture
def target(club, monkeypatch, settings):
    settings.LIMITS = 0
    target = Target(club)
    got_request_exception.connect(target.note)
    yield target
    got_request_exception.disconnect(target.note)


def test_schemathesis_finds_no_server_error(target):
    schema, app = schemathesis.openapi.from_dict(target.schema), WSGIHandler()
    schema.app, statuses = app, []
    operations = [each.ok() for each in schema.get_all_operations()]

    def fuzz(operation):
        cases = st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode])
        sound = target.sound_body(operation.path, operation.method)
        ids = target.ids_for(operation.path)

        @settings(max_examples=LONG or 5, phases=[Phase.generate])
        @given(cases, st.randoms(use_true_random=True))
        def ask(case, chance):
            # Most of what is wholly random stops at a 404 or at the first field.
            if chance.random() < 0.9:
                case.path_parameters = {name: ids[name] for name in case.path_parameters}
            if isinstance(case.body, dict):
                case.body |= {name: sound[name] for name in sound if chance.random() < 0.7}
            target.sent = case.method, case.path, case.path_parameters, case.query, case.body
            with transaction.atomic():
                statuses.append(case.call(headers=target.headers).status_code)
                transaction.set_rollback(True)

        ask()

    # As Django's own test client does, or the request would close the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        for operation in operations if LONG else Random(1).sample(operations, 10):
            fuzz(operation)
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
    assert not target.faults, json.dumps(target.faults, indent=1)
    assert {200, 400} <= set(statuses)
    assert max(statuses) < 500


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ('{"format": "\\ud800"}', "format"),
        ('{"zones": [{"\\u0000": 1}]}', "zones"),
        (f'{{"rating_cap": {2**63}}}', "rating_cap"),
        ("[" * 50_000, "detail"),
    ],
    ids=["surrogate", "null", "number", "nesting"],
)
def test_json_that_cannot_be_stored_is_refused(db, body, told):
    answer = api(person()).generic("POST", "/api/v1/campaigns/", body, "application/json")
    assert (answer.status_code, [*answer.json()]) == (400, [told])


def test_an_id_too_large_for_the_database_is_missing(db):
    assert api(person()).get(f"/api/v1/campaigns/{2**63}/").status_code == 404


def test_awkward_values_in_sound_requests_are_no_server_error(target):
    requests = []
    for path, methods in target.schema["paths"].items():
        for method in methods:
            takes, sound = target.takes(path, method), target.sound_body(path, method)
            names = [name for name in target.ids if f"{{{name}}}" in path]
            requests += [(method, path, sound, {name: 2**63}) for name in names]
            if "battles/" in path or "orders/" in path:
                sound |= (
                    asked(target, path, sound) if "answers" in takes.get("properties", ()) else {}
                )
            bodies = [*target.spoilt(takes, sound), [], "", None] if takes else []
            requests += [(method, path, body, {}) for body in bodies]
            if path.endswith("{campaign}/"):
                requests += [(method, path, b, {"campaign": target.unstarted}) for b in bodies]
    for method, path, body, ids in requests if LONG else Random(1).sample(requests, 100):
        target.send(method, path, body, **ids)
    assert not target.faults, json.dumps(target.faults, indent=1)


def asked(target, path, sound):
    """The keys of a question and a roll that the rules will really look for."""
    if "orders/" in path:
        return {"answers": {"spent": 5}}
    seen = target.send("post", "/api/v1/campaigns/{campaign}/battles/preview/", target.body).json()
    return {
        "answers": {q["key"]: q.get("answer") for q in seen["questions"][:4]},
        "dice": {roll["key"]: [1] for roll in seen["needed"][:1]},
    }
