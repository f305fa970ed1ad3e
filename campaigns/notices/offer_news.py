"""Who is told of a bounty, a mission or an award. A secret mission is told to its own player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from campaigns.models import Campaign, Member
from campaigns.permissions import Viewer, job_viewer
from campaigns.queries import offers as queries
from campaigns.queries.offers import OPEN, SECRET, Posted
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force
from rules.engine.state import OFFER
from rules.offers import AWARD, BOUNTY, EVENT, MISSION


@dataclass(frozen=True)
class News:
    member: Member
    about: Posted
    text: str
    since: datetime | None = None
    """News with a date goes stale. A gang's own mission is listed for as long as it is open."""

    @property
    def facts(self) -> list[str]:
        reward = _("Reward: %(reward)s.") % {"reward": self.about.reward}
        if self.about.offer.kind == EVENT:
            reward = _("For every gang: %(reward)s.") % {"reward": self.about.reward}
        return [*filter(None, [self.about.terms, self.about.reward and reward])]


def news_for(
    campaign: Campaign, members: Sequence[Member], gangs: Sequence[Gang]
) -> Iterator[News]:
    """`gangs` are those that these members play."""
    if not campaign.has_offers:
        return
    by_user = {member.user_id: member for member in members}
    for each in queries.secret_missions(job_viewer(campaign)):
        if each.state == SECRET and each.gang and each.gang in gangs:
            text = _("%(gang)s have a secret mission: %(name)s.")
            yield News(by_user[each.gang.player_id or 0], each, text % _names(each))
    postings = batches_in_force(campaign.pk).filter(group__startswith=f"{OFFER}-")
    batches = {batch.group: batch for batch in postings}
    players = {gang.player_id for gang in gangs}
    for each in queries.posted(Viewer(campaign)):
        if batch := batches.get(each.offer.key):
            for member in (m for m in members if m.user_id != batch.actor_id):
                if news := _news(member, each, batch, member.user_id in players, campaign.cycle):
                    yield news


def _names(about: Posted) -> dict[str, object]:
    return {"gang": about.gang, "name": about}


def _news(member: Member, about: Posted, batch: Batch, is_playing: bool, cycle: int) -> News | None:
    kind, is_open = about.offer.kind, about.state == OPEN
    is_own = about.gang is not None and about.gang.player_id == member.user_id
    if kind == MISSION and is_open and is_own:
        return News(member, about, _("%(gang)s have a mission: %(name)s.") % _names(about))
    if kind == BOUNTY and is_open and is_playing:
        text = _("%(name)s.")
    elif kind == EVENT and is_playing and about.offer.first == cycle:
        text = _("An event has begun: %(name)s.")
    elif kind == AWARD and is_own:
        text = _("%(gang)s have won an award: %(name)s.")
    elif kind == MISSION and is_open and _hears_of_reveal(member, about, batch):
        text = _("%(gang)s have revealed their mission: %(name)s.")
    else:
        return None
    return News(member, about, text % _names(about), batch.at)


def _hears_of_reveal(member: Member, about: Posted, batch: Batch) -> bool:
    """An arbitrator may have to pay it, if its battle is already reported."""
    by_its_player = about.gang is not None and about.gang.player_id == batch.actor_id
    is_reveal = batch.title.startswith(queries.REVEALED)
    return member.role == Member.Role.ARBITRATOR and by_its_player and is_reveal
