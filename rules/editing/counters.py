"""Corrects the faults in a pack's counters that the editor would refuse."""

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
        slugs = (f"own-{slug}-{n}" if n > 1 else f"own-{slug}" for n in count(1))
        # One of the same name is this counter, from an earlier upload.
        renamed[slug] = next(
            free
            for free in slugs
            if free not in records and amended.get(free, amended[slug]).name == amended[slug].name
        )
    counters = []
    for slug, record in records.items():
        start, floor = amended[slug].start, amended[slug].floor
        raised = {"start": floor} if floor is not None and start < floor else {}
        counters.append(record | raised | {"slug": renamed.get(slug, slug)})
    return dict(_repointed(shape_of(type(rules)), layer, renamed), counters=counters)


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
