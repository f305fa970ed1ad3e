"""A whole site as one file, which reads the same on SQLite and PostgreSQL.

The file is gzipped lines of JSON: a header with the migrations applied and the id counters, then
each table's name and columns followed by its rows, and last of all the number of rows.
"""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection, models
from django.utils import timezone

from campaigns.transfer.exporting import json_default
from config.storage import id_counters, schema
from config.storage.id_counters import Tables
from config.storage.partial_files import replacing
from rules.errors import Conflict, Invalid

MARK, VERSION = "turfbook-backup", 1
AT_ONCE = 500
LEFT_OUT = {"django_session", "campaigns_signinlink", "campaigns_jobrun"}
"""A session's key signs its holder in, and a used link must not work again after a restore.

When the jobs ran is true only of one installation.
"""
ID_GAP = 10_000
"""A restore skips so many ids, since the site may have given some out after the backup."""
UNREADABLE = (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError)


def back_up(path: Path) -> int:
    """Return the number of rows. Writers are not held up, and the file appears whole or not."""
    is_taken = path.is_file() and path.stat().st_size > 0
    if path.is_dir() or (is_taken and not _is_backup(path)):
        raise Conflict(f"{path} exists and is not a backup, so it is left alone.")
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not an ordinary file.")
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    with _snapshot():
        if is_taken and not schema.holds_data() and _holds_data(path):
            raise Conflict(
                f"This site is empty and the backup {path} is not, so it is left alone. "
                "Are TURFBOOK_DATA_DIR and DATABASE_URL set as the site has them?"
            )
        return _write(path)


def back_up_before_change(path: Path) -> None:
    """Inside `schema.changing`. Writers wait from here on, so the backup misses nothing."""
    schema.hold_writers(schema.tables_after(schema.applied()))
    _write(path)


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        # Not `atomic`, which would take the write lock.
        begin = "BEGIN DEFERRED"
    else:
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(path: Path) -> int:
    if not (migrations := schema.applied()):
        raise Conflict("The database is empty, so there is nothing to back up.")
    tables, count = schema.tables_after(migrations), 0
    with replacing(path) as partial, gzip.open(partial, "wt", 6, encoding="utf-8") as file:

        def line(value: object) -> None:
            file.write(json.dumps(value, separators=(",", ":"), default=json_default) + "\n")

        header = {MARK: VERSION, "taken_at": timezone.now(), "migrations": sorted(migrations)}
        line(header | {"last_ids": id_counters.read(tables)})
        for name, model in tables.items():
            if name in LEFT_OUT:
                continue
            columns = [field.attname for field in model._meta.concrete_fields]
            line({"table": name, "columns": columns})
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator(100):
                line(row)
                count += 1
        line({"rows": count})
    return count


def _lines(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(MARK) + 3) == f'{{"{MARK}"'.encode()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def _holds_data(path: Path) -> bool:
    table = None
    try:
        for line in _lines(path):
            if isinstance(line, dict):
                table = line.get("table")
            elif table in schema.ACCOUNTS_AND_CAMPAIGNS:
                return True
    except UNREADABLE:
        return True  # What is left of it may still be worth more than an empty site.
    return False


def _check(path: Path) -> tuple[schema.Migrations, dict[str, int]]:
    """Read the file to its end, before anything is touched. Return what its header says."""
    if not _is_backup(path):
        raise Invalid(f"{path} is not a Turfbook backup.")
    try:
        lines, count = _lines(path), 0
        header = last = next(lines)
        migrations = {(app, name) for app, name in header["migrations"]}
        if header[MARK] != VERSION or not migrations <= schema.known():
            raise Invalid(f"{path} is from a newer Turfbook. Upgrade this one first.")
        for last in lines:
            count += isinstance(last, list)
    except UNREADABLE:
        last = None
    if last != {"rows": count}:
        raise Invalid(f"{path} is damaged or cut short. Nothing was changed.")
    return migrations, header.get("last_ids", {})


def restore(path: Path) -> Path | None:
    """Replace everything in one transaction. Return where the site that was there is kept."""
    migrations, last_ids = _check(path)
    with schema.changing():
        if schema.applied() - migrations:
            raise Conflict(
                f"{path} is from an older Turfbook than this database. "
                "Restore it into an empty database or data folder, and it is upgraded there."
            )
        kept = _keep_aside() if schema.holds_data() else None
        schema.migrate_to(migrations)
        tables = schema.tables_after(migrations)
        schema.hold_writers(tables)
        _replace(tables, path)
        _skip_ids(tables, last_ids)
        call_command("migrate", verbosity=0, interactive=False, backup=False)
    return kept


def _keep_aside() -> Path:
    path: Path = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.backup"
    back_up_before_change(path)
    return path


def _replace(tables: Tables, path: Path) -> None:
    """Foreign keys are checked at the end, so the order of the tables does not matter."""
    with connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
    try:
        for model, rows in _row_batches(tables, path):
            if model._meta.db_table not in LEFT_OUT:
                model._base_manager.bulk_create(rows)
    except (KeyError, ValueError) as error:
        cause = f"{path} does not fit this Turfbook's tables ({error})."
        raise Invalid(f"{cause} Nothing was changed.") from None
    connection.check_constraints()


def _skip_ids(tables: Tables, last_ids: dict[str, int]) -> None:
    floors = {}
    for name, model in tables.items():
        if model._meta.auto_field:
            highest = model._base_manager.aggregate(top=models.Max("pk", default=0))["top"]
            floors[name] = max(highest, last_ids.get(name, 0)) + ID_GAP
    id_counters.advance(tables, floors)


def _row_batches(tables: Tables, path: Path) -> Iterator[tuple[type[models.Model], list[Any]]]:
    model, rows = models.Model, list[Any]()
    fields: list[Any] = []
    for line in _lines(path):
        if rows and (isinstance(line, dict) or len(rows) == AT_ONCE):
            yield model, rows
            rows = []
        if isinstance(line, list):
            values = zip(fields, line, strict=True)
            rows.append(model(**{field.attname: field.to_python(v) for field, v in values}))
        elif "table" in line:
            model = tables[line["table"]]
            known = {field.attname: field for field in model._meta.concrete_fields}
            fields = [known[column] for column in line["columns"]]
