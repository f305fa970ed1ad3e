"""The settings that are URLs. They hold passwords, so no message here may quote one."""

import os
import re
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

QUERY = re.compile(r"/[\w.-]*\?\w+=")
"""The end of a path and the start of a query, after which an @ no longer ends a password."""
ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"


def service_url(name: str) -> str:
    """The variable's URL. Its user and password may be pasted as they are, or percent-encoded."""
    url = os.environ.get(name, "").strip()
    scheme, _, rest = url.partition("://")
    end = query.start() if (query := QUERY.search(rest)) else len(rest)
    login = rest[:end].rpartition("@")[0]
    if not login or login.startswith("/"):
        return url
    return f"{scheme}://{quote(login, safe=':%')}{rest[len(login) :]}"


def database_settings() -> dict[str, Any]:
    try:
        return dict(environ.Env.db_url_config(service_url("DATABASE_URL") or "sqlite://"))
    except ValueError:
        raise _malformed("DATABASE_URL", "postgres://user:password@host:5432/turfbook") from None


def mail_settings() -> dict[str, Any]:
    url, example = service_url("EMAIL_URL"), "smtp+tls://user:password@mail.example.org:587"
    try:
        found = dict(environ.Env.email_url_config(url))
    except (ValueError, ImproperlyConfigured):
        raise _malformed("EMAIL_URL", example) from None
    if found["EMAIL_BACKEND"] != SMTP_BACKEND:
        return found
    if not found["EMAIL_HOST"]:
        raise _malformed("EMAIL_URL", example)
    for escape in ESCAPE.findall(urlsplit(url).password or ""):
        # Nobody encodes a letter or a digit, and smtplib signs in with ASCII only.
        meant = unquote_to_bytes(escape)
        if meant.isalnum() or not b" " <= meant <= b"~":
            raise ImproperlyConfigured(
                "The password in EMAIL_URL has a % before two letters or digits, which a URL "
                "reads as another character. Write each % of the password as %25."
            )
    return found | {"EMAIL_BACKEND": "config.mail.smtp.EmailBackend"}


def _malformed(name: str, example: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} must look like {example}.")
