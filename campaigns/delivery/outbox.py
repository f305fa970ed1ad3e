"""Messages are saved in the transaction that causes them, and sent later, at least once."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import BoundedSemaphore, Thread
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db import OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from campaigns.delivery import inline_pictures, mail_errors, webhook
from campaigns.locking import writes
from campaigns.models import Message, Webhook
from campaigns.permissions import Viewer
from gangs import clock

LEASE = timedelta(minutes=2)
"""If a claim is neither renewed nor finished in this time, another sender takes the message."""
RENEW_SECONDS = 40
HURRY_SECONDS = 35
"""How long a request waits: enough to learn that the mail server cannot be reached."""
FIRST_RETRY = timedelta(seconds=15)
MOST_ATTEMPTS = 13
"""With the wait doubling each time, about 17 hours."""

logger = logging.getLogger(__name__)

_hurrying = BoundedSemaphore(2)

Sending = Future[Callable[[], None]]
"""A message on its way. The result is a function that records how it went."""


def post(messages: Iterable[Message]) -> None:
    Message.objects.bulk_create(messages, ignore_conflicts=True)


def unsubscribe_headers(link: str) -> dict[str, str]:
    """RFC 8058: a mail client may post to the link, with no cookie."""
    return {"List-Unsubscribe": f"<{link}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}


def due() -> QuerySet[Message]:
    """A webhook's posts go one at a time, in order, and not while Discord has asked for a pause."""
    now, waiting = clock.now(), Message.objects.filter(state=Message.State.WAITING)
    ahead = waiting.filter(webhook=OuterRef("webhook"), pk__lt=OuterRef("pk"))
    resting = Webhook.objects.filter(pk=OuterRef("webhook"), rests_until__gt=now)
    return waiting.filter(~Exists(ahead), ~Exists(resting), due_at__lte=now).order_by(
        "due_at", "pk"
    )


def each_due(*only: Q) -> Iterator[int]:
    """Each message once, for the caller to deliver. A post that goes makes the next one due."""
    tried: set[int] = set()
    while fresh := [
        pk for pk in due().filter(*only).values_list("pk", flat=True) if pk not in tried
    ]:
        yield from fresh
        tried.update(fresh)


def hurry(message_id: int) -> None:
    """Send from a request, unless others are at it: a stalled server must not take every thread."""
    if not _hurrying.acquire(blocking=False):
        return
    is_handed_on = False
    try:
        if (message := _claim(message_id)) is None:
            return
        sending = _start(message)
        if wait([sending], HURRY_SECONDS).done:
            _finish(message, sending)
        else:
            Thread(target=_finish_late, args=[message, sending], daemon=True).start()
            is_handed_on = True
    finally:
        if not is_handed_on:
            _hurrying.release()


def _finish_late(message: Message, sending: Sending) -> None:
    try:
        _finish(message, sending)
    finally:
        _hurrying.release()
        connection.close()


def deliver(message_id: int) -> None:
    """Claim one message and send it. Call it outside any transaction."""
    if message := _claim(message_id):
        _finish(message, _start(message))


def _claim(message_id: int) -> Message | None:
    claim = due().filter(pk=message_id)
    if not claim.update(due_at=clock.now() + LEASE, attempts=F("attempts") + 1):
        return None
    message = Message.objects.select_related("webhook").filter(pk=message_id).first()
    if message and message.expires_at and message.expires_at <= clock.now():
        _expire(message)
        return None
    return message


def _start(message: Message) -> Sending:
    """The thread touches no database. It is a daemon, so a stalled server cannot stop an exit."""
    sending: Sending = Future()

    def send() -> None:
        try:
            sending.set_result(_send(message))
        except BaseException as error:
            sending.set_exception(error)

    Thread(target=send, daemon=True).start()
    return sending


def _send(message: Message) -> Callable[[], None]:
    if hook := message.webhook:
        answer = webhook.send(hook.address, message.text) if hook.is_on else webhook.GONE
        return partial(_record_post_result, hook, message, answer)
    return partial(_record_result, message, *_send_mail(message))


def _finish(message: Message, sending: Sending) -> None:
    """A mail server may take ten minutes to answer, and the claim must last as long."""
    claimed = Message.objects.filter(pk=message.pk, state=Message.State.WAITING)
    while not wait([sending], RENEW_SECONDS).done:
        with suppress(OperationalError):
            claimed.update(due_at=clock.now() + LEASE)
        # In a web process it belongs to a pool, which the requests need meanwhile.
        connection.close()
    record = sending.result()
    try:
        record()
    except OperationalError:
        # The connection lay idle through the send. To give up now would send the message again.
        connection.close()
        record()


def _expire(message: Message) -> None:
    """The error of the last try is kept, since it says why the code never went."""
    error = message.error or "The code expired before it could be sent."
    logger.warning("Mail %s is given up, because its code has expired", message.pk)
    Message.objects.filter(pk=message.pk).update(
        state=Message.State.FAILED, text="", html="", error=error
    )


def _send_mail(message: Message) -> tuple[str, bool]:
    """The error, if any, and whether it is final."""
    try:
        _mail(message).send()
    except Exception as error:  # Whatever went wrong, the arbitrator is shown it.
        if not isinstance(error, OSError | UnicodeError):
            logger.exception("Mail %s could not be written", message.pk)
        return mail_errors.explain(error), mail_errors.is_final(error)
    return "", False


def _record_result(message: Message, error: str = "", is_final: bool = False) -> None:
    row = Message.objects.filter(pk=message.pk)
    name = f"{'Post' if message.webhook_id else 'Mail'} {message.pk} ({message.key.split(':')[0]})"
    if not error:
        # The body may hold a sign-in code, and is of no more use.
        row.update(state=Message.State.SENT, sent_at=clock.now(), text="", html="", error="")
        logger.info("%s was sent", name)
        return
    is_final = is_final or message.attempts >= MOST_ATTEMPTS
    fate = "is given up" if is_final else "will be tried again"
    logger.warning("%s failed on try %s, and %s: %r", name, message.attempts, fate, error)
    row.filter(state=Message.State.WAITING).update(
        state=Message.State.FAILED if is_final else Message.State.WAITING,
        due_at=clock.now() + FIRST_RETRY * 2 ** (message.attempts - 1),
        error=error[:300],
    )


def _record_post_result(hook: Webhook, message: Message, answer: webhook.Answer) -> None:
    # The arbitrator may have put another address in meanwhile, of which this says nothing.
    same = Webhook.objects.filter(pk=hook.pk, address=hook.address)
    with transaction.atomic():
        if answer.pause:
            same.update(rests_until=clock.now() + answer.pause)
        if answer.new_address:
            same.update(address=answer.new_address)
        is_gone = answer.is_gone and bool(same.update(address=""))
        if is_gone:
            hook.posts.filter(state=Message.State.WAITING).exclude(pk=message.pk).delete()
        if answer.is_throttled:
            # Being told to wait is no failure, so it uses up no attempt.
            hook.posts.filter(pk=message.pk).update(due_at=clock.now(), attempts=F("attempts") - 1)
        else:
            _record_result(message, answer.error, is_gone if answer.is_gone else answer.is_final)


def _mail(message: Message) -> EmailMultiAlternatives:
    # A repeat carries the same Message-ID, so that mail clients can drop it.
    name = hashlib.sha256(f"{settings.SECRET_KEY}{message.key}{message.recipient}".encode())
    host = urlsplit(settings.SITE_URL).hostname
    headers = {"Message-ID": f"<{name.hexdigest()[:32]}@{host}>", **message.headers}
    subject = " ".join(message.subject.split())
    mail = inline_pictures.Mail(subject, message.text, to=[message.recipient], headers=headers)
    if message.html:
        mail.attach_html(message.html)
    return mail


@writes
def retry_mail(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    troubled = viewer.campaign.messages.exclude(error="")
    troubled.update(state=Message.State.WAITING, due_at=clock.now(), attempts=0, error="")


@writes
def dismiss_mail(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    viewer.campaign.messages.filter(state=Message.State.FAILED).update(error="", text="", html="")
