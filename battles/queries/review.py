"""What an arbitrator needs to see: each pending report's flags, and the state of the campaign."""

from collections.abc import Collection, Sequence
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
from battles.queries.stored_queue.outcomes import Brief
from campaigns.models import Issue, Message
from campaigns.permissions import Viewer
from campaigns.queries import calendar, events
from campaigns.queries.newsletter import next_issue
from gangs.compiled import compiled
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force
from rules.engine.state import TERRITORY

PAGE_SIZE = 10


@dataclass(frozen=True)
class Review:
    battle: Battle
    brief: Brief
    flags: list[str]
    """Worth a second look."""
    duplicate_of: int | None
    refusal: str
    """Why this person cannot approve it now."""
    digest: str

    @property
    def remarks(self) -> list[str]:
        """Taken on trust, and routine."""
        battle = self.battle
        remarks = [gettext("Declared a rematch")] if self.duplicate_of and battle.rematch else []
        if self.brief.has_typed_dice:
            remarks.append(gettext("Dice typed in from the table"))
        if self.brief.has_stated_rating:
            remarks.append(gettext("Rating entered by hand"))
        if battle.cycle.closed_at:
            remarks.append(gettext("Late: counts in %(cycle)s") % {"cycle": battle.cycle})
        if queue.report_of(battle).across_zones:
            remarks.append(gettext("Across Zones"))
        return remarks


@dataclass(frozen=True)
class FullReview(Review):
    pending: PendingReport
    """As this person may see it."""


def review(viewer: Viewer, reports: Sequence[PendingReport]) -> list[FullReview]:
    duplicate_ids = (
        duplicates(viewer.campaign, [pending.battle for pending in reports]) if reports else {}
    )
    found = []
    for pending in (seen_pending(viewer, each) for each in reports):
        battle, duplicate_id = pending.battle, duplicate_ids.get(pending.battle.pk)
        flags = flags_on(viewer, battle, pending.brief, duplicate_id)
        refusal = _refusal(viewer, battle, pending.obstacle)
        # Only whoever can approve needs the digest, and it is slow to make.
        digest = pending.digest if viewer.arbitrates else ""
        found.append(
            FullReview(battle, pending.brief, flags, duplicate_id, refusal, digest, pending)
        )
    return found


def flags_on(viewer: Viewer, battle: Battle, brief: Brief, duplicate_id: int | None) -> list[str]:
    flags = [
        gettext("Disputed by %(gang)s: %(dispute)s") % {"gang": s.gang, "dispute": s.dispute}
        for s in battle.sides.all()
        if s.dispute
    ]
    if battle.reworked and not viewer.in_fog:
        flags.append(battle.reworked)
    flags += [gettext("No longer works. %(problem)s") % {"problem": p} for p in brief.problems]
    flags += brief.flags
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


def flagged_among(viewer: Viewer, resolved: queue.Queue, ids: Collection[int]) -> set[int]:
    battles = resolved.battles(ids)
    duplicate_ids = duplicates(viewer.campaign, battles)
    briefs = {pk: resolved.outcomes[pk].summary.brief for pk in ids}
    return {
        each.pk
        for each in battles
        if flags_on(viewer, each, briefs[each.pk], duplicate_ids.get(each.pk))
    }


def _refusal(viewer: Viewer, battle: Battle, obstacle: str, waiting: Sequence[Battle] = ()) -> str:
    refusal = obstacle or holdups.awaiting_draw(viewer.campaign, battle, waiting)
    if refusal or viewer.may_approve(battle.gangs, battle.unconfirmed):
        return refusal
    return gettext("You fought in this battle, so your opponent must confirm it first.")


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
    flags = {
        battle.pk: flags_on(
            viewer, battle, resolved.outcomes[battle.pk].summary.brief, duplicate_ids.get(battle.pk)
        )
        for battle in {*page, *ready}
    }

    def in_brief(battle: Battle) -> Review:
        """From the stored summary, so that nothing is unpacked."""
        summary, pk = resolved.outcomes[battle.pk].summary, battle.pk
        behind = resolved.battles(resolved.behind(pk))
        obstacle = queue.obstacle_to(battle, behind, summary.brief.problems)
        refusal = _refusal(viewer, battle, obstacle, battles)
        return Review(
            battle, summary.brief, flags[pk], duplicate_ids.get(pk), refusal, summary.digest
        )

    happenings = events.active_events(campaign)
    resolution = events.new_resolution(campaign, resolved.whole_world(everyone), happenings)
    today = calendar.today(campaign)
    return DashboardState(
        page=page,
        reviews=[*map(in_brief, page)],
        ready={battle.pk: resolved.outcomes[battle.pk].summary.digest for battle in ready},
        ready_but_flagged=sum(bool(flags[battle.pk]) for battle in ready),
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
