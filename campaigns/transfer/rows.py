"""The rows of a file that is being imported. They wait on disk, and only their ids in memory."""

import pickle
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any

from campaigns.transfer.parsing import refuse
from campaigns.transfer.tables import CAMPAIGN
from rules.errors import Invalid

CHUNK_BYTES = 100_000


def fault(name: str, position: int, cause: str) -> Invalid:
    place = "In “campaign”" if name == CAMPAIGN.name else f"In “{name}”, row {position}"
    return refuse(f"{place}: {cause.rstrip('.')}.")


class RowList:
    """One list of the file, in the order of its ids. `spool` is a private temporary file."""

    def __init__(self, name: str, spool: IO[bytes]) -> None:
        self.name, self.spool = name, spool
        self.references: dict[str, RowList] = {}
        self.offsets: dict[int, int] = {}
        self.pks: dict[int, Any] = {}
        """The primary key that each id has been stored under."""

    def add(self, values: dict[str, Any]) -> None:
        """All rows are added before any is loaded."""
        self.offsets[values["id"]] = self.spool.tell()
        pickle.dump(values, self.spool)

    def load(self, id: int) -> dict[str, Any]:
        self.spool.seek(self.offsets[id])
        values: dict[str, Any] = pickle.load(self.spool)
        return values

    def chunks(self) -> Iterator[list["Row"]]:
        """As many rows at a time as are safe to hold in memory."""
        chunk, size = [], 0
        for row in self:
            row.values = self.load(row.id)
            chunk.append(row)
            size += self.spool.tell() - self.offsets[row.id]
            if size > CHUNK_BYTES:
                yield chunk
                chunk, size = [], 0
        yield chunk

    def __len__(self) -> int:
        return len(self.offsets)

    def __iter__(self) -> Iterator["Row"]:
        return (Row(self, id) for id in sorted(self.offsets))


class Row:
    """Its fields are attributes, loaded on first use. A reference is the row that it names."""

    def __init__(self, rows: RowList, id: int) -> None:
        self._rows, self.id = rows, id

    @cached_property
    def values(self) -> dict[str, Any]:
        return self._rows.load(self.id)

    def __getattr__(self, column: str) -> Any:
        value = self.values[column]
        if value is not None and column in self._rows.references:
            value = Row(self._rows.references[column], value)
        setattr(self, column, value)
        return value

    @property
    def pk(self) -> Any:
        """None until it is stored."""
        return self._rows.pks.get(self.id)

    def fault(self, cause: str) -> Invalid:
        return fault(self._rows.name, list(self._rows.offsets).index(self.id) + 1, cause)


Rows = dict[str, RowList]
