"""Asking how a file was saved. The form carries the file, so nobody uploads it twice."""

import re
from contextlib import suppress

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.permissions import Viewer
from campaigns.web.pages import show
from rules.decoding import ENCODINGS, WrongEncoding
from rules.errors import Invalid

ACCENTED_WORD = re.compile(rb"\w{0,12}[\x80-\xff][^\r\n\t,;|\"<]{0,20}")


class EncodingForm(forms.Form):
    """Only for showing. `carried_file` reads what it sends."""

    carried = forms.CharField(widget=forms.HiddenInput)
    encoding = forms.ChoiceField(
        label=gettext_lazy("How was the file saved?"),
        help_text=gettext_lazy(
            "Each choice shows a word from the file. Pick one that looks right."
        ),
    )

    def __init__(self, content: bytes, encoding: str = "") -> None:
        initial = {"carried": urlsafe_base64_encode(content), "encoding": encoding}
        super().__init__(initial=initial)
        found = ACCENTED_WORD.search(content)
        word = found[0] if found else content[:20]
        choices = [(name, _label(word, name)) for name in ENCODINGS]
        self.fields["encoding"].widget.choices = [("", _("Choose")), *choices]


def _label(word: bytes, encoding: str) -> str:
    sample = "".join(filter(str.isprintable, word.decode(encoding, "replace")))
    return f"{sample} · {ENCODINGS[encoding]}"


def carried_file(data: QueryDict) -> bytes | None:
    """The file that an EncodingForm sent back, if the request came from one."""
    if "carried" not in data:
        return None
    with suppress(ValueError):
        return urlsafe_base64_decode(str(data["carried"]))
    raise Invalid(_("The file was lost on the way. Choose it again."), "file")


def ask_encoding(
    request: HttpRequest, viewer: Viewer, refusal: WrongEncoding, back: str
) -> HttpResponse:
    """The page posts to the address that refused the file. `back` is where to choose another."""
    context = {"notice": refusal.message, "encoding_form": EncodingForm(refusal.content)}
    return show(request, viewer, "campaigns/encoding.html", back=back, **context)
