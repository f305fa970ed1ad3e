"""A form left open in an old tab must not undo, unseen, what has been saved since."""

from hashlib import sha256
from typing import Any

from django import forms
from django.utils.translation import gettext


def _mark(name: str, value: Any) -> str:
    """Browsers change line ends, and forms trim the text."""
    lines = ("" if value is None else str(value)).strip().splitlines()
    return sha256("\n".join([name, *lines]).encode(errors="replace")).hexdigest()[:10]


class EditingForm(forms.Form):
    """`initial` is what is stored. The page sends `version` back, with `forms/version.html`."""

    @property
    def version(self) -> str:
        return " ".join(_mark(field.name, field.initial) for field in self)

    def full_clean(self) -> None:
        opened = set(self.data.get("version", "").split())
        warnings = [self._catch_up(field, opened) for field in self] if opened else []
        super().full_clean()
        for warning in filter(None, warnings):
            self.add_error(None, warning)

    def _catch_up(self, field: forms.BoundField, opened: set[str]) -> str:
        """A field that was left alone takes the newer value. One that was edited keeps its own."""
        stored, sent = _mark(field.name, field.initial), _mark(field.name, field.data)
        if field.initial is None or stored in opened or stored == sent:
            return ""
        if sent in opened:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data[field.html_name] = str(field.initial)
            warning = gettext(
                "“%(field)s” was changed after you opened this page, and is now shown as it "
                "stands. Check it, and save again."
            )
        else:
            warning = gettext(
                "“%(field)s” was changed after you opened this page. If you save again, yours "
                "replaces that change."
            )
        return warning % {"field": field.label}
