"""A gang's name, colours, player and Zone: everything about it that is not a figure."""

import re
from collections import Counter
from collections.abc import Iterable
from colorsys import rgb_to_hsv
from math import cos, dist, sin, tau

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from gangs.models import COLOURS, EMBLEMS, Gang, new_code
from gangs.text import one_line, require_one_of
from rules.errors import Invalid


def least_used(campaign_id: int) -> tuple[str, str]:
    """The colour and the emblem that would best tell a new gang from the others."""
    rows = Gang.objects.filter(campaign=campaign_id).values_list("colour", "emblem")
    return _least_of(Counter(look for row in rows for look in row))


def _least_of(used: Counter[str]) -> tuple[str, str]:
    return min(COLOURS, key=used.__getitem__), min(EMBLEMS, key=used.__getitem__)


def nearest_colour(wanted: str) -> str:
    """Ours are all dark, so the hue counts for far more than the shade."""

    def point(colour: str) -> tuple[float, float, float]:
        hue, saturation, value = rgb_to_hsv(*(part / 255 for part in bytes.fromhex(colour[1:])))
        vivid = saturation * min(1, 4 * value)
        return vivid * cos(tau * hue), vivid * sin(tau * hue), value / 4

    if not re.fullmatch("#[0-9a-fA-F]{6}", wanted):
        return ""
    return min(COLOURS, key=lambda name: dist(point(COLOURS[name]), point(wanted)))


def trace(gang: Gang, source_id: str) -> None:
    gang.source_id = source_id
    gang.save(update_fields=["source_id"])


def enrol(*gangs: Gang, keys_used: int = 0) -> None:
    """Save new gangs of one campaign."""
    others = list(Gang.objects.filter(campaign=gangs[0].campaign_id))
    used = Counter(look for other in others for look in (other.colour, other.emblem))
    taken = [int(other.key[1:]) for other in others]
    rivals = [other.name for other in others if not other.retired]
    for gang in gangs:
        colour, emblem = _least_of(used)
        # An imported campaign has the keys of its series, without the series.
        gang.key = gang.key or f"g{max([keys_used + len(taken), *taken]) + 1}"
        gang.zone_key = gang.zone.key if gang.zone else ""
        _set_name_and_look(gang, gang.name, gang.colour or colour, gang.emblem or emblem, rivals)
        used.update((gang.colour, gang.emblem))
        taken.append(int(gang.key[1:]))
        rivals.append(gang.name)
    Gang.objects.bulk_create(gangs)


def restyle(gang: Gang, name: str, colour: str, emblem: str) -> None:
    _set_name_and_look(gang, name, colour, emblem, _rivals(gang))
    gang.save(update_fields=["name", "colour", "emblem"])


def _rivals(gang: Gang) -> Iterable[str]:
    rivals = Gang.objects.filter(campaign=gang.campaign_id, retired=False).exclude(key=gang.key)
    return rivals.values_list("name", flat=True)


def _set_name_and_look(
    gang: Gang, name: str, colour: str, emblem: str, rivals: Iterable[str]
) -> None:
    gang.name = one_line(name, "name", 60, _("Give the gang a name."))
    if gang.name.casefold() in map(str.casefold, rivals):
        raise Invalid(
            _("This campaign already has a gang called %(name)s.") % {"name": gang.name}, "name"
        )
    require_one_of(colour, COLOURS, "colour")
    require_one_of(emblem, EMBLEMS, "emblem")
    gang.colour, gang.emblem = colour, emblem


def hand_over(gang: Gang, player: User | None) -> None:
    """A claim link works once, so it changes with the player."""
    gang.player, gang.player_name, gang.claim_code = player, "", new_code()
    gang.save(update_fields=["player", "player_name", "claim_code"])


def await_player(gang: Gang, name: str) -> None:
    if shown := awaited_name(gang, name):
        gang.player_name = shown
        gang.save(update_fields=["player_name"])


def awaited_name(gang: Gang, name: str) -> str:
    """An unclaimed gang shows the name that a file gave its player. An address is no name."""
    return "" if gang.player_id or re.search(r"\S@\S+\.\S", name) else name[:60].strip()


def set_retired(gang: Gang, retired: bool) -> None:
    if not retired:
        _set_name_and_look(gang, gang.name, gang.colour, gang.emblem, _rivals(gang))
    gang.retired = retired
    gang.save(update_fields=["retired"])


def move(gangs: Iterable[Gang], zone_id: int | None) -> None:
    moving = Gang.objects.filter(pk__in=[gang.pk for gang in gangs])
    moving.update(zone=zone_id)
    moving.update(zone_key=moving.values_list("zone__key", flat=True).first() or "")
