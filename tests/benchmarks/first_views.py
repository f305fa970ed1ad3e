"""The first view of each main page after a write, with 30 active campaigns visited in turn.

It is given two campaign files: one with three reports waiting, and one with ten. With DATABASE_URL
set, it makes a scratch database on that server. Otherwise it uses SQLite.
"""

import os
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from tests.benchmarks.speed import SETTINGS, verdict
from tests.support.site import Site

CAMPAIGNS = 30
TARGETS = {
    "Campaign page": (4, 8),
    "Gang page": (5, 10),
    "Battle page": (4, 10),
    "Report preview": (7, 12),
    "Dashboard": (10, None),
    "Approving": (10, None),
}


def print_figures(figures):
    for name, each in figures.items():
        most, most_queries = TARGETS[name]
        target = f"{most} times: {verdict(each.ratio <= most)}"
        if most_queries:
            target += f", {most_queries} queries: {verdict(each.queries <= most_queries)}"
        print(
            f"{name:<28}{each.milliseconds:>6.1f} ms{each.milliseconds / each.ratio:>7.1f} ms"
            f"{each.ratio:>7.1f}{each.queries:>9}   {target}",
            flush=True,
        )


def run(site, usual, busy):
    from tests.benchmarks import pages

    title = f"{usual[0].campaign.format}, {connection.display_name}"
    print(f"\nFirst views\n{title:<28}{'CPU':>9}{'baseline':>10}{'times':>7}{'queries':>9}")
    print_figures(pages.players_figures(site, usual))
    print_figures(pages.arbitrators_figures(site, busy))


def main(*files):
    with tempfile.TemporaryDirectory(prefix="turfbook-bench-") as name, Site(Path(name)) as site:
        site.env |= SETTINGS
        os.environ.update(site.env)
        django.setup()
        call_command("migrate", verbosity=0)
        from tests.benchmarks.seeding import Imported, clones

        leagues = [Imported(Path(file).read_bytes()) for file in files]
        sets = [clones(league, CAMPAIGNS) for league in leagues]
        run(site.serve("--no-jobs"), *sets)
        connection.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
