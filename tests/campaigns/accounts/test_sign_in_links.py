from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from campaigns.models import SignInLink
from rules.errors import Invalid
from tests.support.club import browser, person
from tests.support.signing_in import confirm, sign_in, sign_up, signed_in

pytestmark = pytest.mark.django_db

EVE = "eve@example.org"


def link_for(email):
    call_command("sign-in-link", email, stdout=(out := StringIO()))
    [link] = out.getvalue().splitlines()
    return link


def test_a_link_signs_in_once_and_looking_at_it_does_not(settings):
    user, client = person(), browser(other := person())
    link = link_for(f" {user.email.upper()} ")
    assert link.startswith(f"{settings.SITE_URL}/")
    assert link.split("/")[-2] not in str(SignInLink.objects.values().get())
    assert user.email in client.get(link).text
    assert signed_in(client) == other
    client.post(link)
    assert signed_in(client) == user
    second = Client()
    assert (second.post(link).status_code, signed_in(second)) == (410, None)
    assert "Made a sign-in link" in client.get("/account/").text


def test_a_link_lasts_a_day_and_until_the_next_is_made():
    email = person().email
    first, second = link_for(email), link_for(email)
    assert Client().post(first).status_code == 410
    with time_machine.travel(timezone.now() + timedelta(hours=24)):
        assert Client().post(second).status_code == 410
    with time_machine.travel(timezone.now() + timedelta(hours=23)):
        assert Client().post(second).status_code == 302


@pytest.mark.parametrize("email", ["nobody@example.org", "", "nobody"])
def test_no_account_is_made_for_a_link(email):
    with pytest.raises(Invalid):
        link_for(email)
    assert not User.objects.exists()


def test_a_forgotten_password_is_replaced_and_a_weak_one_costs_no_link():
    user = signed_in(earlier := sign_up(EVE))
    client, link = Client(), link_for(EVE)
    assert "too short" in client.post(link, {"new_password": "x"}).text
    client.post(link, {"new_password": "another-way-down"})
    assert signed_in(client) == signed_in(sign_in(EVE, "another-way-down")) == user
    assert signed_in(sign_in(EVE)) is signed_in(earlier) is None


def test_a_link_alone_changes_no_password():
    user = signed_in(earlier := sign_up(EVE))
    Client().post(link_for(EVE))
    assert signed_in(sign_in(EVE)) == signed_in(earlier) == user


def test_a_link_finishes_a_sign_up_whose_code_never_came_without_its_password(mail_on):
    client = sign_up(EVE)
    assert client.post(link_for(EVE), follow=True).status_code == 200
    assert signed_in(client).email == EVE
    assert signed_in(sign_in(EVE)) is None


def test_confirming_the_address_after_a_link_inherits_no_password(turn_mail_on):
    adam, eve = sign_up(EVE), Client()
    turn_mail_on()
    eve.post(link_for(EVE))
    eve.post("/accounts/email/", {"email": EVE, "action_send": ""})
    confirm(eve, EVE)
    assert signed_in(eve).email == EVE
    assert signed_in(adam) is signed_in(sign_in(EVE)) is None
