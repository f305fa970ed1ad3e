import runpy

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

import config.settings
from battles.simulator.demo import DEMO_ACCOUNTS
from campaigns.services.users import verified_account
from tests.support.club import browser, person
from tests.support.signing_in import LOGIN, signed_in, through_discord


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


def test_the_demo_signs_in_with_one_tap(db, settings):
    settings.DEMO = True
    role, email = next(iter(DEMO_ACCOUNTS.items()))
    user, client = verified_account(email), Client()
    client.post(f"/demo/{role}/")
    assert signed_in(client) == user


@pytest.mark.parametrize("policy", ["open", "invited", "closed"])
def test_the_sign_in_page_offers_sign_up_only_while_it_is_open(db, client, settings, policy):
    settings.SIGN_UP = policy
    page = client.get("/accounts/login/").text
    assert ("sign up</a> first" in page) == (policy == "open")
