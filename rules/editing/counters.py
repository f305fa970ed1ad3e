"""Corrects the faults that the editor would refuse, in the counters of a pack or of old rules."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from rules.data.layers import Data, key_of
from rules.data.schema import Ruleset
from rules.editing.amending import RESERVED_COUNTERS, amend
from rules.editing.shapes import Shape, shape_of


def fit_counters(layer: Data, rules: Ruleset) -> Data:
    """Rename counters whose slugs are reserved, and raise any start that is below its floor."""
    if not key_of("counters", layer.get("counters")):
        return layer
    records = {record["slug"]: record for record in layer["counters"]}
    amended = amend(rules, layer).counter
    renamed = {}
    for slug in (s for s in RESERVED_COUNTERS if s in records and s not in rules.counter):
        # One of the same name is this counter, from an earlier upload.
        renamed[slug] = next(
            free
            for free in _own_slugs(slug)
            if free not in records and amended.get(free, amended[slug]).name == amended[slug].name
        )
    counters = []
    for slug, record in records.items():
        start, floor = amended[slug].start, amended[slug].floor
        raised = {"start": floor} if floor is not None and start < floor else {}
        counters.append(record | raised | {"slug": renamed.get(slug, slug)})
    return dict(_repointed(shape_of(type(rules)), layer, renamed), counters=counters)


def clashing(rules: Ruleset, base: Ruleset) -> dict[str, str]:
    """The house counters that the first release let take a reserved slug, and a free one each."""
    return {
        slug: next(free for free in _own_slugs(slug) if free not in rules.counter)
        for slug in RESERVED_COUNTERS
        if slug in rules.counter and slug not in base.counter
    }


def rename(rules: Ruleset, renamed: dict[str, str]) -> Ruleset:
    data = _repointed(shape_of(type(rules)), rules.model_dump(mode="json"), renamed)
    for record in data["counters"]:
        record["slug"] = renamed.get(record["slug"], record["slug"])
    return type(rules).model_validate(data)


def _own_slugs(slug: str) -> Iterator[str]:
    return (f"own-{slug}-{n}" if n > 1 else f"own-{slug}" for n in count(1))


def _repointed(shape: Shape | None, value: Any, renamed: dict[str, str]) -> Any:
    if shape is None:
        return value
    if isinstance(value, str):
        return renamed.get(value, value) if shape.wording.get("picks") == "counters" else value
    if isinstance(value, list):
        return [_repointed(shape.inner, row, renamed) for row in value]
    if not isinstance(value, dict):
        return value
    if shape.kind == "maybe":
        return _repointed(shape.item, value, renamed)
    if shape.kind == "pairs":
        return {k: _repointed(shape.item.fields["value"], v, renamed) for k, v in value.items()}
    fields = shape.variant(value).fields
    return {name: _repointed(fields.get(name), held, renamed) for name, held in value.items()}
