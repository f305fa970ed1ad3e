"""From an id in a page's or an API route's address to its row and the visitor's Viewer."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from battles.models import Challenge, Order, Preparation, Side
from battles.queries.battles import whole
from campaigns.models import Campaign, Import, Landmark, Member, Picture
from campaigns.permissions import Viewer, membership, viewer_of
from gangs.compiled import compiled
from gangs.models import Batch, Gang, Holding
from rules.engine.state import TERRITORY

Route = TypeVar("Route", bound=Callable[..., Any])


def _by_id(rows: QuerySet[Any]) -> Callable[[int], list[Any]]:
    return compiled(lambda pk: rows.filter(pk=pk))


@compiled
def _sides(battle: int) -> QuerySet[Side]:
    sides = Side.objects.filter(battle=battle)
    return sides.select_related("battle__campaign", "battle__batch", "battle__cycle", "gang")


@compiled
def _gang(pk: int) -> QuerySet[Gang]:
    """With two answers that mostly spare its page a query each."""
    named = Landmark.objects.filter(campaign=OuterRef("campaign")).exclude(name="")
    gangs = Gang.objects.filter(pk=pk).select_related("campaign", "player", "zone")
    return gangs.annotate(
        has_imports=Exists(Import.objects.filter(gang=pk)), has_named_places=Exists(named)
    )


ROWS: dict[str, Callable[[int], list[Any]]] = {
    "gang": _gang,
    "battle": lambda pk: whole(_sides(pk)),
    "side": _by_id(Side.objects.select_related("battle__campaign", "battle__cycle", "gang")),
    "order": _by_id(Order.objects.select_related("campaign", "gang")),
    "preparation": _by_id(Preparation.objects.select_related("campaign", "battle")),
    "challenge": _by_id(Challenge.objects.select_related("campaign", "challenger", "opponent")),
    "photo": _by_id(
        Picture.objects.exclude(gang=None).select_related("campaign", "gang").defer("data")
    ),
    "member": _by_id(Member.objects.select_related("campaign", "user")),
    "entry": _by_id(Batch.objects.select_related("campaign")),
    "territory": _by_id(Holding.objects.filter(kind=TERRITORY).select_related("campaign", "gang")),
}


def _is_known(viewer: Viewer, name: str, row: Any) -> bool:
    """Whether a viewer under the fog of war may see a row. Kinds not named here are hidden."""
    if name in ("battle", "preparation", "challenge"):
        return viewer.knows_pairing(row.pairing)
    if name in ("gang", "side", "order", "photo"):
        return viewer.knows(row if name == "gang" else row.gang)
    return name == "member"


class Fogged(Http404):
    """The route is closed to this viewer, whatever it names."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer


def fog_safe(route: Route) -> Route:
    """Open a page or an API route to those in the fog. It must show only what the viewer knows."""
    route.__dict__["is_fog_safe"] = True
    return route


def shows_strangers(route: Route) -> Route:
    """As `fog_safe`, and it also has something to show of a gang that the viewer does not know."""
    route.__dict__["shows_strangers"] = True
    return fog_safe(route)


@compiled
def _with_campaign(campaign: int, user: int) -> QuerySet[Member]:
    return membership(campaign, user).select_related("campaign")


def _viewer_by_id(visitor: User | AnonymousUser, pk: int) -> Viewer:
    """One query for a member."""
    if visitor.is_authenticated:
        for member in _with_campaign(pk, visitor.pk):
            member.user = visitor
            return Viewer(member.campaign, visitor, member)
    return viewer_of(get_object_or_404(Campaign, pk=pk), visitor)


def locate(
    visitor: User | AnonymousUser, ids: Mapping[str, Any], route: Callable[..., Any]
) -> tuple[Viewer, dict[str, Any]]:
    """Return the viewer, and the address's arguments with its first id replaced by the row."""
    (name, pk), *rest = ids.items()
    if pk >= 2**63:  # SQLite cannot even look for it.
        raise Http404
    if name == "campaign":
        viewer, found = _viewer_by_id(visitor, pk), dict(rest)
    else:
        if (row := next(iter(ROWS[name](pk)), None)) is None:
            raise Http404
        viewer = viewer_of(row.battle.campaign if name == "side" else row.campaign, visitor)
        found = {name: row, **dict(rest)}
        is_secret = viewer.in_fog and not _is_known(viewer, name, row)
        if is_secret and not hasattr(route, "shows_strangers"):
            raise Http404
    if viewer.in_fog and not hasattr(route, "is_fog_safe"):
        raise Fogged(viewer)
    return viewer, found
