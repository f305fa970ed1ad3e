"""Deleting an account. Every campaign keeps its history, and nothing keeps the person."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from functools import partial
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.db.models import Q
from django.utils.translation import gettext

from campaigns.models import Campaign, Member, Message, Placeholder
from campaigns.permissions import Seat
from campaigns.services import accounts, members
from campaigns.services.locking import writes
from campaigns.transfer.tables import TABLES
from gangs.models import Gang

FORMER = "A former player"
SHORTEST_NAME = 3

PROSE = {
    "batches": ("reason", "flags"),
    "entries": ("effect",),
    "sides": ("dispute", "story", "threat", "obituary"),
    "steps": ("reason",),
    "orders": ("overrule",),
    "challenges": ("message",),
    "newsletters": ("editorial", "content", "edits"),
    "pictures": ("caption",),
    "imports": ("reason",),
}
"""Where people write freely, and so may have named someone."""
PROSE_KEYS = {"reason", "headline", "title", "text", "quote", "epitaph"}
"""The same, at any depth in a field of JSON."""


@dataclass(frozen=True)
class Parting:
    """What someone's going would mean for one campaign."""

    member: Member
    gangs: list[Gang]
    is_last_arbitrator: bool
    is_last_member: bool


def partings(user: User) -> Iterator[Parting]:
    for member in user.memberships.filter(standing=Member.Standing.ACTIVE).order_by("campaign"):
        campaign, role = member.campaign, Member.Role.ARBITRATOR
        others = campaign.members.filter(standing=Member.Standing.ACTIVE).exclude(user=user)
        is_last = member.role == role and not others.filter(role=role).exists()
        yield Parting(
            member, list(campaign.gangs.filter(player=user)), is_last, not others.exists()
        )


@transaction.atomic
def delete_account(user: User) -> None:
    known = EmailAddress.objects.filter(user=user).values_list("email", flat=True)
    # An address that is only pending may be anybody's.
    addresses = {each.lower() for each in (user.email, *known.filter(verified=True)) if each}
    former = accounts.stand_in(FORMER)
    former.save()
    for campaign in Campaign.objects.filter(members__user=user).order_by("pk"):
        _forget(Seat(campaign, user), addresses)
    # With no author at all, the history would credit their acts to Turfbook.
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.SET_NULL:
            model: Any = relation.related_model
            model.objects.filter(**{relation.field.name: user}).update(
                **{relation.field.name: former}
            )
    for address in addresses:
        Message.objects.filter(recipient__iexact=address).delete()
    sessions = Session.objects.iterator()
    own = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=own).delete()
    # Placeholders outlast a deleted campaign, and one of them may be this person.
    accounts.stand_ins().filter(placeholders=None).exclude(first_name=FORMER).delete()
    user.delete()
    transaction.on_commit(partial(_shred_mail, addresses))


@writes
def _forget(seat: Seat, addresses: Collection[str]) -> None:
    campaign, user = seat.campaign, seat.user
    assert user is not None
    if seat.member:
        members.leave(seat)
    ran = campaign.members.filter(user=user).values("former_gang")
    selves = Placeholder.objects.filter(Q(gang__in=ran) | Q(user__first_name=user.first_name))
    selves = selves.filter(campaign=campaign)
    User.objects.filter(pk__in=selves.values("user")).update(first_name=FORMER)
    invitations = campaign.messages.filter(key__startswith="invite:")
    invitations.filter(text__contains=_inviting(campaign, user)).delete()
    redact = _redactor(campaign, user, addresses)
    for table in TABLES:
        if table.name in PROSE:
            _redact_rows(table.of(campaign), PROSE[table.name], redact)
    _redact_rows(campaign.messages.all(), ("text", "html"), redact)
    _redact_rows(campaign.drafts.all(), ("form",), redact)


def _inviting(campaign: Campaign, user: User) -> str:
    """The words around a host's name in an invitation, whatever the campaign was called then."""
    opening = gettext(
        "%(name)s invites you to %(campaign)s, a %(format)s campaign kept on Turfbook."
    )
    said = opening % {"name": user.first_name, "campaign": "\0", "format": campaign.play.name}
    return next(part for part in said.split("\0") if user.first_name in part)


def _redactor(campaign: Campaign, user: User, addresses: Collection[str]) -> Callable[[str], str]:
    """A name that is also someone else's, or an ordinary word, could mean anything, and stays."""
    name, words = user.first_name, [f"(?i:{re.escape(address)})" for address in addresses]
    as_word = rf"(?<!\w){re.escape(name)}(?!\w)"
    is_ordinary = re.search(as_word, json.dumps(campaign.snapshot.data), re.IGNORECASE)
    if len(name) >= SHORTEST_NAME and not is_ordinary:
        words.append(as_word)
    names = [campaign.name, *map(str, campaign.members.exclude(user=user).select_related("user"))]
    for rows in (campaign.gangs, campaign.holdings, campaign.zones):
        names += rows.filter(name__contains=name).values_list("name", flat=True)
    kept = sorted({each for each in names if each and name in each}, key=len, reverse=True)
    pattern = re.compile(
        "|".join([*words[: len(addresses)], *map(re.escape, kept), *words, "(?!)"])
    )
    return partial(pattern.sub, lambda match: match[0] if match[0] in kept else FORMER.lower())


def _redact_rows(rows: Any, fields: tuple[str, ...], redact: Callable[[str], str]) -> None:
    def cleaned(value: Any, is_prose: bool = True) -> Any:
        if isinstance(value, dict):
            # An effect's holding must stay as the replay expects it.
            keys = value.keys() - {"holding"}
            return value | {key: cleaned(value[key], key in PROSE_KEYS) for key in keys}
        if isinstance(value, list):
            return [cleaned(each, is_prose) for each in value]
        return redact(value) if is_prose and isinstance(value, str) else value

    for pk, *values in list(rows.values_list("pk", *fields)):
        if (after := cleaned(values)) != values:
            rows.model.objects.filter(pk=pk).update(**dict(zip(fields, after, strict=True)))


def _shred_mail(addresses: Collection[str]) -> None:
    """A site with no mail server keeps its mail as files."""
    for path in (settings.DATA_DIR / "mail").glob("*.eml"):
        recipients = BytesHeaderParser().parsebytes(path.read_bytes()).get_all("To", [])
        if any(address.lower() in addresses for _, address in getaddresses(recipients)):
            path.unlink(missing_ok=True)
