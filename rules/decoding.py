"""Turning a file into text. Its encoding is never guessed, as no guess is safe on a short file."""

import codecs

from rules.errors import Invalid

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "utf-16": "Unicode text (UTF-16)",
    "utf-16-be": "Unicode, big-endian (UTF-16 BE)",
    "utf-16-le": "Unicode, little-endian (UTF-16 LE)",
    "utf-32": "Unicode (UTF-32)",
    "mac-roman": "Western European (Macintosh)",
    "cp850": "Western European (MS-DOS)",
    "iso8859-1": "Western European (ISO 8859-1)",
    "iso8859-15": "Western European (ISO 8859-15)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp932": "Japanese (Shift JIS)",
    "gbk": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
"""By Python's name. Its other codecs include some, such as punycode, that are unsafe on uploads."""


class WrongEncoding(Invalid):
    """The file is not text in the encoding that was tried. Another may read it."""

    def __init__(self, message: str, content: bytes) -> None:
        super().__init__(message, "encoding")
        self.content = content


def codec(encoding: str) -> str:
    """The key of ENCODINGS for any of its usual names, such as `Windows-1250`."""
    try:
        name = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    except (LookupError, ValueError):
        name = ""
    if name not in ENCODINGS:
        raise Invalid(f"The encoding must be one of: {', '.join(ENCODINGS)}.", "encoding")
    return name


def decode(content: bytes, encoding: str = "", advice: str = "") -> str:
    """UTF-8 unless another encoding is named. `advice` is added to a refusal."""
    name = codec(encoding)
    message = (
        f"The file is not text saved as {ENCODINGS[name]}. "
        f"Choose the encoding that it was saved in, or save it again as UTF-8. {advice}"
    ).strip()
    try:
        text = content.decode(name)
    except UnicodeError:
        raise WrongEncoding(message, content) from None
    # Pictures and UTF-16 decode without an error in most encodings, but are full of NULs.
    if "\0" in text.rstrip("\0"):
        raise WrongEncoding(message, content)
    return text.removeprefix("\ufeff")
