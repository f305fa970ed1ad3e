"""Speaking to a Discord webhook. Its address is a secret, so no error or log line may hold it."""

import logging
import math
import re
from dataclasses import dataclass, replace
from datetime import timedelta
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings
from django.utils.translation import gettext

from rules.errors import Invalid

ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(\d{15,22}/[\w-]{20,200})/?(\?thread_id=\d{15,22})?",
    re.ASCII,
)
NO_PREVIEWS = 1 << 2
TIMEOUT = 10
NEEDS_THREAD = 220001
"""Discord's error for a post to a forum channel that names no thread."""
THREAD_NAME = "Turfbook"
USUAL_PAUSE, LONGEST_PAUSE = 5.0, 24 * 3600.0

# httpx logs every address that it calls, which a worker run at level INFO would print.
logging.getLogger("httpx").addFilter(lambda record: "/webhooks/" not in record.getMessage())


@dataclass(frozen=True)
class Answer:
    status: int = 0
    """Zero when Discord was not reached."""
    error: str = ""
    pause: timedelta = timedelta()
    new_address: str = ""
    """Where later posts go, if this one began a thread in a forum channel."""

    @property
    def is_throttled(self) -> bool:
        return self.status == 429

    @property
    def is_gone(self) -> bool:
        return self.status in (401, 404)

    @property
    def is_final(self) -> bool:
        return 300 <= self.status < 500 and self.status not in (408, 429)


GONE = Answer(404, "Discord no longer knows this webhook, so it is switched off.")


def checked(address: str) -> str:
    """Only the id, the token and the thread are kept, so no other host can ever be called."""
    if not (match := ADDRESS.fullmatch(address.strip())):
        raise Invalid(
            gettext(
                "That is not a Discord webhook address. Copy it whole: it starts with "
                "https://discord.com/api/webhooks/."
            ),
            "address",
        )
    return f"https://discord.com/api/webhooks/{match[1]}{match[2] or ''}"


def client() -> httpx.Client:
    return httpx.Client()


def send(address: str, text: str) -> Answer:
    body = {"content": text, "allowed_mentions": {"parse": []}, "flags": NO_PREVIEWS}
    try:
        response = _execute(address, body)
        if begins_thread := _fields(response).get("code") == NEEDS_THREAD:
            response = _execute(address, body | {"thread_name": THREAD_NAME})
    except httpx.TimeoutException:
        return Answer(error=gettext("Discord did not answer in time."))
    except Exception:  # Its text may quote the address.
        return Answer(error=gettext("Discord was not reached."))
    answer = Answer(response.status_code, pause=_pause(response))
    if not response.is_success:
        return replace(answer, error=_reason(response, address))
    threaded = f"{address}?thread_id={_fields(response).get('channel_id')}"
    if begins_thread and ADDRESS.fullmatch(threaded):
        return replace(answer, new_address=threaded)
    return answer


def _execute(address: str, body: dict[str, Any]) -> httpx.Response:
    # With no version, Discord uses one that it has deprecated.
    url = httpx.URL(checked(address).replace("/api/", "/api/v10/", 1))
    agent = f"DiscordBot ({settings.SITE_URL}, {version('turfbook')})"  # As Discord requires.
    with client() as http:
        return http.post(
            # Without `wait`, Discord answers before it knows that the post was kept.
            url.copy_add_param("wait", "true"),
            json=body,
            headers={"User-Agent": agent},
            timeout=TIMEOUT,
            follow_redirects=False,
        )


def _fields(response: httpx.Response) -> dict[str, Any]:
    """A proxy in front of Discord may answer with a page instead of JSON."""
    try:
        found = response.json()
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _reason(response: httpx.Response, address: str) -> str:
    fields, status = _fields(response), response.status_code
    if not fields.get("message"):
        return gettext("Discord answered with status %(status)s.") % {"status": status}
    token = httpx.URL(address).path.rpartition("/")[2]
    reason = str(fields["message"]).replace(token, "…")
    return gettext("Discord said: %(reason)s (error %(code)s).") % {
        "reason": "".join(filter(str.isprintable, reason))[:200].rstrip("."),
        "code": code if isinstance(code := fields.get("code"), int) and code else status,
    }


def _pause(response: httpx.Response) -> timedelta:
    headers = response.headers
    if response.status_code != 429 and headers.get("X-RateLimit-Remaining") != "0":
        return timedelta()
    in_body = _fields(response).get("retry_after")
    asked = map(_seconds, [in_body, *map(headers.get, ["Retry-After", "X-RateLimit-Reset-After"])])
    return timedelta(seconds=min(next(filter(None, asked), USUAL_PAUSE), LONGEST_PAUSE))


def _seconds(value: object) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        return 0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0
