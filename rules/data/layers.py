"""Laying rule data over rule data: a format's over its game's, and a club's over both."""

from typing import Any

from rules.errors import Invalid

Data = dict[str, Any]
KEYS = {"gang_lists": "house", "trading_post": "item", "equipment": "item"}
"""The field that identifies a record in each of these lists. Other lists use `slug`."""
UNSET = "unset"
"""Lists a record's fields that have no value, since TOML has no word for that."""


def key_of(name: str, value: object) -> str | None:
    """The field that names each record, if this is a list of named records."""
    key = KEYS.get(name, "slug")
    if not (value and isinstance(value, list)):
        return None
    return key if all(isinstance(r, dict) and isinstance(r.get(key), str) for r in value) else None


def overlay(data: Data, layer: Data, keep: bool = False) -> Data:
    """A layer's record changes the one of the same name, or is added. Anything else replaces.

    A list that the layer names in `replaces` is replaced whole. With `keep`, no named record can
    be dropped, so `replaces` has no effect.
    """
    if not keep:
        data = {name: v for name, v in data.items() if name not in layer.get("replaces", ())}
        layer = {name: value for name, value in layer.items() if name != "replaces"}
    parts = {
        name: _merged(data[name], part, keep)
        for name, part in layer.items()
        if isinstance(part, dict) and isinstance(data.get(name), dict)
    }
    return _merged(data, layer, keep) | parts


def _merged(record: Data, changes: Data, keep: bool) -> Data:
    merged = dict(record)
    for name, value in changes.items():
        if key := key_of(name, value):
            known = record[name] if key_of(name, record.get(name)) else ()
            records = {each[key]: each for each in known}
            for each in value:
                records[each[key]] = _merged(records.get(each[key], {}), each, keep)
            merged[name] = list(records.values())
        elif keep and (key := key_of(name, record.get(name))):
            if value != []:
                raise Invalid(f"“{name}” is a list of records, and each needs its “{key}”.")
        elif name == UNSET and isinstance(value, list):
            merged |= dict.fromkeys(map(str, value))
        else:
            merged[name] = value
    return merged
