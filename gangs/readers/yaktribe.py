"""YakTribe's gang exports, in JSON or XML according to the edition."""

from collections import Counter
from typing import Any

from gangs.readers import limits, records, sums, values
from gangs.readers.limits import refusal
from gangs.readers.records import Record
from rules.imports.statement import (
    JSON_EDITION,
    XML_EDITION,
    StatedFighter,
    StatedGang,
    StatedTerritory,
    Statement,
)

_PROFILE = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int")
_COUNTS = {"xp": "xp", "takedowns": "kills", "advancements": "advance_count"}
_CARD_LISTS = {"gear": "equipment", "skills": "skills", "injuries": "injuries"}
_LISTS = frozenset({"gangers", "territories", "gang_stash", "equipment", "skills", "injuries"})


def from_json(data: object) -> Statement:
    return _statement(data, "YakTribe gang", JSON_EDITION)


def from_xml(text: str) -> Statement:
    return _statement(records.from_xml(text, _LISTS), "YakTribe XML gang", XML_EDITION)


def _statement(data: object, source: str, ruleset: str) -> Statement:
    gang = Record(data, "The gang", [], escaped=True)
    name = gang.need("gang_name", values.name)
    if "gangers" not in gang.data:
        raise refusal(f"The gang has no list of gangers. {records.AGAIN}")
    figures = gang.figures("gang_rating", "credits", "reputation", "turf", "wealth", "meat")
    leanings = [(key, gang.name(key)) for key in ("alignment", "allegiance")]
    notes = [gang.text("gang_notes"), *(f"{k.title()}: {text}" for k, text in leanings if text)]
    stated = StatedGang(
        name=name,
        house=gang.name("gang_type"),
        source_id=f"yaktribe:{gang_id}" if (gang_id := gang.name("gang_id")) else "",
        figures={key.removeprefix("gang_"): figure for key, figure in figures.items()},
        fighters=_fighters(gang),
        stash=_things(gang, "stash") + _things(gang, "gang_stash"),
        lists_stash="stash" in gang.data or "gang_stash" in gang.data,
        territories=_territories(gang),
        notes="\n".join(filter(None, notes)),
    )
    if rackets := _things(gang, "campaign_rackets"):
        gang.warnings.append(f"Rackets are left out: {values.listed(rackets)}.")
    warnings = [*sums.mismatches(stated, ruleset == XML_EDITION), *gang.warnings]
    return Statement(source, [stated], warnings=warnings, ruleset=ruleset)


def _fighters(gang: Record) -> list[StatedFighter]:
    fighters: list[StatedFighter] = []
    for index, ganger in enumerate(gang.each("gangers", limits.FIGHTERS), 1):
        ganger.place = f"Fighter {index}"
        if not (name := ganger.name("name")):
            ganger.warn(f"there is no name, so they are called {ganger.place}")
        name = name or ganger.place
        ganger.place += f" ({name})"
        fighter = _fighter(ganger, name)
        if fighter.source_id and fighter in fighters:
            ganger.warn("they are listed twice, and read once")
        elif fighter.source_id and any(f.source_id == fighter.source_id for f in fighters):
            raise refusal(f"{ganger.place} has another fighter's id. {records.AGAIN}")
        else:
            fighters.append(fighter)
    return fighters


def _fighter(ganger: Record, name: str) -> StatedFighter:
    parts: dict[str, Any] = {part: ganger.get(key, values.number) for part, key in _COUNTS.items()}
    parts["status"] = ganger.get("status", values.status)
    parts |= {part: _things(ganger, key) for part, key in _CARD_LISTS.items() if key in ganger.data}
    given = {part: value for part, value in parts.items() if value is not None}
    unstated: dict[str, Any] = {part: [] for part in _CARD_LISTS}
    return StatedFighter(
        name=name,
        type=ganger.name("type"),
        cost=ganger.need("cost", values.number),
        source_id=ganger.name("ganger_id"),
        profile=ganger.figures(*_PROFILE),
        notes=ganger.text("notes"),
        given=list(given),
        **unstated | given,
    )


def _things(owner: Record, key: str) -> list[str]:
    things: list[str] = []
    for entry in owner.each(key):
        name = entry.name("name", "equipment_name")
        count = next((k for k in ("qty", "equipment_qty") if entry.text(k)), "")
        times = entry.need(count, values.number) if count else 1
        limits.ENTRIES.check(len(things) + times, f"{owner.place}: {key}")
        if name and values.is_blank(name):
            continue
        if name and times:
            things += [name] * times
        else:
            entry.warn(
                f"{f'the quantity of {name} is 0' if name else 'it has no name'}, so it is left out"
            )
    return things


def _territories(gang: Record) -> list[StatedTerritory]:
    """The campaign's list overlaps the gang's own, and a gang may hold two of a kind."""
    own, shared = _places(gang, "territories"), _places(gang, "campaign_territories")
    unmatched = Counter(place.name.casefold() for place in own)
    for place in shared:
        unmatched[place.name.casefold()] -= 1
        if unmatched[place.name.casefold()] < 0:
            own.append(place)
    return own


def _places(gang: Record, key: str) -> list[StatedTerritory]:
    places = []
    for entry in gang.each(key):
        if not (name := entry.name("name", "territory_name")):
            entry.warn("it has no name, so it is left out")
        elif not values.is_blank(name):
            places.append(StatedTerritory(name, entry.name("income", "territory_income")))
    return places
