"""The folder that holds a site's database, secret key and unsent mail. It needs no Django."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

DEFAULT_URL = "http://127.0.0.1:8000"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def data_folder() -> Path:
    folder = Path(os.environ.get("TURFBOOK_DATA_DIR") or Path.home() / ".turfbook").expanduser()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def secret_key() -> str:
    if given := os.environ.get("SECRET_KEY"):
        return given
    path = data_folder() / "secret-key"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def site_url() -> str:
    """The public address, or else the one that `serve` last listened on."""
    served = data_folder() / "address"
    fallback = served.read_text().strip() if served.exists() else DEFAULT_URL
    return (os.environ.get("TURFBOOK_URL") or fallback).rstrip("/")


def remember_address(url: str) -> None:
    (data_folder() / "address").write_text(url)
