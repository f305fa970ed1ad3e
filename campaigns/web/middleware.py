"""Where requests meet the limits on their rate, size and memory."""

import logging
from contextlib import ExitStack
from threading import RLock
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext
from django.views import defaults

from campaigns import rate_limits
from campaigns.transfer.outline import LARGEST_FILE, too_large

logger = logging.getLogger(__name__)

LARGEST_REQUEST = 256_000_000
"""Django would spool a file of any size to disk, from anyone, before a view could refuse it."""
LARGEST_IMPORT = LARGEST_FILE + 2**20
LARGE_BODY = 100_000

_heavy_work = RLock()


def wait_for_upload_slot(request: Any) -> None:
    """Wait until no other upload is being worked on in this process, and keep the slot.

    An upload may take hundreds of times its size in memory, so the process has room for only one.
    Call this once the body has arrived, so that a slow sender holds up nobody, and outside any
    transaction, which the upload that has the slot may be waiting for.
    """
    request.until_answered.enter_context(_heavy_work)


def _length(request: HttpRequest) -> int:
    length = request.headers.get("Content-Length", "")
    return int(length[:20]) if length.isdecimal() else 0


def _largest(request: HttpRequest) -> int:
    # The API reads no upload before it has checked the token.
    by_api = request.path == "/api/v1/campaigns/import/"
    by_page = request.path == "/campaigns/import/" and request.user.is_authenticated
    return LARGEST_IMPORT if by_api or by_page else LARGEST_REQUEST


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's `handler400`. A body that is past one of Django's own limits is told which."""
    if isinstance(exception, RequestDataTooBig):
        most = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g}"
        message = gettext("That is too much text. A form or JSON body has at most %(most)s MB.")
    elif isinstance(exception, TooManyFieldsSent):
        most = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,}"
        message = gettext("That is too many fields. A request has at most %(most)s.")
    elif isinstance(exception, TooManyFilesSent):
        most = f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,}"
        message = gettext("That is too many files. A request has at most %(most)s.")
    else:
        return defaults.bad_request(request, exception)
    return _refuse(request, 413, message % {"most": most})


def _refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    if "HX-Request" in request.headers:
        # The page stays as it is, and shows this above what was typed.
        return HttpResponse(message, "text/plain; charset=utf-8", status)
    return render(request, "too_much.html", {"message": message}, status=status)


class LimitsMiddleware(MiddlewareMixin):
    """Comes after the CSRF check, so that another site cannot use up a visitor's limits."""

    def __call__(self, request: Any) -> Any:
        with ExitStack() as request.until_answered:
            return super().__call__(request)

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if _length(request) <= (largest := _largest(request)):
            return None
        message = gettext("That is larger than any file Turfbook takes here.")
        if largest == LARGEST_IMPORT:
            message = too_large().message
        return _refuse(request, 413, message)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        is_large = _length(request) > LARGE_BODY
        if is_large and request.content_type != "multipart/form-data":
            _ = request.body
            wait_for_upload_slot(request)
        if request.method != "POST" or request.path.startswith("/api/"):
            return None
        page = request.resolver_match.url_name if request.resolver_match else ""
        try:
            if page in ("account_signup", "socialaccount_signup"):
                rate_limits.SIGN_UPS.spend(rate_limits.network_of(request))
            elif page == "account_change_password" and request.user.is_authenticated:
                rate_limits.WRONG_PASSWORDS.spend(request.user.pk)
            elif request.path.startswith("/accounts/") and page != "account_logout":
                rate_limits.SIGN_INS.spend(rate_limits.network_of(request))
            elif request.FILES and request.user.is_authenticated:
                rate_limits.UPLOADS.spend(request.user.pk)
        except rate_limits.TooMany as error:
            return self.process_exception(request, error)
        if (request.FILES or is_large) and request.user.is_authenticated:
            wait_for_upload_slot(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, MemoryError):
            logger.error("Out of memory in %s", request.path, exc_info=error)
            message = gettext("The server ran out of memory. Try again, or tell whoever runs it.")
            return _refuse(request, 503, message)
        if not isinstance(error, rate_limits.TooMany):
            return None
        response = _refuse(request, 429, error.message)
        response["Retry-After"] = error.seconds
        return response
