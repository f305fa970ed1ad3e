"""The forms of the import pages, and what the API shares with them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from pydantic import TypeAdapter

from campaigns.models import Campaign
from campaigns.models.imports import STATEMENT
from campaigns.permissions import Viewer
from campaigns.services.founding import LARGEST_FIGURE
from gangs import readers
from gangs.models import Gang
from gangs.readers import Kind, Sheet, limits, values
from gangs.readers.fields import fields
from gangs.text import one_line
from rules.errors import Invalid
from rules.imports.name_matching import loosely
from rules.imports.statement import StatedFighter, Statement, Vocabulary

KINDS: dict[Kind, StrOrPromise] = {
    "roster": gettext_lazy("A roster"),
    "gangs": gettext_lazy("A list of gangs"),
    "prices": gettext_lazy("A price list"),
}
STATUSES = {
    "active": gettext_lazy("Fit"),
    "recovery": gettext_lazy("In Recovery"),
    "dead": gettext_lazy("Dead"),
    "retired": gettext_lazy("Retired"),
}
SHEET = TypeAdapter(Sheet)
SALT = "import"


def terms(campaign: Campaign) -> Vocabulary:
    return campaign.game_format.require_importer().terms(campaign.rules)


def content_of(file: "UploadedFile[Any]") -> bytes:
    """One byte past the limit is enough for the reader to refuse it."""
    content: bytes = file.read(limits.BYTES.most + 1)
    return content


def file_or_text(
    file: "UploadedFile[Any] | None", text: str, encoding: str, tab: str = ""
) -> Statement | Sheet | None:
    if file:
        return readers.read(content_of(file), file.name or "", encoding, tab)
    return readers.read(text.encode(errors="replace")) if text.strip() else None


def pack(read: Statement | Sheet) -> str:
    """Nothing is saved before the last button, so the page itself carries what was read."""
    if isinstance(read, Sheet):
        return signing.dumps({"sheet": SHEET.dump_python(read)}, salt=SALT, compress=True)
    return signing.dumps(STATEMENT.dump_python(read, mode="json"), salt=SALT, compress=True)


def unpack(packed: str) -> Statement | Sheet:
    try:
        data = signing.loads(packed, salt=SALT)
    except signing.BadSignature:
        raise Invalid(_("That preview is no longer good. Choose the file again."), "file") from None
    if "sheet" in data:
        return SHEET.validate_python(data["sheet"])
    return STATEMENT.validate_python(data)


def picked(viewer: Viewer, statement: Statement, gang: Gang | None, name: str) -> Statement:
    """Of several rosters, the one that is named or being updated, or else a player's own."""
    if len(statement.gangs) < 2 or statement.gangs[0].fighters is None:
        return statement
    if not (gang or name or viewer.arbitrates):
        gang = next(filter(viewer.plays, viewer.campaign.gangs.filter(retired=False)), None)
    wanted = name or (gang.name if gang else "")
    if not wanted and viewer.arbitrates:
        return statement
    found = [each for each in statement.gangs if each.name == wanted]
    found = found or [each for each in statement.gangs if loosely(each.name) == loosely(wanted)]
    if not found:
        names = values.listed(each.name for each in statement.gangs)
        raise Invalid(
            _("This file holds several gangs: %(names)s. Give the name of the one to import.")
            % {"names": names},
            "name",
        )
    warning = _("Only %(gang)s are read from this file.") % {"gang": found[0].name}
    return replace(statement, gangs=found[:1], warnings=[warning, *statement.warnings])


def named(statement: Statement, name: str, house: str) -> Statement:
    """With the name that the importer gave its one gang, and a House for any that lacks one."""
    name, house = one_line(name, "name", 60), one_line(house, "house", 60)
    if len(statement.gangs) == 1:
        gang = statement.gangs[0]
        gangs = [replace(gang, name=name or gang.name, house=house or gang.house)]
    else:
        gangs = [replace(gang, house=gang.house or house) for gang in statement.gangs]
    return replace(statement, gangs=gangs)


class Table:
    """A sheet with its columns' meanings: the guessed ones, unless others are given.

    It has no kind while it looks like none that can be imported, and none has been chosen.
    """

    def __init__(
        self, viewer: Viewer, sheet: Sheet, kind: str, mapping: Sequence[str] | None
    ) -> None:
        self.sheet, self.terms = sheet, terms(viewer.campaign)
        self.kind: Kind | None = None
        self.refusal = Invalid("")
        try:
            self.kind = kind if kind in KINDS else readers.guess_kind(sheet, self.terms)
        except Invalid as refusal:
            self.refusal = refusal
        self.fields = fields(self.kind, self.terms) if self.kind else {}
        self.mapping = (mapping or readers.guess(sheet, self.fields)) if self.kind else []
        self.columns = sheet.columns(self.mapping)

    def statement(self) -> Statement:
        if self.kind is None:
            raise self.refusal
        if len(self.mapping) != len(self.sheet.header) or {*self.mapping} - {"", *self.fields}:
            raise Invalid(
                _("Give each of the %(columns)s columns nothing, or one of: %(names)s.")
                % {"columns": len(self.sheet.header), "names": ", ".join(self.fields)},
                "columns",
            )
        return readers.interpret(self.sheet, self.kind, self.mapping, self.terms)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Upload a file"),
        required=False,
        help_text=gettext_lazy("JSON, CSV or xlsx."),
        allow_empty_file=True,
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste it"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5}),
        help_text=gettext_lazy("Copy a table's cells with their headings, or an export's text."),
    )

    def read(self, encoding: str) -> Statement | Sheet:
        if read := file_or_text(self.cleaned_data["file"], self.cleaned_data["text"], encoding):
            return read
        raise Invalid(_("Choose a file, or paste a table."), "file")


class NameListField(forms.CharField):
    """Names, between commas that are outside brackets."""

    def __init__(self, label: StrOrPromise, **more: Any) -> None:
        super().__init__(label=label, required=False, max_length=4000, **more)

    def prepare_value(self, value: Any) -> Any:
        return values.written(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> Any:
        try:
            return values.things(values.clean(super().clean(value)))
        except values.Unreadable as fault:
            raise forms.ValidationError(f"{fault}.") from None


def _count(
    label: StrOrPromise, most: int = LARGEST_FIGURE, required: bool = False
) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=most, required=required)


class FighterForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=60)
    type = forms.CharField(
        label=gettext_lazy("Type"), max_length=60, widget=forms.TextInput({"list": "types"})
    )
    cost = _count(gettext_lazy("Cost, with gear and advancements"), required=True)
    gear = NameListField(
        gettext_lazy("Gear"),
        help_text=gettext_lazy("With commas between. Name a thing twice for two."),
    )
    xp = _count(gettext_lazy("Experience"))
    skills = NameListField(gettext_lazy("Skills"))
    injuries = NameListField(gettext_lazy("Lasting injuries"))
    advancements = _count(gettext_lazy("Advancements taken"))
    takedowns = _count(gettext_lazy("Enemies taken out"))
    status = forms.ChoiceField(label=gettext_lazy("Condition"), choices=STATUSES, required=False)

    def __init__(self, data: Any, stats: Mapping[str, str], known: StatedFighter | None) -> None:
        profile = {f"stat-{stat}": n for stat, n in known.profile.items()} if known else {}
        super().__init__(data, initial=vars(known) | profile if known else {})
        self.stats = stats
        self.fields |= {f"stat-{stat}": _count(name, 99) for stat, name in stats.items()}

    @property
    def profile(self) -> list[forms.BoundField]:
        return [self[f"stat-{stat}"] for stat in self.stats]

    def fighter(self) -> StatedFighter:
        filled = {
            name: value for name, value in self.cleaned_data.items() if value not in (None, "")
        }
        profile = {s: filled.pop(f"stat-{s}") for s in self.stats if f"stat-{s}" in filled}
        # The form shows the whole card, so what is empty in it is empty.
        return StatedFighter(**filled, profile=profile, given=list(self.base_fields))


class StashForm(forms.Form):
    stash = NameListField(
        gettext_lazy("Gear in the stash"), help_text=gettext_lazy("With commas between.")
    )
