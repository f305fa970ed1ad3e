"""A need, and what all the finders of needs read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import F, Min, Q
from django.utils.translation import gettext as _

from battles.models import Attendance, Battle, Challenge, Side, Step
from battles.queries.battles import waiting
from battles.queries.challenges import State, challenges_of
from campaigns.models import Campaign, Member, Notice
from campaigns.queries import maps
from gangs import clock
from gangs.models import Gang

Kind = Notice.Kind

NEWS_LASTS = timedelta(days=7)
CALLED_OFF = (State.DECLINED, State.FORFEITED, State.WITHDRAWN, State.LAPSED)


@dataclass(frozen=True)
class Need:
    member: Member
    kind: str
    key: str
    stamp: str
    """The need is new again when this changes, and links made for it go stale."""
    text: str
    action: str
    url: str
    facts: Sequence[str] = ()
    since: datetime | None = None
    """When it arose, if that is recorded."""
    tap: Side | Challenge | Attendance | None = None
    """What one button confirms or accepts."""
    is_news: bool = False
    """It asks for nothing, so it can be cleared by hand."""
    is_urgent: bool = False
    is_mailed: bool = True
    """Whether a mail is sent when it arises."""
    is_listed: bool = True

    @property
    def button(self) -> str:
        if self.tap is None:
            return _("Clear") if self.is_news else ""
        if isinstance(self.tap, Attendance):
            return _("I'm coming")
        return _("Confirm") if isinstance(self.tap, Side) else _("Accept")


class Survey:
    """One look at a campaign, for all of its members or for one."""

    def __init__(self, campaign: Campaign, only: Member | None = None) -> None:
        self.campaign, self.now = campaign, clock.now()
        self.members = {
            each.user_id: each for each in ([only] if only else campaign.members.active())
        }
        self.gangs = list(campaign.gangs.filter(player__in=self.members, retired=False))
        notices = only.notices.all() if only else Notice.objects.filter(member__campaign=campaign)
        self.notices = {(notice.member_id, notice.key): notice for notice in notices}
        self.wake_at: datetime | None = None
        """The next moment at which time alone changes what is needed."""

    def player_of(self, gang: Gang) -> Member:
        return self.members[gang.player_id or 0]

    @property
    def arbitrators(self) -> list[Member]:
        return [each for each in self.members.values() if each.role == Member.Role.ARBITRATOR]

    def has_come(self, moment: datetime) -> bool:
        """If it has not, the sweep must look again then."""
        if moment > self.now:
            self.wake_at = min(moment, self.wake_at or moment)
        return moment <= self.now

    @cached_property
    def waiting(self) -> list[Battle]:
        return waiting(self.campaign)

    @cached_property
    def sent_at(self) -> dict[int, datetime]:
        """When each waiting report reached its present version."""
        steps = Step.objects.filter(battle__in=self.waiting, version=F("battle__version"))
        return dict(steps.order_by().values_list("battle").annotate(Min("at")))

    @cached_property
    def challenges(self) -> list[Challenge]:
        """The open ones, this Cycle's byes, and those whose end may still be news."""
        live = [n.key for n in self.notices.values() if n.state != Notice.State.ENDED]
        known = [key.partition(":")[2] for key in live if key.startswith("challenge:")]
        recent = Q(cycle=self.campaign.cycle, state__in=(State.BYE, *CALLED_OFF))
        wanted = Q(state__in=Challenge.OPEN) | recent | Q(pk__in=known, state__in=CALLED_OFF)
        found = challenges_of(self.campaign).filter(wanted)
        return [each for each in found if self.campaign.is_under_way or each.state == State.LAPSED]

    @cached_property
    def places(self) -> dict[str, str]:
        return maps.place_names(self.campaign)

    def at_stake(self, stake: str) -> list[str]:
        place = self.places.get(stake) if stake else None
        return [_("At stake: %(place)s.") % {"place": place}] if place else []
