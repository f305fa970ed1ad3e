"""Load and faults: real servers are broken under busy clients, and then the books are checked.

Every step waits for its condition, so a slow machine only takes longer.
"""

import argparse
import shutil
import signal
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

from tests.benchmarks.faults_checks import PROMISES, copies
from tests.benchmarks.faults_clients import Client, Record, Table
from tests.benchmarks.faults_rig import ComposedRig, Rig

LOAD_SECONDS = 60


class FaultRun:
    def __init__(self, rig, tables, seats):
        self.rig, self.record, self.loops, self.began = rig, Record(), [], time.monotonic()
        rig.start()
        addresses = [f"person{n}@example.org" for n in range(tables * seats + 1)]
        people = [
            Client(address, token, rig.urls, self.record)
            for address, token in zip(addresses, rig.tokens(addresses), strict=True)
        ]
        self.tables = [Table(f"War {n}", people[n * seats :][:seats]) for n in range(tables)]
        # Nobody plays in this one, so only a job can turn its Cycles.
        self.quiet = Table("Quiet War", people[-1:])
        self.pool = rig.enter_context(ThreadPoolExecutor(len(people) + tables))
        self.closing_time = Event()
        rig.callback(self.closing_time.set)
        rig.callback(self.record.abandoned.set)
        list(self.pool.map(Table.set_up, [*self.tables, self.quiet]))

    def say(self, news):
        print(f"{time.monotonic() - self.began:6.1f} s  {news}", flush=True)

    def wait(self, find, what):
        def look():
            for loop in self.loops:
                if loop.done():
                    loop.result()
            return find()

        return self.rig.wait(look, what)

    def see_reports_accepted(self, during):
        """One that was first sent after this moment."""
        since = time.monotonic()
        self.wait(lambda: self.record.last_report_sent > since, f"a report {during}")
        self.say(f"Reports are accepted {during}")

    def see_cycles_turn(self, during):
        """Every Cycle falls due. Jobs and requests then race to turn the busy ones."""
        quiet = f"SELECT cycle FROM campaigns_campaign WHERE id = {self.quiet.pk}"
        before, now = self.rig.sql(quiet), f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
        for table in (self.quiet, *self.tables):
            due = f"turns_at = '{now}' WHERE id = {table.pk}"
            self.rig.sql(f"UPDATE campaigns_campaign SET {due}")
        self.wait(lambda: self.rig.sql(quiet) > before, f"a job to turn a Cycle {during}")
        self.say(f"A job turns a Cycle {during}")

    def stall_mail(self, senders):
        """Return a process that has claimed a message and is stuck with it."""
        self.rig.mailbox.stalls = True
        list(self.pool.map(Table.post, self.tables))
        self.see_cycles_turn("while SMTP stalls")
        self.see_reports_accepted("while SMTP stalls")
        stuck = self.rig.mailbox.is_stalling
        return self.wait(lambda: next(filter(stuck, senders), None), "a stalled send")

    def play(self, faults, seconds):
        """Return how long the clients were busy. The faults repeat until the time is up."""
        self.say("The clients begin")
        began = time.monotonic()
        self.loops = [
            self.pool.submit(table.keep_busy, client, self.closing_time)
            for table in self.tables
            for client in table.clients
        ]
        self.round = 0
        while not self.round or time.monotonic() - began < seconds:
            self.round += 1
            faults(self)
        self.wait(lambda: self.record.approved and self.record.purchases, "each kind of write")
        self.closing_time.set()
        for loop in self.loops:
            loop.result()
        return time.monotonic() - began

    def let_mail_arrive(self, skip_waits):
        """Retries and a dead worker's claim take minutes to fall due, unless that is skipped."""
        waiting = "WHERE state = 'waiting'"

        def is_empty():
            if skip_waits:
                self.rig.sql(f"UPDATE campaigns_message SET due_at = '2000-01-01' {waiting}")
            return not self.rig.sql(f"SELECT id FROM campaigns_message {waiting}")

        self.wait(is_empty, "the outbox to empty")
        self.say("The outbox is empty")


def break_the_services(evening):
    rig = evening.rig
    worker = evening.stall_mail(rig.workers)
    worker.kill()
    rig.mailbox.stalls = False
    rig.webs[0].kill()
    rig.redis.kill()
    evening.see_reports_accepted("with Redis, a worker and a web process killed")
    for process in (rig.redis, worker, rig.webs[0]):
        process.start()
    evening.wait(rig.empty_redis, "Redis to come back")
    rig.drop_connections()
    evening.see_reports_accepted("after every database connection is dropped")
    evening.see_cycles_turn("after Redis is restarted")
    rig.wait_until_up()
    rig.empty_redis()
    rig.drop_connections()
    evening.see_cycles_turn("after Redis is emptied")


def kill_the_site(evening):
    serve = evening.stall_mail([evening.rig.serve])
    # Every other time only the supervisor is killed, and the rest must go with it at once.
    serve.kill(only=[serve.running] if evening.round % 2 else None)
    evening.rig.mailbox.stalls = False
    serve.start()
    evening.see_reports_accepted("after a hard kill")
    evening.see_cycles_turn("after a hard kill")


def print_figures(evening, seconds):
    record, arrived = evening.record, copies(evening.rig, evening.record).values()
    percentiles = statistics.quantiles(record.seconds, n=100)
    [(cycles,)] = evening.rig.sql("SELECT count(*) FROM campaigns_cycle")
    figures = {
        "Clients": f"{len(evening.loops)} for {seconds:.0f} s",
        "Rounds of faults": evening.round,
        "Reports": len(record.reports),
        "Confirmations": len(record.confirmed),
        "Approvals": len(record.approved),
        "Purchases": len(record.purchases),
        "Refused by the rules": record.refusals.total(),
        "Retries": ", ".join(f"{count} ({why})" for why, count in record.retries.most_common()),
        "Answer, with retries": f"median {percentiles[49]:.2f} s, 99% {percentiles[98]:.2f} s",
        "Cycles": cycles,
        "Mail": f"{sum(map(bool, arrived))} arrived, {sum(len(ids) > 1 for ids in arrived)} twice, "
        f"{sum(not ids for ids in arrived)} refused",
    }
    for name, figure in figures.items():
        print(f"  {name:<22}{figure}")


def run(kind, faults, tables, seats, is_short):
    folder = Path(tempfile.mkdtemp(prefix="turfbook-faults-"))
    print(f"{kind.__doc__} Logs are in {folder} until it passes.", flush=True)
    with kind(folder) as rig:
        evening = FaultRun(rig, tables, seats)
        evening.record.seconds.clear()
        seconds = evening.play(faults, 0 if is_short else LOAD_SECONDS)
        evening.let_mail_arrive(skip_waits=is_short)
        evening.wait(rig.is_healthy, "every health check to pass")
        print_figures(evening, seconds)
        broken = [fault for promise in PROMISES for fault in promise(rig, evening.record)]
    if broken:
        sys.exit("\n".join(broken))
    shutil.rmtree(folder)
    evening.say("Every promise holds\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="each fault once, and fewer clients")
    parser.add_argument("--only", choices=["composed", "embedded"])
    options = parser.parse_args()
    # So that being told to stop also stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if options.only != "embedded":
        run(ComposedRig, break_the_services, *(2, 6) if options.short else (5, 10), options.short)
    if options.only != "composed":
        run(Rig, kill_the_site, *(2, 5) if options.short else (2, 8), options.short)


if __name__ == "__main__":
    main()
