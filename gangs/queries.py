from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import IntegerField, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from gangs.compiled import compiled
from gangs.models import Batch, Entry, Gang, Holding, Roll
from rules.engine import effects
from rules.engine.rolls import Roll as RollMade
from rules.engine.rolls import Thrown
from rules.engine.state import TO_ENTER, HoldingState, World

NO_GANG = 0
NOT_AN_UNDO = Exact(Coalesce("undoes", 0, output_field=IntegerField()), 0)
"""Given `undoes=None`, SQLite would search that unique index, and so every campaign's batches."""


@compiled
def gangs_with_keys(campaign: int, keys: list[str]) -> QuerySet[Gang]:
    return Gang.objects.filter(campaign=campaign, key__in=keys)


def world_of(campaign_id: int, gangs: Iterable[Gang], kind: str = "") -> World:
    """These gangs and those tied to them, as approved, with their holdings and the neutral ones.

    A world with only one kind of holding is for reading, never for resolving.
    """
    by_id = {gang.pk: gang for gang in gangs}
    ties = {tie for gang in by_id.values() for tie in gang.state.ties}
    if missing := ties - {gang.key for gang in by_id.values()}:
        by_id |= Gang.objects.filter(campaign=campaign_id, key__in=missing).in_bulk()
    owners = list(by_id) or [NO_GANG]
    rows = _held_of_kind(campaign_id, owners, kind) if kind else _held(campaign_id, owners)
    holdings = {
        key: HoldingState(key, kind, slug, name, by_id[gang].key if gang else None, fields)
        for key, kind, slug, name, gang, fields in rows
    }
    return World({gang.key: gang.state for gang in by_id.values()}, holdings)


def _in_play(campaign: int, gangs: list[int]) -> QuerySet[Holding, Any]:
    rows = Holding.objects.filter(Q(gang__in=gangs) | Q(gang=None), campaign=campaign, in_play=True)
    return rows.values_list("key", "kind", "slug", "name", "gang", "fields")


_held = compiled(_in_play)


@compiled
def _held_of_kind(campaign: int, gangs: list[int], kind: str) -> QuerySet[Holding, Any]:
    return _in_play(campaign, gangs).filter(kind=kind)


@compiled
def _rolls(campaign: int, scopes: list[str]) -> QuerySet[Roll, Any]:
    rows = Roll.objects.filter(campaign=campaign, scope__in=scopes)
    return rows.values_list("scope", "key", "faces", "origin")


def stored_rolls(campaign_id: int, scopes: Collection[str]) -> dict[str, dict[str, Thrown]]:
    found: dict[str, dict[str, Thrown]] = defaultdict(dict)
    for scope, key, faces, origin in _rolls(campaign_id, list(scopes)):
        found[scope][key] = Thrown(tuple(faces), origin)
    return found


def describe_rolls(rolls: Iterable[RollMade]) -> list[dict[str, Any]]:
    """Rolls as the ledger keeps them, and as pages and the API show them."""
    return [
        {
            "key": roll.key,
            "gang": roll.gang,
            "label": roll.label,
            "dice": str(roll.dice),
            "faces": list(roll.thrown.faces),
            "total": roll.total,
            "origin": roll.thrown.origin,
        }
        for roll in rolls
        if roll.thrown
    ]


def batches_in_force(campaign_id: int) -> QuerySet[Batch]:
    """The batches that still count."""
    return Batch.objects.filter(NOT_AN_UNDO, campaign=campaign_id, undone_by=None)


def log(campaign_id: int, gang: Gang | None = None, counter: str = "") -> QuerySet[Batch]:
    batches = Batch.objects.filter(campaign=campaign_id)
    if gang:
        entries = Entry.objects.filter(gang=gang)
        if counter:
            shifted = ~Q(shift=0) if counter == "rating" else Q()
            entries = entries.filter(Q(effect__counter=counter) | shifted)
        batches = batches.filter(pk__in=entries.values("batch"))
    return batches.select_related("actor", "undone_by").prefetch_related("entries").order_by("-pk")


@compiled
def latest_in_log(gang: int) -> QuerySet[Batch]:
    """Its last four batches, newest first."""
    latest = Entry.objects.filter(gang=gang).order_by("-batch_id").values("batch").distinct()[:4]
    batches = Batch.objects.filter(pk__in=latest).select_related("undone_by").defer("rolls")
    return batches.order_by("-pk")


def career(gang: Gang, holding: str) -> list[tuple[Batch, list[effects.Line]]]:
    """What the batches that still count did to one holding, newest first."""
    entries = gang.entries.filter(holding=holding, batch__in=batches_in_force(gang.campaign_id))
    found: dict[Batch, list[effects.Line]] = defaultdict(list)
    for entry in entries.select_related("batch__battle").order_by("-batch", "pk"):
        found[entry.batch].append(entry.line)
    return list(found.items())


def gains(batches: QuerySet[Batch]) -> dict[str, Counter[str]]:
    """Each gang's net change in every counter over these batches, founding and imports aside."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    earned = batches.exclude(kind__in=(Batch.Kind.FOUNDING, Batch.Kind.IMPORT))
    entries = Entry.objects.filter(batch__in=earned)
    for effect in map(effects.load, entries.filter(holding="").values_list("effect", flat=True)):
        if isinstance(effect, effects.Adjust):
            counter = "credits" if effect.counter == TO_ENTER else effect.counter
            found[effect.gang][counter] += effect.amount
    return found


def changes_to(gangs: Collection[Gang]) -> QuerySet[Batch]:
    """The batches that did something to these gangs which a player can see, newest first."""
    entries = Entry.objects.filter(gang__in=gangs).filter(
        ~Q(holding="") | Q(effect__op="adjust") & ~Q(effect__counter__icontains=":")
    )
    return Batch.objects.filter(pk__in=entries.values("batch")).order_by("-pk")
