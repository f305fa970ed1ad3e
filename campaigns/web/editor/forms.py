"""The form for one record, or for a whole table."""

from dataclasses import replace

from django.http import QueryDict
from django.utils.translation import gettext
from pydantic import ValidationError

from campaigns.web.editor.nodes import FormContext, FormNode, unique_name
from rules.data.layers import Data, overlay
from rules.data.schema import Ruleset
from rules.editing.amending import InvalidHouseRules, amend, explain_errors
from rules.editing.glossary import Glossary
from rules.editing.shapes import Section, Shape, shape_of
from rules.errors import Invalid, Refusal
from rules.games import catalogue


def has_pages(section: Section) -> bool:
    """Each of its records is edited on a page of its own."""
    return bool(section.shape.key) and not section.shape.wording.get("whole")


def has_rolls(section: Section, base_rules: Ruleset) -> bool:
    return (
        "roll" in section.shape.item.fields
        and not section.shape.wording.get("closed")
        and (section.shape.item.fields["roll"] not in _unused_fields(section, base_rules))
    )


def in_order(rows: list[Data]) -> list[Data]:
    """By their rolls, with those that have none last."""

    def first(row: Data) -> float:
        return int(str(row.get("roll", "0")).rstrip("+").partition("-")[0]) or float("inf")

    return sorted(rows, key=first)


def _unused_fields(section: Section, base_rules: Ruleset) -> list[Shape]:
    """Fields that only some formats read, when this one's base rules make no use of them."""
    if section.shape.kind != "list":
        return []
    records = section.within(base_rules.model_dump(mode="json"))
    return [
        shape
        for name, shape in section.shape.item.fields.items()
        if shape.wording.get("if_used") and all(record[name] == shape.default for record in records)
    ]


class RulesForm:
    main: FormNode
    beside: FormNode | None = None

    def __init__(
        self, post: QueryDict | None, base_rules: Ruleset, draft: Ruleset, section: Section
    ):
        self.draft, self.section, self.glossary = draft, section, Glossary(draft)
        self.context = FormContext(self.glossary, post, _unused_fields(section, base_rules))
        self.errors: list[str] = []

    @property
    def is_sent(self) -> bool:
        """Whether it was posted to be saved, and not only to add or remove a row."""
        return self.context.post is not None and not self.context.pressed

    @property
    def path(self) -> tuple[str, ...]:
        return self.section.path

    def layer(self) -> Data:
        self.main.check()
        if faulty := next((node for node in self.main.walk() if node.error), None):
            raise Invalid(f"{faulty.title}: {faulty.error}")
        return self._layer()

    def _layer(self) -> Data:
        return self.section.layer(self.main.value())

    def refuse(self, refusal: Refusal) -> None:
        """Say it at the top, and again beside the field at fault."""
        if not isinstance(refusal, InvalidHouseRules):
            self.errors.append(refusal.message)
            return
        for fault in refusal.faults:
            self.errors.append(str(fault))
            if fault.path[: len(self.path)] == self.path != fault.path:
                self.main.at(fault.path[len(self.path) :]).error = fault.complaint


class TableForm(RulesForm):
    """Of records that have their own pages, it shows only the rolls."""

    def __init__(
        self, post: QueryDict | None, base_rules: Ruleset, draft: Ruleset, section: Section
    ):
        super().__init__(post, base_rules, draft, section)
        shape, value = section.shape, section.within(self.glossary.data)
        if has_pages(section):
            roll, hidden = (replace(shape.item.fields[n], wording={}) for n in ("roll", "hidden"))
            fields = {"slug": shape.item.fields["slug"], "roll": roll, "hidden": hidden}
            shape = replace(
                shape, wording={"closed": True}, inner=replace(shape.item, fields=fields)
            )
        self.main = FormNode(self.context, shape, "f", in_order(value) if shape.key else value)
        self.main.label = section.shape.label
        if has_pages(section):
            names = {row["slug"]: row["name"] for row in value}
            for row in self.main.children:
                row.heading = names.get(row.value()["slug"], "")


class RecordForm(RulesForm):
    def __init__(
        self,
        post: QueryDict | None,
        base_rules: Ruleset,
        draft: Ruleset,
        section: Section,
        source: Data | None,
        is_new: bool,
        in_force: Ruleset,
    ):
        """A new record may have a source too, of which it starts as a copy."""
        super().__init__(post, base_rules, draft, section)
        rows, self.is_new, self.in_force = section.shape, is_new, in_force
        self.key = source[rows.key] if source else ""
        self.records: list[Data] = section.within(self.glossary.data)
        fields = {n: f for n, f in rows.item.fields.items() if n != rows.key}
        start = dict(source or {})
        if is_new:
            start = {n: v for n, v in start.items() if n not in ("name", "roll", "aliases")}
            for name in (n for n, f in fields.items() if f.kind == "list" and f.required):
                start.setdefault(name, [None])
        self.main = FormNode(self.context, replace(rows.item, fields=fields), "f", start)
        self.context.record = self.main.value()
        self.companion = catalogue.GAMES[draft.slug].companions.get(section.slug)
        if self.companion and (asked := self.companion.of(draft, self.key, is_new)):
            values = asked.model_dump(mode="json")
            self.beside = FormNode(self.context, shape_of(self.companion), "beside", values)

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.section.path, self.key)

    def _layer(self) -> Data:
        rows, record, duplicate = self.section.shape, self.main.value(), None
        if self.is_new:
            title = self.glossary.title(rows, record).casefold()
            alike = (r for r in self.records if self.glossary.title(rows, r).casefold() == title)
            duplicate = next((each for each in alike if not each["hidden"]), None)
            by = record.get(rows.wording.get("by")) or ""
            taken = {each["slug"] for each in self.records}
            self.key = (
                duplicate["slug"]
                if duplicate
                else unique_name(f"{by} {record['name'] or ''}", taken)
            )
        record[rows.key] = self.key
        layer = self.section.layer([record])
        if self.companion and self.beside:
            layer = overlay(layer, self._beside(record), keep=True)
        if duplicate and not self._is_sent_twice(layer):
            self.main.at(["name"]).error = gettext("That %(thing)s is already there.") % {
                "thing": rows.one
            }
            raise Invalid(
                gettext("%(twin)s is already there. Change it, or choose another name.")
                % {"twin": duplicate["name"]}
            )
        return layer

    def _is_sent_twice(self, layer: Data) -> bool:
        """The very same record already waits to be added."""
        known = self.section.within(self.in_force.model_dump(mode="json"))
        is_known = any(each["slug"] == self.key for each in known)
        return not is_known and amend(self.draft, layer) == self.draft

    def _beside(self, record: Data) -> Data:
        assert self.companion is not None
        assert self.beside is not None
        values = self.beside.value()
        try:
            return self.companion.model_validate(values).layer(self.draft, record)
        except ValidationError as error:
            invalid = explain_errors(error, self.glossary, self.beside.shape, values)
            for fault in invalid.faults:
                self.beside.at(fault.path).error = fault.complaint
            raise Invalid(invalid.message) from None
