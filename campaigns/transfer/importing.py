"""Making a new campaign from a file. It is all kept, or none of it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max, Q

from campaigns.models import Campaign, Member, Placeholder
from campaigns.permissions import Viewer
from campaigns.queries.newsletter import next_press
from campaigns.services import setup, users
from campaigns.services.bookkeeping import source_from_token
from campaigns.transfer.checking import check
from campaigns.transfer.outline import check_outline
from campaigns.transfer.parsing import refuse
from campaigns.transfer.reading import read
from campaigns.transfer.rows import Row, RowList, Rows
from campaigns.transfer.tables import CAMPAIGN, PEOPLE, RULES, TABLES, Table
from campaigns.transfer.trial import try_pages
from gangs import clock
from gangs.text import one_line

Status = Campaign.Status

TOO_SOON = timedelta(hours=1)


def import_campaign(
    user: User, file: IO[bytes] | bytes, token: str = "", encoding: str = ""
) -> Campaign:
    """The user arbitrates it. Whatever can be checked without the database is checked first."""
    file = BytesIO(file) if isinstance(file, bytes) else file
    check_outline(file, encoding)
    source = source_from_token(f"{user.pk}", token)
    with TemporaryFile() as spool:
        rows = read(file, encoding, spool)
        check(rows)
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=user.pk)
            if earlier := Campaign.objects.filter(source=source).first():
                return earlier
            campaign = _store(rows, source)
            member = campaign.members.create(user=user, role=Member.Role.ARBITRATOR)
            _set_clock(campaign)
            try_pages(Viewer(campaign, user, member, locked=True))
    return campaign


def _store(rows: Rows, source: str) -> Campaign:
    """Each row learns its `pk` here, and every reference is to such a `pk`, never to an id."""
    for row in rows[RULES]:
        rows[RULES].pks[row.id] = setup.pin(row.data)
    people = [users.stand_in(one_line(row.name, "file", 150)) for row in rows[PEOPLE]]
    for row, user in zip(rows[PEOPLE], User.objects.bulk_create(people), strict=True):
        rows[PEOPLE].pks[row.id] = user.pk
    late = _insert(CAMPAIGN, rows[CAMPAIGN.name], {"source": source})
    campaign = Campaign.objects.get(source=source)
    for table in TABLES[1:]:
        own: dict[str, Any] = {"campaign_id": campaign.pk} if table.through == "campaign" else {}
        if table.name == "gangs":
            # A gang arrives with no player, so that it can be claimed like any other such gang.
            own["player_id"] = None
        late += _insert(table, rows[table.name], own)
    for table, id, column, other in late:
        with _refusing_duplicates(table):
            table.model.objects.filter(pk=rows[table.name].pks[id]).update(**{column: other.pk})
    codes = dict(campaign.gangs.values_list("pk", "claim_code"))
    claims = [(gang.player.pk, gang.pk) for gang in rows["gangs"] if gang.player]
    playing = {player for player, _ in claims}
    claims += [(row.pk, None) for row in rows[PEOPLE] if row.pk not in playing]
    Placeholder.objects.bulk_create(
        Placeholder(campaign=campaign, user_id=user, gang_id=gang, claim_code=codes.get(gang, ""))
        for user, gang in claims
    )
    return Campaign.objects.get(pk=campaign.pk)


def _insert(table: Table, rows: RowList, own: dict[str, Any]) -> list[tuple[Table, int, str, Row]]:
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
        with _refusing_duplicates(table):
            saved = table.model.objects.bulk_create(map(instance, chunk))
        rows.pks.update((row.id, each.pk) for row, each in zip(chunk, saved, strict=True))
    return late


@contextmanager
def _refusing_duplicates(table: Table) -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        rule = str(error).partition("\n")[0]
        raise refuse(f"In “{table.name}”: two rows clash ({rule}).") from None


def _set_clock(campaign: Campaign) -> None:
    """Nothing falls due on arrival. A Cycle that would close is paused as of its last entry."""
    now = clock.now()
    if campaign.turns_at and campaign.turns_at < now + TOO_SOON:
        if campaign.status == Status.RUNNING:
            last = campaign.batches.aggregate(last=Max("at"))["last"] or now
            campaign.status, campaign.paused_at = Status.PAUSED, min(last, campaign.turns_at, now)
        elif campaign.status != Status.PAUSED:
            campaign.turns_at = None
    if campaign.is_under_way:
        campaign.newsletter_at = next_press(campaign, campaign.paused_at or now)
    unentered = Q(set_going=False) | Q(wound_up=False, closed_at__isnull=False)
    campaign.unsettled = campaign.cycle_set.filter(unentered).exists()
    campaign.save()
