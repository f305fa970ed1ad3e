import io
import json
import runpy
from datetime import timedelta
from importlib import import_module
from urllib.parse import urlsplit

import pytest
import requests
import time_machine

import config.settings
from campaigns import tasks
from tests.support.nudges import MONDAY


@pytest.fixture
def wait(db):
    """Lets time pass, with a sweep before and after."""
    with time_machine.travel(MONDAY, tick=False) as traveller:

        def wait(**length):
            assert tasks.tick() == []
            traveller.shift(timedelta(**length))
            assert tasks.tick() == []

        yield wait


@pytest.fixture
def profile(db, settings, monkeypatch):
    """Sets the site up for Discord, and answers for Discord with this profile."""
    monkeypatch.setenv("DISCORD_CLIENT_ID", "42")
    monkeypatch.setenv("DISCORD_CLIENT_SECRET", "hush")
    configured = runpy.run_path(config.settings.__file__)
    for name in ("DISCORD_SIGNS_IN", "SOCIALACCOUNT_PROVIDERS", "CONTENT_SECURITY_POLICY"):
        setattr(settings, name, configured[name])
    profile = {"id": "7", "username": "sump", "global_name": "Sump King"}
    profile |= {"email": "king@example.org", "verified": True}
    answers = {"/api/oauth2/token": {"access_token": "t"}, "/api/users/@me": profile}

    def send(session, request, **options):
        response = requests.Response()
        response.status_code, response.headers["content-type"] = 200, "application/json"
        response.raw = io.BytesIO(json.dumps(answers[urlsplit(request.url).path]).encode())
        return response

    monkeypatch.setattr(requests.Session, "send", send)
    return profile


@pytest.fixture
def turn_mail_on(db, settings, monkeypatch):
    """Gives the site the sign-in settings and routes that follow from an EMAIL_URL."""

    # allauth reads some settings as it is imported, and would keep these for later tests.
    import_module("config.urls")

    def turn_on():
        monkeypatch.setenv("EMAIL_URL", "smtp://127.0.0.1:1")
        for name, value in runpy.run_path(config.settings.__file__).items():
            if name.startswith(("ACCOUNT_", "MAIL_IS_SENT")):
                setattr(settings, name, value)
        settings.ROOT_URLCONF = "tests.support.urls_with_mail"

    return turn_on


@pytest.fixture
def mail_on(turn_mail_on):
    turn_mail_on()
