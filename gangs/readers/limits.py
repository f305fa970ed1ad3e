"""How much a file may hold. docs/files.md lists the same figures."""

from dataclasses import dataclass

from rules.errors import Invalid


def refusal(message: str) -> Invalid:
    return Invalid(message, "file")


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: int, subject: str = "The file") -> None:
        if count > self.most:
            raise refusal(f"{subject} has more than {self.most:,} {self.unit}, which is the limit.")


BYTES = Limit(10_000_000, "bytes")
TEXT_BYTES = Limit(1_000_000, "bytes of text")
UNPACKED_BYTES = Limit(20_000_000, "bytes when unpacked")
PARTS = Limit(1_000, "files inside it")
WORKSHEETS = Limit(50, "worksheets")
ELEMENTS = Limit(100_000, "XML elements")
NESTING = Limit(30, "levels of nesting")
LINES = Limit(20_000, "lines, counting empty ones")
ROWS = Limit(2_000, "rows")
COLUMNS = Limit(100, "columns")
CELL = Limit(10_000, "characters")
FIGHTERS = Limit(200, "fighters")
ENTRIES = Limit(500, "entries")

LONGEST_NAME = 200
LARGEST_NUMBER = 1_000_000
