"""JSON and XML as nested records, whose faults are reported with their place."""

import html
import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from gangs.readers import limits, values
from gangs.readers.limits import refusal

T = TypeVar("T")

AGAIN = "Download it again, and upload it unchanged."


class Record:
    """An object in a file. Those inside it share its list of warnings."""

    def __init__(self, data: object, place: str, warnings: list[str], escaped: bool) -> None:
        if not isinstance(data, dict):
            raise refusal(f"{place} is not laid out as expected. {AGAIN}")
        self.data: dict[str, object] = data
        self.place = place
        self.warnings = warnings
        self.escaped = escaped

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.place}: {message}.")

    def text(self, key: str) -> str:
        if (value := self.data.get(key)) is None:
            return ""
        if isinstance(value, dict | list):
            raise refusal(f"{self.place} has several values for {key}. {AGAIN}")
        text = values.spelled(value) if isinstance(value, Decimal) else str(value)
        limits.CELL.check(len(text), f"{self.place}: {key}")
        if self.escaped and "&" in text:
            # Only whole entities: html.unescape alone would make "Cut&not" into "Cut¬".
            text = re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity[0]), text)
        return values.clean(text)

    def get(self, key: str, read: Callable[[str], T]) -> T | None:
        """None if it is absent, or unreadable, which is warned of."""
        text = self.text(key)
        try:
            return None if values.is_blank(text) else read(text)
        except values.Unreadable as fault:
            self.warn(f"{key} {fault}, so it is left out")
            return None

    def need(self, key: str, read: Callable[[str], T]) -> T:
        if not (text := self.text(key)):
            raise refusal(f"{self.place} has no {key}. {AGAIN}")
        try:
            return read(text)
        except values.Unreadable as fault:
            raise refusal(f"{self.place}: {key} {fault}.") from None

    def name(self, *keys: str) -> str:
        """The first of these that is given."""
        return next((self.need(key, values.name) for key in keys if self.text(key)), "")

    def figures(self, *keys: str) -> dict[str, int]:
        stated = {key: self.get(key, values.balance) for key in keys}
        return {key: figure for key, figure in stated.items() if figure is not None}

    def child(self, key: str) -> "Record":
        place = f"{self.place}: {key}"
        return Record(self.data.get(key) or {}, place, self.warnings, self.escaped)

    def each(self, key: str, limit: limits.Limit = limits.ENTRIES) -> Iterator["Record"]:
        """A list's entries. One that is only text becomes a record with that name."""
        entries = self.data.get(key) or []
        if isinstance(entries, dict) and all(index.isdigit() for index in entries):
            entries = list(entries.values())  # PHP writes a list with a gap as an object.
        if not isinstance(entries, list):
            entries = [entries]
        limit.check(len(entries), f"{self.place}: {key}")
        for index, entry in enumerate(entries, 1):
            if entry is not None and entry != "":
                data = {"name": entry} if isinstance(entry, str) else entry
                yield Record(data, f"{self.place}, {key} {index}", self.warnings, self.escaped)


def from_json(text: str) -> object:
    # Counting marks overstates the values a little, and costs nothing next to parsing them.
    limits.VALUES.check(text.count(",") + text.count("[") + text.count("{"))
    try:
        data: object = json.loads(
            text,
            strict=False,
            parse_int=Decimal,
            parse_float=Decimal,
            parse_constant=str,
            object_pairs_hook=_object,
        )
    except json.JSONDecodeError as fault:
        near = text[max(0, fault.pos - 20) : fault.pos + 20]
        where = f"is damaged on line {fault.lineno}, near {values.quoted(near)}"
        cut = fault.pos >= len(text.rstrip()) or fault.msg.startswith("Unterminated")
        raise refusal(f"The JSON {'stops before its end' if cut else where}. {AGAIN}") from None
    except InvalidOperation:
        raise refusal(f"The JSON holds a number that is too large to read. {AGAIN}") from None
    except RecursionError:
        raise limits.NESTING.passed() from None
    _check_nesting(data, 1)
    return data


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data: dict[str, object] = {}
    for key, value in pairs:
        if data.setdefault(key.strip().lower(), value) != value:
            raise refusal(f"The file gives two values for {values.quoted(key)}. {AGAIN}")
    return data


def _check_nesting(data: object, depth: int) -> None:
    if isinstance(data, dict | list):
        limits.NESTING.check(depth)
        for child in data.values() if isinstance(data, dict) else data:
            _check_nesting(child, depth + 1)


def count_elements(xml: bytes) -> int:
    return xml.count(b"<") - xml.count(b"</")


def from_xml(text: str, lists: frozenset[str]) -> object:
    """The root's content, shaped as JSON would be. `lists` names the elements that are lists."""
    limits.ELEMENTS.check(count_elements(text.encode()))
    try:
        return _content(ElementTree.fromstring(text.lstrip()), lists, 1)
    except DefusedXmlException:
        raise refusal(f"The XML declares entities, which are not read. {AGAIN}") from None
    except ParseError as fault:
        line = fault.position[0] + text.removesuffix(text.lstrip()).count("\n")
        near = "".join(text.split("\n")[line - 1 : line]).strip()
        where = f"on line {line}" + (f", near {values.quoted(near)}" if near else "")
        raise refusal(f"The XML is damaged or cut short {where}. {AGAIN}") from None


def _content(element: Element, lists: frozenset[str], depth: int) -> object:
    limits.NESTING.check(depth)
    if not len(element):
        return (element.text or "").strip()
    children = [(_tag(child), _content(child, lists, depth + 1)) for child in element]
    return [content for _, content in children] if _tag(element) in lists else _object(children)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
