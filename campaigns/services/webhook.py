"""Speaking to a Discord webhook. Its address is a secret, so no error or log line may hold it."""

import logging
import math
import re
from dataclasses import dataclass
from datetime import timedelta

import httpx
from django.utils.translation import gettext

from rules.errors import Invalid

ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(\d{15,22}/[\w-]{20,200})/?(\?thread_id=\d{15,22})?",
    re.ASCII,
)
NO_PREVIEWS = 1 << 2
TIMEOUT = 10
USUAL_PAUSE, LONGEST_PAUSE = 5.0, 24 * 3600.0

# httpx logs every address that it calls, which a worker run at level INFO would print.
logging.getLogger("httpx").addFilter(lambda record: "/api/webhooks/" not in record.getMessage())


@dataclass(frozen=True)
class Answer:
    status: int = 0
    """Nought when Discord was not reached."""
    error: str = ""
    pause: timedelta = timedelta()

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
        # Without `wait`, Discord answers before it knows that the post was kept.
        url = httpx.URL(checked(address)).copy_add_param("wait", "true")
        with client() as http:
            response = http.post(url, json=body, timeout=TIMEOUT, follow_redirects=False)
    except Exception as error:  # Its text may quote the address, so only its kind is kept.
        return Answer(error=f"Discord was not reached ({type(error).__name__}).")
    status = response.status_code
    fault = "" if response.is_success else f"Discord answered with status {status}."
    answer = Answer(status, fault, _pause(response))
    return GONE if answer.is_gone else answer


def _pause(response: httpx.Response) -> timedelta:
    headers = response.headers
    if response.status_code != 429 and headers.get("X-RateLimit-Remaining") != "0":
        return timedelta()
    try:
        in_body = response.json()["retry_after"]
    except (ValueError, KeyError, TypeError):
        in_body = None
    asked = map(_seconds, [in_body, *map(headers.get, ["Retry-After", "X-RateLimit-Reset-After"])])
    return timedelta(seconds=min(next(filter(None, asked), USUAL_PAUSE), LONGEST_PAUSE))


def _seconds(given: object) -> float:
    try:
        seconds = float(str(given))
    except ValueError:
        return 0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0
