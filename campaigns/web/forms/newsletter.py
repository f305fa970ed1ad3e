from django import forms
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy


class EditorialForm(forms.Form):
    editorial = forms.CharField(
        label=gettext_lazy("Editorial"),
        required=False,
        help_text=gettext_lazy("Your own words, printed after the lead story."),
        widget=forms.Textarea({"rows": 4}),
    )


class PieceForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Headline"))
    text = forms.CharField(
        label=gettext_lazy("Text"), required=False, widget=forms.Textarea({"rows": 8})
    )


class PressDayForm(forms.Form):
    weekday = forms.TypedChoiceField(
        label=gettext_lazy("Day"),
        choices=[("", gettext_lazy("Weekly from the start")), *WEEKDAYS.items()],
        coerce=int,
        empty_value=None,
        required=False,
    )
    hour = forms.TypedChoiceField(
        label=gettext_lazy("Hour"), choices=[(n, f"{n:02}:00") for n in range(24)], coerce=int
    )
