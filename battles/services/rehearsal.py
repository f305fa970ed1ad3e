"""Finding out what an act will do, by doing it with no dice and rolling it back.

The real service runs, so what is shown and what is refused cannot differ from the act itself.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import connection

from battles.models import Challenge
from battles.queries.challenges import challenges_of, open_challenges
from battles.queries.stored_queue import store
from battles.queries.stored_queue.breakage import newly_broken
from battles.services.approval import settle
from campaigns.locking import RefusalKeepingDice, Unfinished, announce_if_finished, write_to, writes
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.seals import RESULT
from gangs.models import Batch
from gangs.services import dice
from rules.engine.changes import losses
from rules.engine.effects import Note
from rules.engine.rolls import Undecided

Act = Callable[[Viewer], object]


@dataclass(frozen=True)
class Rehearsal:
    """Only what the viewer may know. None of its batches is in the ledger."""

    entries: list[tuple[Batch, fog.Record]]
    lapsed: list[Challenge]
    broken: list[str]
    """A warning for each waiting report that would no longer work."""
    unrolled: list[Note]
    does_nothing: bool

    @property
    def is_grave(self) -> bool:
        """It loses, ends or breaks something or changes a sealed result, or may by its dice."""
        lost = losses(line for _batch, record in self.entries for line in record.lines)
        reseals = any(batch.source.startswith(f"{RESULT}:") for batch, _record in self.entries)
        return bool(lost or reseals or self.lapsed or self.broken or self.unrolled)


class _RollBack(Exception):
    def __init__(self, rehearsal: Rehearsal) -> None:
        self.rehearsal = rehearsal


def perform(viewer: Viewer, act: Act) -> None:
    """Do it, and all that it sets off."""
    act(viewer)
    settle(viewer)


def rehearse(viewer: Viewer, act: Act) -> Rehearsal:
    """What `perform` would do. It raises whatever refusal the act would meet."""
    assert not viewer.locked, "Only a transaction of its own can be rolled back."
    try:
        _play(viewer, act, viewer)
    except _RollBack as done:
        return done.rehearsal
    raise AssertionError


def _uncommitted(viewer: Viewer, act: Act) -> None:
    """Run it to its end, without the two signals on which `writes` would commit."""
    while True:
        try:
            act(viewer)
            return
        except Unfinished:
            continue
        except RefusalKeepingDice as late:
            raise late.refusal from None


@writes
def _play(viewer: Viewer, act: Act, reader: Viewer) -> None:
    campaign, written = viewer.campaign, list[str]()
    last = campaign.batches.order_by("-pk").values_list("pk", flat=True).first() or 0
    was_open = list(open_challenges(campaign).values_list("pk", flat=True))
    # Read now, since the act may take them away.
    own = {gang.key for gang in reader.own_gangs}
    # Under the fog, a report's problem may be the other side's secret.
    waiting = [] if reader.in_fog else store.current(campaign)
    if campaign.has_offers and not reader.arbitrates:
        # The act may open a Cycle, and must not show a player what is scheduled for it.
        campaign.secrets.filter(gang=None).delete()

    def note(execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        if not sql.startswith("SELECT"):
            written.append(sql)
        return execute(sql, *args)

    with dice.withheld() as unrolled, suppress(Undecided):
        with connection.execute_wrapper(note):
            _uncommitted(viewer, act)
        _uncommitted(viewer, settle)
        if not unrolled and (write := write_to(campaign)):
            announce_if_finished(write)
    entered = fog.known_batches(reader, campaign.batches.filter(pk__gt=last)).order_by("pk")
    lapsed = challenges_of(campaign).filter(pk__in=was_open, state=Challenge.State.LAPSED)
    raise _RollBack(
        Rehearsal(
            [(batch, fog.record(reader, batch)) for batch in entered.prefetch_related("entries")],
            [each for each in lapsed if reader.knows_pairing(each.pairing)],
            newly_broken(campaign, waiting, store.current(campaign)) if waiting else [],
            [note for note in dict.fromkeys(unrolled) if not reader.in_fog or note.gang in own],
            does_nothing=not written,
        )
    )
