"""Keeping play within a campaign file's limits on values and characters.

Measuring a campaign reads all of it. So a measurement leaves a `file_allowance`: the characters
that may be written before any limit could be reached. It is measured again when they are used up.
"""

import json
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any

from django.db import models
from django.db.models import Value
from django.db.models.functions import Cast, Coalesce, Length, Replace
from django.utils.translation import gettext

from campaigns.locking import Write
from campaigns.models import Campaign, Picture, RulesSnapshot
from campaigns.transfer import outline, parsing
from campaigns.transfer.reading import LONGEST_TEXT
from campaigns.transfer.tables import HISTORY, PEOPLE, RULES, SHARED, TABLES, Field
from campaigns.transfer.totals import ANY_CAMPAIGN, Rows, Totals
from rules.errors import Conflict, Invalid

FIELD = 64
"""The most characters in a field's name with its punctuation, and a number or a time."""
ESCAPED = 6
"""The most characters in which JSON spells one."""
PERSON = 2 * FIELD + 150 * ESCAPED
EMPTY = Value("", models.TextField())

JSON_FIELDS = {
    table.model._meta.db_table: sum(isinstance(each, models.JSONField) for each in table.fields)
    for table in TABLES
} | {RulesSnapshot._meta.db_table: 1}

LONGEST_TEXTS = {
    table.model._meta.db_table: max(
        [LONGEST_TEXT, *(getattr(each, "max_length", 0) or 0 for each in table.fields)]
    )
    for table in TABLES
    if not any(isinstance(table.model._meta.get_field(f), models.TextField) for f in table.without)
}
"""A statement's values come without their columns, and a text that stays behind has no limit."""

SUSPECT = re.compile(r"\d{13}|\de\+|\\u(0000|d[89a-f])|NaN|Infinity")
"""JSON with none of this, and few brackets, is within the limits without being parsed."""


def require_within_bulk(write: Write) -> None:
    campaign = write.campaign
    if write.erases:
        return
    written = sum(
        rows * _size(value, table)
        for table, values, rows in write.written
        if table in JSON_FIELDS
        for value in values
    )
    if not written:
        return
    allowance = campaign.file_allowance - written
    if allowance < 0 or write.changes_rules:
        allowance = _allowance(campaign, write.is_job)
    campaign.file_allowance = allowance
    Campaign.objects.filter(pk=campaign.pk).update(file_allowance=allowance)


def _size(value: Any, table: str) -> int:
    """The most characters that it adds to the file. One that no file may hold is refused."""
    if isinstance(value, list | tuple):
        # PostgreSQL is given many new rows as an array for each column.
        return sum(_size(each, table) for each in value)
    if hasattr(value, "obj") and not isinstance(value, memoryview):
        value = value.obj  # psycopg's wrappers.
        value = value if isinstance(value, bytes | memoryview) else json.dumps(value, default=str)
    if isinstance(value, int) and abs(value) > parsing.LARGEST_NUMBER:
        raise _unkeepable(parsing.number_too_large())
    if isinstance(value, bytes | memoryview):
        return FIELD + len(value) * 4 // 3
    if not isinstance(value, str):
        return FIELD
    if JSON_FIELDS[table] and value.startswith(("[", "{")):
        _check_json(value, JSON_FIELDS[table])
    elif len(value) > (longest := LONGEST_TEXTS.get(table, len(value))):
        message = gettext("A text has at most %(most)s characters.")
        raise Invalid(message % {"most": f"{longest:,}"})
    return FIELD + len(json.dumps(value))


def _check_json(text: str, fields: int) -> None:
    """Each of a row's fields of JSON may take an equal share of nine tenths of the row."""
    brackets = text.count("[") + text.count("{")
    if len(text) < LONGEST_TEXT and brackets < parsing.DEEPEST - 3 and not SUSPECT.search(text):
        return
    try:
        json.loads(text)
    except ValueError:
        return  # Somebody's words, which happen to begin with a bracket.
    parser = parsing.Parser(BytesIO(f'{{"":[{{"":{text}}}]}}'.encode()))
    try:
        for _, rows in parser.members():
            deque(rows, maxlen=0)
    except Invalid as refusal:
        raise _unkeepable(refusal) from None
    for count, most in ((parser.values, parsing.MOST_ROW_VALUES), (len(text), parsing.LONGEST_ROW)):
        if count * fields > most * 9 // 10:
            raise Invalid(gettext("That is too much to keep in one place."))


def _unkeepable(cause: Invalid) -> Invalid:
    message = gettext("That cannot be kept, since the campaign's file could not hold it.")
    return Invalid(f"{message} {cause.message}")


def _allowance(campaign: Campaign, is_job: bool) -> int:
    """People stop at nine tenths of each limit, which leaves the jobs room to end the campaign."""
    sizes = dict(measure(campaign))
    state = [size for name, size in sizes.items() if name not in HISTORY]
    text = [size for name, size in sizes.items() if name != "pictures"]
    room = []
    # A value takes two characters at least.
    for count, most, characters in (
        (sum(values for values, _ in sizes.values()), outline.MOST_VALUES, 2),
        (sum(values for values, _ in state), outline.MOST_STATE_VALUES, 2),
        (sum(length for _, length in text), outline.LARGEST_WITHOUT_PICTURES, 1),
        (sum(length for _, length in state), outline.LARGEST_STATE, 1),
    ):
        # An import counts characters by the chunk, so even the jobs stay clear of the limit.
        if count > most * (19 if is_job else 18) // 20:
            raise Conflict(
                gettext("This campaign holds as much as its file can. Carry on in a new one.")
            )
        room.append((most * 18 // 20 - count) * characters)
    return max(0, min(room))


def measure(campaign: Campaign) -> Iterator[tuple[str, tuple[int, int]]]:
    """For each list, no fewer values and characters than its file has. Photos' data is left out."""
    for name, (values, length) in _measuring().of(campaign).items():
        yield name, (int(values), int(length))
    yield PEOPLE, (3 * SHARED[PEOPLE], PERSON * SHARED[PEOPLE])


@cache
def _measuring() -> Totals:
    lists, pinned = {}, models.Q()
    for table in TABLES:
        rows = table.of(ANY_CAMPAIGN)
        fields = [f for f in table.fields if (table.model, f.name) != (Picture, "data")]
        lists[table.name] = _sizes(rows, fields, len(table.fields))
        for field in (f for f in table.fields if f.related_model is RulesSnapshot):
            pinned |= models.Q(pk__in=rows.order_by().values(field.name))
    data = RulesSnapshot._meta.get_field("data")
    lists[RULES] = _sizes(RulesSnapshot.objects.filter(pinned), [data], 1)
    return Totals(lists, "COALESCE(SUM(row_values), 0), COALESCE(SUM(row_length), 0)")


def _sizes(rows: Rows, fields: list[Field], width: int) -> Rows:
    values: Any = Value(width + 2)
    length: Any = Value((width + 1) * FIELD)
    for field in fields:
        if isinstance(field, models.JSONField):
            text = Coalesce(Cast(field.name, models.TextField()), EMPTY)
            bare: Any = text
            # Each value inside it follows one of these marks.
            for mark in ",[{":
                bare = Replace(bare, Value(mark, models.TextField()), EMPTY)
            values += Length(text) - Length(bare)
            length += Length(text)
        elif isinstance(field, models.CharField | models.TextField):
            length += Coalesce(Length(field.name), 0) * ESCAPED
        elif isinstance(field, models.BinaryField):
            length += Length(field.name) * 4 / 3
    return rows.values(row_values=values, row_length=length)
