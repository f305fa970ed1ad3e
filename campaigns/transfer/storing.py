"""Writing a file's rows to the database, in short transactions, and taking them out again."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from campaigns.models import Arrival, Campaign, Member, Placeholder, RulesSnapshot
from campaigns.services import setup, users
from campaigns.services.front import derived
from campaigns.transfer.parsing import refuse
from campaigns.transfer.rows import Row, RowList, Rows
from campaigns.transfer.tables import CAMPAIGN, PEOPLE, RULES, TABLES, Table
from gangs.models import Batch, Gang
from gangs.text import one_line

REMOVED_AT_ONCE = 200


def store(rows: Rows, arrival: Arrival, breathe: Callable[[], None]) -> Campaign:
    """Each row learns its `pk` here, and every reference is to such a `pk`, never to an id.

    The campaign is private and off the clock, and its one member is a stand-in arbitrator.
    """
    for row in rows[RULES]:
        digest = setup.digest_of(row.data)
        if not RulesSnapshot.objects.filter(pk=digest).exists():
            arrival.new_rules.append(digest)
            arrival.save(update_fields=["new_rules"])
        rows[RULES].pks[row.id] = setup.pin(row.data)
        breathe()
    with transaction.atomic():
        own: dict[str, Any] = {"source": arrival.source, "on_clock": False}
        late = _insert(CAMPAIGN, rows[CAMPAIGN.name], own, breathe)
        arrival.campaign = campaign = Campaign.objects.get(source=arrival.source)
        arrival.save(update_fields=["campaign"])
    _store_people(campaign, rows[PEOPLE])
    for table in TABLES[1:]:
        own = {"campaign_id": campaign.pk} if table.through == "campaign" else {}
        if table.name == "gangs":
            # A gang arrives with no player, so that it can be claimed like any other such gang.
            own["player_id"] = None
        late += _insert(table, rows[table.name], own, breathe)
    for table, id, column, other in late:
        with _refusing_duplicates(table):
            table.model.objects.filter(pk=rows[table.name].pks[id]).update(**{column: other.pk})
        breathe()
    codes = dict(campaign.gangs.values_list("pk", "claim_code"))
    claims = [(gang.player.pk, gang.pk) for gang in rows["gangs"] if gang.player]
    with transaction.atomic():
        campaign.placeholders.filter(user__in=[player for player, _ in claims]).delete()
        Placeholder.objects.bulk_create(
            Placeholder(campaign=campaign, user_id=user, gang_id=gang, claim_code=codes[gang])
            for user, gang in claims
        )
    derived.rebuild(campaign, breathe)
    return Campaign.objects.get(pk=campaign.pk)


def _store_people(campaign: Campaign, rows: RowList) -> None:
    """Each has a placeholder from the first, since a stand-in without one may be cleared away."""
    people = [users.stand_in(one_line(row.name, "file", 150)) for row in rows]
    arbitrator = users.stand_in("Arbitrator")
    with transaction.atomic():
        saved = User.objects.bulk_create([*people, arbitrator])
        Placeholder.objects.bulk_create(Placeholder(campaign=campaign, user=each) for each in saved)
        campaign.members.create(user=arbitrator, role=Member.Role.ARBITRATOR)
    rows.pks.update((row.id, user.pk) for row, user in zip(rows, people, strict=True))


def _insert(
    table: Table, rows: RowList, own: dict[str, Any], breathe: Callable[[], None]
) -> list[tuple[Table, int, str, Row]]:
    """Return the references to rows that are not stored yet, for the caller to fill in."""
    plain = [field.name for field in table.fields if field.name not in rows.references]
    references = [field for field in table.fields if field.name in rows.references]
    late = []

    def instance(row: Row) -> Any:
        values = {name: row.values[name] for name in plain}
        if "token" in table.without:
            values["token"] = uuid.uuid4().hex
        for field in references:
            other = getattr(row, field.name)
            if other and other.pk is None:
                late.append((table, row.id, field.attname, other))
            elif other:
                values[field.attname] = other.pk
        return table.model(**values | own)

    for chunk in rows.chunks():
        unsaved = [*map(instance, chunk)]
        with _refusing_duplicates(table):
            saved = table.model.objects.bulk_create(unsaved)
        breathe()
        rows.pks.update((row.id, each.pk) for row, each in zip(chunk, saved, strict=True))
    return late


@contextmanager
def _refusing_duplicates(table: Table) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        rule = str(error).partition("\n")[0]
        raise refuse(f"In “{table.name}”: two rows clash ({rule}).") from None


def remove(arrival: Arrival, breathe: Callable[[], None]) -> None:
    """Take out whatever was stored. If this is broken off, it can be done again."""
    if campaign := Campaign.objects.filter(arrival=arrival).first():
        Batch.objects.filter(campaign=campaign).exclude(undoes=None).update(undoes=None)
        people = User.objects.filter(placeholders__campaign=campaign)
        for rows in (*(table.of(campaign) for table in reversed(TABLES[1:])), people):
            if rows.model is Gang:
                campaign.placeholders.update(gang=None)
            while pks := list(rows.values_list("pk", flat=True)[:REMOVED_AT_ONCE]):
                rows.model.objects.filter(pk__in=pks).only("pk").delete()
                breathe()
        campaign.delete()
    # Another file may have found these rules here, and not yet have stored what refers to them.
    if not Arrival.objects.filter(error="").exclude(pk=arrival.pk).exists():
        for digest in arrival.new_rules:
            with suppress(ProtectedError):
                RulesSnapshot.objects.filter(pk=digest).only("pk").delete()
