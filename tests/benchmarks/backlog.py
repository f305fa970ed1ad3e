"""What a long queue costs, in CPU time. Given a folder, it keeps its campaign there for reuse."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from statistics import median

import django
from django.core.management import call_command
from django.db import transaction

GANGS, MOST_WAITING, PURCHASES = 16, 100, 12


def seeded():
    from campaigns.models import Campaign
    from tests.benchmarks.seeding import League

    if not Campaign.objects.exists():
        with transaction.atomic():
            league = League(GANGS, 0)
            league.leave_waiting(MOST_WAITING - 3)
            for gang in league.gangs:
                league.adjust(gang, credits=5000)
    league, campaign = League.__new__(League), Campaign.objects.get()
    league.pk, league.host = campaign.pk, campaign.members.get(role="arbitrator").user
    return league


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def milliseconds(act, times=5):
    costs = []
    for _ in range(times):
        with undone():
            start = time.process_time()
            act()
            costs.append((time.process_time() - start) * 1000)
    return median(costs)


def cut_to(league, count):
    from battles.services import approval

    league.campaign.battles.filter(order__gt=count).update(stage="rejected")
    approval.settle(league.arbitrator)


def buy(league, gang):
    wares = league.campaign.game_format.rosters.wares(league.look(gang), gang.key, "")
    open_to_all = [w for shelf in wares.values() for w in shelf if w.price and not w.blocked_reason]
    ware = min(open_to_all, key=lambda ware: ware.price)
    return lambda: league.order(gang, ware.verb, ware.subject, **ware.answers)[0]


def go_shopping(league):
    """One real purchase, copied behind every report for each of its gangs."""
    from battles.models import Order
    from battles.queries.battles import waiting
    from battles.services import approval

    battles = waiting(league.campaign)
    with undone():
        bought = buy(league, battles[0].gangs[0])()
    same = {name: getattr(bought, name) for name in ("verb", "subject", "answers", "cycle")}
    same |= {"campaign_id": league.pk, "snapshot_id": bought.snapshot_id, "events": bought.events}
    buyers = [(b, gang) for b in battles for gang in b.gangs for _ in range(PURCHASES // 2)]
    Order.objects.bulk_create(
        Order(battle=battle, gang=gang, by_id=gang.player_id, key=f"o{n}", token=n, **same)
        for n, (battle, gang) in enumerate(buyers, league.campaign.orders.count() + 1)
    )
    approval.settle(league.arbitrator)


def approving(league, count):
    """For each report, and for the dearest."""
    from battles.services import approval

    with undone():
        cut_to(league, count)
        marks = [time.process_time()]
        marks += (time.process_time() for _ in approval.approve_in_turn(league.arbitrator))
    assert len(marks) == count + 1, f"Only {len(marks) - 1} of {count} were approved."
    costs = [(end - start) * 1000 for start, end in pairwise(marks)]
    return sum(costs) / count, max(costs)


def with_purchases(league, count):
    from django.conf import settings

    from battles.queries import queue
    from battles.queries.battles import waiting
    from battles.services import approval, reporting
    from tests.support.club import browser

    def page(user, address):
        client = browser(user)

        def ask():
            answer = client.get(settings.SITE_URL + address, SERVER_NAME="localhost")
            assert answer.status_code == 200
            return answer.content

        ask()
        return ask

    with undone():
        cut_to(league, count)
        go_shopping(league)
        assert not any(
            o.summary.failing for o in queue.resolve_queue(league.campaign).outcomes.values()
        )
        first = waiting(league.campaign)[0]
        gang, rival = first.gangs
        report, host = league.report_input(gang, rival), league.arbitrator
        dashboard = page(league.host, f"{league.campaign.get_absolute_url()}dashboard/")
        return {
            "Submitting, ms": milliseconds(lambda: reporting.submit_report(host, report)),
            "Buying, ms": milliseconds(buy(league, gang)),
            "Gang page, ms": milliseconds(page(gang.player, gang.get_absolute_url())),
            "Rejecting the first, ms": milliseconds(
                lambda: approval.reject_report(host, first, "It was not played."), 1
            ),
            "Dashboard, ms": milliseconds(dashboard, 3),
            "Dashboard, KB": len(dashboard()) / 1000,
        }


def run():
    league = seeded()
    print(f"\nA backlog among {GANGS} gangs, with {PURCHASES} purchases behind each report")
    few, many = with_purchases(league, 10), with_purchases(league, MOST_WAITING)
    print(f"{'Reports waiting':<28}{10:>7}{MOST_WAITING:>7}")
    for name in few:
        print(f"{name:<28}{few[name]:>7.0f}{many[name]:>7.0f}{many[name] / few[name]:>7.2f} times")
    print("\nApproving every confirmed report: the same for each, within 1.3 times", flush=True)
    costs = {count: approving(league, count) for count in (10, 40, MOST_WAITING)}
    for count, (each, most) in costs.items():
        times = each / costs[10][0]
        print(f"{count:>4} reports{each:>6.0f} ms each{times:>6.2f} times, {most:.0f} ms at most")


def main():
    with tempfile.TemporaryDirectory(prefix="turfbook-bench-") as name:
        for setting in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TURFBOOK_URL"):
            os.environ.pop(setting, None)
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        os.environ["TURFBOOK_DATA_DIR"] = sys.argv[1] if sys.argv[1:] else f"{name}/data"
        django.setup()
        call_command("migrate", verbosity=0)
        run()


if __name__ == "__main__":
    main()
