"""What an arbitrator needs to see: each pending report's flags, and the state of the campaign."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from battles.models import Battle, Side
from battles.queries import holdups, queue
from battles.queries.battles import duplicates, idle_gangs
from battles.queries.challenges import arranged
from battles.queries.corrections.planning import requests
from battles.queries.fog import seen_pending
from battles.queries.queue import PendingReport
from battles.queries.resolving import report_of
from battles.queries.stored_queue.outcomes import Brief
from campaigns.models import Campaign, Message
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
    def way_on(self) -> str:
        """The refusal, or what to do about it where a flag already gives it."""
        if self.refusal not in self.brief.problems:
            return self.refusal
        return gettext(
            "It no longer works, as flagged above. Cancel any order that fails, or else amend the "
            "report, send it back or reject it."
        )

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
        if report_of(battle).across_zones:
            remarks.append(gettext("Across Zones"))
        return remarks


@dataclass(frozen=True)
class FullReview(Review):
    pending: PendingReport
    """As this person may see it."""


def review(viewer: Viewer, reports: Sequence[PendingReport]) -> list[FullReview]:
    duplicate_ids = duplicates(viewer.campaign, [pending.battle for pending in reports])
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
    if battle.cycle.wound_up and viewer.campaign.status == Campaign.Status.FINISHED:
        flags.append(
            gettext(
                "The campaign is over. Approved, this goes in its gangs' books, and an arbitrator "
                "then decides whether the result counts it."
            )
        )
    elif battle.cycle.wound_up and viewer.campaign.phase_of(number) != viewer.campaign.phase_of(
        number + 1
    ):
        flags.append(
            gettext(
                "Its phase has ended. What followed that, such as any prizes or recoveries, did "
                "not count this battle: correct its gangs by hand if need be."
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


def _ready(resolved: queue.Queue, battles: Sequence[Battle]) -> list[Battle]:
    """All that are confirmed, and can be approved one after another."""
    ready, held_up = [], set[str]()
    for battle in battles:
        summary = resolved.outcomes[battle.pk].summary
        is_clear = not (summary.brief.problems or summary.needs_dice or summary.touches & held_up)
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


class DashboardState:
    def __init__(self, viewer: Viewer, page_number: str | None = None) -> None:
        viewer.require_arbitrator()
        campaign, game_format = viewer.campaign, viewer.campaign.game_format
        everyone, today = _by_name(campaign), calendar.today(campaign)
        resolved = queue.resolve_queue(campaign, everyone)
        self._read_queue(viewer, resolved, page_number)
        self.gangs = [gang for gang in everyone if not gang.retired]
        self.idle = idle_gangs(campaign, self.gangs)
        self.asking_for_correction = (
            list(requests(campaign)) if any(vars(g)["asks"] for g in everyone) else []
        )
        self.happenings = events.active_events(campaign)
        now = events.new_resolution(campaign, resolved.whole_world(everyone), self.happenings)
        self.undecided = [g for g in self.gangs if game_format.pressing_orders(now, g.key)]
        self.unfought = [
            c for c in arranged(campaign) if c.is_drawn or (c.play_on and c.play_on < today)
        ]
        # They hold what the others could be fighting over.
        self.retired_holders = [
            gang
            for gang in everyone
            if gang.retired and game_format.stakes.is_expected(now, "")
            if any(map(game_format.stakes.is_stakeable, now.world.held(gang.key, TERRITORY)))
        ]
        self.flagged = _flagged_since(campaign, campaign.cycle - 1)
        self.issue = next_issue(campaign)
        self.failed_mail = _failed_mail(campaign)
        self.jobs_are_late = calendar.jobs_are_late(campaign)

    def _read_queue(self, viewer: Viewer, resolved: queue.Queue, page_number: str | None) -> None:
        """From the stored summaries, so that nothing is unpacked."""
        battles = self.queue = resolved.battles(resolved.outcomes)
        self.page = Paginator(battles, PAGE_SIZE).get_page(page_number)
        summaries = {pk: outcome.summary for pk, outcome in resolved.outcomes.items()}
        duplicate_ids, ready = duplicates(viewer.campaign, battles), _ready(resolved, battles)
        flags = {
            each.pk: flags_on(viewer, each, summaries[each.pk].brief, duplicate_ids.get(each.pk))
            for each in {*self.page, *ready}
        }

        def in_brief(battle: Battle) -> Review:
            pk, summary = battle.pk, summaries[battle.pk]
            behind = resolved.battles(resolved.behind(pk))
            obstacle = queue.obstacle_to(battle, behind, summary.brief.problems)
            refusal = _refusal(viewer, battle, obstacle, battles)
            return Review(
                battle, summary.brief, flags[pk], duplicate_ids.get(pk), refusal, summary.digest
            )

        self.reviews = [*map(in_brief, self.page)]
        self.ready = {battle.pk: summaries[battle.pk].digest for battle in ready}
        self.ready_but_flagged = sum(bool(flags[battle.pk]) for battle in ready)
        self.returned = [battle for battle in battles if battle.stage == Battle.Stage.RETURNED]
        # Each gang with a player once, with the first report that it has to confirm.
        self.owing: dict[int, Side] = {}
        for side in (side for battle in battles for side in battle.all_sides):
            is_asked = side.gang.player_id and side.word == Side.Word.NONE
            if is_asked and side.battle.stage == Battle.Stage.PENDING:
                self.owing.setdefault(side.gang_id, side)
