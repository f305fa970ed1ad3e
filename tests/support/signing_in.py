"""What a visitor does on the pages for signing up and in."""

import re
from urllib.parse import parse_qs, urlsplit

from django.contrib.auth import get_user
from django.http import HttpRequest
from django.test import Client
from django.utils.crypto import get_random_string

from campaigns.models import Message
from tests.support.club import browser

PASSWORD = "a-long-way-down"
LOGIN = "/accounts/discord/login/"


def through_discord(client, state=None, **form):
    away = urlsplit(client.post(LOGIN, form)["Location"])
    assert (away.scheme, away.netloc, away.path) == (
        "https",
        "discord.com",
        "/api/oauth2/authorize",
    )
    state = state or parse_qs(away.query)["state"][0]
    return client.get(f"{LOGIN}callback/", {"code": "c", "state": state}, follow=True)


def signed_in(client):
    request = HttpRequest()
    request.session = client.session
    user = get_user(request)
    return user if user.is_authenticated else None


def sign_up(email, password=PASSWORD, name="New"):
    client = Client()
    client.post("/accounts/signup/", {"name": name, "email": email, "password1": password})
    return client


def sign_in(email, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": password})
    return client


def last_code(email):
    """From the outbox, which a test's open transaction keeps from being sent."""
    text = Message.objects.filter(recipient=email).latest("pk").text
    return {"code": re.search(r"^\s*([A-Z0-9-]{6,})\s*$", text, re.MULTILINE)[1]}


def confirm(client, email):
    return client.post("/accounts/confirm-email/", last_code(email), follow=True)


def sign_in_by_code(email):
    client = Client()
    client.post("/accounts/login/code/", {"email": email})
    client.post("/accounts/login/code/confirm/", last_code(email))
    return client


def reset_password(email, password="another-way-down"):
    client = Client()
    client.post("/accounts/password/reset/", {"email": email})
    client.post("/accounts/password/reset/confirm/", last_code(email))
    client.post(
        "/accounts/password/reset/complete/", {"password1": password, "password2": password}
    )
    return sign_in(email, password)


def change_address(client, email):
    return client.post("/accounts/email/", {"email": email, "action_add": ""}, follow=True)


def sign_in_as(page, site, user):
    """Signing in sets both cookies. Without the second, the page and its worker race to set it."""
    session = browser(user).cookies["sessionid"].value
    for name, value in (("sessionid", session), ("csrftoken", get_random_string(32))):
        page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
