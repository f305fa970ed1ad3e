"""Tidying what people type."""

from collections.abc import Collection

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

from rules.errors import Invalid

LONGEST_REASON = 500


def one_line(text: str, field: str, limit: int, missing: str = "") -> str:
    """Fold white space and drop control characters, so the text is safe in a mail header."""
    line = " ".join("".join(c if c >= " " and c != "\x7f" else " " for c in text).split())
    if missing and not line:
        raise Invalid(missing, field)
    if len(line) > limit:
        raise Invalid(
            _("Keep it to %(limit)s characters; this has %(length)s.")
            % {"limit": limit, "length": len(line)},
            field,
        )
    return line


def quoted(text: str) -> str:
    """In quotation marks, unless it was typed with its own."""
    return text if not text or text[0] in '"“„«' else f"“{text}”"


def rounded(average: float) -> str:
    """A tenth tells small figures apart, such as wins, and only clutters large ones."""
    return floatformat(round(average, 0 if abs(average) >= 100 else 1), "-1g")


def reason(text: str) -> str:
    return one_line(text, "reason", LONGEST_REASON, _("Give a reason. The players will see it."))


def prose(text: str, field: str, limit: int) -> str:
    """Keep its lines, with one kind of line end."""
    text = "\n".join(text.replace("\0", "").strip().splitlines())
    if len(text) > limit:
        raise Invalid(
            _("Keep it to %(most)s characters; this has %(number)s.")
            % {"most": f"{limit:,}", "number": f"{len(text):,}"},
            field,
        )
    return text


def require_one_of(value: str, known: Collection[str], field: str) -> None:
    if value not in known:
        choices = ", ".join(known) or _("nothing, in this format")
        raise Invalid(_("Choose one of: %(choices)s.") % {"choices": choices}, field)
