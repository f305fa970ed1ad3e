"""The outbox against a mail server on loopback."""

import asyncio
import socket
from datetime import timedelta
from threading import Event, Thread

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError, call_command
from django.db import connection

from campaigns.delivery import outbox
from campaigns.models import Message
from gangs import clock
from tests.support.site import Mailbox, eventually, free_port


class SlowMailbox(Mailbox):
    """It keeps a message at once, and says so only when it is let go."""

    def __init__(self):
        super().__init__()
        self.let_go = Event()
        self.server = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            ready_timeout=30,
            auth_require_tls=False,
            authenticator=lambda *given: AuthResult(success=False, handled=False),
        )

    async def handle_DATA(self, *given):
        answer = await super().handle_DATA(*given)
        await asyncio.to_thread(self.let_go.wait, 60)
        return answer


@pytest.fixture
def server(settings):
    with SlowMailbox() as server:
        settings.EMAIL_BACKEND = "config.mail.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
        server.let_go.set()


def letter():
    return Message.objects.create(key="test", recipient="a@example.org", subject="Hello").pk


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("send", [outbox.deliver, outbox.hurry])
def test_a_slow_answer_to_a_message_brings_no_second_copy(server, settings, monkeypatch, send):
    settings.EMAIL_TIMEOUT = 1
    monkeypatch.setattr(outbox, "RENEW_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "HURRY_SECONDS", 0)
    pk = letter()
    sender = Thread(target=lambda: (send(pk), connection.close()))
    sender.start()
    eventually(lambda: server.received, "the message")
    if send is outbox.hurry:
        sender.join()
    past_the_timeout = clock.now() + outbox.LEASE + timedelta(seconds=1.2)
    renewed = Message.objects.filter(due_at__gt=past_the_timeout)
    eventually(renewed.exists, "the claim to be renewed", 20)
    server.let_go.set()
    sender.join()
    eventually(Message.objects.filter(state="sent", attempts=1).exists, "the answer")
    assert len(server.received) == 1


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"HOST_USER": "me", "HOST_PASSWORD": "hush"}, "or password in EMAIL_URL.* It said: 535 5"),
        ({"HOST_USER": "me", "HOST_PASSWORD": "hush\u00e9"}, "has a character beyond ASCII.$"),
        ({"USE_TLS": True}, "does not offer the encryption"),
        ({"USE_SSL": True}, "No secure connection"),
        ({}, "^The mail server refused the address. It said: 550 No such user$"),
    ],
)
def test_a_failure_is_put_into_words(db, server, settings, changes, words):
    server.refusing = {"a@example.org": "550 No such user"}
    for name, value in changes.items():
        setattr(settings, f"EMAIL_{name}", value)
    outbox.deliver(letter())
    with pytest.raises(CommandError, match=words) as printed:
        call_command("sendtestemail", "a@example.org")
    assert Message.objects.get().error == str(printed.value)


def test_a_missing_server_and_a_silent_one_are_told_apart(db, settings):
    settings.EMAIL_BACKEND, settings.EMAIL_HOST = "config.mail.smtp.EmailBackend", "127.0.0.1"
    settings.EMAIL_PORT = free_port()
    with pytest.raises(CommandError, match="No mail server is listening"):
        call_command("sendtestemail", "a@example.org")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.1
        with pytest.raises(CommandError, match="did not answer in time"):
            call_command("sendtestemail", "a@example.org")
