"""Photos and emblems. They are kept in the database, so a campaign has room for only so many."""

import hashlib
from typing import Any

from django.db.models import Count, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Picture
from campaigns.permissions import Viewer
from campaigns.services import bylines
from campaigns.services.images import PHOTO_SIDE, Jpeg, shrink
from gangs import text
from gangs.models import COLOURS, Gang
from rules.errors import Conflict

BADGE_SIDE = 128
PHOTOS_A_BATTLE = 4
MOST_PICTURES, MOST_PICTURE_BYTES = 10_000, 500_000_000
"""In one campaign. Its file then stays within what an import accepts."""


def _save(gang: Gang, battle_id: int | None, made: Jpeg, caption: str = "") -> Picture:
    digest = hashlib.sha256(f"{gang.key}".encode() + made.data).hexdigest()[:32]
    held = {"width": made.width, "height": made.height, "data": made.data, "caption": caption}
    where: dict[str, Any] = {"campaign_id": gang.campaign_id, "gang": gang, "battle_id": battle_id}
    picture = Picture.objects.update_or_create(held, digest=digest, **where)[0]
    _check_room(gang.campaign_id)
    return picture


def _check_room(campaign_id: int) -> None:
    pictures = Picture.objects.filter(campaign=campaign_id)
    used = pictures.aggregate(count=Count("pk"), size=Sum(Length("data")))
    if used["count"] > MOST_PICTURES or used["size"] > MOST_PICTURE_BYTES:
        raise Conflict(
            gettext(
                "A campaign holds at most %(count)s pictures, and %(size)s MB of them. "
                "Remove a photo first."
            )
            % {"count": f"{MOST_PICTURES:,}", "size": MOST_PICTURE_BYTES // 10**6}
        )


def add_photo(viewer: Viewer, gang: Gang, battle_id: int, upload: bytes, caption: str) -> Picture:
    viewer.require_acting_for(gang)
    return _add_photo(viewer, gang, battle_id, shrink(upload, PHOTO_SIDE), caption)


@writes
def _add_photo(viewer: Viewer, gang: Gang, battle_id: int, made: Jpeg, caption: str) -> Picture:
    photo = _save(gang, battle_id, made, text.one_line(caption, "caption", 200))
    bylines.sign(viewer, bylines.caption_key(photo.digest))
    if gang.pictures.filter(battle=battle_id).count() > PHOTOS_A_BATTLE:
        raise Conflict(
            gettext("A gang can add %(most)s photos of one battle. Remove one first.")
            % {"most": PHOTOS_A_BATTLE}
        )
    return photo


@writes
def remove_photo(viewer: Viewer, photo: Picture) -> None:
    viewer.require_acting_for(photo.gang)
    Picture.objects.filter(pk=photo.pk, battle__isnull=False).delete()


def set_badge(viewer: Viewer, gang: Gang, upload: bytes | None) -> None:
    """With no picture, the gang goes back to its plain emblem."""
    viewer.require_acting_for(gang)
    made = None if upload is None else shrink(upload, BADGE_SIDE, COLOURS[gang.colour])
    _set_badge(viewer, gang, made)


@writes
def _set_badge(viewer: Viewer, gang: Gang, made: Jpeg | None) -> None:
    gang.pictures.filter(battle=None).delete()
    gang.badge = _save(gang, None, made).digest if made else ""
    gang.save(update_fields=["badge"])
