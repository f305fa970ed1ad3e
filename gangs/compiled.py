"""Queries whose SQL is built once. Building it costs Django several times what running it does.

Only the SQL is kept: every call reads the database.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

Row = TypeVar("Row")
Argument = Model | int | str | Sequence[Model] | Sequence[int] | Sequence[str]
Converters = dict[int, tuple[list[Callable[..., Any]], Any]]


def compiled(
    build: Callable[..., QuerySet[Any, Row]], decoded: bool = True
) -> Callable[..., list[Row]]:
    """Run the queryset that `build` returns, which may have joins, annotations or `values_list`.

    An argument is a row, a number, a string or a list of one of these. `build` sees stand-ins,
    with a number for a row, and must only pass them to lookups. An empty list matches nothing.
    A row that is passed is set on each result that refers to it, as a related manager does.
    Unless they are `decoded`, JSON and dates stay as the database's driver gives them.
    """

    @lru_cache(maxsize=64)
    def statement(kinds: tuple[tuple[bool, int | None], ...]) -> _Statement:
        made = _Statement(build, kinds)
        if not decoded:
            made.converters.clear()
        return made

    def run(*arguments: Argument) -> list[Row]:
        kinds, values = list[tuple[bool, int | None]](), list[Any]()
        for argument in arguments:
            if isinstance(argument, Model | int | str):
                kinds.append((isinstance(argument, str), None))
                values.append(argument)
            elif not argument:
                return []
            else:
                kinds.append((isinstance(argument[0], str), len(argument)))
                values += argument
        return statement(tuple(kinds)).run(values)

    return run


class _Statement:
    def __init__(
        self, build: Callable[..., QuerySet[Any, Any]], kinds: Sequence[tuple[bool, int | None]]
    ) -> None:
        # Django drops a comparison with a number too large for its column, which may be a smallint.
        alone, listed = count(32_000), count(2_000_000_000)
        arguments, stand_ins = list[Any](), list[Any]()
        for is_text, length in kinds:
            numbers = islice(listed, length) if length else [next(alone)]
            made = [f"?{n}" if is_text else n for n in numbers]
            arguments.append(made if length else made[0])
            stand_ins += made
        queryset = build(*arguments)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, parameters = compiler.as_sql()
        places = {stand_in: at for at, stand_in in enumerate(stand_ins)}
        self.parameters = [
            (places.get(each) if isinstance(each, int | str) else None, each) for each in parameters
        ]
        if {at for at, _fixed in self.parameters} - {None} != set(places.values()):
            raise TypeError(f"{build.__name__} must pass each argument to a lookup, unchanged.")
        self.width = compiler.col_count
        self.converters: Converters = compiler.get_converters([c[0] for c in compiler.select])
        self.annotations = compiler.annotation_col_map
        gives_rows = queryset._fields is None  # type: ignore[attr-defined]
        self.table = _Table(compiler.klass_info, compiler.select) if gives_rows else None

    def run(self, values: list[Any]) -> list[Any]:
        given = {(type(each), each.pk): each for each in values if isinstance(each, Model)}
        plain = [each.pk if isinstance(each, Model) else each for each in values]
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(self.sql, [v if at is None else plain[at] for at, v in self.parameters])
            rows = cursor.fetchall()
        read = _Reading(self.converters, given)
        if self.table is None and not self.converters:
            return [tuple(row[: self.width]) for row in rows]
        if self.table is None:
            return [tuple(read.values(row, range(self.width))) for row in rows]
        found = []
        for row in rows:
            found.append(instance := read.instance(self.table, row))
            for name, at in self.annotations.items():
                setattr(instance, name, *read.values(row, [at]))
        return found


class _Table:
    """Where one model's columns lie in a result, and those of the models joined to it."""

    def __init__(self, info: dict[str, Any], select: list[Any]) -> None:
        self.info, self.model, self.columns = info, info["model"], info["select_fields"]
        fields = [select[at][0].target for at in self.columns]
        self.names = [field.attname for field in fields]
        self.pk = self.columns[fields.index(self.model._meta.pk)]
        self.references = [field for field in fields if field.many_to_one]
        self.joined = [_Table(each, select) for each in info.get("related_klass_infos", ())]


class _Reading:
    """One result. A row that a join repeats is decoded once, and shared."""

    def __init__(self, converters: Converters, given: dict[tuple[type[Model], Any], Model]) -> None:
        self.converters, self.given = converters, given
        self.connection = connections[DEFAULT_DB_ALIAS]
        self.made: dict[tuple[_Table, object], Model] = {}

    def values(self, row: Sequence[Any], columns: Sequence[int]) -> list[Any]:
        found = []
        for at in columns:
            value = row[at]
            if at in self.converters:
                converters, expression = self.converters[at]
                for convert in converters:
                    value = convert(value, expression, self.connection)
            found.append(value)
        return found

    def instance(self, table: _Table, row: Sequence[Any]) -> Model | None:
        if (pk := row[table.pk]) is None:
            return None
        if (table, pk) not in self.made:
            # As a pickled row is restored, at a third of the cost of `Model.__init__`.
            made = self.made[table, pk] = table.model.__new__(table.model)
            made._state = state = ModelState()
            state.adding, state.db = False, DEFAULT_DB_ALIAS
            vars(made).update(zip(table.names, self.values(row, table.columns), strict=True))
            for field in table.references:
                if known := self.given.get((field.related_model, vars(made)[field.attname])):
                    field.set_cached_value(made, known)
            for joined in table.joined:
                other = self.instance(joined, row)
                joined.info["local_setter"](made, other)
                if other is not None:
                    joined.info["remote_setter"](other, made)
        return self.made[table, pk]


def attach(owner: Model, relation: str, rows: Sequence[Model]) -> None:
    """Make these the answer to `owner.relation.all()`, as `prefetch_related` would."""
    queryset = getattr(owner, relation).all()
    queryset._result_cache, queryset._prefetch_done = list(rows), True
    vars(owner).setdefault("_prefetched_objects_cache", {})[relation] = queryset


def related(owner: Model, relation: str) -> list[Any]:
    """As `list(owner.relation.all())`, with no manager built for rows that are already read."""
    known = vars(owner).get("_prefetched_objects_cache", {}).get(relation)
    return list(getattr(owner, relation).all() if known is None else known)
