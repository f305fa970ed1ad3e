"""The quick first pass over a campaign file: its version, its lists and its limits."""

import os
from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext

from campaigns.transfer.parsing import Parser, not_a_campaign, refuse
from campaigns.transfer.tables import CAMPAIGN, HISTORY, MOST_IN, MOST_ROWS, OPTIONAL, VERSION
from rules.errors import Invalid

LARGEST_FILE = 1_000_000_000
LARGEST_WITHOUT_PICTURES = 256_000_000
MOST_VALUES = 10_000_000
LARGEST_STATE, MOST_STATE_VALUES = 64_000_000, 1_500_000
"""For the lists outside HISTORY together, since a page may load any of those whole."""


def too_large() -> Invalid:
    most = f"{LARGEST_FILE // 10**6:,}"
    return refuse(gettext("A campaign file has at most %(most)s MB.") % {"most": most})


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise too_large()


def check_outline(file: IO[bytes], encoding: str = "") -> None:
    check_size(file.seek(0, os.SEEK_END))
    parser = Parser(file, encoding)
    totals, seen, problem = _Totals(parser), set(), ""
    for name, value in parser.members():
        is_list = isinstance(value, Iterator)
        if name == "turfbook":
            _check_version(value)
        elif name not in MOST_IN:
            problem = problem or f"The file has “{name[:40]}”, which this Turfbook does not know."
        elif name in seen:
            problem = problem or f"The file has “{name}” twice."
        elif not is_list and name != CAMPAIGN.name:
            problem = problem or f"“{name}” must be a list."
        if name == "turfbook" or name in MOST_IN:
            seen.add(name)
        for number, _ in enumerate(value if is_list else [value], 1):
            totals.add_row(name)
            if number > (most := MOST_IN.get(name, MOST_ROWS)):
                raise refuse(f"A campaign file has at most {most:,} rows in “{name[:40]}”.")
    # A problem is raised only here, since the version that explains it may be the last key.
    if "turfbook" not in seen:
        raise not_a_campaign()
    if missing := MOST_IN.keys() - OPTIONAL - seen:
        raise refuse(f"The file has no “{min(missing)}”.")
    if problem:
        raise refuse(problem)


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise refuse(gettext("“turfbook” must be the number of the file's version."))
    if version > VERSION:
        raise refuse(
            gettext(
                "This file is from a newer Turfbook: it has version %(version)s, and this site "
                "reads version %(known)s. Upgrade this site, and import it again."
            )
            % {"version": version, "known": VERSION}
        )


class _Totals:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.rows = self.values = self.characters = 0
        self.text = self.state_values = self.state_text = 0

    def add_row(self, name: str) -> None:
        """Count the row that the parser has just read, and refuse the file at a limit."""
        values = self.parser.values - self.values
        characters = self.parser.characters - self.characters
        self.values, self.characters = self.parser.values, self.parser.characters
        if name != "turfbook":
            self.rows += 1
        if name != "pictures":
            self.text += characters
        if name not in HISTORY:
            self.state_values += values
            self.state_text += characters
        for count, most, what in (
            (self.rows, MOST_ROWS, "rows"),
            (self.values, MOST_VALUES, "values"),
            (self.text, LARGEST_WITHOUT_PICTURES, "characters outside its pictures"),
            (self.state_values, MOST_STATE_VALUES, "values outside its history and rules"),
            (self.state_text, LARGEST_STATE, "characters outside its history and rules"),
        ):
            if count > most:
                raise refuse(f"A campaign file has at most {most:,} {what}.")
