"""Writing a large file so that it appears whole or not at all, and leaves nothing behind."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX, PARTIAL, LOCK = ".backup-", "backup", "lock"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a private file to write, which then takes the place of `path`."""
    _remove_abandoned(path.parent)
    with (
        tempfile.TemporaryDirectory("", PREFIX, path.parent, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, LOCK)),
    ):
        partial = Path(folder, PARTIAL)
        partial.touch(mode=0o600)
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(path)


def _remove_abandoned(parent: Path) -> None:
    """A writer that was killed has left its partial file, and let go of its lock."""
    for partial in parent.glob(f"{PREFIX}*/{PARTIAL}"):
        folder = partial.parent
        # A lock that is held raises an OSError, as does a folder of another user's.
        with suppress(OSError):
            names = {each.name for each in folder.iterdir()}
            if partial.is_file() and names <= {PARTIAL, LOCK} and not folder.is_symlink():
                FileLock(folder / LOCK).acquire(blocking=False).lock.release()
                shutil.rmtree(folder)
