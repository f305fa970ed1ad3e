from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.validators import validate_email
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from campaigns.services import users


class NameForm(forms.Form):
    """Part of signing up, and of the account page."""

    name = forms.CharField(
        label=gettext_lazy("Your name"),
        max_length=40,
        help_text=gettext_lazy("As the other players know you."),
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )

    field_order = ["name"]

    def signup(self, request: HttpRequest, user: User) -> None:
        users.rename(user, self.cleaned_data["name"])


class WallClockField(forms.DateTimeField):
    def __init__(self, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        super().__init__(widget=widget, **options)


class ExtendForm(forms.Form):
    closes_at = WallClockField(label=gettext_lazy("Close this Cycle on"))


class SequelForm(forms.Form):
    name = forms.CharField(max_length=80)
    starts_at = WallClockField(
        label=gettext_lazy("Register by"),
        required=False,
        help_text=gettext_lazy("It starts then. Leave it empty to start with a button instead."),
    )


class InviteForm(forms.Form):
    emails = forms.CharField(
        label=gettext_lazy("Email addresses"),
        help_text=gettext_lazy("Separate them with commas, spaces or new lines."),
        widget=forms.Textarea({"rows": 2}),
    )

    def clean_emails(self) -> list[str]:
        addresses: list[str] = (
            self.cleaned_data["emails"].replace(",", " ").replace(";", " ").split()
        )
        for address in addresses:
            try:
                validate_email(address)
            except forms.ValidationError:
                raise forms.ValidationError(
                    gettext("“%(address)s” is not an email address.") % {"address": address}
                ) from None
            if len(address) > 254:
                raise forms.ValidationError(
                    gettext("“%(address)s…” is too long.") % {"address": address[:30]}
                )
        return addresses
