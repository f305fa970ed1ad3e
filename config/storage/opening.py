"""Getting the database ready for a command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection

from campaigns.outages import is_disk_full
from config.storage import schema
from config.storage.data_folder import make_private


def keep_private() -> None:
    make_private(settings.DATA_DIR / "mail")
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        if not database.exists():
            # SQLite gives the files beside it the same mode.
            database.touch(mode=0o600)
        make_private(*_files_of(database))


@contextmanager
def leaving_no_empty_database() -> Iterator[None]:
    """For a restore. If it fails in a new folder, what is left must not look like a site."""
    database = Path(connection.settings_dict["NAME"])
    is_new = connection.vendor == "sqlite" and not database.exists()
    try:
        yield
    except BaseException:
        if is_new and database.exists():
            with suppress(OperationalError), schema.lock():
                if not connection.introspection.table_names():
                    connection.close()
                    for file in _files_of(database):
                        file.unlink(missing_ok=True)
        raise


def _files_of(database: Path) -> list[Path]:
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm")]


def connect_even_if_disk_is_full() -> None:
    """For a backup. The first process to open SQLite makes a file, to share with the others."""
    try:
        schema.applied()
        return
    except OperationalError as error:
        if connection.vendor != "sqlite" or not is_disk_full(error):
            raise
    connection.close()
    # Django drops a connection that fails as it opens, which keeps its lock until it is collected.
    gc.collect()
    # So no other has it open, and a process that shares with nobody needs no such file.
    connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA locking_mode=EXCLUSIVE"
