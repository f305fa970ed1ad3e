"""Laying rule data over rule data: a format's over its game's, and a club's over both."""

from typing import Any

Data = dict[str, Any]
KEYS = {"gang_lists": "house", "trading_post": "item"}
"""What names a record in these lists. In any other, its slug does."""


def _key(name: str, value: object) -> str | None:
    key = KEYS.get(name, "slug")
    is_records = isinstance(value, list) and all(isinstance(r, dict) and key in r for r in value)
    return key if value and is_records else None


def overlay(data: Data, layer: Data) -> Data:
    """A layer's record changes the one of the same name, or is added. Anything else replaces.

    So does a list that the layer names in `replaces`.
    """
    merged = {name: value for name, value in data.items() if name not in layer.get("replaces", ())}
    for name, value in layer.items():
        if key := _key(name, value):
            records = {record[key]: record for record in merged.get(name, ())}
            for record in value:
                records[record[key]] = records.get(record[key], {}) | record
            merged[name] = list(records.values())
        elif name != "replaces":
            merged[name] = value
    return merged
