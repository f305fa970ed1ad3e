import logging

from django.contrib.auth.models import User

from campaigns.models import OwnerLogEntry

Action = OwnerLogEntry.Action

logger = logging.getLogger(__name__)


def record(
    actor: User | None, action: Action, account: User | None = None, detail: str = ""
) -> None:
    """Call it in the transaction of the change. No actor means the command line."""
    entry = OwnerLogEntry.objects.create(actor=actor, action=action, account=account, detail=detail)
    # A command's output is only what was asked for, and its caller knows what it did.
    if actor:
        logger.info("Owner's log entry %s: %s, by account %s", entry.pk, action.value, actor.pk)
