"""The campaign file."""

from dataclasses import dataclass
from typing import IO, Any

from rest_framework import serializers as s
from rest_framework.response import Response

from campaigns.models import ApiReceipt, Arrival, Campaign
from campaigns.transfer import arrivals, importing
from campaigns.web.api.campaigns import CampaignState
from campaigns.web.api.routing import Call, Fields, Route, Router
from campaigns.web.api.shapes import File
from campaigns.web.campaign_files import campaign_file, fingerprint

route = Router()


@dataclass
class Upload:
    file: IO[bytes]
    digest: str

    def __str__(self) -> str:
        """What an Idempotency-Key's receipt knows the file by."""
        return self.digest


class CampaignUpload(Fields):
    file = File()
    encoding = s.CharField(
        required=False,
        allow_blank=True,
        max_length=40,
        help_text="How the file was saved, such as `cp1252`. UTF-8 if left out.",
    )

    def validate_file(self, file: Any) -> Upload:
        return Upload(file, fingerprint(file))


class CampaignFile(Fields):
    turfbook = s.IntegerField(help_text="The file's version. The manual describes the rest.")


class Download(Route):
    """Its handler gives the response itself."""

    def _run(self, call: Call, ids: dict[str, Any]) -> Any:
        return self.handler(call, **ids)


@route("GET", "campaigns/<int:campaign>/export/", gives=CampaignFile, kind=Download)
def export_campaign(call: Call) -> Any:
    """The whole campaign as one file, for arbitrators."""
    return campaign_file(call.viewer)


class Checked(Route):
    """The file is checked before the receipt's transaction begins, since that holds a lock."""

    def _once(self, key: str, call: Call, ids: dict[str, Any]) -> Response:
        if ApiReceipt.objects.filter(user=call.user, key=key).exists():
            return super()._once(key, call, ids)
        with importing.checked(call.user, *_upload(call)) as arrival:
            return super()._once(key, call, {"arrival": arrival})


def _upload(call: Call) -> tuple[IO[bytes], str]:
    return call.body["file"].file, call.body.get("encoding", "")


@route("POST", "campaigns/import/", CampaignUpload, CampaignState, creates=True, kind=Checked)
def import_campaign(call: Call, arrival: Arrival | None = None) -> Campaign:
    """Make a private campaign from a multipart `file`. The caller arbitrates it."""
    if arrival:
        return arrivals.show(arrival)
    return importing.import_campaign(call.user, *_upload(call))
