"""The site's owner: the command, the pages and the log."""

import re
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core import mail
from django.core.management import call_command
from django.test import Client

from campaigns.accounts import erasure, moderation, owners
from campaigns.delivery import outbox
from campaigns.models import Campaign, Message, OwnerLogEntry
from campaigns.newsletter import issues
from campaigns.services import members, setup, users
from gangs.models import Batch, Gang
from rules.errors import Forbidden, Invalid
from tests.support.club import Club, browser, person
from tests.support.forms import agree
from tests.support.signing_in import (
    last_code,
    sign_in,
    sign_up,
    signed_in,
    through_discord,
)
from tests.support.site import free_port

pytestmark = pytest.mark.django_db

EVE = "eve@example.org"
REMOVE = {"do": "remove", "confirmed": "on"}


def run(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def logged():
    return list(OwnerLogEntry.objects.order_by("pk").values_list("action", flat=True))[1:]


def page_of(user):
    return f"/owner/accounts/{user.pk}/"


@pytest.fixture
def owner():
    return browser(owners.add_owner("owner@example.org")[0])


def test_an_owner_is_named_only_from_the_command_line():
    first = sign_up("first@example.org")
    assert first.get("/owner/").status_code == 403
    assert "/owner/" not in first.get("/").text
    assert "turfbook owner you@example.org" in run("prepare")
    client = Client()
    client.post(run("owner", "Eve@example.org").split()[-1])
    assert "/owner/" in client.get("/").text
    assert client.get("/owner/").status_code == 200
    assert (run("prepare"), run("owner")) == ("", f"{EVE}\n")
    run("owner", EVE, "--remove")
    assert client.get("/owner/").status_code == 403
    assert logged() == ["link-made", "link-used", "owner-removed"]
    with pytest.raises(Invalid, match="not an owner"):
        run("owner", EVE, "--remove")


def test_signing_up_with_the_owners_address_first_gains_nothing():
    squatter = sign_up(EVE)
    assert "were removed" in run("owner", EVE)
    assert signed_in(squatter) is signed_in(sign_in(EVE)) is None


def test_an_arbitrator_cannot_get_into_a_members_account(club):
    member, arbitrator = club.a.player, browser(club.host)
    for form in ({"do": "link"}, {"do": "address", "email": EVE}):
        assert arbitrator.post(page_of(member), form).status_code == 403
    with pytest.raises(Forbidden):
        moderation.make_sign_in_link(club.host, member)
    Client().post("/accounts/password/reset/", {"email": member.email})
    Message.objects.update(error="Refused")
    assert member.email not in arbitrator.get(f"/campaigns/{club.pk}/dashboard/").text


def test_the_page_shows_jobs_disk_and_backup(owner):
    page = owner.get("/owner/").text
    assert "The jobs are not running" in page
    assert re.search(r"Last backup</strong>\s*<span>None yet", page)
    assert re.search(r"Free disk</strong>\s*<span>[\d.]+\s[MGT]B", page)


def test_failed_sign_in_mail_is_shown_without_its_code_and_can_be_retried(owner, settings):
    working, email = settings.EMAIL_BACKEND, person().email
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    Client().post("/accounts/password/reset/", {"email": email})
    outbox.deliver(Message.objects.get().pk)
    page = owner.get("/owner/").text
    assert email in page
    assert "Sign-in mail" in page
    assert last_code(email)["code"] not in page
    assert "The test mail failed" in owner.post("/owner/mail/test/", follow=True).text

    settings.EMAIL_BACKEND = working
    Message.objects.filter(recipient=email).update(state="failed")
    owner.post("/owner/mail/failed/", {"dismiss": ""})
    owner.post("/owner/mail/failed/")
    for pk in outbox.each_due():
        outbox.deliver(pk)
    assert [each.to for each in mail.outbox] == [["owner@example.org"]]
    assert email not in owner.get("/owner/").text
    assert logged() == ["test-mail", "mail-dismissed", "mail-retried"]


@pytest.mark.parametrize(
    ("is_sent", "said"), [(True, "The mail server took"), (False, "Nothing was sent")]
)
def test_the_test_mail_says_where_it_went(owner, settings, is_sent, said):
    settings.MAIL_IS_SENT = is_sent
    assert said in owner.post("/owner/mail/test/", follow=True).text


def test_the_lists_are_searched_and_take_no_query_for_each_row(
    owner, club, django_assert_max_num_queries
):
    users.rename(club.a.player, "<b>Quillon")
    users.stand_in("Stand-in").save()
    for address in ("/owner/accounts/", "/owner/campaigns/", "/owner/log/"):
        with django_assert_max_num_queries(7):
            assert owner.get(address).status_code == 200
    assert "5 accounts" in owner.get("/owner/accounts/").text
    found = owner.get("/owner/accounts/?q=quill").text
    assert "&lt;b&gt;Quillon" in found
    assert club.b.player.email not in found
    assert "4 members" in owner.get("/owner/campaigns/?q=test").text
    assert owner.get("/owner/accounts/?q=%00").status_code == 200


def test_owning_the_site_opens_no_private_campaign(owner, club):
    users.rename(club.a.player, "Quillon")
    assert club.a.name not in owner.get(f"/owner/campaigns/{club.pk}/").text
    assert owner.get(f"/campaigns/{club.pk}/").status_code == 404
    assert owner.post(f"/gangs/{club.a.pk}/adjust/").status_code == 404


def test_an_address_is_corrected_but_never_to_another_accounts(owner):
    user, taken = signed_in(sign_up("eve@exmaple.org")), person().email
    assert "Another account" in owner.post(page_of(user), {"do": "address", "email": taken}).text
    owner.post(page_of(user), {"do": "address", "email": EVE})
    assert signed_in(sign_in(EVE)) == user
    assert f"eve@exmaple.org → {EVE}" in owner.get("/owner/log/").text
    erasure.delete_account(signed_in(sign_in(EVE)))
    assert logged() == ["address-corrected"]
    assert "eve@" not in owner.get("/owner/log/").text


@pytest.mark.parametrize("flow", ["login/code", "password/reset"])
def test_a_code_sent_to_the_wrong_address_ends_with_the_correction(owner, turn_mail_on, flow):
    user, stranger = signed_in(sign_up(EVE)), Client()
    turn_mail_on()
    stranger.post(f"/accounts/{flow}/", {"email": EVE})
    owner.post(page_of(user), {"do": "address", "email": "adam@example.org"})
    answer = stranger.post(f"/accounts/{flow}/confirm/", last_code(EVE))
    assert (answer.url, signed_in(stranger)) == ("/accounts/login/", None)


def test_the_owner_makes_a_link_but_not_for_another_owner(owner):
    user, client = person(), Client()
    page = owner.post(page_of(user), {"do": "link"})
    assert "no-store" in page["Cache-Control"]
    client.post(re.search(r'id="link" value="([^"]+)"', page.text)[1])
    assert signed_in(client) == user
    peer, _ = owners.add_owner(EVE)
    for doing in ("link", "address", "suspend", "reset", "remove"):
        form = REMOVE | {"do": doing, "email": "mine@example.org"}
        assert "command line" in owner.post(page_of(peer), form, follow=True).text
    assert logged() == ["link-made", "link-used", "owner-added"]


def test_resetting_access_shuts_everybody_out(owner):
    user = signed_in(client := sign_up(EVE))
    token = users.issue_token(user, "")
    asked = owner.post(page_of(user), {"do": "reset"})
    assert signed_in(client) == user
    agree(owner, asked)
    assert signed_in(client) is signed_in(sign_in(EVE)) is users.bearer(token) is None
    assert logged() == ["access-reset"]


def test_a_suspension_shuts_every_way_in_and_changes_no_gang(owner, club):
    user = club.a.player
    user.set_password("a-long-way-down")
    user.save()
    client, token = browser(user), users.issue_token(user, "")
    link = run("sign-in-link", user.email).strip()
    before = list(Gang.objects.values()), Batch.objects.count()
    owner.post(page_of(user), {"do": "suspend"})
    assert signed_in(sign_in(user.email)) is users.bearer(token) is None
    assert "suspended" in Client().get("/accounts/inactive/").text
    assert (list(Gang.objects.values()), Batch.objects.count()) == before
    issues.send_issue(club.arbitrator)
    assert not Message.objects.filter(recipient=user.email).exists()

    owner.post(page_of(user), {"do": "reinstate"})
    assert signed_in(sign_in(user.email)) == users.bearer(token) == user
    assert (signed_in(client), Client().post(link).status_code) == (None, 410)
    assert logged() == ["link-made", "suspended", "reinstated"]


def test_a_spam_account_goes_with_its_own_campaigns(owner, club):
    spammer = person("Pills")
    setup.create_campaign(spammer, "turf-war", {"name": "Cheap Pills"}, ())
    members.join(spammer, club.campaign.invite_code)
    before = list(Gang.objects.values()), Batch.objects.count()
    assert "Nothing was removed" in owner.post(page_of(spammer), {"do": "remove"}, follow=True).text
    owner.post(page_of(spammer), REMOVE)
    assert not User.objects.filter(pk=spammer.pk).exists()
    assert [each.pk for each in Campaign.objects.all()] == [club.pk]
    assert (list(Gang.objects.values()), Batch.objects.count()) == before
    assert logged() == ["campaign-removed", "account-removed"]


def test_an_account_that_others_play_with_is_not_removed(owner, club):
    for user in (club.a.player, club.host):
        assert "has a gang in Test War" in owner.post(page_of(user), REMOVE, follow=True).text
    assert logged() == []
    user = club.a.player
    members.remove_member(club.arbitrator, club.viewer(user).member)
    before = list(Gang.objects.values()), Batch.objects.count()
    owner.post(page_of(user), REMOVE)
    assert logged() == ["account-removed"]
    assert (list(Gang.objects.values()), Batch.objects.count()) == before


def test_a_campaign_with_battles_is_removed_only_when_its_members_are_suspended(owner):
    spam = Club()
    spam.play(spam.a, spam.b)
    address = f"/owner/campaigns/{spam.pk}/"
    assert "Battles were reported" in owner.post(address, REMOVE, follow=True).text
    for member in spam.campaign.members.all():
        owner.post(page_of(member.user), {"do": "suspend"})
    owner.post(address, REMOVE)
    assert (Campaign.objects.count(), logged()[-1]) == (0, "campaign-removed")


def test_sign_up_is_closed_and_opened(owner, club, profile, settings):
    settings.SIGN_UP = "invited"
    link = f"/join/{club.campaign.invite_code}/"
    owner.post("/owner/sign-up/", {"policy": "closed"})
    assert "/accounts/signup/" not in Client().get("/").text
    assert "Sign-up is closed" in Client().get(f"/accounts/signup/?next={link}").text
    assert "Sign-up is closed" in through_discord(Client(), next=link).text
    assert signed_in(sign_up(EVE)) is None
    assert "Choose who" in owner.post("/owner/sign-up/", {"policy": "x"}, follow=True).text
    owner.post("/owner/sign-up/", {"policy": "open"})
    assert signed_in(sign_up(EVE)).email == EVE
    assert logged() == ["sign-up-changed"] * 2
