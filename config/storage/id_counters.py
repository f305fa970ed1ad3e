"""The last id that each table has given out.

Phones keep reports under ids, and mail links to them, so an id must never get a second meaning.
"""

from collections.abc import Mapping

from django.db import connection, models

Tables = Mapping[str, type[models.Model]]

_SEQUENCE = "pg_get_serial_sequence(%s, %s)"


def read(tables: Tables) -> dict[str, int]:
    """It is ahead of the table's rows where the newest of them were deleted."""
    counters = {}
    with connection.cursor() as cursor:
        for name, model in tables.items():
            if key := model._meta.auto_field:
                if connection.vendor == "sqlite":
                    cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
                else:
                    query = f"SELECT pg_sequence_last_value({_SEQUENCE})"
                    cursor.execute(query, [name, key.column])
                counters[name] = cursor.fetchone()[0] or 0
    return counters


def advance(tables: Tables, floors: Mapping[str, int]) -> None:
    """Raise each counter to its floor. None is ever lowered."""
    with connection.cursor() as cursor:
        for name, counter in read(tables).items():
            if (floor := floors.get(name, 0)) <= counter:
                continue
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, floor])
            else:
                column = tables[name]._meta.pk.column
                cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [name, column, floor])
