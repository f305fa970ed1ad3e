"""What turns one ruleset into another: as a layer, and as changes that a person can read."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rules.data.layers import UNSET, Data, overlay
from rules.data.schema import Ruleset
from rules.editing.glossary import Glossary
from rules.editing.shapes import Section, Shape, sections, shape_of


def difference(old: Ruleset, new: Ruleset, terse: bool = False) -> Data:
    """A record that the new one lacks is hidden. A `terse` layer has no defaults and no nulls."""
    before, after = (rules.model_dump(mode="json") for rules in (old, new))
    return _between(shape_of(type(new)), before, after, terse, top=True)


def _between(group: Shape, old: Data, new: Data, terse: bool, top: bool = False) -> Data:
    layer: Data = {}
    for name, shape in group.fields.items():
        if old[name] == new[name]:
            continue
        if shape.key or (top and shape.kind == "group"):
            compare = _records if shape.key else _between
            if part := compare(shape, old[name], new[name], terse):
                layer[name] = part
        elif terse and new[name] is None:
            layer.setdefault(UNSET, []).append(name)
        else:
            layer[name] = _terse(shape, new[name]) if terse else new[name]
    return layer


def _records(rows: Shape, old: Any, new: Any, terse: bool) -> list[Data]:
    key, found = rows.key, []
    before = {record[key]: record for record in old}
    for record in new:
        if (was := before.pop(record[key], None)) is None:
            found.append({key: record[key]} | (_terse(rows.item, record) if terse else record))
        elif changed := _between(rows.item, was, record, terse):
            found.append({key: record[key]} | changed)
    gone = [name for name, record in before.items() if record.get("hidden") is False]
    return found + [{key: name, "hidden": True} for name in gone]


def _terse(shape: Shape, value: Any) -> Any:
    if shape.kind == "maybe":
        return _terse(shape.item, value)
    if shape.kind == "list":
        return [_terse(shape.item, row) for row in value]
    if shape.kind == "pairs":
        return {key: _terse(shape.item.fields["value"], held) for key, held in value.items()}
    if not shape.fields:
        return value
    fields = shape.variant(value).fields
    changed = [name for name in fields if value[name] != fields[name].default]
    unset = [name for name in changed if value[name] is None]
    kept = {name: _terse(fields[name], value[name]) for name in changed if name not in unset}
    return kept | ({UNSET: unset} if unset else {})


def missing_records(old: Ruleset, new: Ruleset) -> Data:
    """A layer of the new ruleset's records that the old one has not got, each hidden."""

    def visit(group: Shape, had: Data, has: Data) -> Data:
        layer: Data = {}
        for name, shape in group.fields.items():
            if had[name] == has[name]:
                continue
            if key := shape.key:
                known = {record[key]: record for record in had[name]}
                layer[name] = [
                    {key: record[key]} | visit(shape.item, known[record[key]], record)
                    if record[key] in known
                    else record | ({"hidden": True} if "hidden" in record else {})
                    for record in has[name]
                ]
            elif shape.kind == "group":
                layer[name] = had[name] | visit(shape, had[name], has[name])
        return layer

    return visit(shape_of(type(old)), old.model_dump(mode="json"), new.model_dump(mode="json"))


@dataclass(frozen=True)
class Entry:
    """What happens to one record, or to a section that has none."""

    section: Section
    key: str
    title: str
    verb: str
    lines: list[str]
    layer: Data
    moves_a_roll: bool = False

    @property
    def is_new(self) -> bool:
        return self.verb.startswith("Added")


@dataclass(frozen=True)
class Change:
    """Entries that stand or fall together, such as a new item and its price."""

    entries: list[Entry]

    @property
    def layer(self) -> Data:
        merged: Data = {}
        for entry in self.entries:
            merged = overlay(merged, entry.layer, keep=True)
        return merged

    @property
    def long_entries(self) -> list[Entry]:
        """Those shown folded. A new record that only supports the first is folded sooner."""
        return [
            entry
            for position, entry in enumerate(self.entries)
            if len(entry.lines) > (3 if entry.is_new and position > 0 else 8)
        ]

    @property
    def id(self) -> str:
        return digest([entry.layer for entry in self.entries])

    @property
    def is_unseen(self) -> bool:
        """It only adds what nobody is offered, as an imported gang's own gear is."""
        is_added = all(entry.is_new for entry in self.entries)
        return is_added and self.entries[0].verb == "Added, hidden"


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def changes(old: Ruleset, new: Ruleset) -> list[Change]:
    before, glossary = old.model_dump(mode="json"), Glossary(new)
    entries = [
        entry
        for section in sections(type(new)).values()
        for entry in _entries(glossary, section, section.within(before))
    ]
    return [Change(together) for together in _grouped(entries)]


def _entries(glossary: Glossary, section: Section, old: Any) -> Iterator[Entry]:
    shape, new = section.shape, section.within(glossary.data)
    if shape.kind == "group":
        if changed := _between(shape, old, new, terse=False):
            lines = list(_lines(glossary, shape, old, new))
            yield Entry(section, "", shape.label, "Changed", lines, section.layer(changed))
    elif not (key := shape.key):
        if old != new:
            lines = list(_row_lines(glossary, shape, old, new, {}))
            yield Entry(section, "", shape.label, "Changed", lines, section.layer(new))
    else:
        was, now = ({record[key]: record for record in rows} for rows in (old, new))
        for part in _records(shape, old, new, terse=False):
            name = part[key]
            record = now.get(name) or was[name] | part
            if name not in was:
                verb = "Added, hidden" if record.get("hidden") else "Added"
                lines = _added(glossary, shape, record)
            else:
                verbs = {True: "Hidden", False: "Back on offer", None: "Changed"}
                verb = verbs[part.get("hidden")]
                lines = list(_lines(glossary, shape.item, was[name] | {"hidden": None}, record))
            rolls = record.get("roll", "0") != "0" or "roll" in was.get(name, ())
            moves = (
                rolls
                and bool({"roll", "hidden"} & part.keys())
                and ("roll" in part or not shape.wording.get("rerolls"))
            )
            title = glossary.title(shape, record)
            yield Entry(section, name, title, verb, lines, section.layer([part]), moves)


def _added(glossary: Glossary, rows: Shape, record: Data) -> list[str]:
    """The rows of a list inside it have a line each."""
    fields = rows.item.fields
    long = [n for n, shape in fields.items() if shape.kind == "list" and not shape.item.is_scalar]
    lines = glossary.facts(rows.item, record, record, (rows.key, "name", "hidden", *long))
    for name in (name for name in long if record[name] != fields[name].default):
        shape = fields[name]
        lines += [f"{shape.label}: {glossary.row(shape, row, record)}" for row in record[name]]
    return lines


def _lines(
    glossary: Glossary, group: Shape, old: Data, new: Data, record: Data | None = None
) -> Iterator[str]:
    record = record or new
    for name, shape in group.fields.items():
        was, now = old[name], new[name]
        if was == now or (name == "hidden" and was is None):
            continue
        if name == "hidden":
            yield "hidden" if now else "back on offer"
            continue
        if shape.kind == "list" and not shape.item.is_scalar:
            inner = _row_lines(glossary, shape, was, now, record)
        elif shape.kind in ("group", "maybe") and isinstance(was, dict) and isinstance(now, dict):
            inner = _lines(glossary, shape.inner or shape, was, now, record)
        else:
            yield f"{shape.label}: {_from_to(glossary, shape, was, now, record)}"
            continue
        yield from (f"{shape.label}, {line}" for line in inner)


def _from_to(glossary: Glossary, shape: Shape, was: Any, now: Any, record: Data) -> str:
    if shape.kind == "pairs":
        same = {key for key in was if key in now and was[key] == now[key]}
        was, now = ({k: v for k, v in pairs.items() if k not in same} for pairs in (was, now))
    return f"{glossary.words(shape, was, record)} → {glossary.words(shape, now, record)}"


def _row_lines(
    glossary: Glossary, rows: Shape, old: list[Any], new: list[Any], record: Data
) -> Iterator[str]:
    """A row is taken to be changed, and not replaced, when it keeps its name."""

    def name(row: Any) -> str:
        return str(row[rows.key]) if rows.key else glossary.title(rows, row)

    gone, come = _without(old, new), _without(new, old)
    for row in come:
        was = next((each for each in gone if name(each) == name(row)), None)
        if was is None or rows.item.kind not in ("group", "pairs"):
            yield f"added: {glossary.row(rows, row, record)}"
            continue
        gone.remove(was)
        if rows.item.kind == "pairs":
            yield f"changed: {_from_to(glossary, rows.item, was, row, record)}"
        else:
            text = " · ".join(_lines(glossary, rows.item, was, row, record))
            yield f"{glossary.title(rows, row) or 'changed'}: {text}"
    yield from (f"removed: {glossary.row(rows, row, record)}" for row in gone)
    if not (gone or come):
        yield "in another order"


def _without(rows: list[Any], others: list[Any]) -> list[Any]:
    left = list(rows)
    for row in others:
        if row in left:
            left.remove(row)
    return left


def _mentions(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _mentions(part)


def _grouped(entries: list[Entry]) -> list[list[Entry]]:
    """Group a new record with whatever names it, and a table's changed rolls with each other."""
    added = {entry.key for entry in entries if entry.is_new and entry.section.shape.key == "slug"}
    parent, first = list(range(len(entries))), dict[object, int]()

    def find(n: int) -> int:
        while parent[n] != n:
            parent[n] = n = parent[parent[n]]
        return n

    for n, entry in enumerate(entries):
        rolls = [entry.section.path] if entry.moves_a_roll else []
        for tie in (*added.intersection(_mentions(entry.layer)), *rolls):
            parent[find(n)] = find(first.setdefault(tie, n))
    groups: dict[int, list[Entry]] = {}
    for n, entry in enumerate(entries):
        groups.setdefault(find(n), []).append(entry)
    return list(groups.values())
