"""The time and the randomness that services use. Only `tick`, the simulator and tests set them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import datetime
from random import Random, SystemRandom
from typing import TypeVar

from django.utils import timezone

T = TypeVar("T")

_moment: ContextVar[datetime | None] = ContextVar("moment", default=None)
_random: ContextVar[Random | None] = ContextVar("random", default=None)


def now() -> datetime:
    return _moment.get() or timezone.now()


def random() -> Random:
    return _random.get() or SystemRandom()


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def at(moment: datetime | None) -> AbstractContextManager[None]:
    return _setting(_moment, moment)


def rolling_with(source: Random) -> AbstractContextManager[None]:
    return _setting(_random, source)
