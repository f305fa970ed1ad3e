"""An evening's results, entered and approved together or not at all."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries import queue
from battles.queries.battles import for_report, pairing
from battles.queries.challenges import arranged
from battles.queries.corrections.casualties import still_open
from battles.queries.preview import Ahead, Preview, ReportInput, preview
from battles.queries.stored_queue import store
from battles.services import approval, reporting
from campaigns.locking import RefusalKeepingDice, writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.services import cycles
from campaigns.services.bookkeeping import refusal_in
from gangs.models import Roll
from rules.engine.resolution import digest
from rules.errors import Conflict, Invalid, Refusal

MOST_ROWS = 6
"""Results and approvals in one transaction, which must not keep other writers waiting."""


@dataclass(frozen=True)
class Row:
    report: ReportInput
    rematch: bool = False
    writings: Mapping[str, str] = field(default_factory=dict)


class RowRefused(Invalid):
    def __init__(self, row: int, refusal: Refusal) -> None:
        super().__init__(refusal.message, refusal.field)
        self.row = row


@contextmanager
def about_row(row: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise RowRefused(row, refusal) from None


class Evening:
    """Previews results one after another, each on what those before it would leave."""

    def __init__(self, viewer: Viewer, approving: Collection[int] = ()) -> None:
        """The waiting reports with the ids in `approving` are approved before any result."""
        self.viewer, self.campaign = viewer, viewer.campaign
        self.gangs = list(for_report(self.campaign.pk).order_by("name"))
        self.queue = queue.resolve_queue(self.campaign, self.gangs)
        self.approving = [pk for pk in self.queue.outcomes if pk in approving]
        self.ahead = Ahead(self.queue.world)
        self._held_by_own: set[str] = set()

    @property
    def digest(self) -> str:
        """Changes whenever entering the evening would do something else."""
        waiting = [self.queue.outcomes[pk].summary.digest for pk in self.approving]
        return " ".join([*waiting, digest([each.resolution for each in self.ahead.previews])])

    def preview(self, report: ReportInput) -> Preview:
        return preview(self.campaign, report, None, self.gangs, self.ahead)

    def is_own(self, report: ReportInput) -> bool:
        return any(self.viewer.plays(side.gang) for side in report.sides)

    def same_game(self, shown: Preview) -> str:
        """The report or the earlier result that this one may repeat, in words."""
        if shown.same_game and not shown.challenge:
            return str(shown.same_game)
        is_twice = any(_gist(each) == _gist(shown) for each in self.ahead.previews)
        return _("it is in these results twice") if is_twice else ""

    def take(self, row: Row, shown: Preview) -> None:
        """Refuse it, or let the later results follow it."""
        if not row.rematch and (same := self.same_game(shown)):
            text = _("This game seems to be reported already: %(same_game)s.")
            raise Conflict(text % {"same_game": same}, "rematch")
        if refusal := refusal_in(shown.resolution):
            raise refusal
        reporting.check_keys(row.report, shown.resolution)
        agreed = shown.challenge.stake if shown.challenge else ""
        reporting.check_stake(self.viewer, row.report, shown, agreed)
        touches = _touches(shown)
        if self.is_own(row.report):
            self._held_by_own |= touches
        else:
            self._require_clear(touches, shown.overtaken)
        world = self.ahead.world.updated(shown.resolution.world)
        self.ahead = Ahead(world, [*self.ahead.previews, shown])

    def _require_clear(self, touches: set[str], overtaken: Battle | None) -> None:
        if touches & self._held_by_own:
            raise Conflict(_("It follows a battle of your own, which must wait for its opponent."))
        for pk, outcome in self.queue.outcomes.items():
            if overtaken and pk == overtaken.pk:
                return
            if pk not in self.approving and outcome.summary.touches & touches:
                text = _("An earlier report must be settled first: %(battle)s.")
                raise Conflict(text % {"battle": self.queue.battles([pk])[0]})


def _touches(shown: Preview) -> set[str]:
    """Its gangs, any others that it has an effect on, and its stake."""
    gangs = [each.gang for each in (*shown.report.sides, *shown.resolution.effects)]
    return {*filter(None, [*gangs, shown.report.stake])}


def _gist(shown: Preview) -> tuple[object, ...]:
    report = shown.report
    return (
        report.scenario,
        report.stake,
        shown.played_on,
        {(s.gang, s.result) for s in report.sides},
    )


def require_few(count: int) -> None:
    if count > MOST_ROWS:
        text = _("Enter at most %(most)s results at a time, and then the rest.")
        raise Invalid(text % {"most": MOST_ROWS}, "results")


def sent_with(campaign: Campaign, token: str) -> list[Battle]:
    rows = campaign.battles.filter(token__startswith=f"{token}.")
    return list(rows.order_by("order")) if token else []


def _state(campaign: Campaign) -> str:
    """Whatever a preview rests on changes one of these."""
    parts = (
        campaign.snapshot_id,
        calendar.today(campaign),
        campaign.batches.aggregate(last=Max("pk"))["last"],
        campaign.battles.aggregate(last=Max("order"))["last"],
        [(each.battle_id, each.summary.digest) for each in store.current(campaign)],
        [(each.pk, each.state, each.stake, each.scenario) for each in arranged(campaign)],
    )
    return repr(parts)


def _check(viewer: Viewer, rows: Sequence[Row], approving: Collection[int]) -> Evening:
    evening = Evening(viewer, approving)
    for place, row in enumerate(rows):
        with about_row(place):
            evening.take(row, evening.preview(row.report))
    return evening


def enter(
    viewer: Viewer,
    rows: Sequence[Row],
    approving: Collection[int] = (),
    token: str = "",
    shown: str | None = None,
) -> list[Battle]:
    """With the digest of what was `shown`, enter only that. Returns the rows' battles."""
    viewer.require_arbitrator()
    require_few(len(rows) + len(approving))
    # Checked before the lock is taken, to keep the transaction short. Only the lock may refuse.
    checked = {}
    with suppress(Refusal):
        state = _state(viewer.campaign)
        checked[state] = _check(viewer, rows, approving)
    return _enter(viewer, rows, approving, token, shown, checked)


@writes
def _enter(
    viewer: Viewer,
    rows: Sequence[Row],
    approving: Collection[int],
    token: str,
    shown: str | None,
    checked: Mapping[str, Evening],
) -> list[Battle]:
    viewer.require_arbitrator()
    if earlier := sent_with(viewer.campaign, token):
        return earlier
    cycles.catch_up(viewer)
    if viewer.campaign.unsettled:
        approval.settle(viewer)
    evening = checked.get(_state(viewer.campaign)) or _check(viewer, rows, approving)
    if shown is not None and shown != evening.digest:
        text = _("Nothing is entered yet. Check what follows, and send it again.")
        raise Conflict(text, "digest")
    dice = _KeptDice(evening, rows)
    with transaction.atomic():
        try:
            return _enter_all(viewer, evening, rows, token, dice)
        except Refusal as error:
            refusal, rolled = error, dice.rolled()
            transaction.set_rollback(True)
    Roll.objects.bulk_create(rolled)
    viewer.campaign.refresh_from_db()
    raise RefusalKeepingDice(refusal)


class _KeptDice:
    """Only the dice, or a draw, can refuse a result that was previewed.

    No battle is then left to hold its dice, so they wait under its gangs' keys for the next try.
    """

    def __init__(self, evening: Evening, rows: Sequence[Row]) -> None:
        self.rolls = evening.campaign.rolls
        self.last = self.rolls.aggregate(last=Max("pk"))["last"] or 0
        self.scopes = {b.key: b.key for b in evening.queue.battles(evening.approving)}
        pairings = []
        for row, shown in zip(rows, evening.ahead.previews, strict=True):
            pairings.append(gangs := pairing(side.gang for side in row.report.sides))
            key = shown.report.key
            self.scopes[key] = key if shown.existing else f"kept:{gangs}:{pairings.count(gangs)}"

    def hand_to(self, key: str) -> None:
        self.rolls.filter(scope=self.scopes[key]).update(scope=key)

    def rolled(self) -> list[Roll]:
        rolls = list(self.rolls.filter(pk__gt=self.last, scope__in=self.scopes, origin="server"))
        for roll in rolls:
            roll.pk, roll.scope = None, self.scopes[roll.scope]
        return rolls


def _enter_all(
    viewer: Viewer, evening: Evening, rows: Sequence[Row], token: str, dice: _KeptDice
) -> list[Battle]:
    battles: list[Battle] = []
    touched = {
        key for pk in evening.approving for key in evening.queue.outcomes[pk].summary.touches
    }
    for waiting in evening.queue.battles(evening.approving):
        if refusal := approval.try_to_approve(viewer, waiting.pk, None):
            raise Conflict(f"{waiting}. {refusal.message}")
    for place, (row, shown) in enumerate(zip(rows, evening.ahead.previews, strict=True)):
        with about_row(place):
            dice.hand_to(shown.report.key)
            is_rematch = row.rematch or any(
                {s.gang for s in each.report.sides} == {s.gang for s in shown.report.sides}
                for each in evening.ahead.previews[:place]
            )
            # One that follows another was previewed without that one's dice.
            fresh = preview(viewer.campaign, row.report) if touched & _touches(shown) else shown
            touched |= _touches(shown)
            battle = reporting.add_to_queue(
                viewer, row.report, fresh, row.writings, token and f"{token}.{place}", is_rematch
            )
            is_own = evening.is_own(row.report)
            if not is_own and (refusal := approval.try_to_approve(viewer, battle.pk, None)):
                raise refusal
            _leave_to_players(viewer.campaign, battle, row, shown)
            battles.append(battle)
    approval.settle(viewer)
    return battles


def _leave_to_players(campaign: Campaign, battle: Battle, row: Row, shown: Preview) -> None:
    for side in row.report.sides:
        is_open = still_open(campaign, shown.resolution, side.gang.key)
        owes = Side.Owes.CASUALTIES if is_open else Side.Owes.STORY
        battle.sides.filter(gang=side.gang).update(owes=owes)
