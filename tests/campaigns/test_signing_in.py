import io
import json
import runpy
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

import config.settings
from tests.support.club import browser, person

LOGIN = "/accounts/discord/login/"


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
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_discord_is_invisible_until_it_is_set_up(db):
    client = browser(person())
    pages = [Client().get("/accounts/login/"), Client().get("/accounts/signup/")]
    for page in (*pages, client.get("/account/")):
        assert "discord" not in (page.text + page["Content-Security-Policy"]).lower()
    for address in (LOGIN, f"{LOGIN}callback/", "/accounts/discord/"):
        assert client.get(address).status_code == client.post(address).status_code == 404


def test_half_the_settings_is_an_error(monkeypatch):
    monkeypatch.setenv("DISCORD_CLIENT_ID", "42")
    with pytest.raises(ImproperlyConfigured, match="DISCORD_CLIENT_SECRET"):
        runpy.run_path(config.settings.__file__)


def test_signing_up_and_in_again(profile):
    client = Client()
    page = client.get("/accounts/login/?next=/inbox/")
    assert "Sign in with Discord" in page.text
    assert 'name="next" value="/inbox/"' in page.text.partition(LOGIN)[2]
    policy = page["Content-Security-Policy"]
    assert "form-action 'self' https://discord.com/api/oauth2/authorize" in policy
    form = through_discord(client, next="/inbox/")
    assert 'value="Sump King"' in form.text
    done = client.post("/accounts/discord/signup/", {"name": "King", "email": profile["email"]})
    user = signed_in(client)
    assert (done["Location"], user.first_name, user.email) == ("/inbox/", "King", profile["email"])
    assert user.emailaddress_set.get().verified
    again = Client()
    through_discord(again)
    assert signed_in(again) == user


def test_a_matching_address_takes_over_no_account_but_its_owner_can_connect(profile):
    user, client = person(), Client()
    profile["email"] = user.email
    through_discord(client)
    client.post("/accounts/discord/signup/", {"name": "King", "email": user.email})
    assert (signed_in(client), User.objects.count()) == (None, 1)
    owner = browser(user)
    through_discord(owner, process="connect")
    assert "Sump King" in owner.get("/accounts/discord/").text
    through_discord(client)
    assert signed_in(client) == user


def test_discord_signs_up_only_the_invited_where_that_is_set(profile, club, settings):
    settings.SIGN_UP = "invited"
    client, link = Client(), f"/join/{club.campaign.invite_code}/"
    form = {"name": "King", "email": profile["email"]}
    assert "By invitation only" in through_discord(client).text
    client.post("/accounts/discord/signup/", form)
    assert signed_in(client) is None
    through_discord(client, next=link)
    assert client.post("/accounts/discord/signup/", form).url == link
    through_discord(again := Client())
    assert signed_in(again).first_name == "King"


def test_a_callback_that_was_not_asked_for_signs_nobody_in(profile):
    client = Client()
    assert "Discord did not confirm" in through_discord(client, state="other").text
    assert signed_in(client) is None


@pytest.mark.parametrize("page", ["password/reset/", "confirm-email/"])
def test_nobody_is_told_to_contact_us(db, page):
    assert "whoever runs this site" in Client().get(f"/accounts/{page}").text


def test_a_change_of_address_can_be_cancelled_with_no_inline_style(db):
    user = person()
    client, form = browser(user), {"email": "new@example.org"}
    client.post("/accounts/email/", form | {"action_add": ""})
    page = client.get("/accounts/email/").text
    assert "new@example.org is not confirmed yet." in page
    assert "style=" not in page
    client.post("/accounts/email/", form | {"action_remove": ""})
    assert [each.email for each in user.emailaddress_set.all()] == [user.email]
