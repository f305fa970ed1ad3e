"""Keeps the migrated SQLite database between runs, since migrating takes longer than most tests."""

import hashlib
import os
import shutil
import sqlite3
from contextlib import closing

from tests.support.paths import ROOT

KEY = "turfbook/migrated"


def _sources():
    files = [ROOT / "constraints.txt", *ROOT.glob("*/migrations/0*.py")]
    return {hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def restore(cache, path):
    """The copy serves while nothing that made it has changed. Newer migrations are run on it."""
    made_from, copy = cache.get(KEY, None), cache.mkdir("migrated") / "test.sqlite3"
    if made_from and set(made_from) <= _sources() and copy.exists():
        shutil.copy(copy, path)


def keep(cache, path):
    if set(cache.get(KEY, ())) == _sources():
        return
    folder = cache.mkdir("migrated")
    partial = folder / f"partial-{os.getpid()}"
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as target:
        source.backup(target)
    partial.replace(folder / "test.sqlite3")
    cache.set(KEY, sorted(_sources()))
