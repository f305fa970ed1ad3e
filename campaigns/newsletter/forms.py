from django import forms

from campaigns.models import PressDay


class EditorialForm(forms.Form):
    editorial = forms.CharField(
        required=False,
        help_text="Your own words, printed after the lead story.",
        widget=forms.Textarea({"rows": 4}),
    )


class PieceForm(forms.Form):
    title = forms.CharField(label="Headline")
    text = forms.CharField(required=False, widget=forms.Textarea({"rows": 8}))


class PressDayForm(forms.Form):
    weekday = forms.TypedChoiceField(
        label="Day",
        choices=[("", "Weekly from the start"), *PressDay.Weekday.choices],
        coerce=int,
        empty_value=None,
        required=False,
    )
    hour = forms.TypedChoiceField(choices=[(n, f"{n:02}:00") for n in range(24)], coerce=int)
