"""From an upload to a small sRGB JPEG. Only its pixels are kept: no place, time or camera."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from io import BytesIO

from django.utils.translation import gettext
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile

from rules.errors import Invalid

LARGEST_FILE = 20 * 2**20
LONGEST_SIDE = 65_535
PHOTO_SIDE = 1280
KINDS = ("JPEG", "PNG", "WEBP", "GIF")

MEGAPIXELS = {"JPEG": 64, "progressive JPEG": 25, "PNG": 36, "GIF": 36, "WebP": 9}
BYTES_A_PIXEL = {"JPEG": 1, "progressive JPEG": 8, "PNG": 4, "GIF": 4, "WebP": 12}
"""The most that each decoder needs, which the limits keep to about 200 MB. A plain JPEG is shrunk
as it is decoded, and the others are held whole."""

STRIP_PIXELS = 1_000_000

_decoder = ThreadPoolExecutor(1, "pictures")
"""The C library keeps freed memory for the thread that used it, about 50 MB after one photo."""

# It always gives blocks of over 32 MB back to the system, and Pillow's own are 16 MB.
Image.core.set_block_size(48 * 2**20)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Jpeg:
    data: bytes
    width: int
    height: int


def shrink(upload: bytes, side: int, square_on: str = "", from_top: float = 0.5) -> Jpeg:
    """Slow, so it is done before the campaign is locked.

    `square_on` is the background of one that is cut square. If that one is upright, `from_top` is
    the share of the cut that comes off its top.
    """
    if len(upload) > LARGEST_FILE:
        raise Invalid(
            gettext("A picture can be %(most)s MB at most.") % {"most": LARGEST_FILE // 2**20},
            "file",
        )
    return _decoder.submit(copy_context().run, _shrink, upload, side, square_on, from_top).result()


def _shrink(upload: bytes, side: int, square_on: str, from_top: float) -> Jpeg:
    try:
        image = _read(upload, side, bool(square_on), from_top)
    except (Invalid, MemoryError):
        raise
    except UnidentifiedImageError:
        raise Invalid(gettext("That is not a JPEG, PNG, WebP or GIF picture."), "file") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        message = gettext("No picture can have more than %(most)s megapixels.")
        raise Invalid(message % {"most": max(MEGAPIXELS.values())}, "file") from None
    except Exception:  # Pillow's decoders raise all kinds on damaged input.
        if upload[8:12] == b"WEBP":
            # Its decoder asks for memory before it tells the size, and fails as if on damage.
            message = gettext("That picture is damaged or incomplete, or over %(most)s megapixels.")
            raise Invalid(message % {"most": MEGAPIXELS["WebP"]}, "file") from None
        raise Invalid(gettext("That picture is damaged or incomplete."), "file") from None
    plain, file = Image.new("RGB", image.size, square_on or "#ffffff"), BytesIO()
    plain.paste(image, mask=image)
    plain.save(file, "JPEG", quality=82, optimize=True, progressive=True)
    return Jpeg(file.getvalue(), *plain.size)


def is_shrunk(data: bytes, width: int, height: int, side: int = PHOTO_SIDE) -> bool:
    """Whether `shrink` could have made it. Only its header is read."""
    try:
        size = Image.open(BytesIO(data), formats=["JPEG"]).size
    except MemoryError:
        raise
    except Exception:
        return False
    return size == (width, height) and max(size) <= side


def _read(upload: bytes, side: int, square: bool, from_top: float) -> Image.Image:
    """The picture at its final size, upright, in sRGB with alpha."""
    file = BytesIO(upload)
    with Image.open(file, formats=KINDS) as opened:
        kind = _kind(opened, upload[: file.tell()])
        _check_size(opened, kind)
        # The decoders report want of memory as damage. Asking for it first raises MemoryError.
        bytes(opened.width * opened.height * BYTES_A_PIXEL[kind])
        fitted = min if square else max
        factor = max(1, fitted(opened.size) // side)
        opened.draft(None, (max(1, opened.width // factor), max(1, opened.height // factor)))
        orientation = opened.getexif().get(ExifTags.Base.Orientation, 1)
        cut = _cut(orientation, from_top)
        image = _reduce(opened, max(1, fitted(opened.size) // side), square, cut)
        profile = opened.info.get("icc_profile")
    if square:
        image = ImageOps.fit(image, (side, side))
    image.thumbnail((side, side))
    image = _in_srgb(image, profile)
    image.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(image)


def _kind(image: ImageFile, header: bytes) -> str:
    if not isinstance(image, JpegImageFile):
        return "WebP" if image.format == "WEBP" else str(image.format)
    # A JPEG whose first scan lacks some of its colours is also decoded in several passes.
    # The header ends with that scan's marker, 6 bytes, and 2 more for each colour in it.
    has_every_colour = header[-8 - 2 * image.layers :].startswith(b"\xff\xda")
    return "JPEG" if has_every_colour and "progressive" not in image.info else "progressive JPEG"


def _check_size(image: ImageFile, kind: str) -> None:
    if image.width * image.height > MEGAPIXELS[kind] * 10**6:
        message = gettext(
            "A %(kind)s can have %(most)s megapixels at most, and this one is %(width)s by "
            "%(height)s pixels. Save it smaller, and try again."
        )
        size = {"width": f"{image.width:,}", "height": f"{image.height:,}"}
        raise Invalid(message % {"kind": kind, "most": MEGAPIXELS[kind], **size}, "file")
    if max(image.size) > LONGEST_SIDE:
        message = gettext("A picture can be %(most)s pixels wide or high at most.")
        raise Invalid(message % {"most": f"{LONGEST_SIDE:,}"}, "file")


def _cut(orientation: object, from_top: float) -> tuple[float, float]:
    """The shares that come off the left and the top as it is stored, which may be on its side."""
    share = 1 - from_top if orientation in (3, 4, 7, 8) else from_top
    return (share, 0.5) if orientation in (5, 6, 7, 8) else (0.5, share)


def _reduce(image: Image.Image, factor: int, square: bool, cut: tuple[float, float]) -> Image.Image:
    """Divide its size by `factor` a strip at a time, since converting it whole would copy it."""
    width, height = (min(image.size),) * 2 if square else image.size
    left, top = int((image.width - width) * cut[0]), int((image.height - height) * cut[1])
    mode = "CMYK" if image.mode == "CMYK" else "RGBA"
    reduced = Image.new(mode, (-(-width // factor), -(-height // factor)))
    step = factor * max(1, STRIP_PIXELS // (width * factor))
    for y in range(0, height, step):
        strip = image.crop((left, top + y, left + width, top + min(y + step, height)))
        strip = _eight_bit(strip) if strip.mode == "I;16" else strip
        reduced.paste(strip.convert(mode).reduce(factor), (0, y // factor))
    return reduced


def _eight_bit(grey: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit grey at 255, which turns nearly all of it white."""
    levels = grey.convert("I")
    image = levels.point(lambda level: level / 257 + 0.5).convert("L")
    if (clear := grey.info.get("transparency")) is not None:
        image.putalpha(levels.point([0 if n == clear else 255 for n in range(2**16)], "L"))
    image.info.clear()
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Browsers take a picture with no profile for sRGB, and ignore a profile that is broken."""
    if profile:
        with suppress(OSError, ImageCms.PyCMSError):
            source = ImageCms.ImageCmsProfile(BytesIO(profile))
            mode = {"GRAY": "L", "CMYK": "CMYK"}.get(source.profile.xcolor_space.strip(), "RGB")
            to_srgb = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
            if (mode == "CMYK") == (image.mode == "CMYK"):
                converted = to_srgb.apply(image.convert(mode))
                converted.putalpha(image.convert("RGBA").getchannel("A"))
                return converted
    return image.convert("RGBA")
