"""CPU time and queries of the main pages, in process, on a campaign that bots have played."""

import os
import statistics
import time

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.db import connection  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from battles.simulator.demo import stage_demo  # noqa: E402
from campaigns.models import Campaign  # noqa: E402
from tests.support.club import browser  # noqa: E402

REPEATS = 30


def measure(name, fetch):
    assert fetch().status_code == 200
    with CaptureQueriesContext(connection) as queries:
        fetch()
    count, times = len(queries), []
    for _ in range(REPEATS):
        began = time.process_time()
        fetch()
        times.append(time.process_time() - began)
    print(f"{name:<16}{statistics.median(times) * 1000:>7.1f} ms{count:>5} queries")


def main():
    settings.ALLOWED_HOSTS.append("testserver")
    database = connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        stage_demo(print)
        campaign = Campaign.objects.get()
        gang, rival = campaign.gangs.order_by("pk")[:2]
        player, host = browser(gang.player), browser(campaign.members.earliest("pk").user)
        home = campaign.get_absolute_url()
        measure("Campaign page", lambda: player.get(home))
        measure("Gang page", lambda: player.get(gang.get_absolute_url()))
        measure("Battle page", lambda: player.get(campaign.battles.last().get_absolute_url()))
        measure("Report preview", lambda: player.post(f"{home}report/", {"foes": rival.key}))
        measure("Dashboard", lambda: host.get(f"{home}dashboard/"))
    finally:
        connection.creation.destroy_test_db(database, verbosity=0)


if __name__ == "__main__":
    main()
