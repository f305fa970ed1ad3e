"""Remembering resolutions. They are pure, so one with equal inputs can never be stale."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock

from rules.books import Books

SIZE = 400

_kept: OrderedDict[Hashable, tuple[object, Books]] = OrderedDict()
_lock = Lock()


def recall(name: Hashable, inputs: object, work_out: Callable[[], Books]) -> Books:
    """The books are shared between requests, so the caller only reads them."""
    with _lock:
        earlier = _kept.pop(name, None)
    found = earlier if earlier and earlier[0] == inputs else (inputs, work_out())
    with _lock:
        _kept[name] = found
        if len(_kept) > SIZE:
            _kept.popitem(last=False)
    return found[1]
