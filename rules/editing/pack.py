"""House rules as one TOML file."""

import re
import tomllib
from typing import Any

import tomli_w

from rules.data.layers import Data, key_of
from rules.data.schema import Ruleset
from rules.decoding import decode
from rules.editing.amending import DEEPEST, check_limits, edit, replacing
from rules.editing.differences import difference
from rules.errors import Invalid

VERSION = 1
LARGEST = 500_000
"""In bytes."""

# tomllib takes quadratic time over the parts of a dotted key.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[{{,\[]){_PART}(?:\.{_PART}){{{DEEPEST * 2}}}", re.MULTILINE)


def write(base: Ruleset, rules: Ruleset, whole: bool = False) -> str:
    """A `whole` pack describes a campaign from a blank, so it takes the place of other rules."""
    header = {
        "pack": {"version": VERSION, "ruleset": rules.slug} | ({"whole": True} if whole else {})
    }
    return tomli_w.dumps(header | difference(base, rules, terse=True))


def read(content: bytes, rules: Ruleset, encoding: str = "", blank: Ruleset | None = None) -> Data:
    """The pack's layer. Whether it fits the rules is seen when it is laid over them."""
    layer = _parse(content, encoding)
    check_limits(layer)
    header = layer.pop("pack", None)
    if not isinstance(header, dict) or "version" not in header:
        raise Invalid("This is not a rules pack: it has no [pack] table with a version.")
    if str(header["version"]) != str(VERSION):
        raise Invalid(f"This Turfbook reads packs of version {VERSION}, not {header['version']}.")
    if header.get("ruleset") != rules.slug:
        raise Invalid(f"This campaign takes packs whose ruleset is “{rules.slug}”.")
    _refuse_duplicates(layer)
    return replacing(rules, edit(blank, layer)) if blank and header.get("whole") is True else layer


def _parse(content: bytes, encoding: str) -> Data:
    if len(content) > LARGEST:
        raise Invalid(f"A pack has {LARGEST:,} bytes at most.")
    text = decode(content, encoding)
    try:
        if _LONG_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise Invalid(f"The pack is nested more than {DEEPEST} deep.") from None
    except ValueError as error:
        raise Invalid(f"The pack is not valid TOML. {str(error)[:200]}.") from None


def _refuse_duplicates(record: dict[str, Any]) -> None:
    for name, value in record.items():
        if key := key_of(name, value):
            seen = set()
            for each in value:
                if each[key] in seen:
                    raise Invalid(f"“{name}” lists “{each[key]}” twice.")
                seen.add(each[key])
                _refuse_duplicates(each)
        elif isinstance(value, dict):
            _refuse_duplicates(value)
