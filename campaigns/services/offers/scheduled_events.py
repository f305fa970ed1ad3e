"""Events that wait, unseen, for their Cycle to open."""

from typing import cast

from django.utils.translation import gettext

from campaigns.locking import levying, writes
from campaigns.permissions import Viewer
from campaigns.queries import offers as queries
from campaigns.queries.calendar import require_unfinished
from campaigns.services import bylines, events
from campaigns.services.offers import terms
from campaigns.services.offers.posting import LONGEST_HOLDING, Reward, post
from gangs.models import Batch
from rules.data.tables import require_on_offer
from rules.errors import Invalid
from rules.offers import Reserved


@writes
def schedule_event(
    viewer: Viewer,
    cycle: int,
    event: str = "",
    name: str = "",
    text: str = "",
    reward: Reward = None,
    token: str = "",
) -> str:
    """One of the rules' events, or one in the arbitrator's words, which pays every gang."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    require_unfinished(campaign)
    if (key := terms.begin(campaign, token)) is None:
        return terms.key_of(token)
    first = terms.cycle(campaign, cycle, campaign.cycle + 1, "cycle")
    reward = terms.reward(campaign, reward, least=-terms.LARGEST_REWARD)
    if event:
        if not campaign.rules.events:
            raise Invalid(gettext("This campaign has no such event."), "event")
        require_on_offer(campaign.rules.events, event, "event")
        if name or text or reward:
            raise Invalid(gettext("Choose an event or write your own, but not both."), "event")
        if campaign.secrets.filter(event=event, first=first).exists():
            raise Invalid(gettext("It is already scheduled for then."), "event")
        name, text = campaign.rules.event[event].name[:LONGEST_HOLDING], ""
    else:
        name, text = terms.name(name), terms.words(text)
    campaign.secrets.create(
        key=key, name=name, text=text, reward=reward, event=event, first=first, last=first
    )
    bylines.sign(viewer, bylines.key(bylines.SECRET, key))
    return key


def begin_due(viewer: Viewer, after: int) -> bool:
    """Begin those scheduled since that Cycle. Say whether one takes the place of the roll.

    Their rows stay, so that a Cycle which is taken back and opened again has them again.
    """
    campaign, replaces_roll = viewer.campaign, False
    if not campaign.has_offers:
        return False
    for due in campaign.secrets.filter(gang=None, first__gt=after, first__lte=campaign.cycle):
        if (event := campaign.rules.event.get(due.event)) is not None:
            events.begin_event(viewer, campaign.cycle_set.get(number=campaign.cycle), event.slug)
            replaces_roll = True
        elif not campaign.holdings.filter(key=due.key, in_play=True).exists():
            due.first = due.last = campaign.cycle
            gangs = list(campaign.gangs.filter(retired=False, arbitrated=False).order_by("pk"))
            # A Cycle may turn with nobody watching, so a levy must not break a waiting report.
            reserved = cast(Reserved, levying.send(campaign)[0][1])
            title = f"Event: {due.name}"
            post(viewer, queries.offer_of(due), title, Batch.Kind.EVENT, gangs, reserved)
    return replaces_roll
