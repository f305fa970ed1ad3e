"""Writing the campaign file. Every id in it counts from 1 within the file."""

import base64
import json
import re
import uuid
from collections import defaultdict
from datetime import date, time
from typing import Any

from django.contrib.auth.models import User

from campaigns.models import RulesSnapshot
from campaigns.permissions import Seat
from campaigns.queries.placeholders import awaited
from campaigns.services.locking import locks
from campaigns.transfer.tables import CAMPAIGN, PEOPLE, RULES, TABLES, VERSION, target

Rows = dict[str, list[dict[str, Any]]]

WALK_OVER = re.compile(r"(?<=walk-over:).*(?=#)", re.DOTALL)


def export_campaign(seat: Seat) -> bytes:
    """One row to a line, so that two exports can be compared with `diff`."""
    parts = [f'"turfbook":{VERSION}']
    for name, rows in _gather(seat).items():
        if name == CAMPAIGN.name:
            parts.append(f'"{name}":{as_json(rows[0])}')
        else:
            parts.append(f'"{name}":[' + ",".join(f"\n{as_json(row)}" for row in rows) + "]")
    return ("{" + ",\n".join(parts) + "}\n").encode()


def as_json(value: object, indent: int | None = None) -> str:
    separators = None if indent else (",", ":")
    return json.dumps(
        value, ensure_ascii=False, indent=indent, separators=separators, default=_plain
    )


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


@locks
def _gather(seat: Seat) -> Rows:
    """Writes nothing. The lock only keeps the rows still while they are read."""
    seat.require_arbitrator()
    campaign = seat.campaign
    found: Rows = {
        table.name: list(table.of(campaign).values("id", *(field.name for field in table.fields)))
        for table in TABLES
    }
    players = {each.gang_id: each.user_id for each in awaited(campaign)}
    for gang in found["gangs"]:
        gang["player"] = gang["player"] or players.get(gang["id"])
    _hide_tokens(found["batches"], set(campaign.challenges.values_list("token", flat=True)))
    references = [
        (row, field.name, name)
        for table in TABLES
        for field in table.fields
        if (name := target(field))
        for row in found[table.name]
    ]
    used = defaultdict(set)
    for row, column, name in references:
        used[name].add(row[column])
    people = User.objects.filter(pk__in=used[PEOPLE]).order_by("pk")
    found[PEOPLE] = [{"id": user.pk, "name": user.first_name} for user in people]
    snapshots = RulesSnapshot.objects.filter(pk__in=used[RULES]).order_by("pk")
    found[RULES] = [{"id": each.pk, "data": each.data} for each in snapshots]
    local = {name: {row["id"]: n for n, row in enumerate(rows, 1)} for name, rows in found.items()}
    for row, column, name in references:
        row[column] = local[name].get(row[column])
    for name, rows in found.items():
        for row in rows:
            row["id"] = local[name][row["id"]]
    return found


def _hide_tokens(batches: list[dict[str, Any]], tokens: set[str]) -> None:
    """A walk-over's source quotes the token of its challenge's form."""

    def hidden(match: re.Match[str]) -> str:
        return uuid.uuid5(uuid.NAMESPACE_URL, match[0]).hex if match[0] in tokens else match[0]

    for batch in batches:
        batch["source"] = WALK_OVER.sub(hidden, batch["source"])
