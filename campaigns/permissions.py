"""Who may do what. Pages, the API and services all ask a Viewer, and nothing else decides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Func, QuerySet, Subquery
from django.http import Http404
from django.utils.translation import gettext

from campaigns.models import Campaign, Member, Notice
from gangs.compiled import compiled
from gangs.models import Gang
from rules.errors import Forbidden


@dataclass(frozen=True)
class Viewer:
    """One person, or the background job, as seen by one campaign."""

    campaign: Campaign
    user: User | None = None
    member: Member | None = None
    is_job: bool = False
    locked: bool = False
    slip: str = ""
    """The pairing of a table whose slip they hold. It lets them report that, and no more."""

    @property
    def arbitrates(self) -> bool:
        return self.is_job or bool(self.member and self.member.role == Member.Role.ARBITRATOR)

    @property
    def can_see(self) -> bool:
        public = self.campaign.visibility == Campaign.Visibility.PUBLIC
        return public or self.is_job or self.member is not None

    @property
    def in_fog(self) -> bool:
        """They see only what is public, and what their own gangs know."""
        return self.campaign.is_fogged and not self.arbitrates

    @cached_property
    def own_gangs(self) -> list[Gang]:
        """Retired ones too."""
        return list(self.campaign.gangs.filter(player=self.member.user_id)) if self.member else []

    def knows(self, gang: Gang) -> bool:
        return not self.in_fog or self.plays(gang)

    def known(self, gangs: Iterable[Gang]) -> list[Gang]:
        return [*filter(self.knows, gangs)]

    def knows_pairing(self, pairing: str) -> bool:
        """A battle, fought or to come, is known to its own gangs."""
        return not self.in_fog or any(gang.key in pairing.split() for gang in self.own_gangs)

    def plays(self, gang: Gang) -> bool:
        return self.member is not None and gang.player_id == self.member.user_id

    def acts_for(self, gang: Gang) -> bool:
        return self.arbitrates or self.plays(gang)

    def reports_for(self, gang: Gang) -> bool:
        return self.acts_for(gang) or gang.key in self.slip.split()

    def answers_for(self, gang: Gang, fought: Sequence[Gang]) -> bool:
        """May confirm or dispute for it. In their own battle, arbitrators speak for no rival."""
        if any(map(self.plays, fought)) and gang.player_id is not None:
            return self.plays(gang)
        return self.arbitrates

    def may_approve(self, fought: Sequence[Gang], unconfirmed: Sequence[Gang]) -> bool:
        """Nobody approves their own battle until the other sides have confirmed it."""
        own = any(map(self.plays, fought))
        return self.arbitrates and (not own or all(map(self.plays, unconfirmed)))

    def require_member(self) -> Member:
        if self.member is None:
            raise Forbidden(gettext("Only members of this campaign can do that."))
        return self.member

    def require_arbitrator(self) -> None:
        if not self.arbitrates:
            raise Forbidden(gettext("Only an arbitrator of this campaign can do that."))

    def require_reporting(self, gangs: Sequence[Gang]) -> None:
        if not self.slip or sorted(gang.key for gang in gangs) != self.slip.split():
            self.require_acting_for(*gangs)

    def require_acting_for(self, *gangs: Gang) -> None:
        if not any(map(self.acts_for, gangs)):
            names = " or ".join(gang.name for gang in gangs)
            raise Forbidden(
                gettext("Only an arbitrator or the player of %(names)s can do that.")
                % {"names": names}
            )


def listed_notices(user: int) -> QuerySet[Notice]:
    own = Notice.objects.filter(member__user=user, member__standing=Member.Standing.ACTIVE)
    return own.filter(state=Notice.State.LISTED)


def membership(campaign: int, user: int) -> QuerySet[Member]:
    """With `inbox_count`, which every page's header shows."""
    count = listed_notices(user).order_by().values(count=Func("pk", function="COUNT"))
    own = Member.objects.active().filter(campaign=campaign, user=user)
    return own.annotate(inbox_count=Subquery(count))


_membership = compiled(membership)


def member_of(campaign: Campaign, user: User | None) -> Member | None:
    return next(iter(_membership(campaign, user.pk)), None) if user else None


def viewer_of(campaign: Campaign, visitor: User | AnonymousUser) -> Viewer:
    """A campaign that the visitor may not see does not exist for them."""
    user = visitor if visitor.is_authenticated else None
    viewer = Viewer(campaign, user, member_of(campaign, user))
    if not viewer.can_see:
        raise Http404
    return viewer


def job_viewer(campaign: Campaign) -> Viewer:
    return Viewer(campaign, is_job=True)
