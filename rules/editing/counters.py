"""Making a pack's counters fit, where the editor would send their author back to the form."""

from itertools import count
from typing import Any

from rules.data.layers import Data, key_of
from rules.data.schema import Ruleset
from rules.editing.amending import RESERVED_COUNTERS, amend
from rules.editing.shapes import Shape, shape_of


def fit_counters(layer: Data, rules: Ruleset) -> Data:
    """No counter that it adds hides a worked-out figure, and none starts below its floor."""
    if not key_of("counters", layer.get("counters")):
        return layer
    given = {record["slug"]: record for record in layer["counters"]}
    laid = amend(rules, layer).counter
    moved = {}
    for slug in (s for s in RESERVED_COUNTERS if s in given and s not in rules.counter):
        slugs = (f"own-{slug}" + f"-{n}" * (n > 1) for n in count(1))
        # One of the same name is this counter, from an earlier upload.
        moved[slug] = next(
            free
            for free in slugs
            if free not in given and laid.get(free, laid[slug]).name == laid[slug].name
        )
    counters = []
    for slug, record in given.items():
        start, floor = laid[slug].start, laid[slug].floor
        raised = {"start": floor} if floor is not None and start < floor else {}
        counters.append(record | raised | {"slug": moved.get(slug, slug)})
    return dict(_repointed(shape_of(type(rules)), layer, moved), counters=counters)


def _repointed(shape: Shape | None, value: Any, moved: dict[str, str]) -> Any:
    if shape is None:
        return value
    if isinstance(value, str):
        return moved.get(value, value) if shape.wording.get("picks") == "counters" else value
    if isinstance(value, list):
        return [_repointed(shape.inner, row, moved) for row in value]
    if not isinstance(value, dict):
        return value
    if shape.kind == "maybe":
        return _repointed(shape.item, value, moved)
    if shape.kind == "pairs":
        return {k: _repointed(shape.item.fields["value"], v, moved) for k, v in value.items()}
    fields = shape.variant(value).fields
    return {name: _repointed(fields.get(name), held, moved) for name, held in value.items()}
