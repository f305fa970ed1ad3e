"""Telling a database that is away for a moment, or a full disk, from a fault in Turfbook."""

import errno
import shutil
import sqlite3

from django.conf import settings
from django.db import Error, OperationalError

PASSING_STATES = ("08", "40", "53300", "57P")
"""PostgreSQL's codes: connection lost, chosen to be rolled back, too many clients, shutdown."""
DISK_FULL = "53100"


def is_outage(error: BaseException | None) -> bool:
    """Whether the same work may well succeed if it is simply tried again."""
    cause = error.__cause__ if isinstance(error, Error) else None
    if isinstance(error, OperationalError) and (state := getattr(cause, "sqlstate", "")) != "":
        return state is None or state.startswith(PASSING_STATES)
    return getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def is_disk_full(error: BaseException | None) -> bool:
    cause = error.__cause__ if isinstance(error, Error) else error
    if isinstance(cause, OSError):
        return cause.errno in (errno.ENOSPC, errno.EDQUOT)
    code = getattr(cause, "sqlite_errorcode", 0)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
        return True
    if code & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        # SQLite says no more than this when it has no room to make a file.
        return shutil.disk_usage(settings.DATA_DIR).free == 0
    return getattr(cause, "sqlstate", "") == DISK_FULL


def raise_if_site_wide(error: Exception) -> None:
    """It is no fault of one campaign's, so the next sweep tries again."""
    if is_outage(error) or is_disk_full(error):
        raise error
