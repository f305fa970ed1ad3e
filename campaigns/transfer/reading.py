"""From plain data to rows whose fields, choices and references are all in order."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, time
from functools import cache, partial
from typing import IO, Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from campaigns.transfer.parsing import Parser, refuse
from campaigns.transfer.rows import RowList, Rows, fault
from campaigns.transfer.shapes import SHAPES
from campaigns.transfer.tables import (
    CAMPAIGN,
    PEOPLE,
    PLAIN_IDS,
    RULES,
    TABLES,
    Field,
    Table,
    target,
)
from rules.data.schema import Ruleset
from rules.errors import Refusal
from rules.games import catalogue

LONGEST_TEXT = 20_000
YEARS = range(1990, 2990)

Reader = Callable[[Any], Any]


def read(file: IO[bytes], encoding: str, spool: IO[bytes]) -> Rows:
    """The second pass, over a file whose outline has been checked."""
    readers: dict[str, dict[str, Reader]] = {
        table.name: {field.name: _reader(table, field) for field in table.fields}
        for table in TABLES
    }
    readers |= {PEOPLE: {"name": partial(_text, 150)}, RULES: {"data": _rules}}
    found = {name: RowList(name, spool) for name in readers}
    defaults = {
        table.name: {
            field.name: field.get_default()
            for field in table.fields
            if field.name in table.optional
        }
        for table in TABLES
    }
    for name, value in Parser(file, encoding).members():
        if name in found:
            supplied = value if isinstance(value, Iterator) else [value]
            _fill(found[name], supplied, readers[name], defaults.get(name, {}))
    if not found[CAMPAIGN.name]:
        raise refuse("The file has no “campaign”.")
    for table in TABLES:
        rows = found[table.name]
        rows.references = {f.name: found[other] for f in table.fields if (other := target(f))}
        _check_references(rows)
    return found


def _fill(
    rows: RowList, supplied: Iterable[Any], columns: dict[str, Reader], defaults: dict[str, Any]
) -> None:
    columns = {"id": partial(_exactly, int)} | columns
    for position, values in enumerate(supplied, 1):
        if not isinstance(values, dict):
            raise fault(rows.name, position, "it must be an object")
        row = defaults | values
        if missing := columns.keys() - row.keys():
            raise fault(rows.name, position, f"it has no “{min(missing)}”")
        if unknown := row.keys() - columns.keys():
            cause = f"it has “{min(unknown)[:40]}”, which this Turfbook does not know"
            raise fault(rows.name, position, cause)
        for column, value in values.items():
            try:
                row[column] = columns[column](value)
            except ValueError as error:
                raise fault(rows.name, position, f"“{column}” {explain(error)}") from None
        if values["id"] in rows.offsets:
            raise fault(rows.name, position, f"another row has the id {values['id']}")
        rows.add(row)


def _check_references(rows: RowList) -> None:
    for row in rows:
        for column, other in rows.references.items():
            if (wanted := row.values[column]) is not None and wanted not in other.offsets:
                raise row.fault(
                    f"“{column}” is {wanted}, and nothing in “{other.name}” has that id"
                )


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
        return partial(check_shape, _adapter(f"{table.name}.{field.name}"))
    if isinstance(field, models.BooleanField):
        return partial(_exactly, bool)
    if isinstance(field, models.IntegerField):
        # SQLite would store more, but the site may move to PostgreSQL.
        return partial(
            _within, *BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
        )
    if isinstance(field, models.CharField | models.TextField):
        return partial(_text, field.max_length or LONGEST_TEXT)
    if isinstance(field, models.BinaryField):
        return _base64
    return partial(_from_text, field)


@cache
def _adapter(name: str) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(SHAPES[name])


def check_shape(adapter: pydantic.TypeAdapter[Any], value: Any) -> Any:
    """Validation is strict, because the value is stored as it came and is not converted."""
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


def _base64(value: Any) -> bytes:
    text = _exactly(str, value)
    try:
        return base64.b64decode(text)
    except ValueError:
        raise ValueError("must be Base64") from None


def _from_text(field: Field, value: Any) -> Any:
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
    if not isinstance(data, dict) or data.get("slug") not in list(catalogue.GAMES):
        raise ValueError(
            f"must be rules of a game that this site has: {', '.join(catalogue.GAMES)}"
        )
    try:
        return catalogue.parse(data)
    except (Refusal, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"is wrong. {error}") from None
