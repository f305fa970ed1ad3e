"""`make bench`: every speed target, on a site of its own. docs/hosts/figures.md has the method."""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import django
from django.core.management import call_command

SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
}
ROUNDS = 10
FORMATS = ["turf-war", "campaign-2026", "dominion-2023", "custom"]


def say(text):
    print(text, file=sys.stderr, flush=True)


def verdict(is_met):
    return "met" if is_met else "MISSED"


def print_first_views(folder, formats, server):
    """Each format, on each database, needs a process and a site of its own."""
    from tests.benchmarks import seeding
    from tests.support.transfer import export

    for format in formats:
        say(f"Playing a campaign of {format}, and making 30 copies of it…")
        is_data = format != seeding.League.format
        league = seeding.LinkedLeague(8, 24, format) if is_data else seeding.League(8, 24)
        files = [folder / "three.json", folder / "ten.json"]
        files[0].write_bytes(export(league.campaign))
        league.leave_waiting(7)
        files[1].write_bytes(export(league.campaign))
        command = [sys.executable, "-m", "tests.benchmarks.first_views", *files]
        subprocess.run(command, check=True)
        if server:
            subprocess.run(command, check=True, env=os.environ | {"DATABASE_URL": server})
    if not server:
        say("Set DATABASE_URL to a PostgreSQL server to measure first views on that too.")


def print_growth(title, figures, before, most):
    print(f"\n{title}: at most {most} times the CPU")
    for name, each in figures.items():
        growth = each.ratio / before[name].ratio
        print(
            f"{name:<28}{growth:>6.2f} times{each.queries:>4} queries   {verdict(growth <= most)}"
        )


def print_the_rest(folder):
    from tests.benchmarks import idle, ledger, long_work, pages, seeding
    from tests.support.site import Site

    def players(league):
        return pages.players_figures(site, [league] * ROUNDS)

    def arbitrators(league):
        league.leave_waiting(7)
        return pages.arbitrators_figures(site, [league] * ROUNDS)

    say("Playing 8 gangs with 24 battles, 32 with 96, and 8 with 240…")
    small, large, long = (seeding.League(*size) for size in ((8, 24), (32, 96), (8, 240)))
    with Site(folder) as site:
        site.env |= SETTINGS
        site.serve("--no-jobs")
        usual = players(small)
        wide, old = players(large), players(long)
        weights = pages.first_visits(site, large)
        sizes = {"8 gangs": small, "32 gangs": large, "Ten times the history": long}
        wholes = {name: ledger.whole_campaign(league) for name, league in sizes.items()}
        wide |= arbitrators(large)
        old |= arbitrators(long)
        usual |= arbitrators(small)
        ticks = {3: ledger.idle_tick()}
        say("Adding 1,000 campaigns…")
        seeding.crowd(1000)
        ticks[1003] = ledger.idle_tick()
        small.leave_waiting(3)
        crowded = players(small) | arbitrators(small)
    print_growth("32 gangs and 96 battles", wide, usual, 2)
    print_growth("Ten times the history", old, usual, 1.2)
    print_growth("1,000 other campaigns", crowded, usual, 1.2)
    print("\nFirst visit, 32 gangs: at most 120 KB")
    for name, size in weights.items():
        print(f"{name:<28}{size / 1000:>6.0f} KB   {verdict(size <= 120_000)}")
    print("\nA tick with nothing due")
    for campaigns, (count, milliseconds) in ticks.items():
        print(f"{campaigns:>5,} campaigns{count:>19} queries{milliseconds:>7.0f} ms")
    print("\nA whole campaign: seconds, and milliseconds for each entry of its ledger")
    for name, (entries, works) in wholes.items():
        costs = [
            f"{work} {cost:.2f} s ({cost / entries * 1000:.3f})" for work, cost in works.items()
        ]
        print(f"{name:<22}{entries:>7,} entries   {'   '.join(costs)}")
    long_work.run()
    print(f"\n{idle.measure_idle()}")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--first-views", nargs="*", choices=FORMATS, help="only these, in some or all formats"
    )
    only = parser.parse_args().first_views
    server = os.environ.get("DATABASE_URL")
    with tempfile.TemporaryDirectory(prefix="turfbook-bench-") as name:
        for setting in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TURFBOOK_URL"):
            os.environ.pop(setting, None)
        os.environ.update(SETTINGS, TURFBOOK_DATA_DIR=f"{name}/data")
        django.setup()
        call_command("migrate", verbosity=0)
        print_first_views(Path(name), only or FORMATS, server)
        if only is None:
            print_the_rest(Path(name))


if __name__ == "__main__":
    main()
