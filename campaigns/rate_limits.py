"""Rate limits. They count in the database, which every process shares and which needs no Redis."""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from threading import Lock

from django.conf import settings
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy, ngettext

from campaigns.models import Tally
from rules.errors import Invalid

MOST_REMEMBERED = 10_000


class TooMany(Exception):
    """Not a Refusal, which a page would show with another status than 429."""

    def __init__(self, what: Promise, until: datetime) -> None:
        self.seconds = max(1, math.ceil((until - timezone.now()).total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        wait = ngettext(
            "Try again in %(count)d minute.", "Try again in %(count)d minutes.", minutes
        )
        self.message = f"{what} {wait % {'count': minutes}}"
        super().__init__(self.message)


@dataclass(frozen=True)
class Limit:
    """At most so many for one account or address, in a window that opens with the first."""

    name: str
    most: int
    minutes: int
    what: Promise

    def _key(self, who: object) -> str:
        return salted_hmac(self.name, str(who), algorithm="sha256").hexdigest()

    def _live(self, who: object) -> QuerySet[Tally]:
        return Tally.objects.filter(key=self._key(who), until__gt=timezone.now())

    def _reached(self, who: object, more: int) -> datetime | None:
        over = self._live(who).filter(count__gt=self.most * settings.LIMITS - more)
        return over.values_list("until", flat=True).first()

    def check(self, who: object) -> None:
        """For a limit on failures: refuse even what would have succeeded."""
        if settings.LIMITS and (until := self._reached(who, 1)):
            raise TooMany(self.what, until)

    def count(self, who: object, amount: int = 1) -> None:
        if settings.LIMITS and not self._live(who).update(count=F("count") + amount):
            now = timezone.now()
            Tally.objects.filter(until__lte=now).delete()
            fresh = Tally(key=self._key(who), until=now + timedelta(minutes=self.minutes))
            Tally.objects.bulk_create([fresh], ignore_conflicts=True)
            self._live(who).update(count=F("count") + amount)

    def spend(self, who: object, amount: int = 1) -> None:
        self.count(who, amount)
        if settings.LIMITS and (until := self._reached(who, 0)):
            raise TooMany(self.what, until)


@dataclass
class Batched:
    """For a limit on something cheap: a process tells the database once in so many times."""

    limit: Limit
    batch: int
    unsaved: dict[object, int] = field(default_factory=dict)
    blocked_until: dict[object, datetime] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)

    def spend(self, who: object) -> None:
        if not settings.LIMITS:
            return
        if (until := self.blocked_until.get(who)) and until > timezone.now():
            raise TooMany(self.limit.what, until)
        with self.lock:
            if len(self.unsaved) > MOST_REMEMBERED:
                self.forget()
            self.unsaved[who] = unsaved = (self.unsaved.get(who, 0) + 1) % self.batch
        if not unsaved:
            self.limit.count(who, self.batch)
            if until := self.limit._reached(who, 0):
                self.blocked_until[who] = until
                raise TooMany(self.limit.what, until)

    def forget(self) -> None:
        self.unsaved.clear()
        self.blocked_until.clear()


SIGN_INS = Limit(
    "sign-ins", 600, 5, gettext_lazy("There have been too many tries to sign in from this network.")
)
SIGN_UPS = Limit(
    "sign-ups", 300, 60, gettext_lazy("There have been too many sign-ups from this network.")
)
WRONG_PASSWORDS = Limit(
    "passwords", 10, 5, gettext_lazy("There have been too many wrong passwords for that account.")
)
CODES = Limit("codes", 15, 15, gettext_lazy("Too many codes have been sent to that address."))
WRONG_INVITATIONS = Limit(
    "guesses", 300, 10, gettext_lazy("Too many wrong invitations have been tried on this network.")
)
INVITATIONS = Limit(
    "invitations", 500, 24 * 60, gettext_lazy("You have sent too many invitations in one day.")
)
WEBHOOKS = Limit("webhooks", 30, 10, gettext_lazy("You have tried too many webhooks."))
UPLOADS = Limit("uploads", 300, 10, gettext_lazy("You have sent too many files."))
TRIALS = Limit("trials", 30, 10, gettext_lazy("You have run too many trials."))
API = Batched(Limit("api", 30_000, 5, gettext_lazy("You have made too many API calls.")), 100)


def network_of(request: HttpRequest) -> str:
    """Only our own proxies are believed. Whoever has one IPv6 address has a whole /64."""
    hops = [hop.strip() for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop]
    hops.append(request.META.get("REMOTE_ADDR", ""))
    try:
        address = ipaddress.ip_address(hops[-1 - settings.PROXIES :][0])
    except ValueError:
        return hops[-1]
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
    return str(address)


@contextmanager
def limit_code_guesses(request: HttpRequest) -> Iterator[None]:
    """Around the search for an invitation or a claim link, which is Invalid if it finds none."""
    network = network_of(request)
    WRONG_INVITATIONS.check(network)
    try:
        yield
    except Invalid:
        WRONG_INVITATIONS.count(network)
        raise
