"""Telling what a file is from its content."""

import re

from gangs.readers import limits, munda, records, text_tables, values, workbooks, yaktribe
from gangs.readers.limits import NOT_READ, refusal
from gangs.readers.sheets import Sheet
from gangs.readers.workbooks import INSTEAD, ROSTER
from rules.decoding import decode
from rules.imports.statement import Statement

_KNOWN = "a YakTribe gang or a Munda Manager campaign or gang"
_ROOTS = {
    "roster": ROSTER,
    "html": f"This is a web page. {INSTEAD}",
    "table": f"This is a web page. {INSTEAD}",
    "svg": f"This is a picture, which cannot be read. {INSTEAD}",
    "workbook": f"This is an Excel 2003 XML file. {INSTEAD}",
    "document": f"This is an OpenDocument file. {INSTEAD}",
}


def read(data: bytes, name: str = "", encoding: str = "", tab: str = "") -> Statement | Sheet:
    """What a file states, or its table if the columns have yet to be given meanings.

    The name is only for messages: people rename files, and pasted text has no name. Of a
    workbook's worksheets, one whose title has the pattern `tab` is preferred.
    """
    subject = values.quoted(name) if name else "The file"
    # A campaign file is usually past the limits, which would hide the real cause.
    if re.match(rb'\W*"turfbook"\s*:', data[:200]):
        raise refusal(
            "This is a whole Turfbook campaign. Import it as a new campaign, "
            "from your list of campaigns."
        )
    limits.BYTES.check(len(data), subject)
    if workbooks.is_zip(data):
        return workbooks.read(data, tab)
    if re.search(rb"<roster\s[^>]*battlescribe", data[:2000], re.I):
        raise refusal(ROSTER)
    limits.TEXT_BYTES.check(len(data), subject)
    # A chat's code fence goes, and its lines stay, so that line numbers hold.
    text = re.sub(r"(?m)^```\w*[ \t]*(?=\r?$)", "", decode(data, encoding, NOT_READ))
    text = text.rstrip("\0\x1a")
    if re.match(r'(?:\s|(?://|#).*)*+(?:\[\s*)?(?:\{\s*(?:["\'}/“]|$)|\[|\]\s*$)', text):
        return _json(text)
    if root := re.match(
        r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?([\w:.-]+)", text, re.I | re.S
    ):
        return _xml(text, root[1].rpartition(":")[2].lower())
    return text_tables.read(text)


def _json(text: str) -> Statement:
    data = records.from_json(text)
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    if isinstance(data, dict):
        if isinstance(gang := data.get("gang"), dict) and "name" in gang and "gangers" not in gang:
            return munda.gang_from_json(data)
        if "gang" in data or "gangers" in data:
            return yaktribe.from_json(data.get("gang", data))
        if "members" in data:
            return munda.from_json(data)
        if "roster" in data:
            raise refusal(ROSTER)
    raise refusal(f"This JSON is not {_KNOWN}. Upload one of those as it was exported, or a table.")


def _xml(text: str, root: str) -> Statement:
    if root == "gang":
        return yaktribe.from_xml(text)
    raise refusal(
        _ROOTS.get(root)
        or f"This XML starts with {values.quoted(root)}, so it is not a YakTribe gang. "
        "From Munda Manager, export the campaign as JSON."
    )
