"""Trying an imported campaign's pages before it is kept.

Only a game's own rules know what its holdings, answers and dice may be, so they are put to use.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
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


@contextmanager
def _trying(what: str) -> Iterator[None]:
    try:
        yield
    except (OperationalError, MemoryError):
        raise
    except Exception as error:  # Whatever it is, a page would have failed with it.
        cause = f"{type(error).__name__}: {str(error)[:120]}"
        raise refuse(f"The file is damaged: {what} cannot be worked out ({cause}).") from None


def trials(viewer: Viewer) -> list[Callable[[], None]]:
    """Always in the same order, so that one process can take up where another left off."""
    campaign = viewer.campaign
    resolution = cache(partial(campaign_resolution, campaign))

    def try_gang(gang: Gang) -> None:
        with _trying(f"the gang {gang}"):
            _try_gang(viewer, resolution(), gang)

    def try_events() -> None:
        with _trying("the Cycle's events"):
            resolution()

    def try_territories() -> None:
        with _trying("a territory"):
            for row in campaign.holdings.filter(kind=TERRITORY).select_related("gang"):
                place = row.state(row.gang.key if row.gang else None)
                campaign.game_format.stakes.describe(resolution(), place)
                campaign.game_format.stakes.is_stakeable(place)
                campaign.rules.describe_territory(place.slug)

    def try_page(what: str, page: str, *ids: int) -> None:
        with _trying(what), suppress(*(Http404, Refusal) if page in MAY_DECLINE else ()):
            _open(viewer, reverse(page, args=ids))

    return [
        partial(_try_ledger, campaign.pk),
        try_events,
        *(partial(try_gang, gang) for gang in campaign.gangs.order_by("pk")),
        try_territories,
        partial(_work_out_queue, campaign),
        *(partial(try_page, *page) for page in sorted(_pages(viewer), key=lambda page: page[1:])),
    ]


def _work_out_queue(campaign: Campaign) -> None:
    """Or each page would. Nobody else can write to the campaign yet, so it needs no lock."""
    with _trying("the waiting reports"):
        store.refresh(campaign)


def _try_ledger(campaign_id: int) -> None:
    with _trying("the ledger"):
        fault = next(discrepancies(campaign_id), None)
    if fault:
        raise refuse(f"The file's figures do not agree with its ledger. {fault}")


def _try_gang(viewer: Viewer, resolution: Resolution, gang: Gang) -> None:
    rosters = viewer.campaign.game_format.rosters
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


def _open(viewer: Viewer, address: str) -> None:
    """The view is unwrapped, as a refusal needs no message and no redirect here."""
    request, match = HttpRequest(), resolve(address)
    request.method, request.path, request.user = "GET", address, viewer.require_member().user
    request.META["HTTP_HOST"] = urlsplit(settings.SITE_URL).netloc
    view: Callable[..., object] = inspect.unwrap(match.func)
    fresh, found = locate(request.user, match.kwargs, match.func)
    view(request, fresh, **found)
