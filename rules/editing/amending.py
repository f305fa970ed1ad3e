"""Laying house rules over a ruleset, and saying in words why they do not fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rules.data.layers import Data, overlay
from rules.data.schema import Ruleset
from rules.data.tables import NO_ROLL
from rules.editing.differences import difference, missing_records
from rules.editing.glossary import Glossary
from rules.editing.shapes import Shape, shape_of
from rules.engine.state import STASHED
from rules.errors import Invalid

DEEPEST = 12
LONGEST_LIST = 3000
MOST_VALUES = 300_000
LONGEST_TEXT = 2000
LARGEST_NUMBER = 1_000_000
MOST_FAULTS = 20
RESERVED_COUNTERS = ("wealth", "territories", "recruitment", STASHED)
"""The rules read or write these figures by name, even in a format that has no such counter."""

COMPLAINTS = {
    "missing": "This is needed.",
    "extra_forbidden": "There is no such field.",
    "greater_than": "Enter more than {gt}.",
    "greater_than_equal": "Enter {ge} or more.",
    "less_than_equal": "Enter {le} or less.",
    "string_too_long": "Keep it to {max_length} characters.",
    "string_too_short": "This is needed.",
    "string_pattern_mismatch": "Use small letters, with no spaces.",
    "string_type": "This is to be text.",
    "too_short": "Give at least {min_length}.",
    "literal_error": "Choose one of: {expected}.",
    "union_tag_invalid": "Its kind is one of: {expected_tags}.",
    "union_tag_not_found": "It needs a kind.",
    "tuple_type": "This is to be a list.",
    "int": "Enter a whole number.",
    "bool": "This is to be true or false.",
}
"""By pydantic's name for the error, or the first word of that."""


@dataclass(frozen=True)
class Fault:
    path: tuple[str | int, ...]
    """Fields by name, named records by their key, and other rows by position."""
    where: str
    complaint: str

    def __str__(self) -> str:
        is_named = self.where.rpartition(", ")[2] in self.complaint.partition(":")[0]
        return self.complaint if is_named else f"{self.where}: {self.complaint}"


class InvalidHouseRules(Invalid):
    def __init__(self, faults: list[Fault]) -> None:
        if len(faults) > 2:
            super().__init__(f"{faults[0]} There are {len(faults) - 1} more faults.")
        else:
            super().__init__(" ".join(map(str, faults)))
        self.faults = faults


def check_limits(data: Data) -> None:
    """Refuse what is too big to be meant, or could not be stored, before anything reads it."""
    waiting: list[tuple[Any, int, str]] = [(data, 0, "")]
    for count, (value, depth, where) in enumerate(waiting):
        if count > MOST_VALUES:
            raise Invalid(f"The rules hold {MOST_VALUES:,} values at most.")
        if complaint := _excess(value, depth):
            raise Invalid(f"“{where.lstrip('.')[:120]}” {complaint}.")
        if isinstance(value, dict):
            name = value.get("slug")
            at = f"{where}.{name}" if isinstance(name, str) and name.isprintable() else where
            for key, held in value.items():
                if complaint := _excess(key, depth):
                    raise Invalid(f"A name in “{where.lstrip('.')[:120]}” {complaint}.")
                waiting.append((held, depth + 1, f"{at}.{key}"))
        elif isinstance(value, list | tuple):
            waiting += [(row, depth + 1, where) for row in value]


def _excess(value: Any, depth: int) -> str:
    if isinstance(value, str):
        if "\0" in value:
            return "has a character that cannot be stored"
        return f"is longer than {LONGEST_TEXT:,} characters" if len(value) > LONGEST_TEXT else ""
    if isinstance(value, int):
        return f"is a number beyond {LARGEST_NUMBER:,}" if abs(value) > LARGEST_NUMBER else ""
    if not isinstance(value, dict | list | tuple):
        return "is neither text nor a whole number" if value is not None else ""
    if depth > DEEPEST:
        return f"is nested more than {DEEPEST} deep"
    return f"has more than {LONGEST_LIST:,} entries" if len(value) > LONGEST_LIST else ""


def amend(rules: Ruleset, *layers: Data) -> Ruleset:
    """Lay the layers over the rules, keeping every record."""
    if not any(layers):
        return rules
    data = rules.model_dump(mode="json")
    for layer in layers:
        data = overlay(data, layer, keep=True)
    try:
        return type(rules).model_validate(data)
    except ValidationError as error:
        glossary = Glossary(rules, data)
        raise explain_errors(error, glossary, glossary.shape, data) from None


def explain_errors(
    error: ValidationError, glossary: Glossary, shape: Shape, data: Data
) -> InvalidHouseRules:
    found = error.errors(include_url=False)
    # A list whose only row is faulty is also reported as too short.
    found = [each for each in found if each["type"] != "too_short"] or found
    return InvalidHouseRules([_fault(glossary, shape, data, each) for each in found[:MOST_FAULTS]])


def edit(rules: Ruleset, *layers: Data) -> Ruleset:
    """Amend with a user's layers, which may not change what the formats rely on."""
    for layer in layers:
        check_limits(layer)
    edited = amend(rules, *layers)
    if label := next(
        _fixed_labels(shape_of(type(rules)), difference(rules, edited, terse=True)), None
    ):
        raise Invalid(f"House rules cannot change “{label}”.")
    if faults := list(_counter_faults(rules, edited)):
        raise InvalidHouseRules(faults)
    check_limits(edited.model_dump(mode="json"))
    return edited


def _counter_faults(rules: Ruleset, edited: Ruleset) -> Iterator[Fault]:
    """Checks only what changes, so that a counter stored earlier blocks no other edit."""
    for new in edited.counters:
        old, at = rules.counter.get(new.slug), ("counters", new.slug)
        if old is None and new.slug in RESERVED_COUNTERS:
            complaint = (
                f"{new.name}: Turfbook keeps a figure called “{new.slug}”. Choose another name."
            )
            yield Fault((*at, "name"), new.name, complaint)
        is_changed = old is None or (old.start, old.floor) != (new.start, new.floor)
        if is_changed and new.floor is not None and new.start < new.floor:
            complaint = f"It cannot start at {new.start} if it never falls below {new.floor}."
            yield Fault((*at, "start"), new.name, complaint)


def extend(rules: Ruleset, other: Ruleset) -> Ruleset:
    """Add the other ruleset's records that these rules lack, as hidden ones."""
    return amend(rules, missing_records(rules, other))


def replacing(rules: Ruleset, other: Ruleset) -> Data:
    """A layer that makes the rules play as the other ones do. What those lack is put out of use."""
    layer = difference(rules, other.model_copy(update={"slug": rules.slug, "name": rules.name}))
    for name, shape in shape_of(type(rules)).fields.items():
        if shape.key != "slug":
            continue
        had, kept = ([record.slug for record in getattr(each, name)] for each in (rules, other))
        unused = shape.wording.get("unused", {"hidden": True})
        if "roll" in shape.item.fields:
            unused = unused | {"roll": NO_ROLL}
        rows = [row for row in layer.get(name, ()) if row["slug"] in kept]
        layer[name] = rows + [{"slug": slug, **unused} for slug in had if slug not in kept]
        # Records keep the places that they have, so another order must be stated.
        merged = [slug for slug in dict.fromkeys([*had, *kept]) if slug in kept]
        if (order := shape.wording.get("ordered_by")) and merged != kept:
            layer[order] = list(dict.fromkeys([*getattr(other, order), *kept]))
    return layer


def _fixed_labels(group: Shape, layer: Data) -> Iterator[str]:
    for name, value in layer.items():
        shape = group.fields.get(name)
        if shape and shape.wording.get("fixed"):
            yield shape.label
        elif shape and shape.key:
            for record in value:
                yield from _fixed_labels(shape.item, record)


def _fault(glossary: Glossary, shape: Shape | None, value: Any, error: ErrorDetails) -> Fault:
    path: list[str | int] = []
    where = []
    for step in error["loc"]:
        if shape and shape.kind == "maybe":
            shape = shape.item
        if shape is None or step == "[key]":
            break
        if shape.kind == "either":
            shape = shape.fields.get(str(step))
            continue
        value = value[step] if isinstance(step, int) else value.get(step)
        if isinstance(step, int):
            named = isinstance(value, dict) and shape.key and value.get(shape.key)
            path.append(str(named) if named else step)
            where.append(glossary.title(shape, value) or f"{shape.one} {step + 1}")
            shape = shape.item
        elif shape.kind == "pairs":
            path.append(step)
            where.append(glossary.words(shape.item.fields["key"], step))
            shape = shape.item.fields["value"]
        else:
            path.append(step)
            shape = shape.fields.get(step)
            where.append(shape.label if shape else f"“{step}”")
    return Fault((*path,), ", ".join(where), _complaint(error))


def _complaint(error: ErrorDetails) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if error["input"] in (None, "") and kind != "extra_forbidden":
        return COMPLAINTS["missing"]
    known = COMPLAINTS.get(kind) or COMPLAINTS.get(kind.partition("_")[0])
    return known.format_map(context) if known else "This is to be a table of names and values."
