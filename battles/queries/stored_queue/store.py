"""Keeping the stored outcomes true.

Each one carries hashes of all that it was made from. A write that touches any such table compares
them before it commits, and works out again only what differs. So no service has to say what it
changed, and a page can read the outcomes as they are.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from django.db.models import F, QuerySet

import rules
from battles.models import Battle, Order, Side, StoredOutcome
from battles.queries.battles import by_id
from battles.queries.stored_queue.outcomes import (
    NEUTRAL,
    Outcome,
    ResolvedReport,
    assemble,
    hash_of,
    share_of,
    short_hash,
    work_out,
)
from campaigns import locking
from campaigns.models import Campaign
from campaigns.queries.damage import skipping_damage
from gangs.compiled import compiled
from gangs.models import Gang, Holding, Roll
from gangs.queries import gangs_with_keys, world_of
from rules.engine.state import World

Roller = Callable[[ResolvedReport], bool]
"""Rolls some of the dice that a report or its orders lack, and says whether it did."""

WATCHED = {model._meta.db_table for model in (Battle, Side, Order, Gang, Holding, Roll)}
"""The tables that outcomes are made from. A test holds this to what is really read."""

_UNREAD = {Side: ("word", "dispute", "owes", *Side.UNTOLD)}
"""Columns that the rules never see, so that answering a report does not work it out again."""


@cache
def code_version() -> str:
    """A hash of the code that works outcomes out and packs them."""
    here, found = Path(__file__).parent, hashlib.sha256()
    ours = [here.parent / "resolving.py", *here.parents[1].glob("models/*.py"), *here.glob("*.py")]
    for path in [*sorted(Path(rules.__file__).parent.rglob("*.py")), *sorted(ours)]:
        found.update(path.read_bytes())
    return found.hexdigest()[:24]


def _waiting(campaign: int) -> QuerySet[Battle, Any]:
    columns = [f"outcome__{name}" for name in ("code", "rules", "summary", "detail")]
    battles = Battle.objects.filter(campaign=campaign, stage__in=Battle.WAITING)
    return battles.order_by("order").values_list("pk", "pairing", *columns)


_whole_queue = compiled(_waiting)


@compiled
def _queue_before(campaign: int, order: int) -> QuerySet[Battle, Any]:
    return _waiting(campaign).filter(order__lt=order)


@compiled
def _gangs_in(campaign: int, battles: list[int]) -> QuerySet[Gang]:
    sides = Side.objects.filter(battle__in=battles)
    return Gang.objects.filter(campaign=campaign, pk__in=sides.values("gang"))


def _read(campaign: Campaign, ahead_of: Battle | None = None) -> dict[int, Outcome | None]:
    """In one query, so that a write cannot come between two parts of it."""
    rows = _queue_before(campaign, ahead_of.order) if ahead_of else _whole_queue(campaign)
    wanted = code_version(), campaign.snapshot_id
    return {
        pk: Outcome(pk, pairing, summary, detail) if (code, pinned) == wanted else None
        for pk, pairing, code, pinned, summary, detail in rows
    }


def _is_stale(write: locking.Write) -> bool:
    return write.has_changed(WATCHED) or write.refreshed_under != write.campaign.snapshot_id


def current(campaign: Campaign, ahead_of: Battle | None = None) -> list[Outcome]:
    """Outside a write, whatever is missing is worked out for this once, and not stored."""
    write = locking.write_to(campaign)
    if not (write and _is_stale(write)):
        stored = _read(write.campaign if write else campaign, ahead_of)
        if all(stored.values()):
            return list(filter(None, stored.values()))
        if write is None:
            return list(_walk(campaign, stored))
    return refresh(campaign, ahead_of=ahead_of)


def refresh(
    campaign: Campaign,
    roll: Roller | None = None,
    ahead_of: Battle | None = None,
    only_gangs: Collection[str] | None = None,
) -> list[Outcome]:
    """Bring the stored outcomes up to date. The caller holds the lock.

    Comparing every report's rows and gangs is what grows with the queue. A caller that has changed
    only some gangs, and what is neutral, since the outcomes were current can name them.
    """
    write = locking.write_to(campaign)
    known = write.refreshed if write and not (_is_stale(write) or ahead_of) else None
    if known is not None and not (roll and any(each.summary.needs_dice for each in known)):
        return known
    campaign = write.campaign if write else campaign
    stored = _read(campaign, ahead_of)
    outcomes = list(_walk(campaign, stored, roll, only_gangs))
    StoredOutcome.objects.bulk_create(
        (
            StoredOutcome(
                battle_id=outcome.battle_id,
                code=code_version(),
                rules=campaign.snapshot_id,
                summary=outcome.packed_summary,
                detail=outcome.packed_detail,
            )
            for outcome in outcomes
            if outcome is not stored[outcome.battle_id]
        ),
        update_conflicts=True,
        unique_fields=["battle"],
        update_fields=["code", "rules", "summary", "detail"],
    )
    if write and ahead_of is None:
        write.changed.clear()
        write.refreshed, write.refreshed_under = outcomes, campaign.snapshot_id
    return outcomes


def supposing(campaign: Campaign, outcomes: Sequence[Outcome], books: World) -> list[Outcome]:
    """What these outcomes would be on top of other books. Nothing is stored."""
    return list(_walk(campaign, {each.battle_id: each for each in outcomes}, books=books))


def forget(campaign: Campaign) -> None:
    StoredOutcome.objects.filter(battle__campaign=campaign).delete()
    if write := locking.write_to(campaign):
        write.refreshed = None


def refresh_before_commit(write: locking.Write, roll: Roller) -> None:
    """No write leaves a report short of dice, so an arbitrator is shown all that they approve."""
    if _is_stale(write) or write.refreshed:
        with skipping_damage(write.campaign):
            refresh(write.campaign, roll)
            return
        # The write may be a step in mending the damage, so it goes through.
        forget(write.campaign)


def _walk(
    campaign: Campaign,
    stored: Mapping[int, Outcome | None],
    roll: Roller | None = None,
    only_gangs: Collection[str] | None = None,
    books: World | None = None,
) -> Iterator[Outcome]:
    """Go down the queue once, keeping each outcome whose rows and world are as they were."""
    if not stored:
        return
    approved = cache(lambda: books or world_of(campaign.pk, _gangs_in(campaign, list(stored))))
    rows: dict[int, str] = {}
    hashes: dict[str, str] = {}
    if only_gangs is not None and all(stored.values()):
        # The first report to read any other gang found it as it is in the books.
        for each in reversed([*filter(None, stored.values())]):
            rows[each.battle_id] = each.summary.rows
            hashes |= each.summary.read
        compared = world_of(campaign.pk, gangs_with_keys(campaign, list(only_gangs)))
    else:
        rows, compared = _row_hashes(campaign, list(stored)), approved()
    hashes |= {owner: hash_of(share_of(compared, owner)) for owner in (NEUTRAL, *compared.gangs)}
    latest: dict[str, Outcome] = {}

    def source(owner: str) -> World:
        return latest[owner].after if owner in latest else approved()

    for pk, outcome in stored.items():
        if not (
            outcome
            and outcome.summary.rows == rows[pk]
            and outcome.summary.read.items() <= hashes.items()
            and not (roll and outcome.summary.needs_dice)
        ):
            battle = by_id(campaign, [pk])[pk]
            keys = battle.pairing.split()
            owners = {NEUTRAL, *keys, *(tie for k in keys for tie in source(k).gangs[k].ties)}
            shares = {owner: share_of(source(owner), owner) for owner in owners}
            hashes |= {owner: hash_of(shares[owner]) for owner in owners - hashes.keys()}
            before = assemble(shares)
            worked = work_out(campaign, battle, before)
            while roll and roll(worked):
                worked = work_out(campaign, battle, before)
                rows |= _row_hashes(campaign, [pk])
            outcome = Outcome.pack(worked, rows[pk], {owner: hashes[owner] for owner in owners})
        hashes |= outcome.summary.changed
        latest |= dict.fromkeys(outcome.summary.changed, outcome)
        yield outcome


def _row_hashes(campaign: Campaign, ids: list[int]) -> dict[int, str]:
    """A column counts unless it is left out, so a new one cannot be forgotten.

    None is decoded, to save time.
    """
    found: dict[int, list[object]] = defaultdict(list)
    owners = {}
    for row in (*_battle_rows(ids), *_order_rows(ids)):
        owners[row[1]] = row[0]
        found[row[0]].append(row)
    for row in _side_rows(ids):
        found[row[0]].append(row)
    for row in _roll_rows(campaign, ids):
        found[owners.get(row[0], 0)].append(row)
    return {pk: short_hash(repr(found[pk])) for pk in ids}


def _raw(rows: Callable[..., QuerySet[Any]], *first: str) -> Callable[..., list[Any]]:
    def build(*arguments: Any) -> QuerySet[Any, Any]:
        found = rows(*arguments).order_by("pk")
        unread, fields = _UNREAD.get(found.model, ()), found.model._meta.concrete_fields
        columns = [each.attname for each in fields if each.name not in unread]
        return found.values_list(*map(F, first), *columns)

    return compiled(build, decoded=False)


def _orders(ids: list[int]) -> QuerySet[Order]:
    return Order.objects.filter(battle__in=ids, cancelled=False)


def _rolls(campaign: int, ids: list[int]) -> QuerySet[Roll]:
    keys = Battle.objects.filter(pk__in=ids).values("key")
    scopes = keys.union(_orders(ids).order_by().values("key"))
    return Roll.objects.filter(campaign=campaign, scope__in=scopes)


_battle_rows = _raw(lambda ids: Battle.objects.filter(pk__in=ids), "pk", "key")
_side_rows = _raw(lambda ids: Side.objects.filter(battle__in=ids), "battle")
_order_rows, _roll_rows = _raw(_orders, "battle", "key"), _raw(_rolls, "scope")


def campaigns_to_rebuild() -> QuerySet[Battle, int]:
    """Those with a waiting report whose outcome is missing, or was made by other code."""
    waiting = Battle.objects.filter(stage__in=Battle.WAITING)
    return waiting.exclude(outcome__code=code_version()).values_list("campaign", flat=True)


def discrepancies(campaign: Campaign) -> Iterator[str]:
    """Work the queue out from nothing, and name each stored outcome that disagrees."""
    stored = _read(campaign)
    if not any(stored.values()):
        return
    for fresh in _walk(campaign, dict.fromkeys(stored)):
        kept = stored[fresh.battle_id]
        if kept and not _agree(kept, fresh):
            battle = campaign.battles.get(pk=fresh.battle_id)
            yield f"What is stored for report {battle.pk} ({battle}) is not what the rules give."


def _agree(kept: Outcome, fresh: Outcome) -> bool:
    """Other rows can give the same result, as when a story is erased, so theirs is not compared."""
    try:
        summaries = [vars(outcome.summary) | {"rows": ""} for outcome in (kept, fresh)]
        return summaries[0] == summaries[1] and (kept.after, kept.detail) == (
            fresh.after,
            fresh.detail,
        )
    except (ValueError, zlib.error):
        return False
