"""The folder that holds a site's database, secret key and unsent mail. It needs no Django."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

DEFAULT_URL = "http://127.0.0.1:8000"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
DATABASE_FILE = "turfbook.sqlite3"


def data_path() -> Path:
    """Where the folder is, or would be."""
    folder = Path(os.environ.get("TURFBOOK_DATA_DIR") or Path.home() / ".turfbook")
    return folder.expanduser().resolve()


def data_folder() -> Path:
    folder = data_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    if key := os.environ.get("SECRET_KEY"):
        return key
    path = data_folder() / "secret-key"
    # Reading an existing key writes nothing, so it works on a full disk.
    if not _read(path):
        with FileLock(path.with_suffix(".lock")):
            if not _read(path):
                _write(path, secrets.token_urlsafe(50))
    return _read(path)


def site_url() -> str:
    """The public address, or else the one that `serve` last listened on."""
    configured = os.environ.get("TURFBOOK_URL")
    return (configured or _read(data_folder() / "address") or DEFAULT_URL).rstrip("/")


def remember_address(url: str) -> None:
    path = data_folder() / "address"
    if _read(path) != url:
        _write(path, url)


def make_private(*paths: Path) -> None:
    """The folder may be one that others can read, so each thing in it shuts them out itself."""
    for path in paths:
        if path.exists() and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _read(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""


def _write(path: Path, text: str) -> None:
    """Whole or not at all."""
    partial = path.with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_text(text)
    partial.replace(path)


def site_place() -> str:
    """Where the site's data is, for messages. The URL itself may hold a password."""
    return "the database of DATABASE_URL" if os.environ.get("DATABASE_URL") else str(data_path())
