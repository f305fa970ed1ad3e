"""What the map shows of battles: the places at stake, and those fought over before."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge
from battles.queries.battles import with_sides
from campaigns.models import Campaign


@dataclass(frozen=True)
class Contest:
    title: str
    status: str
    url: str


def at_stake(campaign: Campaign) -> dict[str, list[Contest]]:
    """Open challenges and reports that await approval, by the key of their stake."""
    found: dict[str, list[Contest]] = {}
    called = campaign.challenges.filter(state__in=Challenge.OPEN).exclude(stake="")
    for challenge in called.select_related("challenger", "opponent"):
        status = challenge.get_state_display()
        if challenge.play_on:
            day = date_format(challenge.play_on, "j F")
            status = _("%(status)s, for %(day)s") % {"status": status, "day": day}
        url = challenge.get_absolute_url()
        found.setdefault(challenge.stake, []).append(Contest(str(challenge), status, url))
    waiting = campaign.battles.filter(stage__in=Battle.WAITING).exclude(stake="")
    for battle in with_sides(waiting.order_by("order")):
        contest = Contest(
            str(battle), _("Reported, and not yet approved"), battle.get_absolute_url()
        )
        found.setdefault(battle.stake, []).append(contest)
    return found


def fought_over(campaign: Campaign, place: str) -> QuerySet[Battle]:
    approved = campaign.battles.filter(stage=Battle.Stage.APPROVED, stake=place)
    return approved.select_related("batch")
