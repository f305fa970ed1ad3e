"""Mail is written with the change that causes it, and sent afterwards, at least once."""

import hashlib
import logging
from collections.abc import Iterable
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.db.models import F, QuerySet

from campaigns.models import Message
from campaigns.permissions import Seat
from campaigns.services.locking import writes
from gangs import clock

LEASE = timedelta(minutes=2)
"""A claimed message that is not settled by then is claimed again. Longer than a stalled send."""
FIRST_RETRY = timedelta(seconds=15)
MOST_ATTEMPTS = 13
"""With the wait doubling each time, about 17 hours."""

logger = logging.getLogger(__name__)


def post(messages: Iterable[Message]) -> None:
    Message.objects.bulk_create(messages, ignore_conflicts=True)


def due() -> QuerySet[Message]:
    return Message.objects.filter(state=Message.State.WAITING, due_at__lte=clock.now())


def deliver(message_id: int) -> None:
    """Claim one message and send it. Call it outside any transaction."""
    claim = due().filter(pk=message_id)
    if not claim.update(due_at=clock.now() + LEASE, attempts=F("attempts") + 1):
        return
    row = Message.objects.filter(pk=message_id)
    message = row.get()
    try:
        _mail(message).send()
    except Exception as error:  # Whatever went wrong, the arbitrator is shown it.
        logger.warning("Mail %s was not sent: %s", message.pk, error)
        final = _is_final(error) or message.attempts >= MOST_ATTEMPTS
        row.filter(state=Message.State.WAITING).update(
            state=Message.State.FAILED if final else Message.State.WAITING,
            due_at=clock.now() + FIRST_RETRY * 2 ** (message.attempts - 1),
            error=(str(error) or type(error).__name__)[:300],
        )
    else:
        # The body may hold a sign-in code, and is of no more use.
        row.update(state=Message.State.SENT, text="", html="", error="")


def _mail(message: Message) -> EmailMultiAlternatives:
    # A repeat carries the same Message-ID, so that mail clients can drop it.
    name = hashlib.sha256(f"{settings.SECRET_KEY}{message.key}{message.recipient}".encode())
    host = urlsplit(settings.SITE_URL).hostname
    headers = {"Message-ID": f"<{name.hexdigest()[:32]}@{host}>", **message.headers}
    subject = " ".join(message.subject.split())
    mail = EmailMultiAlternatives(subject, message.text, to=[message.recipient], headers=headers)
    if message.html:
        mail.attach_alternative(message.html, "text/html")
    return mail


def _is_final(error: Exception) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return isinstance(error, SMTPDataError) and error.smtp_code >= 500


@writes
def retry_mail(seat: Seat) -> None:
    seat.require_arbitrator()
    troubled = seat.campaign.messages.exclude(error="")
    troubled.update(state=Message.State.WAITING, due_at=clock.now(), attempts=0, error="")


@writes
def dismiss_mail(seat: Seat) -> None:
    seat.require_arbitrator()
    seat.campaign.messages.filter(state=Message.State.FAILED).update(error="", text="", html="")
