"""Mail that carries a code."""

from django.core import mail
from django.test import Client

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
