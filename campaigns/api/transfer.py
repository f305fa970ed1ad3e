"""The campaign file."""

import hashlib
from typing import Any

from rest_framework import serializers as s

from campaigns.api.campaigns import CampaignState
from campaigns.api.routing import Call, Fields, Route, Router
from campaigns.api.shapes import File
from campaigns.models import Campaign
from campaigns.transfer import importing
from campaigns.transfer.files import campaign_file, contents

route = Router()


class Content(bytes):
    def __str__(self) -> str:
        """What an Idempotency-Key's receipt knows the file by."""
        return hashlib.sha256(self).hexdigest()


class ContentField(File):
    def to_internal_value(self, data: Any) -> Any:
        file: Any = super().to_internal_value(data)
        return Content(contents(file))


class CampaignUpload(Fields):
    file = ContentField()


class CampaignFile(Fields):
    turfbook = s.IntegerField(help_text="The file's version. The manual describes the rest.")


class Download(Route):
    """Its handler gives the response itself."""

    def _run(self, call: Call, ids: dict[str, Any]) -> Any:
        return self.handler(call, **ids)


def export_campaign(call: Call) -> Any:
    """The whole campaign as one file, for arbitrators."""
    return campaign_file(call.seat)


route.routes["campaigns/<int:campaign>/export/"]["get"] = Download(
    export_campaign, takes=None, gives=CampaignFile, many=False, creates=False, present=None
)


@route("POST", "campaigns/import/", CampaignUpload, CampaignState, creates=True)
def import_campaign(call: Call) -> Campaign:
    """Make a private campaign from a multipart `file`. The caller arbitrates it."""
    return importing.import_campaign(call.user, call.body["file"])
