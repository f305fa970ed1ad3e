"""Bodies and answers that several groups of routes share."""

from typing import Any

from django.conf import settings
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from campaigns.web.api.routing import Fields
from gangs.models import Gang
from rules.engine import effects
from rules.engine.state import is_tally


def page_url(row: Any) -> str:
    return f"{settings.SITE_URL}{row.get_absolute_url()}"


def picture_url(campaign: int, digest: str) -> str:
    return f"{settings.SITE_URL}{reverse('picture', args=[campaign, digest])}"


@extend_schema_field(OpenApiTypes.BINARY)
class File(s.FileField):
    pass


class PictureUpload(Fields):
    file = File(
        required=False, help_text="A JPEG, PNG, WebP or GIF. Without it, the answer is 400."
    )


class Reason(Fields):
    reason = s.CharField()


class Undo(Reason):
    also = s.ListField(
        child=s.IntegerField(), default=list, help_text="The `in_the_way` ids of an earlier 409."
    )


class Answers(s.DictField):
    """Answers to the rules' questions, or dice from the table, by key."""

    def __init__(self, **options: Any) -> None:
        super().__init__(child=s.JSONField(), default=dict, **options)


class RollMade(Fields):
    key = s.CharField()
    gang = s.IntegerField(allow_null=True)
    label = s.CharField()  # type: ignore[assignment]
    dice = s.CharField()
    faces = s.ListField(child=s.IntegerField())
    total = s.IntegerField()
    origin = s.ChoiceField(["server", "table"])


class EffectMade(Fields):
    op = s.CharField(help_text="`adjust`, `add`, `remove`, `count`, `set` or `note`, so far.")
    gang = s.IntegerField(allow_null=True)
    reason = s.CharField()
    counter = s.CharField(required=False)
    amount = s.IntegerField(required=False)
    after = s.IntegerField(required=False)
    name = s.CharField(required=False, help_text="Of the territory, fighter or item.")
    holding = s.CharField(required=False, help_text="Its key.")


def gang_ids(gangs: list[Gang]) -> dict[str | None, int]:
    return {gang.key: gang.pk for gang in gangs}


def rolls_made(rolls: list[dict[str, Any]], ids: dict[str | None, int]) -> list[dict[str, Any]]:
    return [roll | {"gang": ids.get(roll["gang"])} for roll in rolls]


def effects_made(lines: list[effects.Line], ids: dict[str | None, int]) -> list[dict[str, Any]]:
    shown = []
    for line in lines:
        effect = line.effect
        fields: dict[str, Any] = {
            "op": effect.op,
            "gang": ids.get(effect.gang),
            "reason": effect.reason,
        }
        if isinstance(effect, effects.Adjust):
            if is_tally(effect.counter):
                continue
            fields |= {"counter": effect.counter, "amount": effect.amount, "after": line.after}
        elif about := effects.holding_of(effect):
            if not effect.reason:
                continue
            fields["holding"], fields["name"] = about
            if isinstance(effect, effects.Count):
                fields |= {"counter": effect.field, "amount": effect.amount}
        shown.append(fields)
    return shown
