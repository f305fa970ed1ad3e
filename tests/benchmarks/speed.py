"""`make bench`: every speed target, on a site of its own. docs/hosts/figures.md has the method."""

import os
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command

SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
}
TARGETS = {
    "Campaign page": (5, 12),
    "Gang page": (8, 15),
    "Battle page": (8, 15),
    "Report preview": (8, 15),
    "Dashboard": (25, None),
    "Approving": (25, None),
}


def say(text):
    print(text, file=sys.stderr, flush=True)


def verdict(is_met):
    return "met" if is_met else "MISSED"


def print_pages(title, figures):
    print(f"\n{title:<28}{'CPU':>9}{'baseline':>10}{'times':>7}{'queries':>9}   after a write")
    for name, each in figures.items():
        most, most_queries = TARGETS[name]
        is_met = each.ratio <= most and each.queries <= (most_queries or each.queries)
        print(
            f"{name:<28}{each.milliseconds:>6.1f} ms{each.milliseconds / each.ratio:>7.1f} ms"
            f"{each.ratio:>7.1f}{each.queries:>9}{each.after_a_write:>8.1f}"
            f"{each.queries_after_a_write:>4} queries   {most} times: {verdict(is_met)}"
        )


def print_growth(title, figures, before, most):
    print(f"\n{title}: at most {most} times the CPU")
    for name, each in figures.items():
        growth = each.ratio / before[name].ratio
        cold = each.after_a_write / before[name].after_a_write
        print(
            f"{name:<28}{growth:>6.2f} times{each.queries:>4} queries, {cold:.2f} after a write"
            f"   {verdict(growth <= most)}"
        )


def run(folder):
    from tests.benchmarks import idle, ledger, pages, seeding
    from tests.support.site import Site

    say("Playing 8 gangs with 24 battles, 32 with 96, and 8 with 240…")
    small, large, long = (seeding.League(*size) for size in ((8, 24), (32, 96), (8, 240)))
    with Site(folder) as site:
        site.env |= SETTINGS
        site.serve("--no-jobs")
        usual = pages.players_figures(site, small)
        wide, old = pages.players_figures(site, large), pages.players_figures(site, long)
        weights = pages.first_visits(site, large)
        sizes = {"8 gangs": small, "32 gangs": large, "Ten times the history": long}
        wholes = {name: ledger.whole_campaign(league) for name, league in sizes.items()}
        wide |= pages.arbitrators_figures(site, large)
        old |= pages.arbitrators_figures(site, long)
        usual |= pages.arbitrators_figures(site, small)
        ticks = {3: ledger.idle_tick()}
        say("Adding 1,000 campaigns…")
        seeding.crowd(1000)
        ticks[1003] = ledger.idle_tick()
        small.leave_waiting(3)
        crowded = pages.players_figures(site, small) | pages.arbitrators_figures(site, small)
    print_pages("8 gangs, 24 battles", usual)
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
    print(f"\n{idle.measure_idle()}")


def main():
    with tempfile.TemporaryDirectory(prefix="turfbook-bench-") as name:
        for setting in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TURFBOOK_URL"):
            os.environ.pop(setting, None)
        os.environ.update(SETTINGS, TURFBOOK_DATA_DIR=f"{name}/data")
        django.setup()
        call_command("migrate", verbosity=0)
        run(Path(name))


if __name__ == "__main__":
    main()
