"""Making a new campaign from a file. It is all kept, or none of it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max, Q

from campaigns.models import Campaign, Member, Placeholder
from campaigns.permissions import Seat
from campaigns.queries.newsletter import next_press
from campaigns.services import accounts, setup
from campaigns.services.bookkeeping import once
from campaigns.transfer.checking import check
from campaigns.transfer.parsing import parse, refuse
from campaigns.transfer.reading import Row, Rows, read
from campaigns.transfer.rehearsal import rehearse
from campaigns.transfer.tables import CAMPAIGN, PEOPLE, RULES, TABLES, Table, target
from gangs import clock
from gangs.text import one_line

Status = Campaign.Status

TOO_SOON = timedelta(hours=1)
AT_ONCE = 1000


def import_campaign(user: User, content: bytes, token: str = "") -> Campaign:
    """The user arbitrates it. Whatever can be checked without the database is checked first."""
    rows = read(parse(content))
    check(rows)
    source = once(f"{user.pk}", token)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if earlier := Campaign.objects.filter(source=source).first():
            return earlier
        campaign = _store(rows, source)
        member = campaign.members.create(user=user, role=Member.Role.ARBITRATOR)
        _set_clock(campaign)
        rehearse(Seat(campaign, user, member, locked=True))
    return campaign


def _store(rows: Rows, source: str) -> Campaign:
    """Each row learns its `pk` here, and every reference is to such a `pk`, never to an id."""
    for row in rows[RULES]:
        row.pk = setup.pin(row.data)
    people = [accounts.stand_in(one_line(row.name, "file", 150)) for row in rows[PEOPLE]]
    for row, user in zip(rows[PEOPLE], User.objects.bulk_create(people), strict=True):
        row.pk = user.pk
    # A gang arrives with no player, so that it can be claimed like any other such gang.
    players = [(gang, gang.player) for gang in rows["gangs"] if gang.player]
    for gang, _ in players:
        gang.player = None
    _insert(CAMPAIGN, rows[CAMPAIGN.name], {"source": source})
    campaign = Campaign.objects.get(source=source)
    for table in TABLES[1:]:
        own = {"campaign_id": campaign.pk} if table.through == "campaign" else {}
        _insert(table, rows[table.name], own)
    for table in TABLES:
        _link_late(table, rows[table.name])
    codes = dict(campaign.gangs.values_list("pk", "claim_code"))
    playing = {player.pk for _, player in players}
    claims = [(p.pk, gang.pk) for gang, p in players]
    claims += [(row.pk, None) for row in rows[PEOPLE] if row.pk not in playing]
    Placeholder.objects.bulk_create(
        Placeholder(campaign=campaign, user_id=user, gang_id=gang, claim_code=codes.get(gang, ""))
        for user, gang in claims
    )
    return Campaign.objects.get(pk=campaign.pk)


def _insert(table: Table, rows: list[Row], own: dict[str, Any]) -> None:
    plain = [field.name for field in table.fields if not target(field)]
    references = [field for field in table.fields if target(field)]

    def made(row: Row) -> Any:
        values = own | {name: getattr(row, name) for name in plain}
        if "token" in table.without:
            values["token"] = uuid.uuid4().hex
        row.late = []
        for field in references:
            if hasattr(other := getattr(row, field.name), "pk"):
                values[field.attname] = other.pk
            elif other:
                row.late.append(field)
        return table.model(**values)

    for start in range(0, len(rows), AT_ONCE):
        some = rows[start : start + AT_ONCE]
        with _clashes(table):
            saved = table.model.objects.bulk_create(map(made, some))
        for row, each in zip(some, saved, strict=True):
            row.pk = each.pk


def _link_late(table: Table, rows: list[Row]) -> None:
    """References to rows that were stored later, or in the same breath."""
    for row in rows:
        if row.late:
            values = {field.attname: getattr(row, field.name).pk for field in row.late}
            with _clashes(table):
                table.model.objects.filter(pk=row.pk).update(**values)


@contextmanager
def _clashes(table: Table) -> Iterator[None]:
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
