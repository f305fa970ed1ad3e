"""What a process remembers between requests. It is kept with its inputs, so it is never stale.

Whatever is recalled is shared between threads, and its callers only read it.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from threading import Lock
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from campaigns.models import Campaign
from rules.engine.resolution import Resolution

P = ParamSpec("P")
T = TypeVar("T")

SIZE = 1200

_kept: OrderedDict[Hashable, tuple[object, Any]] = OrderedDict()
_lock = Lock()
_read: ContextVar[Campaign | None] = ContextVar("read", default=None)


def recall(name: Hashable, inputs: object, work_out: Callable[[], T]) -> T:
    with _lock:
        earlier = _kept.get(name)
    found = earlier if earlier and earlier[0] == inputs else (inputs, work_out())
    with _lock:
        _kept[name] = found
        _kept.move_to_end(name)
        if len(_kept) > SIZE:
            _kept.popitem(last=False)
    return cast(T, found[1])


def read_off(
    campaign: Campaign, resolution: Resolution, gang: str, ask: Callable[[Resolution, str], T]
) -> T:
    """What the rules say of a gang, such as its cards. Writes to other gangs leave it standing."""
    inputs = resolution.rules, resolution.world, resolution.events, resolution.cycle
    return recall((ask, campaign.pk, gang), inputs, lambda: ask(resolution, gang))


@contextmanager
def reading(campaign: Campaign | None) -> Iterator[None]:
    """Let this campaign's revision, which has just been read, stand for all its rows."""
    before = _read.set(campaign)
    try:
        yield
    finally:
        _read.reset(before)


def stop_reading() -> None:
    """After a write, the revision that the request began with stands for nothing."""
    _read.set(None)


def being_read() -> Campaign | None:
    return _read.get()


def remembered(
    query: Callable[Concatenate[Campaign, P], T],
) -> Callable[Concatenate[Campaign, P], T]:
    """For a query of one campaign's rows that does not read the clock. Rows count by their ids."""

    @wraps(query)
    def ask(campaign: Campaign, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (read := _read.get()) != campaign or read is None:
            return query(campaign, *args, **kwargs)
        given = [tuple(each) if isinstance(each, list) else each for each in args]
        name = query, campaign.pk, *given, *kwargs.items()
        return recall(name, read.revision, lambda: query(campaign, *args, **kwargs))

    return ask
