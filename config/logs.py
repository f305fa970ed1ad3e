"""One log on standard error, in one form for Django, Celery and the web server."""

import logging
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.http import HttpRequest, HttpResponse

View = Callable[["HttpRequest"], "HttpResponse"]

SLOW_SECONDS = 2

logger = logging.getLogger(__name__)


def without_refusals_traceback(record: logging.LogRecord) -> bool:
    """A request that Django refuses, such as an oversized form, is no fault in the code."""
    if record.name.startswith("django.security."):
        record.exc_info = record.exc_text = None
    return True


def config() -> dict[str, Any]:
    form = "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"
    in_utc = {"datefmt": "%Y-%m-%dT%H:%M:%SZ", ".": {"converter": time.gmtime}}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"()": logging.Formatter, "fmt": form, **in_utc}},
        "handlers": {
            "stderr": {
                "class": "logging.StreamHandler",
                "formatter": "line",
                "filters": [without_refusals_traceback],
            }
        },
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "campaigns": {"level": "INFO"},
            "config": {"level": "INFO"},
            "django": {"handlers": [], "level": "ERROR"},
            # It says why a form was refused, which is how a wrongly set up proxy shows.
            "django.security": {"level": "WARNING"},
        },
    }


def note_slow_requests(respond: View) -> View:
    def middleware(request: "HttpRequest") -> "HttpResponse":
        began = time.monotonic()
        response = respond(request)
        if (took := time.monotonic() - began) > SLOW_SECONDS and request.resolver_match:
            # The route and not the path, which may hold an invitation's or a calendar's code.
            route = request.resolver_match.route
            logger.warning("%s /%s took %.1f s", request.method, route, took)
        return response

    return middleware
