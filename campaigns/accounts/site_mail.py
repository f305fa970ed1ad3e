"""The whole site's mail, for its owner."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from campaigns.accounts import owner_log
from campaigns.accounts.owner_log import Action
from campaigns.accounts.owners import require_owner
from campaigns.delivery import outbox
from campaigns.models import Message
from gangs import clock

TEST_MAIL_LIFETIME = timedelta(minutes=15)


def failed_mail() -> QuerySet[Message]:
    """Both what was given up and what will be tried again."""
    return Message.objects.filter(webhook=None).exclude(error="").order_by("-pk")


def send_test_mail(owner: User) -> Message:
    """To the owner's own address, at once. Return it as it stands after the try."""
    require_owner(owner)
    text = gettext("This is a test from %(site)s. Its mail works.") % {"site": settings.SITE_URL}
    with transaction.atomic():
        message = Message.objects.create(
            key=f"test:{uuid.uuid4().hex}",
            recipient=owner.email,
            subject=gettext("Turfbook: a test mail"),
            text=text,
            expires_at=clock.now() + TEST_MAIL_LIFETIME,
        )
        owner_log.record(owner, Action.TEST_MAIL)
    outbox.hurry(message.pk)
    message.refresh_from_db()
    return message


@transaction.atomic
def retry_mail(owner: User) -> None:
    require_owner(owner)
    now = clock.now()
    retriable = failed_mail().exclude(expires_at__lte=now)
    retriable.update(state=Message.State.WAITING, due_at=now, attempts=0, error="")
    owner_log.record(owner, Action.MAIL_RETRIED)


@transaction.atomic
def dismiss_mail(owner: User) -> None:
    require_owner(owner)
    failed_mail().filter(state=Message.State.FAILED).update(error="", text="", html="")
    owner_log.record(owner, Action.MAIL_DISMISSED)
