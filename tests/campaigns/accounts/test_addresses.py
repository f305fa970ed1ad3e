"""An address has one account, and nobody is locked out."""

from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.test import Client

from campaigns.accounts import owners
from campaigns.accounts.addresses import is_confirmed
from campaigns.notices import preferences
from campaigns.services import users
from campaigns.web.forms.accounts import SignupForm
from tests.support.club import browser, person
from tests.support.signing_in import (
    PASSWORD,
    change_address,
    confirm,
    last_code,
    reset_password,
    sign_in,
    sign_in_by_code,
    sign_up,
    signed_in,
    through_discord,
)

pytestmark = pytest.mark.django_db

EVE, ADAM = "eve@example.org", "adam@example.org"


def sign_up_and_confirm(email):
    client = sign_up(email, "eves-own-password")
    confirm(client, email)
    assert signed_in(sign_in(email, "eves-own-password"))
    return client


def by_token_command(email):
    return browser(users.verified_account(email))


PROOFS = [sign_in_by_code, reset_password, sign_up_and_confirm, by_token_command]


@pytest.mark.parametrize("prove", PROOFS)
def test_the_password_of_an_unfinished_sign_up_is_not_inherited(mail_on, prove):
    adam = sign_up(EVE)
    adams_code = last_code(EVE)
    eve = signed_in(prove(EVE))
    assert (eve.email, is_confirmed(eve), User.objects.count()) == (EVE, True, 1)
    assert signed_in(sign_in(EVE, PASSWORD)) is None
    adam.post("/accounts/confirm-email/", adams_code)
    assert signed_in(adam) is None


@pytest.mark.parametrize("prove", PROOFS)
@pytest.mark.parametrize("at_discord", [{"email": EVE, "verified": False}, {"email": ADAM}])
def test_a_discord_sign_in_is_not_inherited(mail_on, profile, prove, at_discord):
    profile |= at_discord
    through_discord(adam := Client())
    adam.post("/accounts/discord/signup/", {"name": "Adam", "email": EVE})
    assert signed_in(adam) is None
    assert signed_in(prove(EVE)).email == EVE
    through_discord(again := Client())
    assert signed_in(again) is None


def test_discords_word_outweighs_an_unfinished_sign_up(mail_on, profile):
    sign_up(profile["email"])
    through_discord(client := Client())
    client.post("/accounts/discord/signup/", {"name": "King", "email": profile["email"]})
    assert signed_in(client).first_name == "King"
    assert signed_in(sign_in(profile["email"])) is None


@pytest.mark.parametrize("prove", [sign_in_by_code, reset_password])
def test_no_way_into_an_account_from_before_mail_is_inherited(turn_mail_on, profile, prove):
    user = signed_in(adam := sign_up(ADAM))
    through_discord(adam, process="connect")
    token = users.issue_token(user, "Adam's")
    feed = f"/calendar/{preferences.renew_calendar(user).calendar_code}.ics"
    owners.SiteOwner.objects.create(user=user)
    change_address(adam, EVE)
    turn_mail_on()

    assert signed_in(prove(EVE)) == user
    through_discord(by_discord := Client())
    ways_in = [adam, by_discord, sign_in(EVE), sign_in(ADAM)]
    assert [signed_in(client) for client in ways_in] == [None] * 4
    assert (users.bearer(token), Client().get(feed).status_code) == (None, 404)
    assert not owners.is_owner(user)


def test_the_prover_is_told_what_was_removed(mail_on):
    sign_up(EVE)
    assert "API tokens and calendar address are removed" in sign_in_by_code(EVE).get("/").text


def test_a_code_takes_nothing_from_a_confirmed_account(mail_on):
    confirm(first := sign_up(EVE), EVE)
    assert signed_in(sign_in_by_code(EVE)) == signed_in(first) == signed_in(sign_in(EVE))
    assert signed_in(first).email == EVE


def test_a_new_account_cannot_skip_its_code(mail_on):
    assert signed_in(sign_up(EVE)) is signed_in(sign_in(EVE)) is None


def test_a_token_from_the_shell_confirms_no_account_that_is_in_use():
    user = signed_in(sign_up(EVE))
    assert users.verified_account(EVE) == signed_in(sign_in(EVE)) == user
    assert not is_confirmed(user)


def test_turning_mail_on_locks_nobody_out(turn_mail_on):
    typo = "eve@exmaple.org"
    user = signed_in(sign_up(typo))
    token = users.issue_token(user, "Mine")
    turn_mail_on()
    client = sign_in(typo)
    assert f"Is {typo} your address?" in client.get("/").text
    change_address(client, EVE)
    confirm(client, EVE)
    assert signed_in(client) == signed_in(sign_in(EVE)) == users.bearer(token) == user
    assert signed_in(sign_in(typo)) is None
    assert "your address?" not in client.get("/").text


def test_confirming_from_inside_the_account_keeps_its_password(turn_mail_on):
    client = sign_up(EVE)
    turn_mail_on()
    client.post("/accounts/email/", {"email": EVE, "action_send": ""})
    confirm(client, EVE)
    assert is_confirmed(signed_in(sign_in(EVE)))


def test_with_mail_a_change_waits_for_its_code_and_takes_no_members_address(mail_on):
    user, other = person(), person()
    client = browser(user)
    change_address(client, other.email)
    assert "already registered" in confirm(client, other.email).text
    sign_up(EVE)
    change_address(client, EVE)
    assert signed_in(client).email == user.email
    confirm(client, EVE)
    assert [each.email for each in signed_in(client).emailaddress_set.all()] == [EVE]


def test_a_change_takes_no_address_that_an_account_from_before_mail_holds(turn_mail_on):
    holder, client = signed_in(sign_up(EVE)), sign_up(ADAM)
    turn_mail_on()
    change_address(client, EVE)
    assert "already registered" in confirm(client, EVE).text
    assert (signed_in(client).email, signed_in(sign_in(EVE))) == (ADAM, holder)


def test_a_sign_up_made_while_a_change_waits_does_not_take_the_address(mail_on):
    client = browser(user := person())
    change_address(client, EVE)
    code = last_code(EVE)
    sign_up(EVE)
    client.post("/accounts/confirm-email/", code)
    assert User.objects.get(email=EVE) == user


def test_an_account_left_with_no_address_can_be_deleted():
    user = User.objects.create_user("blanked")
    browser(user).post("/account/delete/", {"email": ""})
    assert not User.objects.filter(pk=user.pk).exists()


def test_without_mail_the_old_address_works_until_the_new_one_is_used():
    user = signed_in(client := sign_up(ADAM))
    page = change_address(client, "Typo@example.org").text
    assert "You sign in as typo@example.org." in page
    assert "style=" not in page
    change_address(client, EVE)
    assert f"{ADAM} also works" in client.get("/account/").text
    assert signed_in(sign_in(ADAM, "a-wrong-password")) is None
    assert signed_in(sign_in(ADAM)) == signed_in(sign_in(EVE.upper())) == user
    assert signed_in(sign_in(ADAM)) is None


def test_an_old_address_is_free_for_its_owner():
    adam = signed_in(client := sign_up(EVE))
    change_address(client, ADAM)
    eve = signed_in(sign_up(EVE, "eves-own-password"))
    assert signed_in(reset_password(EVE)) == eve != adam


def test_without_mail_another_members_address_is_refused():
    eve, adam = signed_in(sign_up(EVE)), sign_up(ADAM)
    assert "Another account has that address." in change_address(adam, EVE.upper()).text
    assert signed_in(adam).email == ADAM
    assert signed_in(reset_password(EVE)) == eve


def test_the_database_refuses_a_second_account_for_an_address():
    with pytest.raises(IntegrityError):
        User.objects.create_user("second", person().email.upper())


def test_a_sign_up_sent_twice_at_once_makes_one_account(monkeypatch):
    clean = SignupForm.clean

    def lose_the_race(form):
        users.verified_account(EVE)
        return clean(form)

    monkeypatch.setattr(SignupForm, "clean", lose_the_race)
    assert "has an account now" in sign_up(EVE).get("/accounts/login/").text
    assert User.objects.count() == 1


def test_the_migration_settles_what_changes_of_address_left_behind():
    def left_behind(email, *rows):
        user = User.objects.create_user(f"user{User.objects.count()}", email, f"pw{rows[0]}")
        for row in rows:
            EmailAddress.objects.create(user=user, email=row)
        return user

    intruder = left_behind("", EVE)
    blanked = left_behind("", ADAM)
    eve = signed_in(sign_up(EVE.replace("eve", "x")))
    User.objects.filter(pk=eve.pk).update(email=EVE)
    eve.emailaddress_set.update(email=EVE)
    confirmed = person()
    EmailAddress.objects.create(user=confirmed, email="wanted@example.org")

    import_module("campaigns.migrations.0007_settle_addresses").settle_addresses(apps, None)
    expected = {eve.pk: EVE, blanked.pk: ADAM, confirmed.pk: confirmed.email}
    assert dict(User.objects.exclude(email="").values_list("pk", "email")) == expected
    assert dict(EmailAddress.objects.values_list("user", "email")) == expected
    assert (is_confirmed(confirmed), is_confirmed(eve)) == (True, False)
    assert signed_in(sign_in(ADAM, f"pw{ADAM}")) == blanked
    assert signed_in(reset_password(EVE)) == eve
    client = sign_in(EVE, f"pw{EVE}")
    assert "no address of its own" in client.get("/account/").text
    change_address(client, "mine@example.org")
    assert signed_in(sign_in("mine@example.org", f"pw{EVE}")) == intruder
