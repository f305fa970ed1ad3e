"""allauth's pages for Discord, which do not exist until the host sets up an application."""

from functools import wraps
from typing import Any

from allauth.socialaccount import views
from allauth.socialaccount.providers.discord.views import oauth2_callback, oauth2_login
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import path

from campaigns.web.pages import View


def _if_set_up(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not settings.DISCORD_SIGNS_IN:
            raise Http404
        return view(request, **kwargs)

    return guarded


pages = [
    path(f"discord/{address}", _if_set_up(view), name=name)
    for address, view, name in [
        ("", views.connections, "socialaccount_connections"),
        ("login/", oauth2_login, "discord_login"),
        ("login/callback/", oauth2_callback, "discord_callback"),
        ("cancelled/", views.login_cancelled, "socialaccount_login_cancelled"),
        ("error/", views.login_error, "socialaccount_login_error"),
        ("signup/", views.signup, "socialaccount_signup"),
    ]
]
