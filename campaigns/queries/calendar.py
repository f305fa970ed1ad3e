"""When Cycles fall, and which campaigns have something due."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from campaigns.models import Campaign, Cycle, Issue, Message
from gangs import clock
from gangs.compiled import compiled
from rules.errors import Conflict, Invalid

Status = Campaign.Status

LATE = timedelta(minutes=5)


def today(campaign: Campaign) -> date:
    return campaign.day_of(clock.now())


@compiled
def _cycles(campaign: int) -> QuerySet[Cycle]:
    return Cycle.objects.filter(campaign=campaign)


def cycles_on(campaign: Campaign, day: date) -> list[Cycle]:
    """The Cycles open at some time on that day, in order. There are two when one turned."""
    cycles = _cycles(campaign)
    if not cycles:
        raise Conflict(
            gettext("The campaign has not started yet, so there is no battle to report.")
        )
    first, last = cycles[0], cycles[-1]
    if day < (began := campaign.day_of(first.opened_at)):
        raise Invalid(
            gettext("The campaign only began on %(began)s.") % {"began": f"{began:%d %B %Y}"},
            "played_on",
        )
    if last.closed_at and day > (ended := campaign.day_of(last.closed_at)):
        raise Invalid(
            gettext("The campaign ended on %(ended)s.") % {"ended": f"{ended:%d %B %Y}"},
            "played_on",
        )
    # `turfbook tick --now` can run a campaign ahead of the calendar.
    ahead = last.opened_at > clock.now() and (last.closed_at or campaign.turns_at)
    if day > (campaign.day_of(ahead) if ahead else today(campaign)):
        raise Invalid(gettext("That day has not come yet."), "played_on")
    begun = [cycle for cycle in cycles if campaign.day_of(cycle.opened_at) <= day]
    instant = timedelta(microseconds=1)
    earlier = [
        c for c in begun[:-1] if c.closed_at and campaign.day_of(c.closed_at - instant) >= day
    ]
    return [*earlier, begun[-1]]


@dataclass(frozen=True)
class Span:
    number: int
    opens: datetime
    closes: datetime | None


def spans(campaign: Campaign) -> list[Span]:
    """The Cycles so far, and those to come for as long as the clock can foretell them."""
    turn = None if campaign.paused_at else campaign.turns_at
    found = [Span(c.number, c.opened_at, c.closed_at or turn) for c in campaign.cycle_set.all()]
    for number in range(campaign.cycle + 1, len(campaign.schedule) + 1):
        if turn is None:
            break
        closes = (
            campaign.days_after(turn, campaign.cycle_days)
            if campaign.game_format.calendar.is_timed
            else None
        )
        found.append(Span(number, turn, closes))
        turn = closes
    return found


def is_drawn(campaign: Campaign, cycle: int) -> bool:
    """The Cycle's battles are set as it opens, so it cannot be played before that is entered."""
    phase, game_format = campaign.phase_of(cycle), campaign.game_format
    if phase is None or game_format.turns:
        return False
    return game_format.draws.every_cycle or not phase.numbered


@dataclass(frozen=True)
class EarlyEnd:
    entry: int
    dropped: int
    """The Cycles that its phase still had to run."""


def early_end(campaign: Campaign, cycle: int) -> EarlyEnd | None:
    """If that Cycle was closed because its phase was settled. The entry's source has the count."""
    closed_at = campaign.cycle_set.get(number=cycle).closed_at
    entries = campaign.batches.filter(source__regex=rf"^early-end:{cycle}:[0-9]{{1,3}}:")
    last = entries.filter(at=closed_at).order_by("pk").last() if closed_at else None
    return EarlyEnd(last.pk, int(last.source.split(":")[2])) if last else None


def swept() -> QuerySet[Campaign]:
    """All but those that the simulator is playing, or whose job has just failed."""
    return Campaign.objects.filter(on_clock=True).exclude(job_retry_at__gt=clock.now())


def _timed(besides: Q | None = None) -> QuerySet[Campaign]:
    now = clock.now()
    held = Issue.objects.filter(campaign=OuterRef("pk"), held=True)
    turning = Q(turns_at__lte=now, status__in=[Status.SETUP, Status.RUNNING])
    writing = Q(newsletter_at__lte=now) & ~Q(status=Status.PAUSED) & ~Exists(held)
    return swept().filter(turning | writing | (besides or Q()))


def due_campaigns() -> QuerySet[Campaign]:
    mailing = Issue.objects.filter(mailed_to__isnull=False).values("campaign")
    return _timed(besides=Q(unsettled=True) | Q(pk__in=mailing))


@compiled
def _next_mail(campaign: int) -> QuerySet[Message, tuple[datetime]]:
    """A post may rightly be late: it waits for the one before it, and for Discord."""
    mail = Message.objects.filter(campaign=campaign, state="waiting", webhook=None)
    return mail.order_by("due_at").values_list("due_at")[:1]


def jobs_are_late(campaign: Campaign) -> bool:
    """Something that was due minutes ago is still undone, so no worker can be running."""
    with clock.at(then := clock.now() - LATE):
        is_past = any(at and at <= then for at in (campaign.turns_at, campaign.newsletter_at))
        if is_past and _timed().filter(pk=campaign.pk).exists():
            return True
    return any(due < then for (due,) in _next_mail(campaign))


def require_unfinished(campaign: Campaign) -> None:
    if campaign.status == Status.FINISHED:
        raise Conflict(gettext("This campaign is over."))
