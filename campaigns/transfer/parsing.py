"""Reading a campaign file's JSON a row at a time, so that the file is never in memory."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

import ijson
from django.utils.translation import gettext

from rules.decoding import ENCODINGS, codec
from rules.errors import Invalid

DEEPEST = 32
LARGEST_NUMBER = 10**12
LONGEST_ROW = 8_000_000
MOST_ROW_VALUES = 250_000
CHUNK = 2**18

# The parser would silently replace the first half of a surrogate pair that has no second half.
UNSTORABLE = re.compile(r"\\u(0000|d[89ab]..(?!\\ud[c-f]|\\?u?d?\Z))", re.IGNORECASE)


def refuse(message: str) -> Invalid:
    return Invalid(message, "file")


def not_a_campaign() -> Invalid:
    return refuse(gettext("This is not a Turfbook campaign file. One comes from a Downloads page."))


class Parser:
    """One pass over a file. `values` and `characters` count what it has read so far."""

    def __init__(self, file: IO[bytes], encoding: str = "") -> None:
        self.values = self.characters = 0
        self._row_start = (0, 0)
        self._place = gettext("at its start")
        self._events = self._parse(_decode(file, codec(encoding)))

    def members(self) -> Iterator[tuple[str, Any]]:
        """Each key and its value. A list is an iterator, to be used up before the next key."""
        if next(self._events)[0] != "start_map":
            raise not_a_campaign()
        for event, key in self._events:
            if event == "end_map":
                continue
            self._place = gettext("in or after “%(key)s”") % {"key": key[:40]}
            event, value = next(self._events)
            yield key, self._rows(key) if event == "start_array" else self._row(event, value, 2)

    def _rows(self, key: str) -> Iterator[Any]:
        place = gettext("in “%(key)s”, after row %(number)s")
        for number, (event, value) in enumerate(self._events, 1):
            if event == "end_array":
                return
            yield self._row(event, value, 3)
            self._place = place % {"key": key[:40], "number": number}

    def _row(self, event: str, value: Any, depth: int) -> Any:
        row = self._value(event, value, depth)
        self._check_row()
        self._row_start = (self.values, self.characters)
        return row

    def _value(self, event: str, value: Any, depth: int) -> Any:
        self.values += 1
        if event == "number" and abs(value) > LARGEST_NUMBER:
            raise number_too_large()
        if event not in ("start_map", "start_array"):
            return value
        if depth > DEEPEST:
            raise refuse(
                gettext("A campaign file is nested at most %(deepest)s deep.")
                % {"deepest": DEEPEST}
            )
        if event == "start_map":
            fields = {}
            while (key := next(self._events))[0] != "end_map":
                fields[key[1]] = self._value(*next(self._events), depth + 1)
            return fields
        items = []
        while (item := next(self._events))[0] != "end_array":
            items.append(self._value(*item, depth + 1))
        return items

    def _check_row(self) -> None:
        values, characters = self._row_start
        if self.values - values > MOST_ROW_VALUES or self.characters - characters > LONGEST_ROW:
            raise refuse(
                gettext(
                    "One row of a campaign file has at most %(values)s values and %(length)s "
                    "characters. There is a larger one %(place)s."
                )
                % {
                    "values": f"{MOST_ROW_VALUES:,}",
                    "length": f"{LONGEST_ROW:,}",
                    "place": self._place,
                }
            )

    def _parse(self, chunks: Iterator[str]) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, use_float=True)
        recent = ""
        try:
            for chunk in chunks:
                self._check_row()
                self.characters += len(chunk)
                # An escape may straddle two chunks, and an escaped backslash begins none.
                recent = (recent[-10:] + chunk).replace("\\\\", "__")
                if UNSTORABLE.search(recent):
                    raise _unstorable()
                parser.send(chunk.encode())
                yield from events
                events.clear()
            parser.close()
        except UnicodeError:
            raise _unstorable() from None
        except ijson.JSONError as error:
            # The rows before the break come first: they may show a newer version of the file.
            yield from events
            if "overflow" in str(error).partition("\n")[0]:
                raise number_too_large() from None
            raise refuse(
                gettext("The file is not JSON, or is cut short: it breaks %(place)s.")
                % {"place": self._place}
            ) from None
        yield from events


def _decode(file: IO[bytes], encoding: str) -> Iterator[str]:
    file.seek(0)
    chunks = codecs.iterdecode(iter(partial(file.read, CHUNK), b""), encoding)
    try:
        first = next(chunks, "").removeprefix("\ufeff")
        if not first.strip():
            raise refuse(gettext("The file is empty."))
        for chunk in chain([first], chunks):
            # UTF-16 decodes without an error in most encodings, but is full of NULs.
            if "\0" in chunk:
                raise UnicodeError
            yield chunk
    except UnicodeError:
        message = gettext(
            "The file is not text saved as %(encoding)s. Choose the encoding that it was saved "
            "in, or export it again."
        )
        raise Invalid(message % {"encoding": ENCODINGS[encoding]}, "encoding") from None


def number_too_large() -> Invalid:
    return refuse(
        gettext("In a campaign file, a number is at most %(most)s.")
        % {"most": f"{LARGEST_NUMBER:,}"}
    )


def _unstorable() -> Invalid:
    """JSON can spell two things that no database stores: a null, and half of a character."""
    return refuse(gettext("The file has a null or a broken character in one of its texts."))
