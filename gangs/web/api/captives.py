from typing import Any

from rest_framework import serializers as s

from campaigns.captives import captivities
from campaigns.web.api.routing import Call, Fields, Router

route = Router()


class Captive(Fields):
    key = s.CharField(help_text="The `subject` of most orders about them.")
    name = s.CharField()
    gang = s.IntegerField()
    captor = s.IntegerField(allow_null=True, help_text="Null if only a roster tool tells of it.")
    since = s.DateField(allow_null=True, help_text="Null while its report awaits approval.")
    ransom = s.CharField(help_text="In words, or empty.")
    outlook = s.CharField(help_text="What can happen next.")


@route("GET", "campaigns/<int:campaign>/captives/", gives=Captive, many=True)
def list_captives(call: Call) -> list[dict[str, Any]]:
    return [
        vars(each.captive)
        | {"gang": each.gang.pk, "captor": each.captor and each.captor.pk, "since": each.day}
        for each in captivities(call.viewer)
    ]
