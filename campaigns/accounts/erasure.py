"""Deleting an account. What refers to the person is removed, and the ledger is kept."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from functools import partial
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib.auth.models import User
from django.db import models, transaction

from campaigns.accounts import access, own_writing
from campaigns.locking import write_to, writes
from campaigns.models import Campaign, Member, Message
from campaigns.permissions import Viewer
from campaigns.services import members, users
from gangs.models import Gang

FORMER = "A former player"


@dataclass(frozen=True)
class EffectOfLeaving:
    """What someone's going would mean for one campaign."""

    member: Member
    gangs: list[Gang]
    is_last_arbitrator: bool
    is_last_member: bool


def effects_of_leaving(user: User) -> Iterator[EffectOfLeaving]:
    for member in user.memberships.active().order_by("campaign"):
        campaign, role = member.campaign, Member.Role.ARBITRATOR
        others = campaign.members.active().exclude(user=user)
        is_last = member.role == role and not others.filter(role=role).exists()
        yield EffectOfLeaving(
            member, list(campaign.gangs.filter(player=user)), is_last, not others.exists()
        )


@transaction.atomic
def delete_account(user: User) -> None:
    addresses = _addresses_of(user)
    former = users.stand_in(FORMER)
    former.save()
    for campaign in Campaign.objects.filter(members__user=user).order_by("pk"):
        _forget(Viewer(campaign, user))
    user.owner_log.update(detail="")
    # With no author at all, the history would credit their acts to Turfbook.
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.SET_NULL:
            model: Any = relation.related_model
            model.objects.filter(**{relation.field.name: user}).update(
                **{relation.field.name: former}
            )
    for address in addresses:
        Message.objects.filter(recipient__iexact=address).delete()
    access.sign_out_everywhere(user)
    # Placeholders outlast a deleted campaign, and one of them may be this person.
    stand_ins = User.objects.filter(username__startswith=users.STAND_IN)
    stand_ins.filter(placeholders=None).exclude(first_name=FORMER).delete()
    user.delete()
    transaction.on_commit(partial(_delete_mail_files, addresses))


def _addresses_of(user: User) -> set[str]:
    """One that is only pending may be anybody's, and so may one that another account has."""
    proved = EmailAddress.objects.filter(user=user, verified=True).values_list("email", flat=True)
    others = User.objects.exclude(pk=user.pk)
    addresses = {each.lower() for each in (user.email, *proved) if each}
    return {each for each in addresses if not others.filter(email__iexact=each).exists()}


@writes
def _forget(viewer: Viewer) -> None:
    if write := write_to(viewer.campaign):
        write.erases = True
    campaign, user = viewer.campaign, viewer.user
    assert user is not None
    own_writing.remove(campaign, user)
    placeholders = own_writing.placeholders_of(campaign, user)
    User.objects.filter(pk__in=placeholders.values("user")).update(first_name=FORMER)
    if viewer.member:
        members.leave(viewer)


def _delete_mail_files(addresses: Collection[str]) -> None:
    """A site with no mail server keeps its mail as files."""
    for path in (settings.DATA_DIR / "mail").glob("*.eml"):
        recipients = BytesHeaderParser().parsebytes(path.read_bytes()).get_all("To", [])
        if any(address.lower() in addresses for _, address in getaddresses(recipients)):
            path.unlink(missing_ok=True)
