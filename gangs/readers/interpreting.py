"""Turning a table into what it states. Every row ends in the result or in a warning."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gangs.readers import limits, sums, titles, values
from gangs.readers.cells import Entry, LeftOut, entries
from gangs.readers.fields import Kind, fields
from gangs.readers.limits import refusal
from gangs.readers.sheets import Sheet
from rules.imports import StatedFighter, StatedGang, StatedPrice, StatedTerritory, Statement

_FIGURES = ("rating", "wealth", "credits", "reputation", "turf", "wins", "draws", "losses")
_LISTS = ("gear", "skills", "injuries")


def interpret(
    sheet: Sheet, kind: Kind, mapping: Sequence[str], characteristics: Mapping[str, str]
) -> Statement:
    """The statement's warnings include the sheet's own."""
    warnings = list(sheet.warnings)
    rows = entries(sheet, fields(kind, characteristics), mapping, warnings)
    limit = {"roster": limits.FIGHTERS, "gangs": limits.GANGS, "prices": limits.ROWS}[kind]
    limit.check(sum("name" in row.fields for row in rows), "The table")
    if kind == "roster":
        gang = _roster(sheet, rows, mapping, characteristics, warnings)
        statement, found = Statement("Roster table", [gang]), bool(gang.fighters)
    else:
        warnings += [titles.above_header(row) for row in sheet.title if len(row.cells) > 1]
        if kind == "gangs":
            statement = Statement("Table of gangs", _gangs(rows))
        else:
            statement = Statement(
                "Price list", prices=_prices(rows, "section" in mapping, warnings)
            )
        found = bool(statement.gangs or statement.prices)
    if not found:
        reasons = [warning for warning in warnings if "left out:" in warning] or warnings
        raise refusal(" ".join(["No row could be read. Check the columns.", *reasons[:2]]))
    return replace(statement, warnings=sorted(warnings, key=_line_of))


def _line_of(warning: str) -> int:
    found = re.match(r"Line (\d+)", warning)
    return int(found[1]) if found else 0


def _name(text: str) -> str:
    if "\n" in text and re.search("[,;|]", text.partition("\n")[0]):
        raise values.Unreadable(
            text, "runs on into the next lines: look for a stray quotation mark"
        )
    return values.name(text)


def _roster(
    sheet: Sheet,
    rows: Sequence[Entry],
    mapping: Sequence[str],
    characteristics: Mapping[str, str],
    warnings: list[str],
) -> StatedGang:
    facts = list(titles.facts(sheet.title, warnings))
    stated = [_gang(fact, fact.get("name", values.name) or "") for fact in facts]
    fighters, used = _fighters(rows, characteristics)
    gang = StatedGang(
        name=_shared(used, "gang") or next((g.name for g in stated if g.name), ""),
        house=_shared(used, "house") or next((g.house for g in stated if g.house), ""),
        figures={key: figure for g in stated for key, figure in g.figures.items()},
        fighters=fighters,
        stash=[thing for g in stated for thing in g.stash],
        territories=[place for g in stated for place in g.territories],
        player=next((g.player for g in stated if g.player), ""),
        colour=next((g.colour for g in stated if g.colour), ""),
        notes="\n".join(g.notes for g in stated if g.notes),
    )
    for total in sheet.totals[-1:]:
        cell = ("cost", "the total", total.cells[mapping.index("cost")])
        if values.is_number(cell[2]) and not re.search("sub|average", " ".join(total.cells), re.I):
            rating = Entry(total.line, [cell], "a total", warnings).get("cost", values.number)
            agreeing = (sums.fighters_cost(gang), sum(fighter.cost for fighter in fighters))
            if rating is not None and rating not in agreeing:
                gang = replace(gang, figures={"rating": rating, **gang.figures})
    warnings += sums.mismatches(gang)
    return gang


def _shared(rows: Sequence[Entry], field: str) -> str:
    """The one gang or House that a roster's rows name."""
    seen: dict[str, tuple[int, str]] = {}
    for row in rows:
        if text := row.get(field, values.name):
            seen.setdefault(text.casefold(), (row.line, text))
    if len(seen) > 1:
        found = values.listed(f"{values.quoted(text)} on line {at}" for at, text in seen.values())
        raise refusal(
            f"A roster has one {field}, but this has {found}. "
            "Import each gang by itself, or leave that column out."
        )
    return next((text for _, text in seen.values()), "")


def _fighters(
    rows: Sequence[Entry], characteristics: Mapping[str, str]
) -> tuple[list[StatedFighter], list[Entry]]:
    fighters: list[StatedFighter] = []
    used: list[Entry] = []
    follows = False
    for row in rows:
        own = row.fields - {"gang", "house"}
        if follows and own and own <= set(_LISTS):
            # Rosters often give each further weapon a row of its own.
            last = fighters[-1]
            fighters[-1] = last = replace(
                last,
                gear=[*last.gear, *row.things("gear")],
                skills=[*last.skills, *row.things("skills")],
                injuries=[*last.injuries, *row.things("injuries")],
            )
            longest = max(map(len, (last.gear, last.skills, last.injuries)))
            limits.ENTRIES.check(longest, f"A list on line {row.line}")
            continue
        follows = False
        with row.accounted():
            fighters.append(_fighter(row, characteristics))
            used.append(row)
            follows = True
    return fighters, used


def _fighter(row: Entry, characteristics: Mapping[str, str]) -> StatedFighter:
    name, cost = row.need("name", _name), row.need("cost", values.number)
    profile = {short: row.get(short, values.number) for short in characteristics}
    return StatedFighter(
        name=name,
        type=row.get("type", values.name) or "",
        cost=cost,
        profile={short: value for short, value in profile.items() if value is not None},
        xp=row.get("xp", values.number) or 0,
        takedowns=row.get("takedowns", values.number) or 0,
        advancements=row.get("advancements", values.number) or 0,
        gear=row.things("gear"),
        skills=row.things("skills"),
        injuries=row.things("injuries"),
        status=row.get("status", values.status) or "active",
        notes=row.text("notes"),
    )


def _gangs(rows: Sequence[Entry]) -> list[StatedGang]:
    gangs: list[StatedGang] = []
    lines: dict[str, int] = {}
    detailed = any(row.fields - {"name"} for row in rows)
    for row in rows:
        with row.accounted():
            name = row.need("name", _name)
            if detailed and row.fields == {"name"}:
                raise LeftOut("it has nothing but a name")
            if (first := lines.setdefault(name.casefold(), row.line)) != row.line:
                raise LeftOut(f"line {first} has the same gang")
            gangs.append(_gang(row, name))
    return gangs


def _gang(row: Entry, name: str) -> StatedGang:
    figures = {values.slug(heading): n for heading, n in row.each("figure", values.balance)}
    figures |= {key: n for key in _FIGURES for _, n in row.each(key, values.balance)}
    return StatedGang(
        name=name,
        house=row.get("house", values.name) or "",
        figures=figures,
        stash=row.things("stash"),
        territories=[StatedTerritory(place) for place in row.things("territories")],
        player=row.get("player", values.name) or "",
        colour=row.get("colour", values.colour) or "",
        notes=row.text("notes"),
    )


def _prices(rows: Sequence[Entry], has_sections: bool, warnings: list[str]) -> list[StatedPrice]:
    named = [row.text("section") for row in rows if row.text("section")]
    # A section that is named only once, as a merged cell is, runs down to the next.
    runs_down = len(named) == len(set(named))
    prices: dict[tuple[str, str], StatedPrice] = {}
    illegal: list[str] = []
    section = ""
    for row in rows:
        section = row.get("section", values.name) or section * runs_down
        with row.accounted():
            if row.fields == {"name"} and not has_sections:
                section = row.need("name", _name)
                raise LeftOut("it has no cost, and is taken for the heading of a section")
            name = row.need("name", _name)
            cost, percent = row.need("cost", values.price)
            rarity = row.need("rarity", values.rarity) if "rarity" in row.fields else None
            price = StatedPrice(row.line, name, cost, percent, rarity, section)
            first = prices.setdefault((name.casefold(), section.casefold()), price)
            if first is not price:
                raise LeftOut(f"line {first.line} has the same item")
            if row.text("rarity").casefold().startswith("i"):
                illegal.append(str(row.line))
    if illegal:
        warnings.append(
            f"Illegal items are read as Rare, with the same number: "
            f"line{'s' * (len(illegal) > 1)} {values.listed(illegal)}."
        )
    return list(prices.values())
