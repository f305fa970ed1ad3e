"""Telling what a file is from its content."""

import codecs
import re

from gangs.readers import limits, munda, records, text_tables, values, workbooks, yaktribe
from gangs.readers.limits import refusal
from gangs.readers.sheets import Sheet
from gangs.readers.workbooks import INSTEAD, ROSTER
from rules.imports import Statement

_TYPE_IT = "Upload the gang's export or spreadsheet, paste a table, or type a summary."
_KNOWN = "a YakTribe gang or a Munda Manager campaign"
_SIGNATURES = {
    rb"%PDF-": f"This is a PDF, which cannot be read. {_TYPE_IT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp|II\*\0|MM\0\*|BM....\0{4}": (
        f"This is a picture, which cannot be read. {_TYPE_IT}"
    ),
    rb"\xd0\xcf\x11\xe0": f"This is an old .xls file, or a workbook with a password. {INSTEAD}",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "This file is compressed. Unpack it first.",
    rb"\{\\rtf": f"This is a word processor's document. {INSTEAD}",
}
_ROOTS = {
    "roster": ROSTER,
    "html": f"This is a web page. {INSTEAD}",
    "table": f"This is a web page. {INSTEAD}",
    "svg": f"This is a picture, which cannot be read. {_TYPE_IT}",
    "workbook": f"This is an Excel 2003 XML file. {INSTEAD}",
    "document": f"This is an OpenDocument file. {INSTEAD}",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read(data: bytes, name: str = "") -> Statement | Sheet:
    """What a file states, or its table if the columns have yet to be given meanings.

    The name is only for messages: people rename files, and pasted text has no name.
    """
    subject = values.quoted(name) if name else "The file"
    for signature, advice in _SIGNATURES.items():
        if re.match(signature, data, re.S):
            raise refusal(advice)
    if re.match(rb'[\xef\xbb\xbf\xff\xfe\s]*\{\s*"turfbook"\s*:', data[:200].replace(b"\0", b"")):
        raise refusal(
            "This is a whole Turfbook campaign. Import it as a new campaign, "
            "from your list of campaigns."
        )
    limits.BYTES.check(len(data), subject)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return workbooks.read(data)
    if re.search(rb"<roster\s[^>]*battlescribe", data[:2000], re.I):
        raise refusal(ROSTER)
    limits.TEXT_BYTES.check(len(data), subject)
    # A chat's code fence goes, and its lines stay, so that line numbers hold.
    text = re.sub(r"(?m)^```\w*[ \t]*(?=\r?$)", "", _decoded(data, subject))
    if re.match(r'(?:\s|(?://|#).*)*+(?:\[\s*)?(?:\{\s*(?:["\'}/“]|$)|\[|\]\s*$)', text):
        return _json(text)
    if root := re.match(
        r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?([\w:.-]+)", text, re.I | re.S
    ):
        return _xml(text, root[1].rpartition(":")[2].lower())
    return text_tables.read(text)


def _decoded(data: bytes, subject: str) -> str:
    marked = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding).lstrip("\ufeff").rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if text.count("\0") * 20 <= len(text):
            return text
    raise refusal(f"{subject} is not text in a known encoding. Save it as UTF-8 or as .xlsx.")


def _json(text: str) -> Statement:
    data = records.from_json(text)
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    if isinstance(data, dict):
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
