"""What the site says when its database or its disk fails."""

import sys

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from campaigns.outages import is_disk_full, is_outage

NO_SUCH_TABLE_OR_COLUMN = ("42P01", "42703")
"""PostgreSQL's codes."""


def explain(error: Exception) -> str:
    """One line for the site's owner."""
    cause = str(error).partition("\n")[0]
    if is_disk_full(error):
        return f"the disk is full, so make room on it: {cause}"
    if not isinstance(error, Error):
        return cause or type(error).__name__
    state = getattr(error.__cause__, "sqlstate", "")
    if state in NO_SUCH_TABLE_OR_COLUMN or cause.startswith(("no such table", "no such col")):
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
