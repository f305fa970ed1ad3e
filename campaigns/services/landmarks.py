"""Putting new places on the map. The caller holds the campaign's lock."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy

from campaigns.models import Campaign, Landmark
from campaigns.queries.maps import layout_of, map_of
from rules.engine.effects import Add, Effect, Remove, Set
from rules.engine.state import TERRITORY
from rules.maps import layout
from rules.maps.layout import Layout, Site


def adds_a_place(effects: Sequence[Effect]) -> bool:
    """A place that only changes hands is removed and added, and keeps its spot."""

    def places(kind: type[Add] | type[Remove]) -> set[str]:
        holdings = (e.holding for e in effects if isinstance(e, Add | Remove) and type(e) is kind)
        return {h.key for h in holdings if h.kind == TERRITORY and not h.text("within")}

    set_free = any(isinstance(e, Set) and e.field == "within" and not e.new for e in effects)
    return set_free or bool(places(Add) - places(Remove))


def place_landmarks(campaign: Campaign) -> None:
    """Give every place a spot.

    Until play begins or an arbitrator arranges it, the whole map is laid out afresh. That is how
    Zones drawn at the start come to lie together, and homes to ring the places dealt after them.
    """
    if not campaign.game_format.map:
        return
    landmarks = list(campaign.landmarks.all())
    is_fixed = any(landmark.arranged for landmark in landmarks)
    is_fixed = is_fixed or campaign.cycle_set.filter(set_going=True).exists()
    drawn = layout_of(landmarks) if is_fixed else Layout()
    layout.extend(drawn, _sites(campaign))
    store(campaign, landmarks, drawn)


def _sites(campaign: Campaign) -> list[Site]:
    gangs = {gang.pk: gang.state for gang in campaign.gangs.order_by("pk")}
    sites = [
        Site(g.key, g.key, g.zone, is_home_ground=True)
        for g in gangs.values()
        if map_of(campaign).shows_gangs
    ]
    for row in campaign.holdings.filter(kind=TERRITORY).order_by("pk"):
        gang, place = gangs.get(row.gang_id or 0), row.state(None)
        holder, zone = (gang.key, gang.zone) if gang else (place.text("team"), place.text("team"))
        if not place.text("within"):
            sites.append(
                Site(row.key, holder, zone, bool(place.count("home")), in_play=row.in_play)
            )
    return sites


def store(
    campaign: Campaign, landmarks: Iterable[Landmark], drawn: Layout, arranged: Collection[str] = ()
) -> None:
    """Rows that differ are replaced, so that two can trade cells without ever sharing one."""
    old = {landmark.key: landmark for landmark in landmarks}
    stale, fresh = old.keys() - drawn.cells.keys(), []
    for key, (q, r) in drawn.cells.items():
        was, links = old.get(key), sorted(drawn.links[key])
        if was is None or (was.cell, was.links) != ((q, r), links):
            row = copy(was) if was else Landmark(campaign=campaign, key=key)
            row.pk, row.q, row.r, row.links = None, q, r, links
            row.arranged = row.arranged or key in arranged
            fresh.append(row)
            stale.add(key)
    campaign.landmarks.filter(key__in=stale & old.keys()).delete()
    Landmark.objects.bulk_create(fresh)
