"""Pending reports, in order on top of the approved state, read from their stored outcomes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice
from typing import cast

from django.db.models import QuerySet
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from battles.models import Battle, Order
from battles.queries.battles import by_id
from battles.queries.stored_queue import store
from battles.queries.stored_queue.outcomes import (
    NEUTRAL,
    Outcome,
    ResolvedReport,
    assemble,
    share_of,
    work_out,
)
from campaigns.models import Campaign
from gangs.compiled import compiled
from gangs.models import Gang
from gangs.queries import world_of
from rules import offers
from rules.engine.state import World


def ended_turn_message() -> str:
    return _("It is dated in a turn that is over. Withdraw or reject it, and report it again.")


def obstacle_to(battle: Battle, behind: Sequence[Battle], problems: Sequence[str]) -> str:
    """Why a waiting report cannot be approved now, whoever asks."""
    if battle.stage == Battle.Stage.RETURNED:
        return _("It was sent back, and waits for its players.")
    if battle.cycle.closed_at and battle.campaign.game_format.turns:
        return ended_turn_message()
    if behind:
        return _("An earlier report must be settled first: %(battle)s.") % {"battle": behind[0]}
    return next(iter(problems), "")


@dataclass(frozen=True)
class PendingReport(ResolvedReport):
    behind: Sequence[Battle]
    """Earlier reports that share a gang or a territory, and must be settled first."""

    @property
    def obstacle(self) -> str:
        return obstacle_to(self.battle, self.behind, self.brief.problems)


@compiled
def _orders_by_id(campaign: int, ids: list[int]) -> QuerySet[Order]:
    return Order.objects.filter(campaign=campaign, pk__in=ids)


class Queue:
    """Rows are loaded and outcomes unpacked only when asked for, so a long queue costs little."""

    def __init__(
        self,
        campaign: Campaign,
        outcomes: Iterable[Outcome],
        about: Collection[Gang] | None = None,
        battles: Iterable[Battle] = (),
    ) -> None:
        self.campaign, self._about = campaign, about
        self.outcomes = {outcome.battle_id: outcome for outcome in outcomes}
        """The whole queue in brief, in order, by the reports' ids."""
        self._battles = {battle.pk: battle for battle in battles}
        self._pending: dict[int, PendingReport] = {}

    @cached_property
    def approved(self) -> World:
        keys = {key for outcome in self.outcomes.values() for key in outcome.gangs}
        gangs = self.campaign.gangs.filter(key__in=keys) if self._about is None else self._about
        return world_of(self.campaign.pk, gangs)

    @cached_property
    def world(self) -> World:
        """Provisional: as it would be were every pending report approved."""
        gangs = self.approved.gangs if self._about is None else [g.key for g in self._about]
        return _provisional(self.approved, list(self.outcomes.values()), gangs)

    def whole_world(self, everyone: Collection[Gang]) -> World:
        """As `world`, for all of the campaign's gangs. Only those that it leaves alone are read."""
        outcomes = list(self.outcomes.values())
        changed = {owner for outcome in outcomes for owner in outcome.summary.changed}
        approved = world_of(self.campaign.pk, [g for g in everyone if g.key not in changed])
        return _provisional(approved, outcomes, [gang.key for gang in everyone])

    def report(self, battle_id: int) -> PendingReport:
        return self.load([battle_id])[0]

    def outcomes_of(self, gang: Gang) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if gang.key in outcome.gangs]

    def of(self, gang: Gang) -> list[PendingReport]:
        return self.load([outcome.battle_id for outcome in self.outcomes_of(gang)])

    def last_report(self, gang: Gang) -> Battle | None:
        own = self.outcomes_of(gang)
        return self.battles([own[-1].battle_id])[0] if own else None

    def world_for(self, gang: Gang) -> World:
        """What the gang's next order would act on."""
        own = self.outcomes_of(gang)
        return own[-1].after if own else self.approved

    def reserved(self) -> offers.Reserved:
        reports = self.load(list(self.outcomes))
        return offers.reserved_by(e for each in reports for s in each.working for e in s.effects)

    def earlier(self, battle_id: int) -> list[Outcome]:
        return list(self.outcomes.values())[: list(self.outcomes).index(battle_id)]

    def behind(self, battle_id: int) -> list[int]:
        touches = self.outcomes[battle_id].summary.touches
        return [o.battle_id for o in self.earlier(battle_id) if o.summary.touches & touches]

    def resting_on(self, battle_id: int) -> list[int]:
        """The later reports that cannot be approved before this one is settled."""
        touches = self.outcomes[battle_id].summary.touches
        later = list(self.outcomes.values())[len(self.earlier(battle_id)) + 1 :]
        return [outcome.battle_id for outcome in later if outcome.summary.touches & touches]

    def losses_after(self, battle_id: int, gang: Gang) -> list[str]:
        """What the gang loses in later reports, which a change to this one may have caused."""
        later = dropwhile(lambda each: each.battle_id != battle_id, self.outcomes_of(gang))
        briefs = (each.summary.brief for each in islice(later, 1, None))
        return [loss for brief in briefs for loss in brief.losses.get(gang.key, ())]

    def take(self, battles: Iterable[Battle]) -> None:
        """The caller has read these, so they need not be read again."""
        self._battles |= {battle.pk: battle for battle in battles}

    def battles(self, ids: Collection[int]) -> list[Battle]:
        if missing := set(ids) - self._battles.keys():
            self._battles |= by_id(self.campaign, missing)
        return [self._battles[pk] for pk in ids]

    def load(self, ids: Collection[int]) -> list[PendingReport]:
        """These reports in full, in the same few queries however many they are."""
        new = [pk for pk in ids if pk not in self._pending]
        battles = self.battles(new)
        wanted = [order for pk in new for order in self.outcomes[pk].detail.orders]
        orders = {order.pk: order for order in _orders_by_id(self.campaign, wanted)}
        for battle in battles:
            worked = self.outcomes[battle.pk].unpack(battle, orders)
            self._pending[battle.pk] = self._pending_report(worked)
        return [self._pending[pk] for pk in ids]

    def afresh(self, battle_id: int) -> PendingReport:
        """Run the rules again on the report's rows and the books, whatever is stored for it."""
        [battle] = self.battles([battle_id])
        approved, gangs = world_of(self.campaign.pk, battle.gangs), battle.pairing.split()
        before = _provisional(approved, self.earlier(battle_id), gangs).around(gangs)
        return self._pending_report(work_out(self.campaign, battle, before))

    def _pending_report(self, worked: ResolvedReport) -> PendingReport:
        def behind() -> list[Battle]:
            if ids := self.behind(worked.battle.pk):
                # Whoever asks this of one report will ask it of the others that are loaded.
                self.battles({pk for other in self._pending for pk in self.behind(other)})
            return self.battles(ids)

        return PendingReport(**vars(worked), behind=cast(list[Battle], SimpleLazyObject(behind)))


def _provisional(approved: World, outcomes: Sequence[Outcome], gangs: Collection[str]) -> World:
    """The approved gangs, these, and any that these become tied to, as the outcomes leave them."""
    latest = {owner: outcome for outcome in outcomes for owner in outcome.summary.changed}

    def source(owner: str) -> World:
        return latest[owner].after if owner in latest else approved

    ties = {tie for key in gangs for tie in source(key).gangs[key].ties}
    return assemble({o: share_of(source(o), o) for o in {NEUTRAL, *approved.gangs, *gangs, *ties}})


def resolve_queue(
    campaign: Campaign,
    about: Collection[Gang] | None = None,
    battles: list[Battle] | None = None,
    ahead_of: Battle | None = None,
) -> Queue:
    """The queue, with the worlds of these gangs or of all that are in it.

    A caller that has read the waiting `battles` passes them, to save reading them again.
    """
    outcomes = [] if battles == [] else store.current(campaign, ahead_of)
    return Queue(campaign, outcomes, about, battles or ())
