"""A table with one row for each battle that has been fought."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from battles.models.report import headline
from battles.moving_in.names import GangNames
from gangs.readers import values
from gangs.readers.cells import Entry, LeftOut
from gangs.readers.fields import Field, heading_key
from rules.engine.reports import MOST_SIDES, Result

FIELDS = {
    "gang": Field(
        "A gang that fought",
        values.name,
        "gang, gangs, attacker, attacking gang, defender, defending gang, challenger, challenged, "
        "opponent, gang a, gang b, gang one, gang two, player, players, player a, player b, home, "
        "away, vs, versus, against, match, participants",
        many=True,
    ),
    "winner": Field("Winner", values.name, "winners, won by, victor, winning gang, won"),
    "loser": Field("Loser", values.name, "losers, losing gang, defeated, lost"),
    "result": Field("Result", str, "results, outcome, score, w l, w l d, w d l"),
    "drawn": Field("Drawn", str, "draw, drew, tie, tied"),
    "cycle": Field("Cycle", str, "week, round, campaign cycle, campaign week, turn, wk"),
    "date": Field("Date", str, "played on, played, date played, day, when, timestamp"),
    "scenario": Field("Scenario", values.name, "mission, scenario name, scenario played"),
    "stake": Field("Fought over", str, "territory, stake, at stake, territory at stake, location"),
    "note": Field("Note", str, "notes, comments, comment, report, summary", many=True),
}
DRAWN = {"draw", "drawn", "drew", "d", "tie", "tied", "stalemate"}
WON, LOST = {"w", "win", "won", "victory"}, {"l", "loss", "lost", "lose", "defeat"}
DAY_FIRST = ("%d %m %Y", "%d %m %y")
MONTH_FIRST = ("%m %d %Y", "%m %d %y")
PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
FIRST_YEAR = 1995


@dataclass(frozen=True)
class PastResult:
    sides: dict[str, Result]
    """By the gang's name."""
    cycle: int | None
    day: date | None
    scenario: str
    facts: list[str]

    def __str__(self) -> str:
        return headline(self.sides.items())


def read(
    rows: Sequence[Entry], gangs: GangNames, cycles: Sequence[str], today: date, warnings: list[str]
) -> list[PastResult]:
    """`cycles` are the names of those that have opened."""
    found, cycle_text = list[PastResult](), ""
    days = _days(rows, today, warnings)
    unpaired: dict[tuple[object, ...], int] = {}
    for row in rows:
        # People write a Cycle once, over its battles.
        cycle_text = row.text("cycle") or cycle_text
        if row.fields <= {"cycle"}:
            continue
        with row.accounted():
            try:
                sides = _sides(row, gangs)
            except values.Unreadable as fault:
                raise LeftOut(str(fault)) from None
            cycle, scenario = _cycle(cycle_text, cycles), row.get("scenario", values.name) or ""
            if values.words(row.text("result")) in WON | LOST | DRAWN:
                when = (cycle, days.get(row.line), scenario)
                if line := unpaired.pop((*when, *reversed(sides.items())), None):
                    raise LeftOut(f"line {line} has the same battle from the other side")
                unpaired[*when, *sides.items()] = row.line
            stake, note = values.line(row.text("stake")), values.line(row.text("note"))
            facts = list(filter(None, [stake and f"Fought over: {stake}", note]))
            found.append(PastResult(sides, cycle, days.get(row.line), scenario[:60], facts))
    return found


def _sides(row: Entry, gangs: GangNames) -> dict[str, Result]:
    roles = [
        (heading_key(heading), gang)
        for field, heading, text in row.cells
        if field == "gang"
        for gang in gangs.several(text)
    ]
    fought = list(dict.fromkeys(gang for _, gang in roles))
    winners = _winners(row, gangs, roles)
    losers = gangs.several(row.text("loser")) if row.text("loser") else []
    is_drawn = not winners or values.words(row.text("result")) in DRAWN
    if drawn := row.text("drawn"):
        if values.words(drawn) in {"yes", "y", "x", "true", "1", "", *DRAWN}:
            is_drawn = True
        elif values.words(drawn) not in ("no", "n", "false", "0"):
            is_drawn, fought = True, fought + gangs.several(drawn)
    if winners is None and not (drawn and is_drawn and len({*fought, *losers}) > 1):
        if not losers or drawn:
            raise LeftOut("it does not say who won. For a draw, write Draw")
        winners, is_drawn = [gang for gang in fought if gang not in losers], False
    winners = winners or []
    everyone = list(dict.fromkeys([*fought, *winners, *losers]))
    if not 2 <= len(everyone) <= MOST_SIDES:
        raise LeftOut(f"a battle has 2 to {MOST_SIDES} gangs, and it names {len(everyone)}")
    if is_drawn:
        return dict.fromkeys(everyone, "draw")
    if len(fought) > 1 and {*winners} - {*fought}:
        raise LeftOut("its winner is not among the gangs that fought")
    if {*winners} & {*losers} or not 0 < len({*winners}) < len(everyone):
        raise LeftOut("it needs a winner and a loser, who are not the same")
    return {gang: "win" if gang in winners else "loss" for gang in everyone}


def _winners(row: Entry, gangs: GangNames, roles: Sequence[tuple[str, str]]) -> list[str] | None:
    """Empty for a draw, and None if the row does not say. A result is that of the first gang."""
    text = row.text("winner") or row.text("result")
    said, fought = values.words(text), list(dict.fromkeys(gang for _, gang in roles))
    if not text:
        return None
    if found := gangs.find(text):
        return [found]
    if said in DRAWN:
        return []
    if len(fought) == 2:
        if said in WON | LOST:
            return [fought[said in LOST]]
        if score := re.fullmatch(r"(\d{1,4}) ?[-–:] ?(\d{1,4})", text):
            first, second = map(int, score.groups())
            return [] if first == second else [fought[second > first]]
    who = re.sub(r"(?i)\s+(?:wins?|won|victory)\W*$", "", text)
    in_role = [gang for role, gang in roles if role == heading_key(who)]
    return in_role if 0 < len(in_role) < len(roles) else gangs.several(who)


def _cycle(text: str, cycles: Sequence[str]) -> int | None:
    if not text:
        return None
    names = [values.words(name) for name in cycles]
    if values.words(text) in names:
        return names.index(values.words(text)) + 1
    if not (found := re.fullmatch(r"\D*(\d{1,4})(?:\.0)?\D*", text)):
        raise LeftOut(f"{values.quoted(text)} is not the number of a Cycle")
    if not 0 < int(found[1]) <= len(cycles):
        raise LeftOut(f"the campaign has not reached Cycle {int(found[1])}")
    return int(found[1])


def _days(rows: Sequence[Entry], today: date, warnings: list[str]) -> dict[int, date]:
    """By line. The whole column says whether the day or the month comes first."""
    dated = [row for row in rows if row.text("date")]
    one, other = (
        {row.line: day for row in dated if (day := _day(row.text("date"), PLAIN + order, today))}
        for order in (DAY_FIRST, MONTH_FIRST)
    )
    days = max(one, other, key=len)
    for row in (row for row in dated if row.line not in days):
        row.warn(f"{values.quoted(row.text('date'))} is no past date, so its Cycle's is used")
    if len(one) == len(other) and one != other:
        warnings.append(
            "The dates could have the day or the month first, so the Cycles' own dates are used. "
            "Write them as 2026-03-14 to keep them."
        )
        return {line: day for line, day in one.items() if other.get(line) == day}
    return days


def _day(text: str, patterns: Sequence[str], today: date) -> date | None:
    untimed = re.sub(r"[T ]\d\d?:\d\d.*|(?<=\d)(?:st|nd|rd|th)\b", "", text[:60])
    said = re.sub(r"^(?:mon|tue|wed|thu|fri|sat|sun)\w* ", "", values.words(untimed))
    said = re.sub(r"\bsept\b", "sep", said)
    for attempt in (said, f"{said} {today.year}", f"{said} {today.year - 1}"):
        for pattern in patterns:
            with suppress(ValueError):
                day = datetime.strptime(attempt, pattern).date()  # noqa: DTZ007
                if day.year >= FIRST_YEAR and day <= today:
                    return day
    return None
