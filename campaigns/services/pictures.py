"""Photos, emblems, portraits and banners. They are in the database, so their room is limited."""

import hashlib
from typing import Any

from django.db.models import Count, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Picture
from campaigns.permissions import Viewer
from campaigns.services import bylines
from campaigns.services.front import derived
from campaigns.services.images import PHOTO_SIDE, Jpeg, shrink
from gangs import text
from gangs.models import COLOURS, Gang
from rules.errors import Conflict

BADGE_SIDE, PORTRAIT_SIDE = 128, 480
ABOVE_THE_HEAD = 0.1
"""The share of an upright portrait's cut that comes off its top."""
PHOTOS_A_BATTLE = 4
MOST_PICTURES, MOST_PICTURE_BYTES = 10_000, 500_000_000
"""In one campaign. Its file then stays within what an import accepts."""


def _save(viewer: Viewer, gang: Gang | None, made: Jpeg, caption: str = "", **of: Any) -> Picture:
    """`of` is its battle or its fighter. Each owner's copy of a picture has its own address."""
    owner = f"{gang.key if gang else ''}{of.get('fighter', '')}"
    digest = hashlib.sha256(owner.encode() + made.data).hexdigest()[:32]
    where: dict[str, Any] = {"campaign": viewer.campaign, "gang": gang, "battle_id": None} | of
    picture = Picture.objects.update_or_create(
        vars(made) | {"caption": caption}, digest=digest, **where
    )[0]
    used = viewer.campaign.pictures.aggregate(count=Count("pk"), size=Sum(Length("data")))
    if used["count"] > MOST_PICTURES or used["size"] > MOST_PICTURE_BYTES:
        message = gettext(
            "A campaign holds at most %(count)s pictures, and %(size)s MB of them. "
            "Remove a photo first."
        )
        raise Conflict(
            message % {"count": f"{MOST_PICTURES:,}", "size": MOST_PICTURE_BYTES // 10**6}
        )
    return picture


def add_photo(viewer: Viewer, gang: Gang, battle_id: int, upload: bytes, caption: str) -> Picture:
    viewer.require_acting_for(gang)
    return _add_photo(viewer, gang, battle_id, shrink(upload, PHOTO_SIDE), caption)


@writes
def _add_photo(viewer: Viewer, gang: Gang, battle_id: int, made: Jpeg, caption: str) -> Picture:
    photo = _save(viewer, gang, made, text.one_line(caption, "caption", 200), battle_id=battle_id)
    bylines.sign(viewer, bylines.key(bylines.PHOTO, photo.digest))
    if gang.pictures.filter(battle=battle_id).count() > PHOTOS_A_BATTLE:
        raise Conflict(
            gettext("A gang can add %(most)s photos of one battle. Remove one first.")
            % {"most": PHOTOS_A_BATTLE}
        )
    return photo


@writes
def remove_photo(viewer: Viewer, photo: Picture) -> None:
    if photo.gang:
        viewer.require_acting_for(photo.gang)
    Picture.objects.filter(pk=photo.pk, battle__isnull=False).delete()


def set_badge(viewer: Viewer, gang: Gang, upload: bytes | None) -> None:
    """With no picture, the gang goes back to its plain emblem."""
    viewer.require_acting_for(gang)
    made = None if upload is None else shrink(upload, BADGE_SIDE, COLOURS[gang.colour])
    _set_badge(viewer, gang, made)


@writes
def _set_badge(viewer: Viewer, gang: Gang, made: Jpeg | None) -> None:
    gang.pictures.filter(battle=None, fighter="").delete()
    gang.badge = _save(viewer, gang, made).digest if made else ""
    gang.save(update_fields=["badge"])


def set_portrait(viewer: Viewer, gang: Gang, fighter: str, upload: bytes | None) -> None:
    """The caller has found `fighter` on the roster, where a waiting order may have put them."""
    viewer.require_acting_for(gang)
    made = (
        None
        if upload is None
        else shrink(upload, PORTRAIT_SIDE, COLOURS[gang.colour], ABOVE_THE_HEAD)
    )
    _set_portrait(viewer, gang, fighter, made)


@writes
def _set_portrait(viewer: Viewer, gang: Gang, fighter: str, made: Jpeg | None) -> None:
    gang.pictures.filter(fighter=fighter).delete()
    if made:
        portrait = _save(viewer, gang, made, fighter=fighter)
        bylines.sign(viewer, bylines.key(bylines.PORTRAIT, portrait.digest))
    derived.note_portraits(gang)


def set_banner(viewer: Viewer, upload: bytes | None) -> None:
    viewer.require_arbitrator()
    _set_banner(viewer, None if upload is None else shrink(upload, PHOTO_SIDE))


@writes
def _set_banner(viewer: Viewer, made: Jpeg | None) -> None:
    viewer.require_arbitrator()
    viewer.campaign.pictures.filter(gang=None).delete()
    if made:
        _save(viewer, None, made)
    derived.note_banner(viewer.campaign)
