"""Photos and emblems. Only their pixels are kept: no place, time, camera or comment."""

import hashlib
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from django.utils.translation import gettext
from PIL import Image, ImageOps, UnidentifiedImageError

from campaigns.models import Picture
from campaigns.permissions import Seat
from campaigns.services import bylines
from campaigns.services.locking import writes
from gangs import text
from gangs.models import COLOURS, Gang
from rules.errors import Conflict, Invalid

LARGEST_FILE = 20 * 2**20
MOST_PIXELS = 64_000_000
PHOTO_SIDE, BADGE_SIDE = 1280, 128
PHOTOS_A_BATTLE = 4
KINDS = ("JPEG", "PNG", "WEBP", "GIF")


@dataclass(frozen=True)
class Print:
    data: bytes
    width: int
    height: int


def develop(upload: bytes, side: int, square_on: str = "") -> Print:
    """Slow, so it is done before the campaign is locked. `square_on` is a badge's background."""
    if len(upload) > LARGEST_FILE:
        raise Invalid(
            gettext("A picture can be %(most)s MB at most.") % {"most": LARGEST_FILE // 2**20},
            "file",
        )
    try:
        opened = Image.open(BytesIO(upload), formats=KINDS)
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        opened.draft("RGB", (side, side))
        image = ImageOps.exif_transpose(opened).convert("RGBA")
    except UnidentifiedImageError:
        raise Invalid(gettext("That is not a JPEG, PNG, WebP or GIF picture."), "file") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Invalid(
            gettext("A picture has %(most)s megapixels at most.") % {"most": MOST_PIXELS // 10**6},
            "file",
        ) from None
    except Exception:  # Pillow's decoders raise all kinds on damaged input.
        raise Invalid(gettext("That picture is damaged or incomplete."), "file") from None
    if square_on:
        image = ImageOps.fit(image, (side, side))
    image.thumbnail((side, side))
    plain, file = Image.new("RGB", image.size, square_on or "#ffffff"), BytesIO()
    plain.paste(image, mask=image)
    plain.save(file, "JPEG", quality=82, optimize=True, progressive=True)
    return Print(file.getvalue(), *plain.size)


def is_print(data: bytes, width: int, height: int) -> bool:
    """Whether `develop` could have made it. Only its header is read."""
    try:
        size = Image.open(BytesIO(data), formats=["JPEG"]).size
    except Exception:
        return False
    return size == (width, height) and max(size) <= PHOTO_SIDE


def _keep(gang: Gang, battle_id: int | None, made: Print, caption: str = "") -> Picture:
    digest = hashlib.sha256(f"{gang.key}".encode() + made.data).hexdigest()[:32]
    held = {"width": made.width, "height": made.height, "data": made.data, "caption": caption}
    where: dict[str, Any] = {"campaign_id": gang.campaign_id, "gang": gang, "battle_id": battle_id}
    return Picture.objects.update_or_create(held, digest=digest, **where)[0]


def add_photo(seat: Seat, gang: Gang, battle_id: int, upload: bytes, caption: str) -> Picture:
    seat.require_acting_for(gang)
    return _add_photo(seat, gang, battle_id, develop(upload, PHOTO_SIDE), caption)


@writes
def _add_photo(seat: Seat, gang: Gang, battle_id: int, made: Print, caption: str) -> Picture:
    photo = _keep(gang, battle_id, made, text.one_line(caption, "caption", 200))
    bylines.sign(seat, bylines.caption_key(photo.digest))
    if gang.pictures.filter(battle=battle_id).count() > PHOTOS_A_BATTLE:
        raise Conflict(
            gettext("A gang can add %(most)s photos of one battle. Remove one first.")
            % {"most": PHOTOS_A_BATTLE}
        )
    return photo


@writes
def remove_photo(seat: Seat, photo: Picture) -> None:
    seat.require_acting_for(photo.gang)
    Picture.objects.filter(pk=photo.pk, battle__isnull=False).delete()


def set_badge(seat: Seat, gang: Gang, upload: bytes | None) -> None:
    """With no picture, the gang goes back to its plain emblem."""
    seat.require_acting_for(gang)
    made = None if upload is None else develop(upload, BADGE_SIDE, COLOURS[gang.colour])
    _set_badge(seat, gang, made)


@writes
def _set_badge(seat: Seat, gang: Gang, made: Print | None) -> None:
    gang.pictures.filter(battle=None).delete()
    gang.badge = _keep(gang, None, made).digest if made else ""
    gang.save(update_fields=["badge"])
