"""Totals over several of a campaign's lists, in one query that is built once.

The ORM would take far longer to build it than the database takes to answer.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from django.db import connection
from django.db.models import QuerySet

from campaigns.models import Campaign

Rows: TypeAlias = "QuerySet[Any, Any]"

ANY_CAMPAIGN = Campaign(pk=-1)
"""The lists are filtered by this, and `Totals.of` puts a real campaign in its place."""


class Totals:
    def __init__(self, lists: Mapping[str, Rows], aggregates: str) -> None:
        parts = [rows.order_by().query.sql_with_params() for rows in lists.values()]
        self.names = list(lists)
        self.values = [value for _, values in parts for value in values]
        self.sql = " UNION ALL ".join(
            f"SELECT {number}, {aggregates} FROM ({sql}) AS part"
            for number, (sql, _) in enumerate(parts)
        )

    def of(self, campaign: Campaign) -> dict[str, list[Any]]:
        values = [campaign.pk if each == ANY_CAMPAIGN.pk else each for each in self.values]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, values)
            return {self.names[number]: totals for number, *totals in cursor.fetchall()}
