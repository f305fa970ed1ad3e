"""The games and formats that Turfbook knows."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.data.layers import overlay
from rules.data.schema import Ruleset
from rules.formats.format import Format
from rules.formats.game import Game
from rules.games.cities_of_death.formats import CITIES_OF_DEATH
from rules.games.city_blocks.campaign import CityCampaign
from rules.games.classic.campaign import ClassicCampaign
from rules.games.data_driven.campaign import DATA_FORMATS
from rules.games.necromunda.formats import NECROMUNDA

FORMATS: dict[str, Format] = {
    format.slug: format
    for format in (*DATA_FORMATS, *NECROMUNDA, ClassicCampaign(), *CITIES_OF_DEATH, CityCampaign())
}
GAMES: dict[str, Game] = {format.game.slug: format.game for format in FORMATS.values()}


def parse(data: dict[str, Any]) -> Ruleset:
    game = GAMES[data["slug"]]
    return game.schema.model_validate(game.migrate(data, _tables(game.slug)))


@cache
def _tables(slug: str) -> dict[str, Any]:
    """Read a ruleset's TOML files in name order. A list may continue over several files."""
    data: dict[str, Any] = {}
    folder = files(GAMES[slug].package) / GAMES[slug].folder
    for path in sorted((p for p in folder.iterdir() if p.is_file()), key=lambda path: path.name):
        for key, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            data[key] = data[key] + value if key in data else value
    return data


@cache
def built_in(slug: str, *layers: str) -> Ruleset:
    data, folder = _tables(slug), files(GAMES[slug].package) / GAMES[slug].folder / "formats"
    for name in layers:
        data = overlay(data, tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8")))
    return parse(data)


def rules_for(format: Format) -> Ruleset:
    return built_in(format.game.slug, *format.layers)


FORMATS |= {format.slug: format.under(rules_for(format)) for format in DATA_FORMATS}
