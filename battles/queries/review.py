"""What an arbitrator needs to see: each pending report's flags, and the state of the campaign."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from battles.models import Battle, Challenge, Side
from battles.queries import holdups, queue
from battles.queries.battles import duplicates, idle_gangs
from battles.queries.challenges import arranged
from battles.queries.corrections.planning import requests
from battles.queries.fog import seen_pending
from battles.queries.queue import PendingReport
from campaigns.models import Issue, Message
from campaigns.permissions import Viewer
from campaigns.queries import calendar, events
from campaigns.queries.newsletter import next_issue
from gangs.compiled import compiled
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force
from rules.engine.effects import Adjust
from rules.engine.state import TERRITORY

PAGE_SIZE = 10


@dataclass(frozen=True)
class Review:
    pending: PendingReport
    flags: list[str]
    """Worth a second look."""
    remarks: list[str]
    """Taken on trust, and routine."""
    duplicate_of: int | None
    refusal: str
    """Why this person cannot approve it now."""

    @property
    def battle(self) -> Battle:
        return self.pending.battle

    @property
    def hides_stake(self) -> bool:
        """What the report does cannot be shown until its stake is turned over."""
        stakes = self.battle.campaign.game_format.stakes
        return stakes.is_face_down(self.pending.resolution, self.battle.stake)


def review(viewer: Viewer, reports: Sequence[PendingReport]) -> list[Review]:
    duplicate_ids = (
        duplicates(viewer.campaign, [pending.battle for pending in reports]) if reports else {}
    )
    return [_review(viewer, pending, duplicate_ids.get(pending.battle.pk)) for pending in reports]


def _flags(
    viewer: Viewer, battle: Battle, duplicate_id: int | None, from_rules: Sequence[str] = ()
) -> list[str]:
    flags = [
        gettext("Disputed by %(gang)s: %(dispute)s") % {"gang": s.gang, "dispute": s.dispute}
        for s in battle.sides.all()
        if s.dispute
    ]
    if battle.reworked and not viewer.in_fog:
        flags.append(battle.reworked)
    flags += from_rules
    if duplicate_id and not battle.rematch:
        flags.append(
            gettext("Looks like a duplicate: these gangs have another report for that day.")
        )
    number = battle.cycle.number
    if battle.cycle.wound_up and viewer.campaign.phase_of(number) != viewer.campaign.phase_of(
        number + 1
    ):
        flags.append(
            gettext(
                "Its phase has ended. What followed that, such as Downtime's recoveries and "
                "ransoms, did not count this battle: correct its gangs by hand if need be."
            )
        )
    return flags


def _review(viewer: Viewer, pending: PendingReport, duplicate_id: int | None) -> Review:
    battle, pending = pending.battle, seen_pending(viewer, pending)
    from_rules = [
        gettext("No longer works. %(problem)s") % {"problem": problem}
        for problem in pending.problems
    ]
    from_rules += [flag for step in pending.steps for flag in step.flags]
    flags = _flags(viewer, battle, duplicate_id, from_rules)
    rolls = [roll for step in pending.steps for roll in step.dice_source.rolls]
    changes = [effect for step in pending.steps for effect in step.effects]
    remarks = [gettext("Declared a rematch")] if duplicate_id and battle.rematch else []
    if any(roll.thrown and roll.thrown.origin == "table" for roll in rolls):
        remarks.append(gettext("Dice typed in from the table"))
    if any(isinstance(effect, Adjust) and effect.counter == "rating" for effect in changes):
        remarks.append(gettext("Rating entered by hand"))
    if battle.cycle.closed_at:
        remarks.append(gettext("Late: counts in %(cycle)s") % {"cycle": battle.cycle})
    if queue.report_of(battle).across_zones:
        remarks.append(gettext("Across Zones"))
    refusal = pending.obstacle or holdups.awaiting_draw(viewer.campaign, battle)
    if not viewer.may_approve(battle.gangs, battle.unconfirmed):
        refusal = refusal or gettext(
            "You fought in this battle, so your opponent must confirm it first."
        )
    return Review(pending, flags, remarks, duplicate_id, refusal)


@dataclass(frozen=True)
class DashboardState:
    page: Page[Battle]
    """Of the queue, in order."""
    reviews: list[Review]
    """Of the reports on that page."""
    ready: dict[int, str]
    """The digests of all that are confirmed, and approvable one after another."""
    ready_but_flagged: int
    gangs: list[Gang]
    idle: list[Gang]
    owing: list[Side]
    asking: list[Side]
    """For an approved battle to be corrected."""
    happenings: list[events.ActiveEvent]
    returned: list[Battle]
    undecided: list[Gang]
    unfought: list[Challenge]
    """Drawn for this Cycle, or agreed for a day that has passed."""
    retired_holders: list[Gang]
    """Retired, yet holding what the others could be fighting over."""
    flagged: list[Batch]
    issue: Issue
    failed_mail: list[Message]
    jobs_are_late: bool

    @property
    def owing_by_gang(self) -> list[Side]:
        """Each gang once, with the first report that it has to confirm."""
        first: dict[int, Side] = {}
        for side in self.owing:
            first.setdefault(side.gang_id, side)
        return list(first.values())


def _ready(resolved: queue.Queue, battles: Sequence[Battle]) -> list[Battle]:
    ready, held_up = [], set[str]()
    for battle in battles:
        summary = resolved.outcomes[battle.pk].summary
        is_clear = not (summary.has_problems or summary.needs_dice or summary.touches & held_up)
        is_clear = is_clear and not holdups.awaiting_draw(resolved.campaign, battle, battles)
        if is_clear and battle.status == "confirmed":
            ready.append(battle)
        else:
            held_up |= summary.touches
    return ready


@compiled
def _by_name(campaign: int) -> QuerySet[Gang]:
    """Each says whether it `asks` for a correction, which saves most dashboards a query."""
    asking = Side.objects.filter(gang=OuterRef("pk")).exclude(correction_asked="")
    gangs: QuerySet[Gang] = (
        Gang.objects.filter(campaign=campaign).order_by("name").annotate(asks=Exists(asking))
    )
    return gangs


@compiled
def _flagged_since(campaign: int, cycle: int) -> QuerySet[Batch]:
    unseen = batches_in_force(campaign).filter(cycle__gte=cycle, battle=None, order__battle=None)
    return unseen.exclude(flags=[]).order_by("-pk")[:20]


@compiled
def _failed_mail(campaign: int) -> QuerySet[Message]:
    return Message.objects.filter(campaign=campaign).exclude(error="").defer("text", "html")[:20]


def dashboard_state(viewer: Viewer, page_number: str | None = None) -> DashboardState:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    everyone = _by_name(campaign)
    gangs = [gang for gang in everyone if not gang.retired]
    resolved = queue.resolve_queue(campaign, everyone)
    battles = resolved.battles(resolved.outcomes)
    page, ready = Paginator(battles, PAGE_SIZE).get_page(page_number), _ready(resolved, battles)
    duplicate_ids = duplicates(campaign, battles) if battles else {}
    reviews = [
        _review(viewer, pending, duplicate_ids.get(pending.battle.pk))
        for pending in resolved.load([battle.pk for battle in page])
    ]
    happenings = events.active_events(campaign)
    resolution = events.new_resolution(campaign, resolved.world, happenings)
    today = calendar.today(campaign)
    return DashboardState(
        page=page,
        reviews=reviews,
        ready={battle.pk: resolved.outcomes[battle.pk].summary.digest for battle in ready},
        ready_but_flagged=sum(
            resolved.outcomes[battle.pk].summary.has_flags
            or bool(_flags(viewer, battle, duplicate_ids.get(battle.pk)))
            for battle in ready
        ),
        gangs=gangs,
        idle=idle_gangs(campaign, gangs),
        owing=[
            side
            for battle in battles
            for side in battle.sides.all()
            if side.word == Side.Word.NONE and battle.stage == Battle.Stage.PENDING
        ],
        asking=list(requests(campaign)) if any(vars(g)["asks"] for g in everyone) else [],
        happenings=happenings,
        returned=[battle for battle in battles if battle.stage == Battle.Stage.RETURNED],
        undecided=[g for g in gangs if campaign.game_format.pressing_orders(resolution, g.key)],
        unfought=[c for c in arranged(campaign) if c.is_drawn or (c.play_on and c.play_on < today)],
        retired_holders=[
            gang
            for gang in everyone
            if gang.retired and campaign.game_format.stakes.is_expected(resolution, "")
            if any(
                map(
                    campaign.game_format.stakes.is_stakeable,
                    resolution.world.held(gang.key, TERRITORY),
                )
            )
        ],
        flagged=_flagged_since(campaign, campaign.cycle - 1),
        issue=next_issue(campaign),
        failed_mail=_failed_mail(campaign),
        jobs_are_late=calendar.jobs_are_late(campaign),
    )
