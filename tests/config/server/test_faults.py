"""Each kind of fault on its own. `make faults` brings them together, on real servers."""

import logging
import shutil
import sqlite3
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import count
from logging.config import DictConfigurator
from threading import Event, Semaphore, Thread

import psycopg
import pytest
import time_machine
from celery.beat import Service
from django.core.mail import EmailMultiAlternatives
from django.db import OperationalError, connection

from campaigns import tasks
from campaigns.delivery import outbox, webhook
from campaigns.models import Campaign, Message
from campaigns.notices import discord
from campaigns.outages import is_outage
from campaigns.services import adjustments, members
from config import logs
from config.celery import app
from config.outages import explain
from gangs import clock
from tests.support.club import Club, api, browser
from tests.support.processes import PATIENCE, Process
from tests.support.site import eventually, free_port

committing = pytest.mark.django_db(transaction=True)


def wrapped(cause):
    error = OperationalError(str(cause))
    error.__cause__ = cause
    return error


@contextmanager
def database_lost_at(query):
    """Give the list of the queries that failed: one, or none if there were not so many."""
    numbers, failed = count(1), []

    def execute(run, sql, *rest):
        if next(numbers) == query:
            failed.append(sql)
            raise wrapped(psycopg.errors.AdminShutdown())
        return run(sql, *rest)

    with connection.execute_wrapper(execute):
        yield failed


class Stall:
    """A mail server that takes each message and then says nothing until it is let go."""

    def __init__(self):
        self.reached, self.over = Semaphore(0), Event()

    def send(self):
        self.reached.release()
        assert self.over.wait(PATIENCE)


@pytest.fixture
def stall(monkeypatch):
    stall = Stall()
    monkeypatch.setattr(EmailMultiAlternatives, "send", stall.send)
    yield stall
    stall.over.set()
    tasks.recall_couriers()


def letter(n=0):
    return Message.objects.create(key="test", recipient=f"{n}@example.org", subject="Hello").pk


def states():
    return list(Message.objects.order_by("pk").values_list("state", flat=True))


@committing
def test_stalled_mail_holds_up_no_job_and_no_post_and_is_finished_before_a_stop(stall, monkeypatch):
    monkeypatch.setattr(webhook, "send", lambda address, text: webhook.Answer(200))
    club = Club()
    members.invite(club.arbitrator, ["one@example.org", "two@example.org"])
    tasks.deliver()
    assert stall.reached.acquire(timeout=PATIENCE)
    discord.connect(club.arbitrator, f"https://discord.com/api/webhooks/{'1' * 18}/{'t' * 30}")
    club.play(club.a, club.b)
    assert tasks.advance(club.pk)
    posts = Message.objects.exclude(webhook=None)
    eventually(lambda: tasks.deliver() or posts.filter(state="sent").exists(), "a post")
    assert Message.objects.filter(webhook=None, attempts__gt=0).count() == 1
    stall.over.set()
    tasks.recall_couriers()
    assert not Message.objects.filter(state="waiting", attempts__gt=0).exists()


@committing
def test_stalled_sign_in_codes_take_two_web_threads_at_most(stall):
    def request(pk):
        outbox.hurry(pk)
        connection.close()

    stuck = [Thread(target=request, args=[letter(n)]) for n in (1, 2)]
    for thread in stuck:
        thread.start()
        assert stall.reached.acquire(timeout=PATIENCE)
    outbox.hurry(third := letter(3))
    assert [message.pk for message in outbox.due()] == [third]
    stall.over.set()
    for thread in stuck:
        thread.join()
    outbox.hurry(third)
    assert states() == ["sent"] * 3


def test_a_killed_senders_claim_runs_out_and_the_repeat_has_the_same_id(db, monkeypatch):
    ids = []

    def send(mail):
        ids.append(mail.message()["Message-ID"])
        if len(ids) == 1:
            raise SystemExit

    monkeypatch.setattr(EmailMultiAlternatives, "send", send)
    with pytest.raises(SystemExit):
        outbox.deliver(letter())
    for minutes, expected in ((1, "waiting"), (2, "sent")):
        with clock.at(clock.now() + timedelta(minutes=minutes)):
            tasks.tick()
        assert states() == [expected]
    assert ids == [ids[0]] * 2


@committing
@pytest.mark.parametrize("query", [1, 2, 3])
def test_mail_goes_once_wherever_its_sender_loses_the_database(query, mailoutbox):
    pk = letter()
    with database_lost_at(query) as failed, suppress(OperationalError):
        outbox.deliver(pk)
    with clock.at(clock.now() + outbox.LEASE):
        tasks.tick()
    assert (len(failed), len(mailoutbox), states()) == (1, 1, ["sent"])


@committing
def test_a_write_that_loses_the_database_answers_503_and_its_retry_counts_once():
    club = Club()
    client = api(club.a.player)
    client.raise_request_exception = False
    sides = [{"gang": club.a.pk, "result": "win"}, {"gang": club.b.pk, "result": "loss"}]
    body, key = {"scenario": "stand-off", "sides": sides}, {"Idempotency-Key": "k"}
    for query in count(1, 5):
        with database_lost_at(query) as failed:
            answer = client.post(f"/api/v1/campaigns/{club.pk}/battles/", body, headers=key)
        if not failed:
            break
        assert (answer.status_code, answer["Retry-After"]) == (503, "2"), failed
        assert "Idempotency-Key" in answer.json()["detail"]
    assert (answer.status_code, club.campaign.battles.count(), club.faults()) == (201, 1, [])

    page = browser(club.host)
    page.raise_request_exception = False
    with database_lost_at(1):
        answer = page.get(f"/campaigns/{club.pk}/")
    assert (answer.status_code, "try again" in answer.text) == (503, True)


@committing
def test_a_job_that_loses_the_database_is_not_put_off_and_rolls_once():
    club = Club(events="roll")
    with clock.at(club.campaign.turns_at):
        for query in count(1, 7):
            with database_lost_at(query) as failed, suppress(OperationalError):
                tasks.advance(club.pk)
            assert (club.campaign.job_error, club.campaign.job_retry_at) == ("", None)
            if not failed:
                break
    campaign = club.campaign
    assert (campaign.cycle, campaign.rolls.filter(scope="c2", key="all/event/1").count()) == (2, 1)
    assert (campaign.issues.exclude(sent_at=None).count(), club.faults()) == (1, [])


def test_busy_campaigns_do_not_keep_an_overdue_cycle_waiting(club, monkeypatch):
    late, queued = Club(), []
    Campaign.objects.filter(pk=late.pk).update(turns_at=clock.now())
    adjustments.adjust(club.arbitrator, club.a, "credits", 5, "Busy")
    monkeypatch.setattr(tasks.advance, "apply_async", lambda given, expires: queued.extend(given))
    tasks.sweep()
    assert queued == [late.pk, club.pk]


def test_only_a_passing_trouble_is_an_outage(tmp_path):
    holder, waiter = (sqlite3.connect(tmp_path / "db", timeout=0) for _ in range(2))
    holder.execute("BEGIN IMMEDIATE")
    with pytest.raises(sqlite3.OperationalError) as locked:
        waiter.execute("BEGIN IMMEDIATE")
    with pytest.raises(sqlite3.OperationalError) as mistaken:
        holder.execute("SELECT * FROM nowhere")
    passing = [locked.value, psycopg.OperationalError(), psycopg.errors.DeadlockDetected()]
    lasting = [mistaken.value, psycopg.errors.DiskFull(), psycopg.errors.UndefinedTable()]
    assert [is_outage(wrapped(cause)) for cause in passing + lasting] == [True] * 3 + [False] * 3
    assert not is_outage(KeyError())


@pytest.mark.processes
@pytest.mark.skipif(not shutil.which("redis-server"), reason="It needs redis-server on the PATH.")
def test_a_worker_with_tasks_in_hand_can_let_go_of_a_dead_redis(tmp_path):
    port = str(free_port())
    command = ["redis-server", "--save", "", "--bind", "127.0.0.1", "--port", port]
    with Process("redis", command, tmp_path) as redis:
        eventually(lambda: "Ready to accept" in redis.log, "Redis")
        broker = app.connection_for_read(f"redis://127.0.0.1:{port}/0")
        queue = broker.SimpleQueue("tasks")
        queue.put("unacknowledged")
        assert queue.get(timeout=PATIENCE).payload == "unacknowledged"
    # What Celery's consumer does before it connects again.
    with suppress(Exception):
        broker.collect()
    broker.close()
    assert not broker.connected


def test_the_log_tells_what_the_jobs_did_and_what_was_slow(club, caplog, monkeypatch):
    monkeypatch.setattr(logs, "SLOW_SECONDS", -1)
    browser(None).get(f"/join/{club.campaign.invite_code}/")
    with clock.at(club.campaign.turns_at):
        tasks.tick()
    assert f"Campaign {club.pk} is now in Cycle 2" in caplog.messages
    assert f"Mail {Message.objects.earliest('pk').pk} (issue) was sent" in caplog.messages
    assert "GET /join/<slug:code>/ took" in caplog.text
    assert club.campaign.invite_code not in caplog.text
    record = logging.makeLogRecord({"created": 86_400})
    formatter = DictConfigurator({}).configure_custom(logs.config()["formatters"]["line"])
    assert formatter.format(record).startswith("1970-01-02T00:00:00Z ")


def test_sweeps_go_on_when_the_clock_is_set_back(monkeypatch):
    beat, sent = Service(app, scheduler_cls=app.conf.beat_scheduler).scheduler, []
    monkeypatch.setattr(beat, "apply_async", lambda entry, **options: sent.append(entry.task))
    with time_machine.travel(clock.now(), tick=False) as wall:
        beat.tick()
        wall.shift(timedelta(hours=-1))
        sent.clear()
        for _ in range(4):
            pause = beat.tick()
            assert pause <= 3
            wall.shift(pause)
    assert sent == ["campaigns.tasks.sweep"] * 4


def test_a_full_disk_is_named_and_is_no_campaigns_fault(club):
    def full(*query):
        raise wrapped(psycopg.errors.DiskFull("could not extend file"))

    page = browser(club.host)
    page.raise_request_exception = False
    with connection.execute_wrapper(full):
        answer = page.get(f"/campaigns/{club.pk}/")
    assert (answer.status_code, "disk is full" in answer.text) == (503, True)
    with pytest.raises(OperationalError) as error:
        tasks._job(club.campaign, [full])
    assert club.campaign.job_error == ""
    assert explain(error.value).startswith("the disk is full")
    assert "migrate" in explain(wrapped(psycopg.errors.UndefinedTable("no relation")))
    assert "migrate" not in explain(wrapped(psycopg.OperationalError("refused")))
