"""A whole site as one file, which reads the same on SQLite and PostgreSQL.

The file is gzipped lines of JSON: a header with the migrations applied, then each table's name
and columns followed by its rows, and last of all the number of rows.
"""

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from rules.errors import Conflict, Invalid

MARK, VERSION = "turfbook-backup", 1
AT_ONCE = 500

Migrations = set[tuple[str, str]]
Tables = dict[str, type[models.Model]]


def applied() -> Migrations:
    loader = MigrationExecutor(connection).loader
    return set(loader.applied_migrations) & set(loader.graph.nodes)


def _tables(migrations: Migrations) -> Tables:
    """The models as those migrations leave them, which may be older than the code's."""
    state = MigrationExecutor(connection).loader.project_state(sorted(migrations))
    return {each._meta.db_table: each for each in state.apps.get_models(include_auto_created=True)}


def back_up(path: Path) -> int:
    """Return the number of rows. Writers are not held up, and the file appears whole or not."""
    if path.is_dir() or (path.is_file() and path.stat().st_size and not _is_backup(path)):
        raise Conflict(f"{path} exists and is not a backup, so it is left alone.")
    if path.exists() and not path.is_file():
        raise Invalid(f"{path} is not an ordinary file.")
    if not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent}.")
    with _snapshot():
        return _write(path)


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


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _write(path: Path) -> int:
    if not (migrations := applied()):
        raise Conflict("The database is empty, so there is nothing to back up.")
    count = 0
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        partial = Path(folder) / "backup"
        partial.touch(mode=0o600)
        with gzip.open(partial, "wt", 6, encoding="utf-8") as file:

            def line(value: object) -> None:
                file.write(json.dumps(value, separators=(",", ":"), default=_plain) + "\n")

            line({MARK: VERSION, "taken_at": timezone.now(), "migrations": sorted(migrations)})
            for name, model in _tables(migrations).items():
                columns = [field.attname for field in model._meta.concrete_fields]
                line({"table": name, "columns": columns})
                for row in model._base_manager.order_by("pk").values_list(*columns).iterator(100):
                    line(row)
                    count += 1
            line({"rows": count})
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)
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


def _check(path: Path) -> Migrations:
    """Read the file to its end, before anything is touched."""
    if not _is_backup(path):
        raise Invalid(f"{path} is not a Turfbook backup.")
    try:
        lines, count = _lines(path), 0
        header = last = next(lines)
        migrations = {(app, name) for app, name in header["migrations"]}
        known = MigrationExecutor(connection).loader.graph.nodes
        if header[MARK] != VERSION or not migrations <= known.keys():
            raise Invalid(f"{path} is from a newer Turfbook. Upgrade this one first.")
        for last in lines:
            count += isinstance(last, list)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError):
        last = None
    if last != {"rows": count}:
        raise Invalid(f"{path} is damaged or cut short. Nothing was changed.")
    return migrations


def restore(path: Path) -> Path | None:
    """Replace everything in one transaction. Return where the site that was there is kept."""
    migrations = _check(path)
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if applied() - migrations:
            raise Conflict(
                f"{path} is from an older Turfbook than this database. "
                "Restore it into an empty database or data folder, and it is upgraded there."
            )
        _migrate_to(migrations)
        tables = _tables(migrations)
        with transaction.atomic():
            _hold(tables)
            kept = _keep_aside() if tables["auth_user"]._base_manager.exists() else None
            _replace(tables, path)
        call_command("migrate", verbosity=0, interactive=False)
    return kept


def _migrate_to(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    due = executor.migration_plan(latest)
    executor.migrate(
        latest, [step for step in due if (step[0].app_label, step[0].name) in migrations]
    )


def _hold(tables: Tables) -> None:
    """Make writers wait, as SQLite's transaction already does. Readers see the old site."""
    if connection.vendor == "postgresql":
        # Writers lock their campaign first, so they drain before anything they need is taken.
        names = sorted(tables, key=lambda name: name != "campaigns_campaign")
        with connection.cursor() as cursor:
            quoted = ", ".join(map(connection.ops.quote_name, names))
            cursor.execute(f"LOCK TABLE {quoted} IN EXCLUSIVE MODE")


def _keep_aside() -> Path:
    path: Path = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.backup"
    _write(path)
    return path


def _replace(tables: Tables, path: Path) -> None:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    with connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        try:
            for model, rows in _runs(tables, path):
                model._base_manager.bulk_create(rows)
        except (KeyError, ValueError) as error:
            cause = f"{path} does not fit this Turfbook's tables ({error})."
            raise Invalid(f"{cause} Nothing was changed.") from None
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _runs(tables: Tables, path: Path) -> Iterator[tuple[type[models.Model], list[Any]]]:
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
