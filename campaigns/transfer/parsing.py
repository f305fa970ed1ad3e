"""From untrusted bytes to plain data. The limits are checked before anything is parsed."""

import json
import re
from typing import Any

from django.utils.translation import gettext

from campaigns.transfer.tables import MOST_ROWS, VERSION
from rules.errors import Invalid

LARGEST_FILE = 256_000_000
DEEPEST = 32
MOST_VALUES = 8_000_000
LARGEST_NUMBER = 10**12

NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
UNSTORABLE = re.compile(r"\\u(0000|d[89a-f])", re.IGNORECASE)


def refuse(message: str) -> Invalid:
    return Invalid(message, "file")


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise refuse(
            gettext("A campaign file has at most %(most)s MB.") % {"most": LARGEST_FILE // 10**6}
        )


def parse(content: bytes) -> dict[str, Any]:
    check_size(len(content))
    if not content.strip():
        raise refuse(gettext("The file is empty."))
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise refuse(
            gettext("This is not a campaign file: it is not JSON saved as UTF-8.")
        ) from None
    if (first := re.match(r'\s*\{\s*"turfbook"\s*:\s*([0-9]{1,9})\s*,', text)) is not None:
        _check_version(int(first[1]))
    _check_bulk(text.encode())
    try:
        data = json.loads(text, parse_int=_whole, parse_float=_fraction, parse_constant=_fraction)
    except json.JSONDecodeError as error:
        place = gettext("line %(lineno)s, column %(colno)s") % {
            "lineno": error.lineno,
            "colno": error.colno,
        }
        raise refuse(
            gettext("The file is not JSON, or is cut short: it breaks at %(place)s.")
            % {"place": place}
        ) from None
    except RecursionError:
        raise _too_deep() from None
    if not isinstance(data, dict) or "turfbook" not in data:
        raise refuse(
            gettext("This is not a Turfbook campaign file. One comes from a Downloads page.")
        )
    _check_version(data.pop("turfbook"))
    if UNSTORABLE.search(text):
        _check_characters(data)
    return data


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


def _check_bulk(content: bytes) -> None:
    if content.count(b'"id"') > MOST_ROWS:
        raise refuse(
            gettext("A campaign file has at most %(most_rows)s rows.")
            % {"most_rows": f"{MOST_ROWS:,}"}
        )
    if content.count(b",") > MOST_VALUES:
        raise refuse(
            gettext("A campaign file has at most %(most_values)s values.")
            % {"most_values": f"{MOST_VALUES:,}"}
        )
    unescaped = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(AS_BRACKETS, NOT_STRUCTURE).replace(b'""', b"")
    if b"[" * (DEEPEST + 1) in marks and b'"' not in marks:
        raise _too_deep()
    if len(marks) > MOST_VALUES:
        raise refuse(
            gettext("A campaign file has at most %(most_values)s values.")
            % {"most_values": f"{MOST_VALUES:,}"}
        )
    # Brackets between quotes are only text. Each pass then peels off the innermost pairs.
    brackets = b"".join(marks.split(b'"')[::2])
    for _ in range(DEEPEST):
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets:
        raise _too_deep()


def _too_deep() -> Invalid:
    return refuse(
        gettext("A campaign file is nested at most %(deepest)s deep.") % {"deepest": DEEPEST}
    )


def _whole(digits: str) -> int:
    if len(digits) > 20 or abs(number := int(digits)) > LARGEST_NUMBER:
        raise _too_large(digits)
    return number


def _fraction(digits: str) -> float:
    if not abs(number := float(digits)) <= LARGEST_NUMBER:
        raise _too_large(digits)
    return number


def _too_large(digits: str) -> Invalid:
    return refuse(
        gettext("The file has %(digits)s where a number is at most %(largest_number)s.")
        % {"digits": digits[:24], "largest_number": f"{LARGEST_NUMBER:,}"}
    )


def _check_characters(data: object) -> None:
    """JSON can spell two things that no database stores: a null, and half of a character."""
    text = json.dumps(data, ensure_ascii=False).replace("\\\\", "")
    if "\\u0000" in text or re.search("[\ud800-\udfff]", text):
        raise refuse(gettext("The file has a null or a broken character in one of its texts."))
