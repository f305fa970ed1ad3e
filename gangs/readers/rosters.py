"""A table of fighters: one gang's, or several gangs' under a Gang column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gangs.readers import limits, sums, titles, values
from gangs.readers.cells import Entry, row_name
from gangs.readers.gang_lists import gang_of
from gangs.readers.limits import refusal
from gangs.readers.sheets import Sheet
from rules.imports.statement import StatedFighter, StatedGang, Vocabulary

_LISTS = ("gear", "skills", "injuries")
_COUNTS = ("xp", "takedowns", "advancements", "battles")


def gangs(
    sheet: Sheet,
    rows: Sequence[Entry],
    mapping: Sequence[str],
    terms: Vocabulary,
    warnings: list[str],
) -> list[StatedGang]:
    groups = _by_gang(rows)
    limits.GANGS.check(len(groups), "The table")
    found = [_gang(name, own, terms) for name, own in groups]
    found = [gang for gang in found if gang.fighters or gang.stash]
    if len(found) != 1:
        warnings += map(titles.above_header, sheet.title)
        return found
    gang = _with_total(_with_title(found[0], sheet, warnings), sheet, mapping, warnings)
    warnings += sums.mismatches(gang)
    return [gang]


def _by_gang(rows: Sequence[Entry]) -> list[tuple[str, list[Entry]]]:
    """A gang's name runs down to the next one."""
    names = [row.get("gang", values.name) for row in rows]
    groups: dict[str, tuple[str, list[Entry]]] = {}
    current = next(filter(None, names), "")
    for name, row in zip(names, rows, strict=True):
        current = name or current
        groups.setdefault(current.casefold(), (current, []))[1].append(row)
    return list(groups.values())


def _gang(name: str, rows: Sequence[Entry], terms: Vocabulary) -> StatedGang:
    limits.FIGHTERS.check(sum("name" in row.fields for row in rows), "The table")
    fighters: list[StatedFighter] = []
    stashes: list[Entry] = []
    used: list[Entry] = []
    above = ""
    for row in rows:
        own = row.fields - {"gang", "house"}
        # Rosters often give each further weapon a row of its own.
        if above == "fighter" and own and own <= set(_LISTS):
            fighters[-1] = _continued(fighters[-1], row)
        elif _is_stash(row) or (above == "stash" and own == {"gear"}):
            stashes.append(row)
            used.append(row)
            above = "stash"
        else:
            above = ""
            with row.accounted():
                fighters.append(_fighter(row, terms))
                used.append(row)
                above = "fighter"
    return _with_stash(StatedGang(name, _house(used), fighters=fighters), stashes)


def _is_stash(row: Entry) -> bool:
    """A fighter who is called Stash has a type or a profile."""
    is_named = values.words(row.text("name")) in ("stash", "the stash", "gang stash")
    return is_named and row.fields <= {"gang", "house", "name", "cost", "gear", "notes"}


def _with_stash(gang: StatedGang, rows: Sequence[Entry]) -> StatedGang:
    """The figure beside the stash's gear is its value. With no gear, it is the gang's credits."""
    stash = [thing for row in rows for thing in row.things("gear")]
    costs = [cost for row in rows for _, cost in row.each("cost", values.number)]
    notes = "\n".join(filter(None, (row.text("notes") for row in rows)))
    if not stash:
        return replace(gang, figures={"credits": sum(costs)} if costs else {}, notes=notes)
    return replace(gang, stash=stash, stash_value=sum(costs) if costs else None, notes=notes)


def _house(rows: Sequence[Entry]) -> str:
    seen: dict[str, tuple[int, str]] = {}
    for row in rows:
        if text := row.get("house", values.name):
            seen.setdefault(text.casefold(), (row.line, text))
    if len(seen) > 1:
        found = values.listed(f"{values.quoted(text)} on line {at}" for at, text in seen.values())
        raise refusal(
            f"A gang has one House, but this has {found}. "
            "Name each fighter's gang in a Gang column, or leave the House column out."
        )
    return next((text for _, text in seen.values()), "")


def _fighter(row: Entry, terms: Vocabulary) -> StatedFighter:
    name, cost = row.need("name", row_name), row.need("cost", values.number)
    profile = {stat: row.number(stat) for stat in terms.characteristics}
    parts: dict[str, Any] = {part: row.number(part) for part in _COUNTS}
    parts |= {part: row.stated_things(part) for part in _LISTS}
    parts["status"] = row.get("status", values.status)
    given = {part: value for part, value in parts.items() if value is not None}
    unstated: dict[str, Any] = {part: [] for part in _LISTS}
    return StatedFighter(
        name=name,
        type=row.get("type", values.name) or "",
        cost=cost,
        profile={stat: value for stat, value in profile.items() if value is not None},
        notes=row.text("notes"),
        given=list(given),
        **unstated | given,
    )


def _continued(fighter: StatedFighter, row: Entry) -> StatedFighter:
    gear, skills, injuries = ([*getattr(fighter, part), *row.things(part)] for part in _LISTS)
    limits.ENTRIES.check(max(map(len, (gear, skills, injuries))), f"A list on line {row.line}")
    return replace(fighter, gear=gear, skills=skills, injuries=injuries)


def _with_title(gang: StatedGang, sheet: Sheet, warnings: list[str]) -> StatedGang:
    facts = titles.facts(sheet.title, warnings)
    stated = [gang, *(gang_of(fact, fact.get("name", values.name) or "") for fact in facts)]
    firsts: dict[str, Any] = {
        part: next((getattr(g, part) for g in stated if getattr(g, part)), "")
        for part in ("name", "house", "player", "colour")
    }
    return replace(
        gang,
        figures={key: figure for g in stated for key, figure in g.figures.items()},
        stash=[thing for g in stated for thing in g.stash],
        territories=[place for g in stated for place in g.territories],
        notes="\n".join(g.notes for g in stated if g.notes),
        **firsts,
    )


def _with_total(
    gang: StatedGang, sheet: Sheet, mapping: Sequence[str], warnings: list[str]
) -> StatedGang:
    """A total that is no sum of the Cost column is taken for the stated rating."""
    for total in sheet.totals[-1:]:
        cell = ("cost", "the total", total.cells[mapping.index("cost")])
        if values.is_number(cell[2]) and not re.search("sub|average", " ".join(total.cells), re.I):
            rating = Entry(total.line, [cell], "a total", warnings).get("cost", values.number)
            costs = (sums.fighters_cost(gang), sum(each.cost for each in gang.fighters or ()))
            stash = (0, gang.stash_value or gang.figures.get("credits", 0))
            if rating is not None and rating not in [a + b for a in costs for b in stash]:
                return replace(gang, figures={"rating": rating, **gang.figures})
    return gang
