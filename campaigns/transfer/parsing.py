"""From untrusted bytes to plain data. The limits are checked before anything is parsed."""

import json
import re
from typing import Any

from campaigns.transfer.tables import MOST_ROWS, VERSION
from rules.errors import Invalid

LARGEST_FILE = 64_000_000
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
        raise refuse(f"A campaign file has at most {LARGEST_FILE // 10**6} MB.")


def parse(content: bytes) -> dict[str, Any]:
    check_size(len(content))
    if not content.strip():
        raise refuse("The file is empty.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise refuse("This is not a campaign file: it is not JSON saved as UTF-8.") from None
    if (first := re.match(r'\s*\{\s*"turfbook"\s*:\s*([0-9]{1,9})\s*,', text)) is not None:
        _check_version(int(first[1]))
    _check_bulk(text.encode())
    try:
        data = json.loads(text, parse_int=_whole, parse_float=_fraction, parse_constant=_fraction)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise refuse(f"The file is not JSON, or is cut short: it breaks at {place}.") from None
    except RecursionError:
        raise _too_deep() from None
    if not isinstance(data, dict) or "turfbook" not in data:
        raise refuse("This is not a Turfbook campaign file. One comes from a Downloads page.")
    _check_version(data.pop("turfbook"))
    if UNSTORABLE.search(text):
        _check_characters(data)
    return data


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise refuse("“turfbook” must be the number of the file's version.")
    if version > VERSION:
        raise refuse(
            f"This file is from a newer Turfbook: it has version {version}, and this site reads "
            f"version {VERSION}. Upgrade this site, and import it again."
        )


def _check_bulk(content: bytes) -> None:
    if content.count(b'"id"') > MOST_ROWS:
        raise refuse(f"A campaign file has at most {MOST_ROWS:,} rows.")
    if content.count(b",") > MOST_VALUES:
        raise refuse(f"A campaign file has at most {MOST_VALUES:,} values.")
    unescaped = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(AS_BRACKETS, NOT_STRUCTURE).replace(b'""', b"")
    if b"[" * (DEEPEST + 1) in marks and b'"' not in marks:
        raise _too_deep()
    if len(marks) > MOST_VALUES:
        raise refuse(f"A campaign file has at most {MOST_VALUES:,} values.")
    # Brackets between quotes are only text. Each pass then peels off the innermost pairs.
    brackets = b"".join(marks.split(b'"')[::2])
    for _ in range(DEEPEST):
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets:
        raise _too_deep()


def _too_deep() -> Invalid:
    return refuse(f"A campaign file is nested at most {DEEPEST} deep.")


def _whole(digits: str) -> int:
    if len(digits) > 20 or abs(number := int(digits)) > LARGEST_NUMBER:
        raise _too_large(digits)
    return number


def _fraction(digits: str) -> float:
    if not abs(number := float(digits)) <= LARGEST_NUMBER:
        raise _too_large(digits)
    return number


def _too_large(digits: str) -> Invalid:
    return refuse(f"The file has {digits[:24]} where a number is at most {LARGEST_NUMBER:,}.")


def _check_characters(data: object) -> None:
    """JSON can spell two things that no database stores: a null, and half of a character."""
    text = json.dumps(data, ensure_ascii=False).replace("\\\\", "")
    if "\\u0000" in text or re.search("[\ud800-\udfff]", text):
        raise refuse("The file has a null or a broken character in one of its texts.")
