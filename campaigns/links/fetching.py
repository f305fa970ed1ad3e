"""One request to a roster tool, within its rate limit. It is never made in a transaction."""

import time
from datetime import timedelta
from importlib.metadata import version

import httpx
from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.links.addresses import Address, Tool
from campaigns.models import Tally
from gangs import readers
from gangs.readers.limits import TEXT_BYTES
from rules.errors import Invalid
from rules.imports.statement import Statement

TIMEOUT = 10
"""Seconds for each step of a request, and again for the whole of its body."""
WINDOW, MOST_IN_WINDOW = timedelta(seconds=60 + TIMEOUT), 5
"""Munda Manager allows 10 a minute. Any minute of theirs overlaps at most two of these windows."""
LONGEST_PAUSE = 3600


class Unread(Exception):
    """Its text says why, for the player."""


class Unavailable(Unread):
    """The tool answered, but not with what was asked for. Another of its routes may have it."""


class Throttled(Unread):
    pass


def _key(tool: Tool) -> str:
    return f"roster-tool:{tool.slug}"


def has_room(tool: Tool) -> bool:
    live = Tally.objects.filter(key=_key(tool), until__gt=timezone.now())
    return not live.filter(count__gte=MOST_IN_WINDOW).exists()


def take_turn(tool: Tool) -> bool:
    """Each step is one statement, so workers cannot share a turn."""
    now, own = timezone.now(), Tally.objects.filter(key=_key(tool))
    Tally.objects.bulk_create([Tally(key=_key(tool), until=now + WINDOW)], ignore_conflicts=True)
    own.filter(until__lte=now).update(count=0, until=now + WINDOW)
    return bool(own.filter(count__lt=MOST_IN_WINDOW).update(count=F("count") + 1))


def _pause(tool: Tool, response: httpx.Response) -> None:
    asked = response.headers.get("Retry-After", "")
    seconds = int(asked[:9]) if asked.isdecimal() else 0
    until = timezone.now() + max(WINDOW, timedelta(seconds=min(seconds, LONGEST_PAUSE)))
    Tally.objects.update_or_create(
        key=_key(tool), defaults={"count": MOST_IN_WINDOW, "until": until}
    )


def origin(tool: Tool) -> str:
    if not settings.READS_ROSTERS:
        raise Unread(_("This site is set not to call roster tools."))
    return tool.origin


def fetch(address: Address) -> Statement:
    names = {"tool": address.tool.name}
    try:
        stated: object = readers.read(_download(address))
    except httpx.TimeoutException:
        raise Unread(_("%(tool)s did not answer in time.") % names) from None
    except httpx.HTTPError:
        raise Unread(_("%(tool)s could not be reached.") % names) from None
    except Invalid:
        stated = None
    if not (isinstance(stated, Statement) and _is_whole(address, stated)):
        raise Unavailable(_("%(tool)s answered in a form that Turfbook cannot read.") % names)
    return stated


def _is_whole(address: Address, stated: Statement) -> bool:
    if address.kind.is_campaign:
        is_asked_for = all(gang.fighters is None for gang in stated.gangs)
    else:
        is_asked_for = [gang.source_id for gang in stated.gangs] == [address.source_id]
    return is_asked_for and all({"rating", "credits"} <= {*gang.figures} for gang in stated.gangs)


def _download(address: Address) -> bytes:
    url = origin(address.tool) + address.kind.data.format(address.id)
    headers = {
        "User-Agent": f"Turfbook/{version('turfbook')} (+{settings.SITE_URL})",
        "Accept": "application/json",
        # A packed answer could unpack to any size.
        "Accept-Encoding": "identity",
    }
    with httpx.stream("GET", url, headers=headers, timeout=TIMEOUT, follow_redirects=False) as got:
        _check(address.tool, got)
        body, deadline = bytearray(), time.monotonic() + TIMEOUT
        for chunk in got.iter_raw():
            body += chunk
            if len(body) > TEXT_BYTES.most:
                raise Unavailable(
                    _("The answer of %(tool)s is too large.") % {"tool": address.tool.name}
                )
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
    return bytes(body)


def _check(tool: Tool, response: httpx.Response) -> None:
    status = response.status_code
    names = {"tool": tool.name, "status": status}
    if status == 429 or response.headers.get("X-RateLimit-Remaining") == "0":
        _pause(tool, response)
    if status == 429:
        raise Throttled(_("%(tool)s has asked Turfbook to wait. It will try again.") % names)
    if status in (401, 403, 404):
        raise Unavailable(
            _("%(tool)s does not show it. It may be hidden, or the address may be wrong.") % names
        )
    if status != 200:
        raise Unavailable(_("%(tool)s answered with status %(status)s.") % names)
