from datetime import date

from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext, gettext_lazy

from battles.club_night.scheduling import LONGEST_PLACE
from rules.errors import Invalid


def usual_day(text: str) -> date:
    """A page or an address names a night by its usual day."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Invalid(gettext("Name the night by its day, such as 2027-01-07."), "night") from None


class _TimeAndPlace(forms.Form):
    at = forms.TimeField(
        label=gettext_lazy("Starting at"), widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )
    place = forms.CharField(
        label=gettext_lazy("Where? (optional)"), max_length=LONGEST_PLACE, required=False
    )


class RegularNightForm(_TimeAndPlace):
    weekday = forms.TypedChoiceField(label=gettext_lazy("Every"), choices=WEEKDAYS, coerce=int)
    field_order = ["weekday"]


class OneNightForm(_TimeAndPlace):
    day = forms.DateField(
        label=gettext_lazy("Day"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    field_order = ["day"]
