"""Writing the campaign file. Every id in it counts from 1 within the file."""

import base64
import json
import re
import uuid
from collections.abc import Iterator
from datetime import date, time
from typing import IO, Any

from django.contrib.auth.models import User

from campaigns.locking import writes
from campaigns.models import Campaign, RulesSnapshot
from campaigns.permissions import Viewer
from campaigns.queries.invitations import awaited
from campaigns.transfer.tables import CAMPAIGN, PEOPLE, RULES, TABLES, VERSION, Table, target

Ids = dict[str, dict[Any, int]]
"""For each list, the id in the file of each primary key."""

ROWS_AT_ONCE = 10
"""Few, since a row may be a photo."""

WALK_OVER = re.compile(r"(?<=walk-over:).*(?=#)", re.DOTALL)


@writes
def export_campaign(viewer: Viewer, file: IO[bytes]) -> None:
    """One row to a line, so that two exports can be compared with `diff`.

    It writes nothing to the database. The lock only keeps the rows still while they are read.
    """
    viewer.require_arbitrator()
    file.write(f'{{"turfbook":{VERSION}'.encode())
    for name, rows in _lists(viewer.campaign):
        file.write(f',\n"{name}":'.encode())
        if name == CAMPAIGN.name:
            [row] = rows
            file.write(as_json(row).encode())
            continue
        file.write(b"[")
        for position, row in enumerate(rows):
            file.write(f"{',' if position else ''}\n{as_json(row)}".encode())
        file.write(b"]")
    file.write(b"}\n")


def as_json(value: object, indent: int | None = None) -> str:
    separators = None if indent else (",", ":")
    return json.dumps(
        value, ensure_ascii=False, indent=indent, separators=separators, default=json_default
    )


def json_default(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _lists(campaign: Campaign) -> Iterator[tuple[str, Iterator[dict[str, Any]]]]:
    players = {each.gang_id: each.user_id for each in awaited(campaign) if each.gang_id}
    players |= dict(campaign.gangs.exclude(player=None).values_list("pk", "player"))
    people = User.objects.filter(pk__in={*players.values(), *_referred_to(campaign, PEOPLE)})
    snapshots = RulesSnapshot.objects.filter(pk__in=_referred_to(campaign, RULES))
    found = {table.name: table.of(campaign) for table in TABLES}
    found |= {PEOPLE: people.order_by("pk"), RULES: snapshots.order_by("pk")}
    ids = {
        name: {pk: id for id, pk in enumerate(rows.values_list("pk", flat=True).iterator(), 1)}
        for name, rows in found.items()
    }
    for table in TABLES:
        yield table.name, _rows(table, campaign, ids, players)
    names = found[PEOPLE].values_list("first_name", flat=True)
    yield PEOPLE, ({"id": id, "name": name} for id, name in enumerate(names, 1))
    rules = found[RULES].values_list("data", flat=True).iterator(1)
    yield RULES, ({"id": id, "data": data} for id, data in enumerate(rules, 1))


def _referred_to(campaign: Campaign, name: str) -> set[Any]:
    return {
        pk
        for table in TABLES
        for field in table.fields
        if target(field) == name
        for pk in table.of(campaign).order_by().values_list(field.name, flat=True).distinct()
    }


def _rows(
    table: Table, campaign: Campaign, ids: Ids, players: dict[Any, Any]
) -> Iterator[dict[str, Any]]:
    references = {"id": table.name} | {f.name: name for f in table.fields if (name := target(f))}
    tokens = set()
    if table.name == "batches":
        tokens = set(campaign.challenges.values_list("token", flat=True))
    rows = table.of(campaign).values("id", *(field.name for field in table.fields))
    for row in rows.iterator(ROWS_AT_ONCE):
        if table.name == "gangs":
            row["player"] = players.get(row["id"])
        if table.name == "batches":
            row["source"] = _without_tokens(row["source"], tokens)
        yield row | {column: ids[name].get(row[column]) for column, name in references.items()}


def _without_tokens(source: str, tokens: set[str]) -> str:
    """A walk-over's source quotes the token of its challenge's form."""

    def hidden(match: re.Match[str]) -> str:
        return uuid.uuid5(uuid.NAMESPACE_URL, match[0]).hex if match[0] in tokens else match[0]

    return WALK_OVER.sub(hidden, source)
