"""A page for whoever opens an address that only a button should, as after signing in."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import is_valid_path

Handler = Callable[[HttpRequest], HttpResponse]


def explain(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or response.content or request.path.startswith("/api/"):
            return response
        page = render(request, "405.html", {"back": _page_above(request.path)}, status=405)
        page["Allow"] = response["Allow"]
        return page

    return middleware


def _page_above(path: str) -> str:
    """The campaign, battle or gang that the address begins with, if it does."""
    first, _, rest = path[1:].partition("/")
    number = rest.partition("/")[0]
    above = f"/{first}/{number}/"
    return above if number.isdecimal() and above != path and is_valid_path(above) else ""
