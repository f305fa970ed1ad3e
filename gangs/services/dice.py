from collections.abc import Callable, Mapping
from typing import TypeVar

from django.contrib.auth.models import User

from gangs import clock, queries
from gangs.models import Roll
from rules.books import Books, roll_out
from rules.rolls import Tray

T = TypeVar("T")


def roll_missing(
    campaign_id: int,
    scope: str,
    resolve: Callable[[Tray], tuple[Books, T]],
    typed: Mapping[str, str],
    by: User | None,
) -> tuple[Books, T]:
    """Resolve with the scope's stored dice, then the typed ones, and roll and store the rest."""
    stored = queries.stored_rolls(campaign_id, [scope])[scope]
    books, outcome, fresh = roll_out(resolve, stored, typed, clock.random())
    Roll.objects.bulk_create(
        Roll(campaign_id=campaign_id, scope=scope, key=key, faces=t.faces, origin=t.origin, by=by)
        for key, t in fresh.items()
        if key not in stored  # An overruled roll stays as it fell.
    )
    return books, outcome
