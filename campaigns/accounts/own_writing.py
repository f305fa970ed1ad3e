"""What one person wrote in a campaign. It is found by reference, and never by its words."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from battles.models import Challenge, Side, Step
from campaigns.models import Campaign, Placeholder
from campaigns.newsletter.pieces import EDITORIAL
from campaigns.services import bylines
from campaigns.services.front import derived
from gangs.models import Gang

REMOVED = "Removed with its author's account."


@dataclass(frozen=True)
class Text:
    key: str
    row: Any
    field: str
    gang_id: int | None = None
    battle_id: int | None = None

    @property
    def words(self) -> str:
        return str(getattr(self.row, self.field))


def _gangs_of(campaign: Campaign, user: User) -> set[int]:
    last_run = campaign.members.filter(user=user).values("former_gang")
    return set(
        campaign.gangs.filter(Q(player=user) | Q(pk__in=last_run)).values_list("pk", flat=True)
    )


def placeholders_of(campaign: Campaign, user: User) -> QuerySet[Placeholder]:
    """The placeholders for this user in an imported campaign: same gang, same name."""
    return campaign.placeholders.filter(
        gang__in=_gangs_of(campaign, user), user__first_name__iexact=user.first_name
    )


def _accounts_of(campaign: Campaign, user: User) -> set[int]:
    return {user.pk, *placeholders_of(campaign, user).values_list("user", flat=True)}


def _texts(campaign: Campaign) -> Iterator[Text]:
    for side in Side.objects.filter(battle__campaign=campaign).select_related("battle", "gang"):
        for kind in Side.WRITINGS:
            key = bylines.key(kind, side.battle.key, side.gang.key)
            yield Text(key, side, kind, side.gang_id, side.battle_id)
    for photo in campaign.pictures.exclude(battle=None).defer("data"):
        key = bylines.key(bylines.PHOTO, photo.digest)
        yield Text(key, photo, "caption", photo.gang_id, photo.battle_id)
    for challenge in Challenge.objects.filter(campaign=campaign).exclude(message=""):
        key = bylines.key(bylines.CHALLENGE, challenge.token)
        yield Text(key, challenge, "message", challenge.challenger_id, challenge.battle_id)
    for issue in campaign.issues.defer("content"):
        yield Text(bylines.key(bylines.EDITORIAL, issue.number), issue, "editorial")
    for secret in campaign.secrets.all():
        yield Text(bylines.key(bylines.SECRET, secret.key), secret, "text")
    for gang in campaign.gangs.all():
        for field in Gang.WRITINGS:
            yield Text(bylines.key(field, gang.key), gang, field, gang.pk)


def written_by(campaign: Campaign, user: User) -> list[Text]:
    return _own(campaign, user, _texts(campaign))


def _own(campaign: Campaign, user: User, texts: Iterable[Text]) -> list[Text]:
    """A text with no byline, as in an imported campaign, is by its gang's player.

    If that gang has had other players, it is theirs only in a battle that they acted in.
    """
    authors = dict(campaign.bylines.values_list("key", "user"))
    gangs, accounts = _gangs_of(campaign, user), _accounts_of(campaign, user)
    players = [
        *campaign.gangs.exclude(player=None).values_list("pk", "player"),
        *campaign.members.values_list("former_gang", "user"),
        *campaign.placeholders.values_list("gang", "user"),
    ]
    shared = {gang for gang, player in players if player not in accounts}
    steps = Step.objects.filter(battle__campaign=campaign, by__in=accounts)
    battles = set(steps.values_list("battle", flat=True))

    def is_theirs(text: Text) -> bool:
        if text.key in authors:
            return authors[text.key] == user.pk
        return text.gang_id in gangs and (text.gang_id not in shared or text.battle_id in battles)

    return list(filter(is_theirs, texts))


def remove(campaign: Campaign, user: User) -> None:
    """The ledger, and the reasons given for rulings, are the campaign's record and stay."""
    texts = written_by(campaign, user)
    for text in texts:
        if text.words:
            setattr(text.row, text.field, "")
            text.row.save(update_fields=[text.field])
    _remove_printed(campaign, {text.key for text in texts})
    _remove_disputes(campaign, _accounts_of(campaign, user))
    _remove_portraits(campaign, user)
    campaign.gangs.filter(backstory="").exclude(backstory_html="").update(backstory_html="")
    derived.note_headline(campaign)


def _remove_portraits(campaign: Campaign, user: User) -> None:
    portraits = (
        Text(bylines.key(bylines.PORTRAIT, each.digest), each, "digest", each.gang_id)
        for each in campaign.pictures.exclude(fighter="").defer("data")
    )
    for portrait in _own(campaign, user, portraits):
        portrait.row.delete()
        derived.note_portraits(portrait.row.gang)


def _remove_printed(campaign: Campaign, keys: Collection[str]) -> None:
    for issue in campaign.issues.exclude(sent_at=None):
        own_keys = {EDITORIAL: bylines.key(bylines.EDITORIAL, issue.number)}
        pieces = [
            piece
            for piece in issue.content["pieces"]
            if piece["text"] and own_keys.get(piece["key"], piece["key"]) in keys
        ]
        for piece in pieces:
            piece["text"] = REMOVED
        if pieces:
            issue.save(update_fields=["content"])
            # A copy that has not gone yet still reaches its reader, as a link.
            unsent = campaign.messages.filter(key=issue.mail_key).exclude(text="")
            unsent.update(text=settings.SITE_URL + issue.get_absolute_url(), html="")


def _remove_disputes(campaign: Campaign, accounts: Collection[int]) -> None:
    steps = Step.objects.filter(battle__campaign=campaign, by__in=accounts)
    disputes = steps.filter(action__startswith=Side.Word.DISPUTED.capitalize())
    for battle, reason in disputes.exclude(reason="").values_list("battle", "reason"):
        Side.objects.filter(battle=battle, dispute=reason).update(dispute=REMOVED)
    disputes.update(reason=REMOVED)
