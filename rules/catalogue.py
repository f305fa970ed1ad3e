"""The games and formats that Turfbook knows."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.format import Format
from rules.necromunda.content import Necromunda
from rules.necromunda.turf_war import TurfWar
from rules.schema import Ruleset

FORMATS: dict[str, Format] = {format.slug: format for format in (TurfWar(),)}

RULESETS: dict[str, tuple[str, type[Ruleset]]] = {
    "necromunda-2017": ("rules.necromunda", Necromunda),
}
"""Each ruleset's package, whose `data` folder holds its tables, and the model they must fit."""


def parse(data: dict[str, Any]) -> Ruleset:
    return RULESETS[data["slug"]][1].model_validate(data)


@cache
def built_in(slug: str) -> Ruleset:
    """Read a ruleset's TOML files in name order. A list may continue over several files."""
    data: dict[str, Any] = {}
    folder = files(RULESETS[slug][0]) / "data"
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        for key, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            data[key] = data[key] + value if key in data else value
    return parse(data)
