"""The structure of a ruleset's models, with the labels and help from `wording.toml`.

A field with no wording goes by its own name, so a new game can be edited before it has any.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from rules.data.layers import KEYS, Data

Kind = Literal["text", "number", "flag", "choice", "group", "list", "pairs", "maybe", "either"]
SCALARS: dict[Any, Kind] = {str: "text", int: "number", bool: "flag"}
INHERITED = ("picks", "choices", "only", "style", "offers", "example")
"""Wording that describes what is inside a list as much as the list."""


def humanise(name: object) -> str:
    return str(name).replace("_", " ").replace("-", " ").capitalize()


@dataclass(frozen=True, eq=False)
class Shape:
    kind: Kind
    wording: Mapping[str, Any]
    name: str = ""
    required: bool = False
    default: Any = None
    optional: bool = False
    """A scalar that may have no value."""
    choices: Mapping[Any, str] = field(default_factory=dict)
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    """A group's fields, or the groups that an `either` can be."""
    inner: "Shape | None" = None

    @property
    def item(self) -> "Shape":
        """One row of a list, the `key` and `value` of a pair, or what a `maybe` holds."""
        assert self.inner is not None
        return self.inner

    @property
    def label(self) -> str:
        return str(self.wording.get("label", humanise(self.name)))

    @property
    def one(self) -> str:
        return str(self.wording.get("one", "row"))

    @property
    def key(self) -> str:
        """In a list of named records, the field that names them."""
        key = KEYS.get(self.name, "slug")
        return key if self.kind == "list" and key in self.item.fields else ""

    @property
    def is_scalar(self) -> bool:
        return self.inner is None and not self.fields

    def variant(self, value: Data) -> "Shape":
        return self.fields[value["kind"]] if self.kind == "either" else self


@cache
def load_wording(package: str) -> Data:
    """The shared wording, with this game's laid over it."""
    found: Data = {}
    for name in ("rules", package):
        if (path := files(name) / "wording.toml").is_file():
            for module, tables in tomllib.loads(path.read_text(encoding="utf-8")).items():
                for title, table in tables.items():
                    found[f"{module}.{title}"] = found.get(f"{module}.{title}", {}) | table
    return found


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    words = load_wording(model.__module__.rpartition(".")[0])
    return _shape(model, {"words": words}, words)


def _group(model: type[BaseModel], wording: Data, words: Data) -> Shape:
    """Its fields come in the order of their wording, after the roll or the name."""
    entries: Data = {}
    for base in model.__mro__:
        table = words.get(f"{base.__module__.rpartition('.')[2]}.{base.__name__}", {})
        entries |= {name: entry for name, entry in table.items() if name not in entries}
    first = ("roll", "name") if model.model_fields.get("slug") is None else ("name",)
    names = [name for name in (*first, *entries, *model.model_fields) if name in model.model_fields]
    fields = {}
    for name in dict.fromkeys(names):
        info, entry = model.model_fields[name], entries.get(name, {})
        entry = {"label": entry} if isinstance(entry, str) else entry
        default = None if info.is_required() else to_jsonable_python(info.default)
        shape = _shape(info.annotation, entry, words)
        fields[name] = replace(shape, name=name, required=info.is_required(), default=default)
    return Shape("group", wording, fields=fields)


def _shape(kind: Any, wording: Data, words: Data) -> Shape:
    origin, args = get_origin(kind), get_args(kind)
    within = {name: wording[name] for name in INHERITED if name in wording}
    choices = words.get(f"words.{wording.get('choices')}", {})
    if origin is Annotated:
        return _shape(args[0], wording, words)
    if origin is Literal:
        return Shape("choice", wording, choices={a: choices.get(str(a), humanise(a)) for a in args})
    if origin in (Union, UnionType) and NoneType in args:
        held = _shape(next(arg for arg in args if arg is not NoneType), wording, words)
        if held.is_scalar:
            return replace(held, optional=True)
        return Shape("maybe", wording, inner=replace(held, wording={**wording, "help": ""}))
    if origin in (Union, UnionType):
        tags = {get_args(arg.model_fields["kind"].annotation)[0]: arg for arg in args}
        groups = {
            tag: _group(arg, {"label": choices.get(tag, humanise(tag))}, words)
            for tag, arg in tags.items()
        }
        return Shape("either", wording, fields=groups)
    if origin is tuple:
        row = within | {
            "label": humanise(wording.get("one", "row")),
            "one": wording.get("each", "row"),
        }
        return Shape("list", wording, inner=_shape(args[0], row, words))
    if origin is dict:
        key = _shape(args[0], within | {"label": wording.get("key", "Which")}, words)
        value = _shape(args[1], {"label": wording.get("value", "Value")}, words)
        pair = {
            "key": replace(key, name="key", required=True),
            "value": replace(value, name="value", required=True, default=wording.get("usually")),
        }
        return Shape("pairs", wording, inner=Shape("group", {}, fields=pair))
    if kind in SCALARS:
        is_choice = kind is str and (choices or "picks" in wording)
        return Shape("choice" if is_choice else SCALARS[kind], wording, choices=choices)
    return _group(kind, wording, words)


@dataclass(frozen=True)
class Section:
    """One part of the rules: a list, or the loose figures beside the lists."""

    path: tuple[str, ...]
    shape: Shape

    @property
    def slug(self) -> str:
        return "-".join(self.path).replace("_", "-") or "basics"

    def within(self, data: Data) -> Any:
        found: Any = data
        for name in self.path:
            found = found.get(name, {})
        return found

    def layer(self, value: Any) -> Data:
        for name in reversed(self.path):
            value = {name: value}
        return dict(value)


@cache
def sections(model: type[BaseModel]) -> dict[str, Section]:
    found: list[Section] = []

    def visit(path: tuple[str, ...], group: Shape) -> None:
        loose = {}
        for name, shape in group.fields.items():
            if shape.wording.get("fixed") or name == "hidden":
                continue
            is_table = shape.kind == "list" and (shape.item.fields or "ordered" in shape.wording)
            if shape.kind == "group":
                visit((*path, name), shape)
            elif is_table and not group.wording.get("whole"):
                found.append(Section((*path, name), shape))
            else:
                loose[name] = shape
        wording = group.wording if path else {"label": "Budget and limits"}
        found.append(Section(path, replace(group, fields=loose, wording=wording)))

    visit((), shape_of(model))
    found.sort(key=lambda section: section.shape.wording.get("place", 99))
    return {each.slug: each for each in found if not each.shape.is_scalar}
