"""Every write locks its campaign's row, and only then reads."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from campaigns.models import Campaign
from campaigns.permissions import Viewer, member_of
from gangs.compiled import compiled
from rules.errors import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Service = Callable[Concatenate[Viewer, P], T]

TURN, PAUSE = 0.4, 0.11
"""Seconds. A writer that waits for SQLite tries again every 0.1, so a shorter pause may miss it."""

ANY_TABLE = "*"
"""Stands for whatever a statement that is not understood may have changed, as a rollback has."""

_HARMLESS = ("SELECT", "SAVEPOINT", "RELEASE SAVEPOINT")
_CHANGE = re.compile(r'(INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(\w+)"')

finished = Signal()
"""Sent with each `write` to a finished campaign, as it begins and again before `committing`."""

levying = Signal()
"""Sent by a locked campaign. The queue, a layer above, answers with what it has `Reserved`."""

committing = Signal()
"""Sent with each `write` as it ends, so that derived data commits with whatever it follows from."""


@dataclass
class Write:
    campaign: Campaign
    is_job: bool
    rules_before: tuple[str, str]
    added_to: set[str] = field(default_factory=set)
    """The tables that it has inserted into."""
    written: list[tuple[str, Sequence[Any], int]] = field(default_factory=list)
    """Each insert's or update's table and values, and how many times they were stored."""
    erases: bool = False
    """It only takes a person out, which no limit may refuse."""
    last_batch: int | None = None
    """The ledger's last entry when `finished` was last sent."""
    changed: set[str] = field(default_factory=set)
    """The tables that it has written to since derived data last caught up."""
    refreshed: list[Any] | None = None
    """The queue's stored outcomes when they last caught up."""
    refreshed_under: str = ""
    """The campaign's rules at that time."""

    def has_changed(self, tables: Collection[str]) -> bool:
        return ANY_TABLE in self.changed or not self.changed.isdisjoint(tables)

    @property
    def changes_rules(self) -> bool:
        return self.rules_before != (self.campaign.snapshot_id, self.campaign.book_id)

    def note(
        self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
    ) -> Any:
        result = execute(sql, values, many, context)
        if change := _CHANGE.match(sql):
            verb, table = change.groups()
            self.changed.add(table)
            if verb.startswith("INSERT"):
                self.added_to.add(table)
            if verb != "DELETE FROM":
                times = context["cursor"].rowcount if verb == "UPDATE" else 1
                rows = values if many else [values or ()]
                self.written += [(table, row, times) for row in rows]
        elif not sql.startswith(_HARMLESS):
            self.changed.add(ANY_TABLE)
        return result


_under_way: ContextVar[tuple[Write, ...]] = ContextVar("writes", default=())


def write_to(campaign: Campaign) -> Write | None:
    """The write that this code is running in, if it holds this campaign's lock."""
    return next((write for write in _under_way.get() if write.campaign.pk == campaign.pk), None)


@contextmanager
def _writing(campaign: Campaign, is_job: bool) -> Iterator[None]:
    rules = campaign.snapshot_id, campaign.book_id
    write = Write(campaign, is_job, rules, refreshed_under=campaign.snapshot_id)
    outer = _under_way.set((write, *_under_way.get()))
    try:
        with connection.execute_wrapper(write.note):
            announce_if_finished(write)
            yield
            if campaign.pk:
                announce_if_finished(write)
                committing.send(None, write=write)
    finally:
        _under_way.reset(outer)


def announce_if_finished(write: Write) -> None:
    if write.campaign.status == Campaign.Status.FINISHED:
        finished.send(None, write=write)


def give_way() -> None:
    if not connection.in_atomic_block:
        time.sleep(PAUSE)


def in_turns(items: Iterable[T]) -> Iterator[T]:
    """For a run of writes, one for each item. It pauses now and then, to let other writers in."""
    since = time.monotonic()
    for item in items:
        if time.monotonic() - since > TURN:
            give_way()
            since = time.monotonic()
        yield item


class Unfinished(Exception):
    """Commit the work so far, let other writers in, and run the service again from its start."""


class RefusalKeepingDice(Exception):
    """A refusal that still commits, since rolling back would let the dice be rolled again."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


@compiled
def _for_update(campaign: int) -> QuerySet[Campaign]:
    return Campaign.objects.select_for_update(no_key=True).filter(pk=campaign)


def _lock(pk: int) -> Campaign:
    if found := _for_update(pk):
        return found[0]
    raise Campaign.DoesNotExist


def writes(service: Service[P, T]) -> Service[P, T]:
    """Run a service in one transaction, with a viewer that was read again under the lock.

    Any other row that the service was handed may be stale, and it must read that again itself.
    """

    @wraps(service)
    def locked(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if viewer.locked:
            return service(viewer, *args, **kwargs)
        for _ in in_turns(count()):
            with transaction.atomic():
                campaign = _lock(viewer.campaign.pk)
                member = member_of(campaign, viewer.user)
                fresh = replace(viewer, campaign=campaign, member=member, locked=True)
                with _writing(campaign, viewer.is_job):
                    try:
                        return service(fresh, *args, **kwargs)
                    except RefusalKeepingDice as late:
                        refusal = late.refusal
                        break
                    except Unfinished:
                        continue
        raise refusal

    return locked
