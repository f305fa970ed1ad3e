import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Keep the garbage collector away from modules, which live as long as the process.

    It would search them time and again, and write to memory that forked children could share.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
