from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from campaigns import rate_limits
from campaigns.rate_limits import network_of
from campaigns.services.users import bearer


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        user = bearer(token.strip()) if scheme.lower() == "bearer" else None
        # Not in a throttle, which a call with a wrong token would never reach.
        rate_limits.API.spend(user.pk if user else network_of(request))
        if not scheme:
            return None
        if user is None:
            raise AuthenticationFailed(
                gettext("That token is not valid. Send `Authorization: Bearer TOKEN`.")
            )
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
