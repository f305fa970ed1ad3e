"""A gang's name, colours, player and Zone: everything about it that is not a figure."""

from collections import Counter
from collections.abc import Iterable

from django.contrib.auth.models import User

from gangs.models import COLOURS, EMBLEMS, Gang, new_code
from gangs.text import one_line
from rules.errors import Invalid


def least_used(campaign_id: int) -> tuple[str, str]:
    """The colour and the emblem that would best tell a new gang from the others."""
    rows = Gang.objects.filter(campaign=campaign_id).values_list("colour", "emblem")
    used = Counter(look for row in rows for look in row)
    return min(COLOURS, key=used.__getitem__), min(EMBLEMS, key=used.__getitem__)


def enrol(gang: Gang, keys_used: int = 0) -> None:
    colour, emblem = least_used(gang.campaign_id)
    number = keys_used + Gang.objects.filter(campaign=gang.campaign_id).count() + 1
    gang.key = gang.key or f"g{number}"
    _dress(gang, gang.name, gang.colour or colour, gang.emblem or emblem)
    gang.save()


def restyle(gang: Gang, name: str, colour: str, emblem: str) -> None:
    _dress(gang, name, colour, emblem)
    gang.save(update_fields=["name", "colour", "emblem"])


def _dress(gang: Gang, name: str, colour: str, emblem: str) -> None:
    gang.name = one_line(name, "name", 60, "Give the gang a name.")
    rivals = Gang.objects.filter(campaign=gang.campaign_id, retired=False).exclude(key=gang.key)
    if gang.name.casefold() in {
        rival.casefold() for rival in rivals.values_list("name", flat=True)
    }:
        raise Invalid(f"This campaign already has a gang called {gang.name}.", "name")
    for field, value, known in (("colour", colour, COLOURS), ("emblem", emblem, EMBLEMS)):
        if value not in known:
            raise Invalid(f"Choose one of: {', '.join(known)}.", field)
    gang.colour, gang.emblem = colour, emblem


def hand_over(gang: Gang, player: User | None) -> None:
    """A claim link works once, so it changes with the player."""
    gang.player, gang.claim_code = player, new_code()
    gang.save(update_fields=["player", "claim_code"])


def set_retired(gang: Gang, retired: bool) -> None:
    if not retired:
        _dress(gang, gang.name, gang.colour, gang.emblem)
    gang.retired = retired
    gang.save(update_fields=["retired"])


def move(gangs: Iterable[Gang], zone_id: int | None) -> None:
    Gang.objects.filter(pk__in=[gang.pk for gang in gangs]).update(zone=zone_id)
