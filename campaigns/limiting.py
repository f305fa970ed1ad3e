"""Where requests meet the rate limits."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from campaigns.services import limits
from campaigns.transfer.parsing import LARGEST_FILE
from rules.errors import Invalid

LARGEST_REQUEST = LARGEST_FILE + 2**20
"""Django would spool a file of any size to disk, from anyone, before a view could refuse it."""


def network_of(request: HttpRequest) -> str:
    """Only our own proxies are believed. Whoever has one IPv6 address has a whole /64."""
    hops = [hop.strip() for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop]
    hops.append(request.META.get("REMOTE_ADDR", ""))
    try:
        address = ipaddress.ip_address(hops[-1 - settings.PROXIES :][0])
    except ValueError:
        return hops[-1]
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
    return str(address)


@contextmanager
def trying_a_code(request: HttpRequest) -> Iterator[None]:
    """Around the search for an invitation or a claim link, which is Invalid if it finds none."""
    network = network_of(request)
    limits.WRONG_INVITATIONS.check(network)
    try:
        yield
    except Invalid:
        limits.WRONG_INVITATIONS.count(network)
        raise


def _refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return render(request, "too_much.html", {"message": message}, status=status)


class LimitsMiddleware(MiddlewareMixin):
    """Comes after the CSRF check, so that another site cannot use up a visitor's limits."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length[:20]) > LARGEST_REQUEST:
            return _refuse(request, 413, gettext("That is larger than any file Turfbook takes."))
        return None

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method != "POST" or request.path.startswith("/api/"):
            return None
        page = request.resolver_match.url_name if request.resolver_match else ""
        try:
            if page in ("account_signup", "socialaccount_signup"):
                limits.SIGN_UPS.spend(network_of(request))
            elif page == "account_change_password" and request.user.is_authenticated:
                limits.WRONG_PASSWORDS.spend(request.user.pk)
            elif request.path.startswith("/accounts/") and page != "account_logout":
                limits.SIGN_INS.spend(network_of(request))
            elif request.FILES and request.user.is_authenticated:
                limits.UPLOADS.spend(request.user.pk)
        except limits.TooMany as error:
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, limits.TooMany):
            return None
        response = _refuse(request, 429, error.message)
        response["Retry-After"] = error.seconds
        return response
