"""Work on a whole campaign or a whole site, in this process."""

import time

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from battles.services.verifying import verify
from campaigns.tasks import tick
from campaigns.transfer.importing import import_campaign
from gangs.models import Entry
from tests.support.transfer import export


def seconds(work):
    """The least CPU time of three tries, none of which is kept."""
    tries = []
    for _ in range(3):
        with transaction.atomic():
            began = time.process_time()
            work()
            tries.append(time.process_time() - began)
            transaction.set_rollback(True)
    return min(tries)


def whole_campaign(league):
    """How many entries its ledger has, and the seconds for each piece of work."""
    viewer = league.arbitrator
    content = export(viewer.campaign)
    assert verify(viewer) == []
    return Entry.objects.filter(batch__campaign=league.pk).count(), {
        "verify": seconds(lambda: verify(viewer)),
        "Export": seconds(lambda: export(viewer.campaign)),
        "Import": seconds(lambda: import_campaign(league.host, content)),
    }


def idle_tick():
    """Its queries and milliseconds, once all that was due is done."""
    for _ in range(2):
        assert tick() == []
    with CaptureQueriesContext(connection) as queries:
        tick()
    return len(queries), seconds(tick) * 1000
