"""Files as pages and the API send and receive them."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.utils.text import slugify

from campaigns.permissions import Seat
from campaigns.transfer.exporting import export_campaign
from campaigns.transfer.parsing import check_size


def attachment(content: bytes, content_type: str, name: str, suffix: str) -> HttpResponse:
    headers = {
        "Content-Disposition": f'attachment; filename="{slugify(name) or "campaign"}.{suffix}"',
        "Cache-Control": "no-store",
    }
    return HttpResponse(content, content_type, headers=headers)


def campaign_file(seat: Seat) -> HttpResponse:
    return attachment(
        export_campaign(seat), "application/json", seat.campaign.name, "turfbook.json"
    )


def contents(file: "UploadedFile[bytes]") -> bytes:
    check_size(file.size or 0)
    content: bytes = file.read()
    return content
