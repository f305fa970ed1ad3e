"""Telling a database that is away for a moment from a fault in Turfbook."""

import sqlite3
import sys

import psycopg
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

PASSING_STATES = ("08", "40", "53300", "57P")
"""PostgreSQL's codes: connection lost, chosen to be rolled back, too many clients, shutdown."""


def is_outage(error: BaseException | None) -> bool:
    """Whether the same work may well succeed if it is simply tried again."""
    cause = error.__cause__ if isinstance(error, Error) else None
    if isinstance(cause, psycopg.OperationalError):
        return cause.sqlstate is None or cause.sqlstate.startswith(PASSING_STATES)
    return getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, wherever in the request that arose."""
    passing = is_outage(sys.exception())
    if request.path.startswith("/api/"):
        cause = "The database is not available." if passing else "The server could not finish that."
        detail = f"{cause} Try again, with the same Idempotency-Key if you sent one."
        response: HttpResponse = JsonResponse({"detail": detail}, status=500)
    else:
        response = defaults.server_error(request)
    if passing:
        response.status_code, response["Retry-After"] = 503, "2"
    return response
