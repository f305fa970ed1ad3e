"""Files as pages and the API send and receive them."""

import hashlib
from contextlib import ExitStack
from tempfile import TemporaryFile

from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpResponse
from django.utils.text import slugify

from campaigns.permissions import Viewer
from campaigns.transfer.exporting import export_campaign
from campaigns.transfer.outline import check_size


def _headers(name: str, suffix: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{slugify(name) or "campaign"}.{suffix}"',
        "Cache-Control": "no-store",
    }


def attachment(content: bytes, content_type: str, name: str, suffix: str) -> HttpResponse:
    return HttpResponse(content, content_type, headers=_headers(name, suffix))


def campaign_file(viewer: Viewer) -> FileResponse:
    """It is written to disk first, so that a slow download does not hold the campaign's lock."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        export_campaign(viewer, file)
        on_failure.pop_all()
    file.seek(0)
    headers = _headers(viewer.campaign.name, "turfbook.json")
    response = FileResponse(file, content_type="application/json", headers=headers)
    response.block_size = 2**16
    return response


def fingerprint(file: "UploadedFile[bytes]") -> str:
    check_size(file.size or 0)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()
