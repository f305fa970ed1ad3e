"""How much a file may hold. docs/players/files.md lists the same figures."""

from dataclasses import dataclass

from rules.errors import Invalid


def refusal(message: str) -> Invalid:
    return Invalid(message, "file")


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    advice: str = ""

    def passed(self, subject: str = "The file") -> Invalid:
        cause = f"{subject} has more than {self.most:,} {self.unit}, which is the limit."
        return refusal(f"{cause} {self.advice}".strip())

    def check(self, count: int, subject: str = "The file") -> None:
        if count > self.most:
            raise self.passed(subject)


_SLIM = "If it is a workbook, copy just the table and paste it."
NOT_READ = (
    "PDFs, pictures, documents, .xls files and locked or damaged workbooks cannot be read: "
    "save the table as .xlsx or CSV, or paste it."
)

BYTES = Limit(10_000_000, "bytes", _SLIM)
TEXT_BYTES = Limit(1_000_000, "bytes of text", NOT_READ)
UNPACKED_BYTES = Limit(20_000_000, "bytes when unpacked", _SLIM)
PARTS = Limit(1_000, "files inside it")
WORKSHEETS = Limit(50, "worksheets", _SLIM)
ELEMENTS = Limit(60_000, "XML elements", _SLIM)
STYLES = Limit(5_000, "elements of formatting", _SLIM)
VALUES = Limit(50_000, "values")
NESTING = Limit(30, "levels of nesting")
LINES = Limit(20_000, "lines, counting empty ones")
ROWS = Limit(2_000, "rows")
COLUMNS = Limit(100, "columns")
CELL = Limit(10_000, "characters")
MARKUP = Limit(40_000, "Markdown marks")
CELL_MARKUP = Limit(300, "Markdown marks")
FIGHTERS = Limit(200, "fighters")
GANGS = Limit(500, "gangs")
ENTRIES = Limit(500, "entries")

LONGEST_NAME = 200
LARGEST_NUMBER = 1_000_000
