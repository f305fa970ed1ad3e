"""Trying an imported campaign's pages before it is kept.

Only a game's own rules know what its holdings, answers and dice may be, so they are put to use.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import OperationalError
from django.http import Http404, HttpRequest
from django.urls import resolve, reverse

from battles.models import Battle, Side
from battles.queries.challenges import open_challenges
from battles.queries.stored_queue import store
from campaigns.locating import locate
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import campaign_resolution
from campaigns.transfer.parsing import refuse
from gangs.models import Gang
from gangs.replay import discrepancies
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY
from rules.errors import Refusal

PAGES = (
    *("campaign", "dashboard", "settings", "honours", "memorial", "map", "screen", "draw"),
    *("challenges", "new-challenge", "report", "found-gang", "newsletter-desk"),
    *("house-rules", "charts", "offers"),
)
MAY_DECLINE = {
    *("map", "screen", "draw", "new-challenge", "report", "found-gang", "amend", "aftermath"),
    "preparation",
}
"""A sound campaign may have no such page, or have it closed."""


def _try(what: str, trial: Callable[..., Any], *args: object) -> Any:
    try:
        return trial(*args)
    except (OperationalError, MemoryError):
        raise
    except Exception as error:  # Whatever it is, a page would have failed with it.
        cause = f"{type(error).__name__}: {str(error)[:120]}"
        raise refuse(f"The file is damaged: {what} cannot be worked out ({cause}).") from None


def trials(viewer: Viewer) -> list[Callable[[], object]]:
    """Always in the same order, so that one process can take up where another left off."""
    campaign, pages = viewer.campaign, sorted(_pages(viewer), key=lambda page: page[1:])
    resolution, gangs = cache(partial(campaign_resolution, campaign)), campaign.gangs.order_by("pk")
    return [
        partial(_try_ledger, campaign.pk),
        partial(_try, "the Cycle's events", resolution),
        *(partial(_try, f"the gang {gang}", _read_roster, resolution, gang) for gang in gangs),
        partial(_try, "a territory", _read_territories, resolution, campaign),
        resolution.cache_clear,  # Each page reads the gangs for itself.
        # Or each page would work them out. Nobody else can write yet, so it needs no lock.
        partial(_try, "the waiting reports", store.refresh, campaign),
        *(partial(_try, what, _open, viewer, page, *ids) for what, page, *ids in pages),
    ]


def _try_ledger(campaign_id: int) -> None:
    if fault := _try("the ledger", lambda: next(discrepancies(campaign_id), None)):
        raise refuse(f"The file's figures do not agree with its ledger. {fault}")


def _read_territories(resolved: Callable[[], Resolution], campaign: Campaign) -> None:
    for row in campaign.holdings.filter(kind=TERRITORY).select_related("gang"):
        place = row.state(row.gang.key if row.gang else None)
        campaign.game_format.stakes.describe(resolved(), place)
        campaign.game_format.stakes.is_stakeable(place)
        campaign.rules.describe_territory(place.slug)


def _read_roster(resolved: Callable[[], Resolution], gang: Gang) -> None:
    resolution, rosters = resolved(), gang.campaign.game_format.rosters
    if rosters and gang.has_roster:
        roster = rosters.roster(resolution, gang.key)
        rosters.recruits(resolution, gang.key)
        shopper = next((card.key for card in roster.fighters if card.can_shop), "")
        rosters.wares(resolution, gang.key, shopper)
        for card in (*roster.fighters, *roster.gone):
            rosters.fighter_orders(resolution, card.key)


def _pages(viewer: Viewer) -> Iterator[tuple[str, str, *tuple[int, ...]]]:
    """What each page is about, its name, and its ids. Settled history needs no trying."""
    campaign = viewer.campaign
    for battle in campaign.battles.filter(stage__in=Battle.WAITING):
        yield f"report {battle.key}", "battle", battle.pk
        yield f"report {battle.key}", "amend", battle.pk
    owing = Side.objects.filter(battle__campaign=campaign, battle__stage=Battle.Stage.APPROVED)
    for side in owing.exclude(left_open=[]).select_related("battle"):
        yield f"the aftermath of battle {side.battle.key}", "aftermath", side.pk
    for gang in campaign.gangs.all():
        yield f"the gang {gang}", "gang", gang.pk
    for challenge in open_challenges(campaign):
        yield f"the challenge “{challenge}”", "challenge", challenge.pk
    for preparation in campaign.preparations.filter(battle=None):
        yield f"preparation {preparation.key}", "preparation", preparation.pk
    for issue in campaign.issues.exclude(sent_at=None).defer("content"):
        yield f"newsletter {issue.number}", "issue", campaign.pk, issue.number
    for page in PAGES:
        yield f"the page “{page}”", page, campaign.pk


def _open(viewer: Viewer, page: str, *ids: int) -> None:
    """The view is unwrapped, as a refusal needs no message and no redirect here."""
    request, match = HttpRequest(), resolve(address := reverse(page, args=ids))
    request.method, request.path, request.user = "GET", address, viewer.require_member().user
    request.META["HTTP_HOST"] = urlsplit(settings.SITE_URL).netloc
    view: Callable[..., object] = inspect.unwrap(match.func)
    with suppress(*(Http404, Refusal) if page in MAY_DECLINE else ()):
        fresh, found = locate(request.user, match.kwargs, match.func)
        view(request, fresh, **found)
