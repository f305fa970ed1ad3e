"""The games and formats that Turfbook knows."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.cities_of_death.content import CitiesOfDeath
from rules.cities_of_death.formats import CITIES_OF_DEATH
from rules.city_blocks.campaign import CityCampaign
from rules.city_blocks.content import CityBlocks
from rules.classic.campaign import ClassicCampaign
from rules.classic.content import Classic
from rules.editing.companions import Companion
from rules.format import Format
from rules.layers import overlay
from rules.necromunda import stored_rules
from rules.necromunda.companions import Pattern, Stockists
from rules.necromunda.content import Necromunda
from rules.necromunda.formats import NECROMUNDA
from rules.schema import Ruleset

FORMATS: dict[str, Format] = {
    format.slug: format
    for format in (*NECROMUNDA, ClassicCampaign(), *CITIES_OF_DEATH, CityCampaign())
}
RULESETS: dict[str, tuple[str, type[Ruleset]]] = {
    "necromunda-2017": ("rules.necromunda", Necromunda),
    "necromunda-1995": ("rules.classic", Classic),
    "cities-of-death": ("rules.cities_of_death", CitiesOfDeath),
    "city-blocks": ("rules.city_blocks", CityBlocks),
}
"""Each ruleset's package, whose `data` folder holds its tables, and the model they must fit."""
COMPANIONS: dict[tuple[type[Ruleset], str], type[Companion]] = {
    (Necromunda, "houses"): Pattern,
    (Necromunda, "items"): Stockists,
}


def companion(rules: Ruleset, section: str) -> type[Companion] | None:
    return COMPANIONS.get((type(rules), section))


def parse(data: dict[str, Any]) -> Ruleset:
    model = RULESETS[data["slug"]][1]
    if model is Necromunda:
        data = stored_rules.complete(data, _tables(data["slug"]))
    return model.model_validate(data)


@cache
def _tables(slug: str) -> dict[str, Any]:
    """Read a ruleset's TOML files in name order. A list may continue over several files."""
    data: dict[str, Any] = {}
    folder = files(RULESETS[slug][0]) / "data"
    for path in sorted((p for p in folder.iterdir() if p.is_file()), key=lambda path: path.name):
        for key, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            data[key] = data[key] + value if key in data else value
    return data


@cache
def built_in(slug: str, *layers: str) -> Ruleset:
    data, folder = _tables(slug), files(RULESETS[slug][0]) / "data" / "formats"
    for name in layers:
        data = overlay(data, tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8")))
    return parse(data)


def rules_for(format: Format) -> Ruleset:
    return built_in(format.ruleset, *format.layers)
