from io import BytesIO

from PIL import Image

ORIENTATION, MAKE, GPS = 0x0112, 0x010F, 0x8825


def phone_photo(size=(3000, 2000), colour="red", kind="JPEG"):
    """As a phone held upright saves it."""
    exif, file = Image.Exif(), BytesIO()
    exif.update({ORIENTATION: 6, MAKE: "Sumpcam"})
    exif.get_ifd(GPS)[18] = "My Home"
    Image.new("RGB", size, colour).save(file, kind, exif=exif, comment=b"My Diary")
    return file.getvalue()
