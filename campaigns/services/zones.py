from collections.abc import Iterable, Mapping

from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Campaign, Zone
from campaigns.permissions import Viewer
from campaigns.services.bookkeeping import log_notice
from gangs import clock
from gangs.models import Gang
from gangs.services import register
from gangs.text import one_line
from rules.errors import Conflict, Invalid
from rules.pairing import zones

MOST_ZONES = 32


def zone_for(campaign: Campaign, house: str, team: int | None = None) -> int | None:
    """A gang chooses its team, but not its Zone."""
    known = list(campaign.zones.values_list("pk", flat=True))
    if team is not None:
        if team not in known or campaign.game_format.standings.grouping != "Team":
            raise Invalid(gettext("This campaign has no such team."), "team")
        return team
    settled = campaign.gangs.filter(retired=False).values_list("zone", "house")
    return zones.place(house, known, settled) if known else None


def place_newcomers(campaign: Campaign, gangs: Iterable[Gang]) -> None:
    """As `zone_for` would place these unsaved gangs, one after another."""
    if known := list(campaign.zones.all()):
        by_id = {zone.pk: zone for zone in known}
        settled = list(campaign.gangs.filter(retired=False).values_list("zone", "house"))
        for gang in gangs:
            gang.zone = by_id[zones.place(gang.house, list(by_id), settled)]
            settled.append((gang.zone.pk, gang.house))


def _assign_missing_zones(campaign: Campaign) -> None:
    for gang in campaign.gangs.filter(zone=None, arbitrated=False).order_by("pk"):
        register.move([gang], zone_for(campaign, gang.house))


def _checked_name(campaign: Campaign, name: str, zone: int | None = None) -> str:
    word = campaign.game_format.standings.grouping
    name = one_line(name, "zones", 60, gettext("Give the %(group)s a name.") % {"group": word})
    if any(z.name.casefold() == name.casefold() and z.pk != zone for z in campaign.zones.all()):
        raise Invalid(
            gettext("There is already a %(group)s called %(name)s.")
            % {"group": word, "name": name},
            "zones",
        )
    return name


@writes
def add_zone(viewer: Viewer, name: str) -> Zone:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if not (word := campaign.game_format.standings.grouping):
        raise Invalid(
            gettext("In %(format)s, the gangs are not divided into Zones.")
            % {"format": campaign.game_format.name},
            "zones",
        )
    if campaign.zones.count() >= MOST_ZONES:
        raise Invalid(
            gettext("A campaign has at most %(most)s %(group)ss.")
            % {"most": MOST_ZONES, "group": word},
            "zones",
        )
    last = max((int(zone.key[1:]) for zone in campaign.zones.all()), default=0)
    zone = campaign.zones.create(key=f"z{last + 1}", name=_checked_name(campaign, name))
    _assign_missing_zones(campaign)
    return zone


@writes
def arrange_zones(viewer: Viewer, names: Mapping[int, str], places: Mapping[int, int]) -> None:
    """Rename Zones and move gangs, both by id. A Zone given no name is removed."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    known = {zone.pk: zone for zone in campaign.zones.all()}
    gangs = {gang.pk: gang for gang in campaign.gangs.all()}
    if not ({*names, *places.values()} <= known.keys() and places.keys() <= gangs.keys()):
        raise Invalid(gettext("That Zone or gang is not in this campaign."), "zones")
    for gang_id, zone_id in places.items():
        if (gang := gangs[gang_id]).zone_id != zone_id:
            register.move([gang], zone_id)
            log_notice(viewer, f"{gang} moved to {known[zone_id]}", gang)
    for zone_id, name in names.items():
        if name.strip():
            Zone.objects.filter(pk=zone_id).update(name=_checked_name(campaign, name, zone_id))
        elif campaign.game_format.standings.grouping == "Team" and (
            campaign.cycle or campaign.zones.count() < 3
        ):
            raise Conflict(
                gettext("There are two teams at least, and none is removed after the start.")
            )
        else:
            register.move(known[zone_id].gangs.all(), None)
            known[zone_id].delete()
    _assign_missing_zones(campaign)


def why_no_draw(campaign: Campaign) -> str:
    """The standings rest on who fought whom, so the draw is over once the campaign starts."""
    if not campaign.cycle:
        return ""
    return gettext("The %(group)ss are drawn only before the start. Move gangs one by one.") % {
        "group": campaign.game_format.standings.grouping or "Zone"
    }


@writes
def draw_zones(viewer: Viewer) -> None:
    """Any draw settles the matter, so the start does not draw again."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if why := why_no_draw(campaign):
        raise Conflict(why)
    known = list(campaign.zones.all())
    if len(known) < 2:
        return
    playing = list(campaign.gangs.filter(retired=False, arbitrated=False))
    staying = [
        gang
        for gang in playing
        if gang.zone and campaign.game_format.standings.keeps_zone(gang.state)
    ]
    gangs = [gang for gang in playing if gang not in staying]
    settled = [(gang.zone, gang.house) for gang in staying if gang.zone]
    drawn = zones.draw({gang.key: gang.house for gang in gangs}, known, clock.random(), settled)
    for zone in known:
        register.move([gang for gang in gangs if drawn[gang.key] == zone], zone.pk)
    campaign.zoning = Campaign.Zoning.HAND
    campaign.save(update_fields=["zoning"])
    log_notice(viewer, f"The {campaign.game_format.standings.grouping}s were drawn")
