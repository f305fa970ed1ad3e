"""What becomes of an uploaded picture's size and colours."""

import struct
import zlib
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from campaigns.services import images
from rules.errors import Invalid
from tests.support.photos import phone_photo

# The primaries of Display P3, which iPhones use, adapted to D50.
P3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
D50 = (0.9642, 1.0, 0.8249)


def profile(space, tags):
    """The least ICC profile that has these tags."""
    table, data, start = b"", b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(content))
        data += content
    header = struct.pack(
        ">I4xI4s4s4s12x4s", start + len(data), 2 << 24, b"mntr", space, b"XYZ ", b"acsp"
    )
    return (
        (header.ljust(68, b"\0") + xyz(D50)[8:]).ljust(128, b"\0")
        + struct.pack(">I", len(tags))
        + table
        + data
    )


def xyz(values):
    return struct.pack(">4s4x3i", b"XYZ ", *(round(value * 65536) for value in values))


def gamma(value):
    return struct.pack(">4s4xIH2x", b"curv", 1, round(value * 256))


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def shrunk(upload, side=100, square_on=""):
    return Image.open(BytesIO(images.shrink(upload, side, square_on).data))


def claiming(kind, width, height, **options):
    """A small picture whose header says that it is large."""
    data = bytearray(saved(Image.new("RGB", (8, 8)), kind, **options))
    if kind == "PNG":
        data[16:24] = struct.pack(">II", width, height)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    elif kind == "JPEG":
        at = data.index(b"\x08\0\x08\0\x08\x03") + 1
        data[at : at + 4] = struct.pack(">HH", height, width)
    elif kind == "GIF":
        data[6:10] = struct.pack("<HH", width, height)
    else:
        data[26:30] = struct.pack("<HH", width, height)
    return bytes(data)


def in_separate_scans(jpeg):
    at = jpeg.index(b"\xff\xda")
    return jpeg[:at] + b"\xff\xda\0\x08\x01\x01\0\0\x3f\0" + jpeg[at + 14 :]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (b"<svg onload='x'/>", "not a JPEG"),
        (phone_photo((400, 400))[:1500], "damaged"),
        (b"0" * (images.LARGEST_FILE + 1), "20 MB"),
        (claiming("JPEG", 8000, 8001), "A JPEG can have 64 megapixels"),
        (claiming("JPEG", 5000, 5001, progressive=True), "progressive JPEG can have 25"),
        (in_separate_scans(claiming("JPEG", 5000, 5002)), "25 megapixels at most, and this"),
        (claiming("PNG", 8000, 8000), "PNG can have 36 megapixels"),
        (claiming("GIF", 9000, 9000), "GIF can have 36 megapixels"),
        (claiming("WEBP", 4000, 4000), "WebP can have 9 megapixels"),
        (claiming("PNG", 1, 30_000_000), "65,535 pixels wide or high"),
        (claiming("PNG", 50_000, 50_000), "more than 64 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_refused_with_its_cause(upload, cause):
    with pytest.raises(Invalid, match=cause):
        images.shrink(upload, 100)


def test_a_decoder_that_cannot_have_its_memory_is_not_started(monkeypatch):
    monkeypatch.setitem(images.BYTES_A_PIXEL, "progressive JPEG", 2**55)
    with pytest.raises(MemoryError):
        images.shrink(claiming("JPEG", 8, 8, progressive=True), 100)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("kind", images.KINDS)
def test_a_damaged_picture_is_read_or_refused(kind):
    random, whole = Random(kind), phone_photo((24, 16), kind=kind)
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[random.randrange(len(whole))] = random.choice([0, 1, 2, 9])
        try:
            assert max(shrunk(bytes(damaged), 20).size) <= 20
        except Invalid as refusal:
            assert refusal.field == "file"  # noqa: PT017


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_wide_gamut_photo_is_converted_to_srgb(kind):
    tags = {b"wtpt": xyz(D50)}
    for letter, primary in zip([b"r", b"g", b"b"], P3, strict=True):
        tags |= {letter + b"XYZ": xyz(primary), letter + b"TRC": gamma(2.2)}
    photo = Image.new("RGB", (300, 200), (200, 100, 50))
    result = shrunk(saved(photo, kind, icc_profile=profile(b"RGB ", tags), quality=100))
    # By the published matrix from linear P3 to linear sRGB.
    assert result.getpixel((50, 30)) == pytest.approx((216, 93, 23), abs=5)
    assert "icc_profile" not in result.info


def test_a_grey_profile_is_converted_and_transparency_kept():
    linear = profile(b"GRAY", {b"wtpt": xyz(D50), b"kTRC": gamma(1)})
    image = Image.new("LA", (64, 64), (128, 255))
    image.paste((0, 0), (32, 0, 64, 64))
    result = shrunk(saved(image, "PNG", icc_profile=linear), 64, "#0000ff")
    # Half of full light is 188 in sRGB.
    assert result.getpixel((8, 8)) == pytest.approx((188, 188, 188), abs=2)
    assert result.getpixel((56, 8)) == pytest.approx((0, 0, 255), abs=2)


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_broken_profile_is_ignored(mode):
    upload = saved(Image.new("RGB", (40, 40), "red").convert(mode), "JPEG", icc_profile=b"junk")
    assert shrunk(upload).getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=3)


@pytest.mark.parametrize(
    ("level", "options", "grey"),
    [
        (0, {}, 0),
        (0x4040, {}, 0x40),
        (0xFFFF, {}, 255),
        (0x4040, {"transparency": 0x40}, 0x40),
        (0x4040, {"transparency": 0x4040}, 255),
    ],
)
def test_sixteen_bit_grey_keeps_its_shade(level, options, grey):
    upload = saved(Image.new("I;16", (300, 200), level), "PNG", **options)
    assert shrunk(upload).getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=1)


@pytest.mark.parametrize("mode", ["RGB", "P", "L"])
def test_strips_join_without_a_seam(mode, monkeypatch):
    monkeypatch.setattr(images, "STRIP_PIXELS", 3000)
    fade = Image.linear_gradient("L").resize((301, 514)).convert(mode)
    result = shrunk(saved(fade, "PNG"), 128).convert("L")
    assert result.size == (75, 128)
    column = [result.getpixel((74, y)) for y in range(128)]
    assert column == pytest.approx(list(range(0, 256, 2)), abs=3)


def test_an_emblem_is_cut_from_the_middle():
    banner = Image.new("RGB", (3000, 300), "red")
    banner.paste("blue", (1350, 0, 1650, 300))
    result = shrunk(saved(banner, "PNG"), 128, "#000000")
    assert result.size == (128, 128)
    for x in (0, 127):
        assert result.getpixel((x, 64)) == pytest.approx((0, 0, 255), abs=3)


@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(1, None), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270"), (5, "TRANSPOSE")],
)
def test_an_upright_portrait_keeps_its_head_however_it_is_stored(orientation, stored):
    model = Image.new("RGB", (100, 200), "black")
    model.paste("white", (0, 10, 100, 40))
    exif = Image.Exif()
    exif[0x0112] = orientation
    upload = saved(model.transpose(Image.Transpose[stored]) if stored else model, "JPEG", exif=exif)
    made = Image.open(BytesIO(images.shrink(upload, 100, "#000000", 0.1).data)).convert("L")
    assert [made.getpixel((50, y)) > 128 for y in (3, 25, 35, 95)] == [True, True, False, False]
