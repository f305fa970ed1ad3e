"""API v1 keeps its promises. `make api-snapshot` renews the copy that it is held to."""

import json
import re
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from django.core.management import call_command

SNAPSHOT = Path(__file__).with_name("openapi.json")
FLOORS, CEILINGS = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


@cache
def promised():
    return json.loads(SNAPSHOT.read_text())


def resolved(schema, shape):
    """A shape with its reference and its alternatives folded in."""
    if "$ref" in shape:
        return resolved(schema, schema["components"]["schemas"][shape["$ref"].split("/")[-1]])
    parts = [resolved(schema, part) for key in ("allOf", "oneOf") for part in shape.get(key, ())]
    whole = {key: value for part in (*parts, shape) for key, value in part.items()}
    return whole | {"enum": [value for part in (*parts, shape) for value in part.get("enum", ())]}


def shapes_of(operation):
    """All that is sent, and all that is answered, as one object each."""

    def group(parts, required=()):
        return {"properties": parts, "required": required}

    def media(body):
        return group({kind: each["schema"] for kind, each in body.get("content", {}).items()})

    given, body = operation.get("parameters", []), operation.get("requestBody", {})
    parts = {each["name"]: each["schema"] for each in given} | {"body": media(body)}
    required = [each["name"] for each in (*given, body | {"name": "body"}) if each.get("required")]
    answers = {status: media(answer) for status, answer in operation["responses"].items()}
    return group(parts, required), group(answers)


def breaks(old, new):
    def compare(was, now, where, is_input):
        was, now = resolved(old, was), resolved(new, now)
        if any(was.get(key) != now.get(key) for key in ("type", "format")):
            yield f"{where} changed type"
        if now["enum"] and ((is_input and not was["enum"]) or {*was["enum"]} - {*now["enum"]}):
            yield f"{where} lost a value"
        sender, reader = (was, now) if is_input else (now, was)
        if sender.get("nullable") and not reader.get("nullable"):
            yield f"{where} {'no longer takes' if is_input else 'may now be'} null"
        for name in {*reader.get("required", ())} - {*sender.get("required", ())}:
            field = now.get("properties", {}).get(name)
            if field is not None and not (is_input and field.get("readOnly")):
                yield f"{where}.{name} is {'now' if is_input else 'no longer'} required"
        for key in (*FLOORS, *CEILINGS) * is_input:
            tighter = max if key in FLOORS else min
            if key in now and (key not in was or tighter(was[key], now[key]) != was[key]):
                yield f"{where} has a tighter {key}"
        for name, part in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from compare(part, now["properties"][name], f"{where}.{name}", is_input)
            else:
                yield f"{where}.{name} is gone"
        for key in ("items", "additionalProperties"):
            if key in was and key in now:
                yield from compare(was[key], now[key], f"{where}[]", is_input)

    for path, methods in old["paths"].items():
        for method, operation in methods.items():
            if (present := new["paths"].get(path, {}).get(method)) is None:
                yield f"{method} {path} is gone"
                continue
            for was, now, is_input in zip(
                shapes_of(operation), shapes_of(present), (True, False), strict=True
            ):
                yield from compare(was, now, f"{method} {path} ", is_input)


def test_the_schema_has_no_warnings_and_breaks_no_promise(tmp_path):
    made = tmp_path / "openapi.json"
    call_command("spectacular", format="openapi-json", file=made, fail_on_warn=True)
    assert list(breaks(promised(), json.loads(made.read_text()))) == []


def test_the_manual_names_every_route():
    manual = (SNAPSHOT.parents[2] / "docs/api.md").read_text()
    tails = {path.removeprefix("/api/v1/").rpartition("}/")[2] for path in promised()["paths"]}
    tails = {re.sub(r"^(campaigns|gangs)/(?=join|import/$|claim)", "", tail) for tail in tails}
    assert {tail for tail in tails if tail and f"`{tail}`" not in manual} == set()


ZONES = ("paths", "/api/v1/campaigns/{campaign}/zones/")
SHAPES = ("components", "schemas")
NEEDED = {"in": "query", "name": "x", "schema": {}, "required": True}


@pytest.mark.parametrize(
    ("place", "change", "told"),
    [
        (ZONES[:1], lambda paths: paths.pop(ZONES[1]), "zones/ is gone"),
        (ZONES, lambda methods: methods.pop("post"), "zones/ is gone"),
        ((*ZONES, "get", "parameters"), lambda given: given.append(NEEDED), "x is now required"),
        ((*SHAPES, "RollMade", "properties"), lambda p: p.pop("total"), "total is gone"),
        ((*SHAPES, "NewGang", "properties"), lambda p: p.pop("rating"), "rating is gone"),
        ((*SHAPES, "RoleEnum", "enum"), lambda values: values.pop(), "role lost a value"),
        ((*SHAPES, "Seated", "properties", "id"), lambda s: s.update(type="string"), "type"),
        ((*SHAPES, "Seated", "properties", "id"), lambda s: s.update(nullable=True), "be null"),
        ((*SHAPES, "NewGang", "required"), lambda r: r.append("rating"), "is now required"),
        ((*SHAPES, "NewGang", "properties", "name"), lambda s: s.update(maxLength=3), "maxLength"),
        (ZONES[:1], lambda paths: paths.update({"/api/v1/new/": paths[ZONES[1]]}), None),
        ((*SHAPES, "NewGang", "properties"), lambda p: p.update(motto={"type": "string"}), None),
        ((*SHAPES, "RoleEnum", "enum"), lambda values: values.append("guest"), None),
        ((*SHAPES, "NewGang", "required"), lambda r: r.remove("house"), None),
    ],
)
def test_a_break_is_told_from_an_addition(place, change, told):
    part = changed = deepcopy(promised())
    for key in place:
        part = part[key]
    change(part)
    found = list(breaks(promised(), changed))
    assert {each.endswith(told) for each in found} == ({True} if told else set())
