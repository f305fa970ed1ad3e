"""What every campaign page shares: finding the viewer, and showing refusals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from campaigns.locating import Fogged, locate
from campaigns.permissions import Viewer
from rules.errors import Conflict, Forbidden, Invalid, Refusal

View = Callable[..., HttpResponseBase]

CAME_FROM = "came_from"


class Interrupted(Exception):
    """The view stops, and this page is shown instead."""

    def __init__(self, page: HttpResponse) -> None:
        self.page = page


def campaign_view(view: View) -> View:
    """Call the view with the viewer and the row that its address names."""

    @wraps(view)
    def wrapper(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        try:
            viewer, found = locate(request.user, ids, view)
            if request.method == "POST":
                viewer.require_member()
            with timezone.override(viewer.campaign.tzinfo):
                return view(request, viewer, **found)
        except Interrupted as interruption:
            return interruption.page
        except (Http404, Forbidden) as error:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if isinstance(error, Forbidden):
                raise PermissionDenied(error.message) from None
            if isinstance(error, Fogged):
                page = show(request, error.viewer, "campaigns/fogged.html")
                page.status_code = 404
                return page
            raise
        except Refusal as refusal:
            if request.headers.get("HX-Trigger") == "live":
                # A live form's preview shows no messages. Sending the form will say why.
                return HttpResponse(status=204)
            messages.error(request, refusal.message)
            return back(request, viewer, found)

    return wrapper


def action(act: Callable[..., str]) -> View:
    """A button: does one thing, says so, and returns to the page it was on."""

    @wraps(act)
    def view(request: HttpRequest, viewer: Viewer, **found: Any) -> HttpResponse:
        if done := act(request, viewer, **found):
            messages.success(request, done)
        return back(request, viewer, found)

    return require_POST(campaign_view(view))


def own_page(request: HttpRequest, address: str) -> str:
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else ""


def came_from(request: HttpRequest) -> str:
    address = request.POST.get(CAME_FROM) or request.headers.get("Referer", "")
    return own_page(request, address) if request.method == "POST" else ""


def back(request: HttpRequest, viewer: Viewer, found: dict[str, Any]) -> HttpResponse:
    about = found.get("battle") or found.get("gang") or found.get("challenge")
    return redirect(came_from(request) or about or viewer.campaign)


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Leave the page, even from a button that would otherwise update it in place."""
    in_place = "HX-Request" in request.headers
    return HttpResponseClientRedirect(address) if in_place else redirect(address)


def redirect_saying(request: HttpRequest, done: str, to: Any, *args: Any) -> HttpResponse:
    messages.success(request, done)
    return redirect(to, *args)


def show(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"viewer": viewer, "campaign": viewer.campaign, **context})


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal beside the field it names, keeping all that was typed."""
    try:
        yield
    except Forbidden:
        raise
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


@contextmanager
def refusals_in(errors: list[str]) -> Iterator[None]:
    """As `refusals_on`, for a page whose fields are the rules' questions."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        errors.append(refusal.message)


def number(request: HttpRequest, name: str) -> int | None:
    text = request.POST.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Invalid(gettext("“%(name)s” must be a whole number.") % {"name": name}, name)
    return int(text) if text else None


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, 25).get_page(request.GET.get("page"))
