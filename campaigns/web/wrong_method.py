"""A page for whoever opens an address that only a button should, as after signing in."""

import re
from collections.abc import Callable
from contextlib import suppress

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import resolve

from campaigns.locating import locate

Handler = Callable[[HttpRequest], HttpResponse]

ABOVE = re.compile(r"/(campaigns|battles|gangs)/\d+/(?=.)")


def explain(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or response.content or request.path.startswith("/api/"):
            return response
        page = render(request, "405.html", {"back": _page_above(request)}, status=405)
        page["Allow"] = response["Allow"]
        return page

    return middleware


def _page_above(request: HttpRequest) -> str:
    """The campaign, battle or gang that the address begins with, if this visitor can open it."""
    if above := ABOVE.match(request.path):
        with suppress(Http404):
            page = resolve(above[0])
            locate(request.user, page.kwargs, page.func)
            return above[0]
    return ""
