"""From plain data to rows whose fields, choices and references are all in order."""

import json
from collections.abc import Callable, Collection
from datetime import datetime, time
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from campaigns.transfer.parsing import refuse
from campaigns.transfer.shapes import SHAPES
from campaigns.transfer.tables import (
    CAMPAIGN,
    PEOPLE,
    PLAIN_IDS,
    RULES,
    SHARED,
    TABLES,
    Field,
    Table,
    target,
)
from rules import catalogue
from rules.errors import Invalid, Refusal
from rules.schema import Ruleset

LONGEST_TEXT = 20_000
YEARS = range(1990, 2990)

Reader = Callable[[Any], Any]


class Row(SimpleNamespace):
    """A row of the file. Its references are the rows that they name."""

    def fault(self, cause: str) -> Invalid:
        return refuse(f"{self._place}: {cause.rstrip('.')}.")


Rows = dict[str, list[Row]]


def read(data: dict[str, Any]) -> Rows:
    if isinstance(data.get(CAMPAIGN.name), dict):
        data[CAMPAIGN.name] = [data[CAMPAIGN.name]]
    limits = SHARED | {table.name: table.most for table in TABLES}
    if cause := _misfit(data, limits):
        raise refuse(f"The file {cause}.")
    for name, most in limits.items():
        if not isinstance(data[name], list):
            raise refuse(f"“{name}” must be a list.")
        if len(data[name]) > most:
            raise refuse(f"A campaign file has at most {most:,} rows in “{name}”.")
    if not data[CAMPAIGN.name]:
        raise refuse("The file has no “campaign”.")
    readers: dict[str, dict[str, Reader]] = {
        table.name: {field.name: _reader(table, field) for field in table.fields}
        for table in TABLES
    }
    readers |= {PEOPLE: {"name": partial(_text, 150)}, RULES: {"data": _rules}}
    found = {name: _rows(name, data[name], columns) for name, columns in readers.items()}
    for table in TABLES:
        for field in table.fields:
            if other := target(field):
                _link(found[table.name].values(), field.name, other, found[other])
    return {name: list(rows.values()) for name, rows in found.items()}


def _misfit(given: dict[str, Any], wanted: dict[str, Any]) -> str:
    if missing := wanted.keys() - given.keys():
        return f"has no “{min(missing)}”"
    if stray := given.keys() - wanted.keys():
        return f"has “{min(stray)[:40]}”, which this Turfbook does not know"
    return ""


def _rows(name: str, given: list[Any], columns: dict[str, Reader]) -> dict[int, Row]:
    found, columns = {}, {"id": partial(_exactly, int)} | columns
    for position, values in enumerate(given, 1):
        row = Row(
            _place="In “campaign”" if name == CAMPAIGN.name else f"In “{name}”, row {position}"
        )
        if not isinstance(values, dict):
            raise row.fault("it must be an object")
        if values.keys() != columns.keys():
            raise row.fault(f"it {_misfit(values, columns)}")
        for column, reader in columns.items():
            try:
                setattr(row, column, reader(values[column]))
            except ValueError as error:
                raise row.fault(f"“{column}” {explain(error)}") from None
        if row.id in found:
            raise row.fault(f"another row has the id {row.id}")
        found[row.id] = row
    return dict(sorted(found.items()))


def _link(rows: Collection[Row], column: str, name: str, known: dict[int, Row]) -> None:
    for row in rows:
        if (wanted := getattr(row, column)) is not None:
            if wanted not in known:
                raise row.fault(f"“{column}” is {wanted}, and nothing in “{name}” has that id")
            setattr(row, column, known[wanted])


def explain(error: ValueError) -> str:
    if not isinstance(error, pydantic.ValidationError):
        return str(error)
    first = error.errors()[0]
    place = f" at {'.'.join(map(str, first['loc']))[:80]}" if first["loc"] else ""
    return f"is wrong{place}. {first['msg'].removeprefix('Value error, ')[:300]}"


def _reader(table: Table, field: Field) -> Reader:
    reader = _value_reader(table, field)
    choices = [choice for choice, _ in field.flatchoices]

    def read_one(value: Any) -> Any:
        if value is None and (field.null or field in PLAIN_IDS):
            return None
        if choices and value not in choices and not (field.blank and value == ""):
            raise ValueError(f"must be one of: {', '.join(map(str, choices))}")
        return reader(value)

    return read_one


def _value_reader(table: Table, field: Field) -> Reader:
    if target(field):
        return partial(_exactly, int)
    if isinstance(field, models.JSONField):
        return partial(shaped, _adapter(f"{table.name}.{field.name}"))
    if isinstance(field, models.BooleanField):
        return partial(_exactly, bool)
    if isinstance(field, models.IntegerField):
        # SQLite would store more, but the site may move to PostgreSQL.
        return partial(
            _within, *BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
        )
    if isinstance(field, models.CharField | models.TextField):
        return partial(_text, field.max_length or LONGEST_TEXT)
    return partial(_spelt, field)


@cache
def _adapter(name: str) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(SHAPES[name])


def shaped(adapter: pydantic.TypeAdapter[Any], value: Any) -> Any:
    """The value is stored as it came, so nothing may be taken for what it only resembles."""
    adapter.validate_json(json.dumps(value), strict=True)
    return value


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        words = {int: "a whole number", bool: "true or false", str: "text"}
        raise ValueError(f"must be {words[kind]}")
    return value


def _within(least: int, most: int, value: Any) -> Any:
    if not least <= _exactly(int, value) <= most:
        raise ValueError(f"must be from {least:,} to {most:,}")
    return value


def _text(longest: int, value: Any) -> Any:
    if len(_exactly(str, value)) > longest:
        raise ValueError(f"is longer than {longest:,} characters")
    return value


def _spelt(field: Field, value: Any) -> Any:
    """Dates, times and whatever else JSON can only give as text."""
    try:
        parsed = field.to_python(_exactly(str, value))
    except ValidationError:
        raise ValueError(f"cannot be read: “{value[:40]}”") from None
    if isinstance(parsed, datetime) and (parsed.tzinfo is None or parsed.year not in YEARS):
        raise ValueError("must be a time such as 2027-01-07T19:00:00+00:00")
    if isinstance(parsed, time) and parsed.tzinfo:
        raise ValueError("must be a time of day such as 19:00:00")
    return parsed


def _rules(data: Any) -> Ruleset:
    if not isinstance(data, dict) or data.get("slug") not in list(catalogue.RULESETS):
        raise ValueError(
            f"must be rules of a game that this site has: {', '.join(catalogue.RULESETS)}"
        )
    try:
        return catalogue.parse(data)
    except (Refusal, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"is wrong. {error}") from None
