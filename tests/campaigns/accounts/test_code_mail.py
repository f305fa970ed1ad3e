"""Mail that carries a code."""

import pytest
from django.core import mail
from django.test import Client

from campaigns.delivery import outbox
from campaigns.models import Message
from tests.support.club import person
from tests.support.site import free_port


def test_a_code_is_not_sent_after_it_has_expired(wait, settings):
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    Client().post("/accounts/password/reset/", {"email": person().email})
    wait(minutes=14, seconds=59)
    cause = Message.objects.get(state="waiting").error
    settings.EMAIL_BACKEND = working
    wait(minutes=1)
    message = Message.objects.get()
    assert (mail.outbox, message.state, message.text, message.error) == ([], "failed", "", cause)


def test_with_no_mail_server_no_page_says_that_a_code_was_sent(db):
    client = Client()
    assert "This site sends no mail" in client.get("/accounts/password/reset/").text
    page = client.post("/accounts/password/reset/", {"email": person().email}, follow=True).text
    assert "This site sends no mail" in page
    assert "sent a code" not in page


@pytest.mark.parametrize("has_account", [True, False])
@pytest.mark.parametrize("form", ["signup", "login/code", "password/reset"])
def test_the_codes_page_says_what_became_of_the_mail(mail_on, settings, form, has_account):
    email = person().email if has_account else "new@example.org"
    client, working = Client(), settings.EMAIL_BACKEND
    page = client.post(f"/accounts/{form}/", {"name": "New", "email": email}, follow=True)
    assert "is waiting to be sent" in page.text
    assert "mail sent" not in page.text
    assert "has been sent" not in page.text

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    message = Message.objects.get()
    outbox.deliver(message.pk)
    failed = client.get(page.request["PATH_INFO"]).text
    assert "could not be sent" in failed
    assert "sent a code" not in failed

    settings.EMAIL_BACKEND = working
    Message.objects.update(due_at=message.due_at)
    outbox.deliver(message.pk)
    assert f"sent a code to {email}" in client.get(page.request["PATH_INFO"]).text
