"""Telling a database that is away for a moment, or a full disk, from a fault in Turfbook."""

import errno
import shutil
import sqlite3
import sys

import psycopg
from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

PASSING_STATES = ("08", "40", "53300", "57P")
"""PostgreSQL's codes: connection lost, chosen to be rolled back, too many clients, shutdown."""


def is_outage(error: BaseException | None) -> bool:
    """Whether the same work may well succeed if it is simply tried again."""
    cause = error.__cause__ if isinstance(error, Error) else None
    if isinstance(cause, psycopg.OperationalError):
        return cause.sqlstate is None or cause.sqlstate.startswith(PASSING_STATES)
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
    return isinstance(cause, psycopg.errors.DiskFull)


def explain(error: Exception) -> str:
    """One line for the site's owner."""
    cause = str(error).partition("\n")[0]
    if is_disk_full(error):
        return f"the disk is full, so make room on it: {cause}"
    if not isinstance(error, Error):
        return cause or type(error).__name__
    missing = (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn)
    if isinstance(error.__cause__, missing) or cause.startswith(("no such table", "no such col")):
        return f"the database needs `turfbook migrate`: {cause}"
    return f"the database failed: {cause}"


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, wherever in the request that arose."""
    error = sys.exception()
    if disk_is_full := is_disk_full(error):
        cause, retry_after = "The server's disk is full.", 60
    elif is_outage(error):
        cause, retry_after = "The database is not available.", 2
    else:
        cause, retry_after = "The server could not finish that.", None
    if request.path.startswith("/api/"):
        detail = f"{cause} Try again, with the same Idempotency-Key if you sent one."
        response: HttpResponse = JsonResponse({"detail": detail}, status=500)
    else:
        page = render_to_string("500.html", {"disk_is_full": disk_is_full})
        response = HttpResponse(page, status=500)
    if retry_after:
        response.status_code, response["Retry-After"] = 503, retry_after
    return response
