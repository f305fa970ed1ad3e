"""Making a new campaign from a file. It appears whole, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from campaigns.models import Arrival, Campaign
from campaigns.services.bookkeeping import source_from_token
from campaigns.transfer import arrivals
from campaigns.transfer.checking import check
from campaigns.transfer.outline import check_outline
from campaigns.transfer.reading import read
from campaigns.transfer.storing import store
from rules.errors import Conflict

PATIENCE_SECONDS = 2
"""How long a page's request tries the campaign, before it leaves that to the jobs."""


def import_campaign(user: User, file: IO[bytes] | bytes, encoding: str = "") -> Campaign:
    """The user arbitrates it."""
    with checked(user, file, encoding) as arrival:
        return arrivals.show(arrival)


@contextmanager
def checked(user: User, file: IO[bytes] | bytes, encoding: str = "") -> Iterator[Arrival]:
    """An arrival that has passed its trials. It is removed unless the caller shows it."""
    with _stored(user, source_from_token(f"{user.pk}"), file, encoding) as arrival:
        arrivals.try_out(arrival)
        yield arrival


def begin_import(user: User, file: IO[bytes], token: str, encoding: str = "") -> str:
    """Return the source that it goes by. A repeat of the token starts nothing new."""
    source = source_from_token(f"{user.pk}", token)
    Arrival.objects.filter(source=source, campaign=None).exclude(error="").delete()
    if not Campaign.objects.filter(source=source).exists():
        with _stored(user, source, file, encoding) as arrival:
            if arrivals.try_out(arrival, PATIENCE_SECONDS):
                arrivals.show(arrival)
            else:
                arrivals.leave_to_jobs(arrival)
    return source


@contextmanager
def _stored(user: User, source: str, file: IO[bytes] | bytes, encoding: str) -> Iterator[Arrival]:
    """Whatever can be checked without the database is checked first."""
    file = BytesIO(file) if isinstance(file, bytes) else file
    check_outline(file, encoding)
    with TemporaryFile() as spool:
        rows = read(file, encoding, spool)
        check(rows)
        arrival = _announce(user, source)
        try:
            arrivals.set_clock(store(rows, arrival, arrivals.Pulse(arrival)))
            del rows  # The trials need the memory.
            yield arrival
        finally:
            if not arrival.is_queued:
                arrivals.discard(arrival)


@transaction.atomic
def _announce(user: User, source: str) -> Arrival:
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if any(model.objects.filter(source=source).exists() for model in (Arrival, Campaign)):
        raise Conflict(gettext("That file is being imported already."))
    return Arrival.objects.create(user=user, source=source, due_at=timezone.now() + arrivals.LEASE)
