from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.models.lore import LONGEST_TITLE
from campaigns.web.forms.editing import EditingForm


def markdown_field(label: Any, rows: int, hint: Any = "", required: bool = False) -> forms.Field:
    """The service checks its length. With `maxlength`, a browser would cut a long paste unseen."""
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, required=required, widget=widget, help_text=hint)


class FrontForm(EditingForm):
    notice = markdown_field(
        _("Pinned notice"), 3, _("It stays at the top of the front page until you empty it.")
    )
    introduction = markdown_field(
        _("Introduction"), 7, _("Where is the fighting, what is at stake, and how does one join?")
    )


class PageForm(EditingForm):
    title = forms.CharField(label=_("Title"), max_length=LONGEST_TITLE)
    text = markdown_field(_("Text"), 16, required=True)
