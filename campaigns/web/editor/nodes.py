"""A form as a tree of nodes, which mirrors a record and holds what was typed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from django.http import QueryDict
from django.utils.text import slugify
from django.utils.translation import gettext

from rules.data.layers import Data
from rules.data.tables import NO_ROLL
from rules.editing.glossary import Glossary
from rules.editing.shapes import Shape

MOST_TICKS = 30
MOST_INLINE = 4
"""A row with more fields than this is folded, once it has been saved."""
MOST_ROWS = 500
OTHER = "…"
FORMULAS = ("conditions", "repeats", "targets", "circumstances", "multiples", "scores", "declining")
SAVED, NEW = "s", "n"
"""A row's name ends in one of these and a number, which stays the same as others come and go."""


def unique_name(text: str, taken: Collection[str], name: str = "slug") -> str:
    """A slug, or else a name that a formula can read."""
    stem = slugify(text).replace("_", "-")
    if name == "slug":
        stem = "-".join(filter(None, stem[:40].split("-"))) or "own"
        more = (f"{stem}-{n}" for n in count(2))
    else:
        stem = "_".join(["asked", *re.findall("[a-z]+", stem)])[:30]
        more = (f"{stem}_{''.join(chr(97 + int(d)) for d in str(n))}" for n in count(1))
    return next(each for each in more if each not in taken) if stem in taken else stem


def _number(text: str) -> int | str:
    plain = text.replace("−", "-")
    return int(plain) if re.fullmatch(r"[+-]?[0-9]{1,6}|1000000", plain) else text


@dataclass
class FormContext:
    """What every node of one form shares."""

    glossary: Glossary
    post: QueryDict | None
    left_out: Collection[Shape] = ()
    record: Data = field(default_factory=dict)
    """As typed so far. Its questions are offered as conditions."""

    def typed(self, name: str) -> str:
        text = self.post.get(name, "") if self.post else ""
        return str(text).replace("\0", "").replace("\r\n", "\n").strip()

    @property
    def pressed(self) -> str:
        """The list to which a row is being added, or from which one is removed."""
        return self.typed("add").partition(" ")[0] or self.typed("remove").rpartition(".")[0]


class FormNode:
    """It is filled from what was posted, unless it is `fresh` and so has only its value."""

    def __init__(
        self,
        context: FormContext,
        shape: Shape,
        name: str,
        value: Any = None,
        fresh: bool = False,
        rows: Shape | None = None,
    ) -> None:
        self.context, self.shape, self.name, self.rows = context, shape, name, rows
        self.fresh = fresh or context.post is None
        self.label, self.error, self.kind, self.heading = shape.label, "", "", ""
        self.key: Any = None
        self.typed: Any = ""
        self.children: list[FormNode] = []
        self.widget = self._widget()
        if self.widget == "group":
            self._fill_group(value)
        elif self.widget == "rows":
            self._fill_rows(value)
        elif self.widget == "grid":
            self._fill_grid(value or {})
        else:
            self.typed = self._shown(value) if self.fresh else self._posted()

    def _widget(self) -> str:
        shape, choices = self.shape, self.context.glossary.choices
        if shape.name == "slug":
            return "hidden"
        if shape.kind in ("group", "either"):
            return "group"
        if shape.kind == "list" and shape.wording.get("ordered"):
            return "rows"
        if shape.kind == "list" and shape.item.kind == "choice":
            return "ticks" if len(choices(shape.item)) <= MOST_TICKS else "rows"
        if shape.kind == "list" and shape.item.is_scalar:
            return "commas" if shape.item.kind == "number" else "lines"
        if shape.kind == "pairs" and shape.wording.get("style") == "grid":
            return "grid"
        if not shape.is_scalar:
            return "rows"
        return "offers" if "offers" in shape.wording else shape.wording.get("style", shape.kind)

    def _shown(self, value: Any) -> Any:
        if self.widget in ("lines", "commas"):
            return ("\n" if self.widget == "lines" else ", ").join(map(str, value or ()))
        if self.widget in ("flag", "ticks"):
            return value or ()
        is_empty = value is None or (self.shape.name == "roll" and value == NO_ROLL)
        return "" if is_empty else str(value)

    def _posted(self) -> Any:
        context, typed = self.context, self.context.typed(self.name)
        if self.widget == "ticks":
            return context.post.getlist(self.name) if context.post else []
        return (
            context.typed(f"{self.name}.other")
            if self.widget == "offers" and typed == OTHER
            else typed
        )

    def _child(self, shape: Shape, name: str, value: Any, fresh: bool = False) -> "FormNode":
        rows = self.shape if self.widget == "rows" else None
        child = FormNode(
            self.context, shape, f"{self.name}.{name}", value, self.fresh or fresh, rows
        )
        self.children.append(child)
        return child

    def _fill_group(self, value: Any) -> None:
        group, value = self.shape, value or {}
        if group.kind == "either":
            kind = value.get("kind") if self.fresh else self.context.typed(f"{self.name}.kind")
            self.kind = kind if kind in group.fields else next(iter(group.fields))
            group = group.fields[self.kind]
            self.label = group.label
        only, key = group.wording.get("only", "").split(), self.rows.key if self.rows else ""
        for name, shape in group.fields.items():
            is_unused = name == "hidden" and not (self.is_saved and (key or only))
            if shape.wording.get("fixed") or shape in self.context.left_out or is_unused:
                continue
            if not only or name in (key, *only):
                child = self._child(shape, name, value.get(name, shape.default))
                if name == key and self.is_saved:
                    child.widget = "hidden"

    def _fill_rows(self, value: Any) -> None:
        shape, context = self.shape, self.context
        if shape.kind == "pairs":
            value = [{"key": key, "value": held} for key, held in (value or {}).items()]
        elif shape.kind == "maybe":
            value = [] if value is None else [value]
        if self.fresh:
            rows = {f"{SAVED}{n}": row for n, row in enumerate(value or ())}
        else:
            sent = context.post.getlist(self.name) if context.post else []
            rows = dict.fromkeys(n for n in sent[:MOST_ROWS] if re.fullmatch("[sn][0-9]{1,6}", n))
        for name, row in rows.items():
            if context.typed("remove") != f"{self.name}.{name}":
                self._child(shape.item, name, row)
        to, _, kind = context.typed("add").partition(" ")
        if to == self.name and self.adders:
            self._child(shape.item, self.next_token, {"kind": kind} if kind else None, True)

    def _fill_grid(self, value: Data) -> None:
        key, held = self.shape.item.fields.values()
        for slug, name in self.context.glossary.picks(key):
            child = self._child(held, slug, value.get(slug))
            child.key, child.label = slug, name

    # What the template asks.

    @property
    def token(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def next_token(self) -> str:
        return f"{NEW}{1 + max((int(child.token[1:]) for child in self.children), default=0)}"

    @property
    def takes_formula(self) -> bool:
        return self.shape.wording.get("offers") in FORMULAS

    @property
    def when_doing(self) -> str:
        """The stylesheet shows the field only while the `do` beside it is one of these."""
        return "" if self.error else str(self.shape.wording.get("when_doing", ""))

    @property
    def example(self) -> str:
        return str(self.shape.wording.get("example", "won and not foe.bottled"))

    @property
    def needs_heading(self) -> bool:
        """No field shows what the row is."""
        names = [child.shape.name for child in self.children if child.widget != "hidden"]
        return bool(self.kind or not (self.is_removable or "name" in names))

    @property
    def gist(self) -> str:
        """The choices and figures of a folded row."""
        glossary, record = self.context.glossary, self.context.record
        shown = [c for c in self.usual if c.widget in ("choice", "offers", "number") and c.typed]
        return " · ".join(glossary.words(c.shape, c.value(), record) for c in shown)

    @property
    def is_saved(self) -> bool:
        return self.rows is not None and self.token.startswith(SAVED)

    @property
    def is_removable(self) -> bool:
        """A named record is only ever hidden."""
        return not (self.is_saved and self.rows and self.rows.key)

    @property
    def adders(self) -> list[tuple[str, str]]:
        """The value and the words of each button that adds a row."""
        shape = self.shape
        if shape.wording.get("closed") or len(self.children) >= (
            1 if shape.kind == "maybe" else MOST_ROWS
        ):
            return []
        if shape.item.kind == "either":
            kinds = shape.item.fields.items()
            return [
                (
                    f"{self.name} {kind}",
                    gettext("Add %(thing)s: %(label)s") % {"thing": shape.one, "label": g.label},
                )
                for kind, g in kinds
            ]
        return [(self.name, gettext("Add %(thing)s") % {"thing": article(shape.one)})]

    @property
    def title(self) -> str:
        assert self.rows is not None
        value = self.value() if self.widget == "group" else None
        named = self.heading or self.context.glossary.title(self.rows, value)
        return named or (self.label if self.kind else self.rows.one.capitalize())

    @cached_property
    def options(self) -> list[tuple[str, str, bool]]:
        """Each with whether it is chosen. What was typed is among them, so that it is not lost."""
        glossary, shape = self.context.glossary, self.shape
        if self.widget == "offers":
            found = glossary.offers(shape, self.context.record)
            other = gettext("By a formula") if self.takes_formula else gettext("Something else")
            offered = [(value, words, value == self.typed) for value, words in found.items()]
            is_unasked = self.fresh and self.takes_formula and not self.typed
            return [*offered, (OTHER, other + OTHER, self.typed not in found and not is_unasked)]
        known = {
            str(value): words for value, words in glossary.choices(shape.inner or shape).items()
        }
        if self.widget == "ticks":
            ticked = [str(value) for value in self.typed]
            unused = glossary.out_of_use(shape.inner or shape)
            order = dict.fromkeys([*ticked, *(value for value in known if value not in unused)])
            return [(value, known.get(value, value), value in ticked) for value in order]
        if "" not in known and (shape.optional or not self.typed):
            known = {"": gettext("None") if shape.optional else gettext("Choose")} | known
        known.setdefault(self.typed, self.typed)
        return [(value, words, value == self.typed) for value, words in known.items()]

    @property
    def usual(self) -> list["FormNode"]:
        return [child for child in self.children if not child.shape.wording.get("rare")]

    @property
    def rare(self) -> list["FormNode"]:
        return [child for child in self.children if child.shape.wording.get("rare")]

    @property
    def rare_in_use(self) -> list[str]:
        used = [c for c in self.rare if c.value() not in (c.shape.default, None, [], {})]
        return [child.label for child in used if not child.shape.wording.get("made_from")]

    @property
    def is_inline(self) -> bool:
        shown = [child for child in self.usual if child.widget != "hidden"]
        is_short = all(c.widget in ("text", "number", "choice", "flag") for c in shown)
        return is_short and len(shown) <= MOST_INLINE

    @property
    def is_folded(self) -> bool:
        is_long = self.widget == "group" and not self.is_inline
        return bool(is_long and self.is_saved and self.rows and self.rows.kind == "list")

    @property
    def wants_attention(self) -> bool:
        return any(each.error or each.name == self.context.pressed for each in self.walk())

    @property
    def rare_wants_attention(self) -> bool:
        return any(child.wants_attention for child in self.rare)

    # Reading it.

    def walk(self) -> Iterator["FormNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def value(self) -> Any:
        """As rule data. What cannot be read is passed on as text, for the rules to refuse."""
        shape, typed = self.shape, self.typed
        match self.widget:
            case "group":
                found = {child.shape.name: child.value() for child in self.children}
                if self.rows and self.rows.kind == "maybe" and found.get("slug") == "":
                    found["slug"] = unique_name(found["name"] or "", ())
                return found | ({"kind": self.kind} if self.kind else {})
            case "rows":
                return self._rows([child.value() for child in self.children])
            case "grid":
                return {child.key: _number(child.typed) for child in self.children if child.typed}
            case "flag":
                return bool(typed)
            case "ticks":
                return list(typed)
            case "lines":
                return [line.strip() for line in typed.splitlines() if line.strip()]
            case "commas":
                return [_number(part) for part in re.split(r"[\s,;]+", typed) if part]
        if typed or "" in shape.choices or shape.name == "slug":
            known = {str(value): value for value in shape.choices}
            return _number(typed) if shape.kind == "number" else known.get(typed, typed)
        if shape.optional or shape.required:
            return None
        return shape.default if shape.kind != "text" or shape.name == "roll" else ""

    def _rows(self, rows: list[Any]) -> Any:
        shape = self.shape
        if shape.kind == "maybe":
            return rows[0] if rows else None
        made = {
            n: f.wording["made_from"]
            for n, f in shape.item.fields.items()
            if "made_from" in f.wording
        }
        if shape.kind == "pairs" and shape.item.fields["key"].kind == "text":
            for row in (row for row in rows if not row["key"]):
                row["key"] = unique_name(row["value"] or "", {each["key"] for each in rows})
        for name, source in made.items():
            for row in (row for row in rows if not row[name]):
                row[name] = unique_name(row.get(source) or "", {each[name] for each in rows}, name)
        return {row["key"] or "": row["value"] for row in rows} if shape.kind == "pairs" else rows

    def names(self) -> Sequence[Any]:
        """What a fault's path calls each child."""
        shape, children = self.shape, self.children
        if self.widget != "rows":
            return [child.key or child.shape.name for child in children]
        if shape.kind == "pairs":
            keys = [child.children[0].value() for child in children]
            return keys if all(keys) or len(self.value()) != len(keys) else list(self.value())
        return [row[shape.key] for row in self.value()] if shape.key else range(len(children))

    def check(self) -> None:
        """Find what the rules would never see: a row with no name, or with another's."""
        for rows in (b for b in self.walk() if b.widget == "rows"):
            if rows.shape.key or rows.shape.kind == "pairs":
                seen = set()
                for name, child in zip(rows.names(), rows.children, strict=True):
                    if not name or name in seen:
                        child.error = (
                            gettext("That is listed twice.")
                            if name
                            else gettext("Choose which it is.")
                        )
                    seen.add(name)

    def at(self, path: Sequence[str | int]) -> "FormNode":
        """The node nearest to where a fault lies."""
        if self.shape.kind == "maybe" and self.children:
            return self.children[0].at(path)
        named = dict(zip(self.names(), self.children, strict=True)) if self.children else {}
        if not path or path[0] not in named:
            return self
        child = named[path[0]]
        return (
            child.children[1] if self.widget == "rows" and self.shape.kind == "pairs" else child
        ).at(path[1:])


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
