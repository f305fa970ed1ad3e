"""All that the site holds about one person, for them to download."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

from battles.models import Challenge, Draft, Order, Side, Step
from campaigns.accounts import own_writing
from campaigns.models import Campaign, Member, Message
from campaigns.permissions import Viewer
from campaigns.transfer.exporting import as_json
from campaigns.transfer.tables import PEOPLE, TABLES, target
from gangs.models import Gang, Holding, Roll
from rules.formats.battle_plan import DEALT

OWN_WORDS = (Order, Step)
"""Any other row that a player causes, such as an opponent's die, may hold another's secret."""
WITHHELD = gettext_noop("Dice, reports and entries that you caused are listed once it has ended.")


def personal_data(user: User) -> bytes:
    """It holds nothing that gives access: no password, token or code, and no mail's text."""
    mail = Message.objects.filter(recipient__iexact=user.email, webhook=None).order_by("pk")
    data = {
        "account": {
            "name": user.first_name,
            "email": user.email,
            "joined_at": user.date_joined,
            "last_signed_in_at": user.last_login,
        },
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "old_addresses": list(user.old_addresses.values_list("email", flat=True)),
        "owner_log": list(user.owner_log.values("at", "action", "detail")),
        "api_tokens": list(user.api_tokens.order_by("pk").values("label", "created_at")),
        "mail": list(mail.values("subject", "state", "due_at")),
        "campaigns": [_membership(member) for member in user.memberships.order_by("campaign")],
    }
    return as_json(data, indent=2).encode()


def _membership(member: Member) -> dict[str, Any]:
    campaign, user = member.campaign, member.user
    gangs = campaign.gangs.filter(player=user).order_by("pk")
    in_fog = Viewer(campaign, user, member if member.is_active else None).in_fog
    return {
        "campaign": campaign.name,
        **({"withheld": gettext(WITHHELD)} if in_fog else {}),
        "role": member.role,
        "standing": member.standing,
        "joined_at": member.joined_at,
        "subscribed": member.subscribed,
        "gangs": [_gang(gang) for gang in gangs],
        "acts": _acts(campaign, user, in_fog),
        "writings": [
            {"kind": text.field, "text": text.words}
            for text in own_writing.written_by(campaign, user)
            if text.words
        ],
        "drafts": list(Draft.objects.filter(campaign=campaign, user=user).values("page", "form")),
    }


def _gang(gang: Gang) -> dict[str, Any]:
    holdings = Holding.objects.filter(gang=gang, in_play=True).order_by("pk")
    sides = Side.objects.filter(gang=gang)
    battle = ("battle__key", "battle__played_on", "battle__scenario", "battle__stage", "result")
    challenges = Challenge.objects.filter(challenger=gang).order_by("pk")
    about = ("key", "name", "house", "colour", "emblem", "retired", "rating", "wealth", "counters")
    return {name: getattr(gang, name) for name in about} | {
        "holdings": list(holdings.values("key", "kind", "slug", "name", "fields")),
        "battles": [
            {name.removeprefix("battle__"): value for name, value in row.items()}
            for row in sides.values(*battle, "dispute", "aftermath", *Side.WRITINGS)
        ],
        "challenges": list(challenges.values("cycle", "state", "play_on", "message")),
    }


def _acts(campaign: Campaign, user: User, in_fog: bool) -> dict[str, list[dict[str, Any]]]:
    """Every row that names them as its author, without what it refers to."""
    found = {}
    for table in TABLES:
        authors = [Q(**{f.name: user}) for f in table.fields if target(f) == PEOPLE]
        if authors and table.model is not Gang and (table.model in OWN_WORDS or not in_fog):
            rows = table.of(campaign).filter(Q(*authors, _connector=Q.OR))
            if table.model is Roll:
                # Those that stand for cards would show an opponent's hand.
                rows = rows.exclude(key__contains=f"/{DEALT}")
            found[table.name] = list(rows.values(*(f.name for f in table.fields if not target(f))))
    return found
