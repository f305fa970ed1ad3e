"""Rule data in plain words."""

import re
from collections.abc import Iterator
from typing import Any

from rules.data.layers import Data
from rules.data.schema import Ruleset
from rules.data.tables import NO_ROLL
from rules.editing.shapes import Shape, humanise, shape_of

TITLES = ("name", "why", "label", "otherwise")
"""A row goes by the first of these that it has."""


class Glossary:
    """Knows what each record of some rule data is called. The data need not be valid."""

    def __init__(self, rules: Ruleset, data: Data | None = None) -> None:
        self.rules, self.shape = rules, shape_of(type(rules))
        self.data = rules.model_dump(mode="json") if data is None else data
        self._choices: dict[Shape, dict[Any, str]] = {}

    def choices(self, shape: Shape) -> dict[Any, str]:
        if shape not in self._choices:
            named = sorted(self.picks(shape), key=lambda pair: pair[1])
            self._choices[shape] = {**shape.choices, **dict(named)}
        return self._choices[shape]

    def picks(self, shape: Shape) -> Iterator[tuple[str, str]]:
        """The records that a field can name, in their own order."""
        for path in shape.wording.get("picks", "").split():
            yield from self._at(self.shape, self.data, path.split("."))

    def out_of_use(self, shape: Shape) -> set[str]:
        """Of the records that a field can name, those that their section calls `unused`."""
        found = set()
        for name in shape.wording.get("picks", "").split():
            rows = self.shape.fields.get(name)
            if rows and (unused := rows.wording.get("unused")):
                records = self.data.get(name, ())
                found |= {each[rows.key] for each in records if unused.items() <= each.items()}
        return found

    def _at(self, shape: Shape, record: Data, path: list[str]) -> Iterator[tuple[str, str]]:
        shape, value = shape.fields[path[0]], record.get(path[0])
        if isinstance(value, str):
            yield value, humanise(value)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict) and path[1:]:
                yield from self._at(shape.inner or shape, each, path[1:])
            elif isinstance(each, dict):
                yield str(each.get(shape.key)), self.title(shape, each)

    def offered(self, kind: str) -> dict[str, str]:
        """The wording's list of that name, and then what the rules' own records add to it."""
        usual = self.shape.wording["words"].get(f"words.{kind}", {})
        return {**usual, **self.rules.offers(kind), **usual}

    def offers(self, shape: Shape, record: Data) -> dict[str, str]:
        """The usual values of a free field, and those that the record's questions add."""
        name = shape.wording.get("offers", "")
        found = self.offered(name)
        for question in record.get("questions", ()) if name else ():
            key, kind = question.get("key"), question.get("kind")
            asked = f"“{(question.get('label') or '').replace('{gang}', 'the gang')}”"
            if name == "conditions" and kind == "flag":
                found |= {key: f"When yes to {asked}", f"not {key}": f"When no to {asked}"}
            elif name == "conditions" and kind == "gang":
                found[key] = f"When named in {asked}"
                found[f"foe.{key}"] = f"When a foe is named in {asked}"
            elif name == "conditions" and kind == "choice":
                for answer, words in question.get("options", {}).items():
                    found[f"{key} == '{answer}'"] = f"When “{words}” answers {asked}"
            elif (name, kind) in (("repeats", "number"), ("targets", "territory")):
                found[key] = f"The answer to {asked}"
        return found

    def title(self, rows: Shape, row: Any) -> str:
        """What a row of that list is called."""
        if not isinstance(row, dict):
            return ""
        fields = rows.item.fields
        if rows.key and fields[rows.key].kind == "choice":
            return self.words(fields[rows.key], str(row.get(rows.key)))
        name = next((str(row[title]) for title in TITLES if row.get(title)), "")
        name = name or str(row.get(rows.key, ""))
        if (by := rows.wording.get("by")) and isinstance(row.get(by), str):
            name += f" ({self.words(fields[by], row[by])})"
        return name

    def words(self, shape: Shape, value: Any, record: Data | None = None) -> str:
        if shape.kind == "choice" and value is not None:
            return self.choices(shape).get(value, str(value))
        if shape.kind == "flag":
            return "yes" if value else "no"
        if value in (None, "", [], {}) or (shape.name == "roll" and value == NO_ROLL):
            return "none"
        if shape.kind == "maybe":
            return self.words(shape.item, value, record)
        if shape.kind == "list":
            between = ", " if shape.item.is_scalar else "; "
            return between.join(self.row(shape, row, record) for row in value)
        if shape.kind == "pairs":
            return ", ".join(self._pair(shape, *pair) for pair in value.items())
        if shape.kind == "either":
            group = shape.variant(value)
            return f"{group.label} ({self.words(group, value)})"
        if shape.kind == "group":
            return " · ".join(self.facts(shape, value, record)) or "as usual"
        return self.offers(shape, record or {}).get(str(value), str(value))

    def _pair(self, pairs: Shape, key: str, value: Any) -> str:
        """A special rule's words have an N where its number goes."""
        which, held = pairs.item.fields.values()
        name, text = self.words(which, key), self.words(held, value)
        if not (which.choices and held.default == 1):
            return f"{name}: {text}"
        return re.sub(r"\bN\b", text, name)

    def row(self, rows: Shape, row: Any, record: Data | None = None) -> str:
        if not (rows.item.kind == "group" and (title := self.title(rows, row))):
            return self.words(rows.item, row, record)
        facts = " · ".join(self.facts(rows.item, row, record, (rows.key, *TITLES)))
        return f"{title} ({facts})" if facts else title

    def facts(
        self, group: Shape, value: Data, record: Data | None = None, but: tuple[str, ...] = ()
    ) -> list[str]:
        """A phrase for each field that differs from its default, or is always shown."""
        return [
            shape.label
            if value[name] is True
            else f"{shape.label}: {self.words(shape, value[name], record)}"
            for name, shape in group.fields.items()
            if name not in but
            and not (shape.wording.get("fixed") or shape.wording.get("made_from"))
            if value[name] != shape.default or shape.wording.get("telling")
        ]
