"""Turns plain functions into API routes, with validation, paging, receipts and the schema."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from django.urls import URLPattern, path
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from campaigns import rate_limits
from campaigns.locating import ROWS, locate
from campaigns.models import ApiReceipt
from campaigns.permissions import Viewer
from campaigns.web.api.parsing import check_storable
from campaigns.web.middleware import wait_for_upload_slot
from rules.errors import Conflict, Invalid

Shape = type["serializers.Serializer[Any]"]
Handler = Callable[..., Any]


# The base of every body and answer. The schema would repeat a docstring for each of them.
class Fields(serializers.Serializer[Any]):
    pass


class Pages(PageNumberPagination):
    page_size = 100


@cache
def _page_of(shape: Any) -> Any:
    page = {"results": shape(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{shape.__name__}Page", page)


@dataclass
class Call:
    request: Request
    body: dict[str, Any]
    found: Viewer | None

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def require_user(self) -> User:
        if not self.user.is_authenticated:
            raise NotAuthenticated
        return self.user

    @property
    def viewer(self) -> Viewer:
        assert self.found is not None
        return self.found


@dataclass(frozen=True)
class Route:
    handler: Handler
    takes: Shape | None
    gives: Shape | None
    many: bool
    creates: bool

    def answer(self, request: Request, ids: dict[str, Any]) -> Response:
        viewer = None
        if request.method != "GET" and not request.user.is_authenticated:
            raise NotAuthenticated
        if ids.keys() & {"campaign", *ROWS}:
            try:
                viewer, ids = locate(request.user, ids, self.handler)
            except Http404:
                raise Http404 if request.user.is_authenticated else NotAuthenticated from None
            if request.method != "GET":
                viewer.require_member()
        call = Call(request, {}, viewer)
        if self.takes:
            if request.FILES:
                rate_limits.UPLOADS.spend(call.user.pk)
                wait_for_upload_slot(request)
            body = self.takes(data=request.data, partial=request.method == "PATCH")
            body.is_valid(raise_exception=True)
            call.body = dict(body.validated_data)
            # A number may have come as text, or in a form.
            check_storable(call.body)
            if request.method == "PATCH" and (stray := set(request.data) - set(body.fields)):
                raise Invalid(gettext("That cannot be changed here."), min(stray))
        if self.creates and (key := request.headers.get("Idempotency-Key")):
            return self._once(key, call, ids)
        return self._run(call, ids)

    def _run(self, call: Call, ids: dict[str, Any]) -> Response:
        result, pages = self.handler(call, **ids), Pages()
        if self.gives is None:
            return Response(status=204)
        if result is None:
            result = next((ids[name] for name in ids if name in ROWS), call.viewer.campaign)
        if self.many:
            result = pages.paginate_queryset(result, call.request)
        if present := getattr(self.gives, "present", None):
            result = present(call, result) if self.many else present(call, [result])[0]
        data = self.gives(result, many=self.many).data
        if self.many:
            return Response({"results": data, "next": pages.get_next_link()})
        return Response(data, 201 if self.creates else 200)

    @transaction.atomic
    def _once(self, key: str, call: Call, ids: dict[str, Any]) -> Response:
        """A second request with the key waits on the receipt's unique index, then reads it."""
        if len(key) > 200 or not key.isprintable():
            raise Invalid(gettext("Use at most 200 printable characters."), "Idempotency-Key")
        asked = json.dumps([call.request.path, call.body], sort_keys=True, default=str)
        fingerprint = hashlib.sha256(asked.encode()).hexdigest()
        receipt, is_new = ApiReceipt.objects.get_or_create(
            user=call.user, key=key, defaults={"fingerprint": fingerprint}
        )
        if receipt.fingerprint != fingerprint:
            raise Conflict(
                gettext("That Idempotency-Key was already used for a different request.")
            )
        if is_new:
            response = self._run(call, ids)
            receipt.status, receipt.answer = response.status_code, response.data
            receipt.save()
        return Response(receipt.answer, receipt.status)

    def method(self) -> Callable[..., Response]:
        def respond(view: APIView, request: Request, **ids: Any) -> Response:
            return self.answer(request, ids)

        gives: Any = self.gives
        parameters = (
            [OpenApiParameter("Idempotency-Key", location="header")] if self.creates else []
        )
        if self.gives and self.many:
            gives = _page_of(self.gives)
            parameters.append(OpenApiParameter("page", int))
        return extend_schema(
            operation_id=self.handler.__name__,
            description=self.handler.__doc__,
            request=self.takes,
            responses={201 if self.creates else 200 if gives else 204: gives},
            parameters=parameters,
        )(respond)


class Router:
    def __init__(self) -> None:
        self.routes: dict[str, dict[str, Route]] = defaultdict(dict)

    def __call__(
        self,
        method: str,
        address: str,
        takes: Shape | None = None,
        gives: Shape | None = None,
        *,
        many: bool = False,
        creates: bool = False,
        kind: type[Route] = Route,
    ) -> Callable[[Handler], Handler]:
        """A handler that returns nothing answers with the row or campaign that its address names.

        An answer's shape may define `present(call, rows)`, to gather what it shows.
        """

        def register(handler: Handler) -> Handler:
            self.routes[address][method.lower()] = kind(handler, takes, gives, many, creates)
            return handler

        return register

    @property
    def urls(self) -> list[URLPattern]:
        patterns = []
        for address, routes in self.routes.items():
            methods = {method: route.method() for method, route in routes.items()}
            view: type[APIView] = type("Route", (APIView,), methods)
            patterns.append(path(address, view.as_view()))
        return patterns
