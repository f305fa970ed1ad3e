"""Text and numbers as people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from gangs.readers import limits
from rules.imports.statement import Status

_BREAKS = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# A terminal's colours, controls, surrogates, and the invisible marks that come with pasted text.
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "none", "null", "nil"}
# YakTribe lists such a placeholder as if it were an item.
_PLACEHOLDER = re.compile(r"no (?:equipment|gear|items|skills|injuries|territories)(?: found)?\.?")
_LISTED = re.compile(r' *+"((?:[^"\n]|"")++)" *+(?=[,;|•\n]|$)|((?:\([^()\n]*\)|[^,;|•\n])+)')
_UNIT = r"(?:credits?|creds?|crs?|c|¢|points?|pts?|xp|exp|[$£€])\.?"
_NUMBER = re.compile(
    rf"'?(?:{_UNIT} ?)?([-+−–]?) ?(\d(?:[\d.,'’ ]*\d)?)(?:[.,]-?)? ?(?:{_UNIT}|\+|[\"”″]|''|′′|in)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")
_PLAIN = re.compile(r"(\d+)(?:[.,](\d+))?")
_STATUSES: dict[Status, tuple[str, ...]] = {
    "active": ("active", "alive", "ok", "fit", "ready", "available", "healthy"),
    "recovery": ("recovery", "in recovery", "recovering", "injured", "convalescence"),
    "critical": ("critical", "critically injured", "critical injury"),
    "stabled": ("stabled", "has no owner"),
    "captured": ("captured", "captive", "prisoner"),
    "dead": ("dead", "died", "killed", "deceased", "kia", "rip"),
    "retired": ("retired", "left", "sold", "dismissed", "enslaved"),
}


class Unreadable(Exception):
    """One value cannot be read. The message quotes it, and the caller adds its place."""

    def __init__(self, text: str, reason: str) -> None:
        super().__init__(f"{quoted(text)} {reason}")


def clean(text: str) -> str:
    """Text with single spaces and plain line breaks, and nothing that cannot be seen."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", _BREAKS.sub("\n", text)))
    return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()


def line(text: str) -> str:
    return clean(text).replace("\n", " ")


def excerpt(text: str) -> str:
    shown = line(text[:200])
    return shown if len(shown) <= 60 else shown[:59] + "…"


def quoted(text: str) -> str:
    return f"“{excerpt(text)}”"


def words(text: str) -> str:
    """For comparing: lower case, with no punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def slug(text: str) -> str:
    return words(text).replace(" ", "-")


def is_blank(text: str) -> bool:
    return text.casefold() in _NOTHING or _PLACEHOLDER.fullmatch(text.casefold()) is not None


def _not_formula(text: str) -> None:
    if re.fullmatch(r"#(?:REF!|NAME\?|VALUE!|N/A|NUM!|DIV/0!)", text):
        raise Unreadable(text, "is a formula's error")
    if text.startswith("="):
        raise Unreadable(text, "is a formula with no saved result (open and save the workbook)")


def name(text: str) -> str:
    if text.startswith("#"):
        _not_formula(text)
    if len(text) > limits.LONGEST_NAME:
        raise Unreadable(text, f"is longer than {limits.LONGEST_NAME} characters")
    return " ".join(text.split())


def spelled(value: Decimal) -> str:
    """A stored number as text, in a form whose point cannot be taken for a thousands mark."""
    if not value.is_finite() or abs(value.adjusted()) > 20:
        return str(value)
    if value == value.to_integral_value():
        return str(int(value))
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:f}")


def is_number(text: str) -> bool:
    return len(text) < 40 and _NUMBER.fullmatch(text.casefold()) is not None


def number(text: str, signed: bool = False) -> int:
    """A whole number. As there are no fractions, three digits after a mark are thousands."""
    _not_formula(text)
    if re.fullmatch(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?<!\.\d{3})(?: [\d:]+)?", text):
        raise Unreadable(text, "is a date, not a number")
    spelling = unicodedata.normalize("NFKC", text[:60]).casefold()
    if re.fullmatch(r"\d+(?:[.,]\d+)?e[-+]?\d\d?", spelling):
        spelling = spelled(Decimal(spelling.replace(",", ".")))
    found = _NUMBER.fullmatch(spelling)
    if found and (grouped := _GROUPED.fullmatch(found[2])):
        fraction = grouped[2] or ""
        digits = re.sub(r"\D", "", found[2].removesuffix(fraction))
    elif found and (plain := _PLAIN.fullmatch(found[2])):
        digits, fraction = plain[1], plain[2] or ""
    else:
        raise Unreadable(text, "is not a number")
    if fraction.strip("0"):
        raise Unreadable(text, "is not a whole number")
    if len(text) > 60 or int(digits) > limits.LARGEST_NUMBER:
        raise Unreadable(text, f"is more than {limits.LARGEST_NUMBER:,}, which is the limit")
    value = int(digits) if found[1] in ("", "+") else -int(digits)
    if value < 0 and not signed:
        raise Unreadable(text, "is below zero")
    return value


def balance(text: str) -> int:
    """A gang's figure, which a debt can take below zero."""
    return number(text, signed=True)


def price(text: str) -> tuple[int, int]:
    """A cost and a percentage of a weapon's price, one of which is 0."""
    lower = name(text).casefold()
    if share := re.fullmatch(
        r"\+?([\d.,]+) ?%(?: of\b.*(?:weapon|gun).*| of (?:cost|price))?", lower
    ):
        return 0, number(share[1])
    return 0 if lower == "free" else number(text), 0


def rarity(text: str) -> int:
    """0 when the item is common."""
    if words(text) in ("c", "common"):
        return 0
    if words(text) in ("r", "rare", "i", "illegal"):
        raise Unreadable(text, "does not say how rare: write it as Rare (9)")
    found = re.fullmatch(
        r"(?:(?:r|rare|rarity|i|illegal)[ :-]*)?\(?([\d.,]+)\+?\)?", text.casefold()
    )
    if not found:
        raise Unreadable(text, "is neither Common nor a rarity such as Rare (9)")
    return number(found[1])


def status(text: str) -> Status:
    """A detail may follow it, as in `Dead (Cycle 2)` or `Captured by Ash Rats`."""
    first = re.split(r"[(:]|, (?:as|with|and) | (?:by|in|to|from) ", text)[0]
    for known, spellings in _STATUSES.items():
        if words(text) in spellings or words(first) in spellings:
            return known
    raise Unreadable(text, f"is none of {listed(_STATUSES)}")


def colour(text: str) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", text.casefold())
    if not found:
        raise Unreadable(text, "is not a colour such as #b7410e")
    return "#" + (found[1] or "".join(digit * 2 for digit in found[2]))


def things(text: str) -> list[str]:
    """A list in one cell. Commas inside brackets do not divide it, and `2x Knife` is two.

    A name between quotation marks is taken as it stands.
    """
    if is_number(text) and not text.startswith('"'):
        raise Unreadable(text, "is a number, where names were expected")
    found: list[str] = []
    for literal, part in _LISTED.findall(text):
        found += [name(literal.replace('""', '"'))] if literal else _counted(part)
        if len(found) > limits.ENTRIES.most:
            raise Unreadable(text, f"lists more than {limits.ENTRIES.most} things")
    return found


def _counted(part: str) -> list[str]:
    thing, times = name(part).removeprefix("- "), 1
    if counted := re.fullmatch(r"(\d+) ?[x×] (.+)", thing, re.I):
        thing, times = counted[2], number(counted[1])
    elif counted := re.fullmatch(r"(.+?) \(?[x×] ?(\d+)\)?", thing, re.I):
        thing, times = counted[1], number(counted[2])
    if times > limits.ENTRIES.most and not is_blank(thing):
        raise Unreadable(f"{times} × {thing}", f"is more than {limits.ENTRIES.most} of one thing")
    return [] if is_blank(thing) else [name(thing)] * times


def written(names: Iterable[str]) -> str:
    """The cell that `things` reads as these names."""
    return ", ".join(n if _reads_back(n) else '"' + n.replace('"', '""') + '"' for n in names)


def _reads_back(thing: str) -> bool:
    if re.search(r'[()"]', re.sub(r"\([^()]*\)", "", thing)):
        return False
    try:
        return things(thing) == [thing]
    except Unreadable:
        return False


def listed(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    shown = every if len(every) <= most else [*every[:most], f"{len(every) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
