from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from campaigns.forms import WallClockField
from campaigns.models import Campaign
from campaigns.services import scheduling, setup
from rules.schema import Options


def _pick(label: str, choices: Any, initial: str, help_text: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=choices, initial=initial, help_text=help_text, widget=forms.RadioSelect
    )


class CampaignForm(forms.Form):
    """Sets a campaign up, and later changes what can still change."""

    name = forms.CharField(label="Campaign name", max_length=80)
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in setup.time_zones()],
        initial="UTC",
    )
    starts_at = WallClockField(
        label="Start", required=False, help_text="Leave it empty to start with a button instead."
    )
    cycles = forms.IntegerField(
        label="Number of Cycles", initial=6, min_value=1, max_value=scheduling.MOST_CYCLES
    )
    cycle_days = forms.IntegerField(
        label="Days in a Cycle", initial=7, min_value=1, max_value=setup.LONGEST_CYCLE
    )
    zones = forms.CharField(
        label="Zone names",
        required=False,
        initial="Irontree",
        help_text="One on each line. One Zone holds up to eight gangs well.",
        widget=forms.Textarea({"rows": 2}),
    )
    zoning = _pick("With several Zones, divide the gangs", Campaign.Zoning.choices, "draw")
    events = _pick("Campaign events", Campaign.Events.choices, "roll")
    approval = _pick("Reports", Campaign.Approval.choices, "arbitrator")
    visibility = _pick("Who can see it", Campaign.Visibility.choices, "private")

    def __init__(self, data: Any, campaign: Campaign | None = None) -> None:
        super().__init__(data)
        for name, (title, choices) in Options.offered().items():
            self.fields[name] = _pick(title, choices.items(), next(iter(choices)))
            self.fields[name].required = False
        if campaign is None:
            self.fields["timezone"].widget.attrs["data-guess-zone"] = data is None
            return
        self.initial = {name: getattr(campaign, name) for name in setup.SETTINGS}
        self.initial |= campaign.rules.options.model_dump() | {
            "starts_at": campaign.turns_at,
            "cycles": campaign.cycles,
        }
        del self.fields["zones"]
        if campaign.status != Campaign.Status.SETUP:
            del self.fields["starts_at"], self.fields["zoning"]

    def full_clean(self) -> None:
        """The start is read on the clock chosen in this same form."""
        zone = self.data.get("timezone")
        with timezone.override(ZoneInfo(zone if zone in setup.time_zones() else "UTC")):
            super().full_clean()

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {name: given[name] for name in given if given[name] or name not in Options.offered()}

    @property
    def basics(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in Options.offered()]

    @property
    def options(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in Options.offered()]

    def clean_zones(self) -> list[str]:
        return [line for line in self.cleaned_data["zones"].splitlines() if line.strip()]
