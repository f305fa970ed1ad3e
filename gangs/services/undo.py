"""Undoing batches, and finding the later ones that stand in the way."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from gangs import queries
from gangs.models import Batch, Gang
from gangs.services import ledger
from rules import offers
from rules.data.schema import Ruleset
from rules.engine import effects
from rules.engine.effects import Adjust, Blocked, Change, Effect
from rules.engine.resolution import Resolution
from rules.engine.state import World
from rules.errors import Conflict
from rules.formats import breaches


@dataclass(frozen=True)
class UndoPlan:
    batches: list[Batch]
    """All that would be undone, newest first."""
    in_the_way: list[Batch]
    obstacle: str = ""
    possible: bool = True
    reasons: dict[Batch, str] = field(default_factory=dict)
    """Why each batch in the way must go too."""


class UndoBlocked(Conflict):
    def __init__(self, plan: UndoPlan) -> None:
        names = "; ".join(
            _("“%(title)s” (entry %(number)s)") % {"title": batch, "number": batch.pk}
            for batch in plan.in_the_way
        )
        advice = _("Adjust the figures by hand.")
        if plan.possible:
            advice = _("In the way: %(names)s. Undo those too, or adjust the figures by hand.")
            advice %= {"names": names}
        super().__init__(f"{plan.obstacle} {advice}")
        self.plan = plan


def plan(target: Batch) -> UndoPlan:
    campaign = target.campaign_id
    world = queries.world_of(campaign, Gang.objects.filter(campaign=campaign))
    since = queries.batches_in_force(campaign).filter(pk__gte=target.pk).prefetch_related("entries")
    later = {batch: [line.effect for line in batch.lines] for batch in since.order_by("-pk")}
    roots, obstacle, reasons = [target], "", {}
    while True:
        groups = {root.group for root in roots if root.heads_group}
        chosen = [batch for batch in later if batch in roots or batch.group in groups]
        if crossing := _across_a_switch(world, later, chosen):
            batch, gang = crossing
            reason = _("%(gang)s have changed between a summary and a roster.") % {"gang": gang}
            obstacle, reasons[batch] = obstacle or reason, reason
            if not batch.can_be_undone:
                return UndoPlan(chosen, roots[1:], reason, possible=False)
            roots.append(batch)
            continue
        failure = _rehearse(world, _inverses({batch: later[batch] for batch in chosen}))
        if failure is None:
            if (usurper := _usurper(world, later, chosen)) is None:
                return UndoPlan(chosen, roots[1:], obstacle, reasons=reasons)
            reasons[usurper] = breaches.RIVALRY
            obstacle = obstacle or reasons[usurper]
            roots.append(usurper)
            continue
        stuck, blocked = failure
        reason = _why(target.campaign.rules, world, blocked)
        obstacle = obstacle or reason
        culprits = (
            batch
            for batch, done in later.items()
            if batch.pk > stuck.pk and batch not in chosen and batch.can_be_undone
            if _obstructs(done, blocked.effect)
        )
        if (culprit := next(culprits, None)) is None:
            return UndoPlan(chosen, roots[1:], reason, possible=False)
        reasons[culprit] = reason
        roots.append(culprit)


def _why(rules: Ruleset, world: World, blocked: Blocked) -> str:
    """The ledger knows a counter only by its slug."""
    effect = blocked.effect
    if not (isinstance(effect, Adjust) and effect.counter in rules.counter):
        return blocked.message
    taken = offers.in_words(rules, {effect.counter: -effect.amount})
    message = _("%(gang)s can no longer spare the %(taken)s that would be taken back.")
    return message % {"gang": world.gangs[effect.gang].name, "taken": taken}


def _across_a_switch(
    world: World, later: dict[Batch, list[Effect]], chosen: list[Batch]
) -> tuple[Batch, str] | None:
    """A later batch that must be undone too, as its gang switched between summary and roster."""
    switched = {batch: effects.switched(done) for batch, done in later.items()}
    if not any(switched.values()):
        return None
    resting = {
        batch: {e.gang for e in done if e.gang and effects.rests_on_tracking(e, world)}
        for batch, done in later.items()
    }
    for staying in (batch for batch in later if batch not in chosen):
        for going in (batch for batch in chosen if batch.pk < staying.pk):
            if both := switched[staying] & resting[going] | switched[going] & resting[staying]:
                return staying, world.gangs[min(both)].name
    return None


def _usurper(world: World, later: dict[Batch, list[Effect]], chosen: list[Batch]) -> Batch | None:
    """The later batch that filled the place at a gang's head of one whom this undo brings back."""
    campaign = chosen[0].campaign
    if (rosters := campaign.game_format.rosters) is None:
        return None
    inverses = _inverses({batch: later[batch] for batch in chosen})
    inverse = [effect for each in inverses.values() for effect in each]
    after = Resolution(campaign.rules, effects.apply(world, inverse)[0], "")
    for gang in sorted({effect.gang for effect in inverse if effect.gang}):
        if rivals := breaches.rivals(rosters, world, after, gang):
            for batch, done in later.items():
                is_free = batch not in chosen and batch.can_be_undone
                if is_free and any(rosters.appoints(effect, rivals) for effect in done):
                    return batch
    return None


def _inverses(batches: dict[Batch, list[Effect]]) -> dict[Batch, list[Effect]]:
    """What undoes each of these, which come newest first.

    A holding that a battle moved and its corrections put back is left alone. The battle no longer
    has any part in it, and it may since have been claimed by another, or withdrawn.
    """
    found = {batch: effects.invert(done) for batch, done in batches.items()}
    corrected = {batch.group for batch in batches if batch.kind == Batch.Kind.CORRECTION}
    for group in corrected:
        own = [batch for batch in batches if batch.group == group]
        restored = effects.put_back(effect for batch in own for effect in found[batch])
        for batch in own:
            found[batch] = [
                each
                for each in found[batch]
                if not any(effects.is_about(each, k) for k in restored)
            ]
    return found


def _rehearse(world: World, inverses: dict[Batch, list[Effect]]) -> tuple[Batch, Blocked] | None:
    for batch, inverse in inverses.items():
        try:
            world, _lines = effects.apply(world, inverse)
        except Blocked as blocked:
            return batch, blocked
    return None


def _obstructs(done: list[Effect], failed: Change) -> bool:
    if isinstance(failed, Adjust):
        same = (e for e in done if isinstance(e, Adjust) and e.gang == failed.gang)
        return sum(e.amount for e in same if e.counter == failed.counter) < 0
    return any(effects.bears_on(effect, failed) for effect in done)


def undo(target: Batch, actor: User | None, reason: str, also: Collection[int]) -> list[Batch]:
    """Undo the target and return all that went with it. `also` must name each batch in the way."""
    if not target.can_be_undone:
        raise Conflict(_("This entry cannot be undone. Adjust the figures by hand instead."))
    if Batch.objects.filter(undoes=target).exists():
        return []
    steps = plan(target)
    if not steps.possible or any(batch.pk not in also for batch in steps.in_the_way):
        raise UndoBlocked(steps)
    done = {batch: [line.effect for line in batch.lines] for batch in steps.batches}
    for batch, undoing in _inverses(done).items():
        inverse = Batch(
            campaign_id=batch.campaign_id,
            source=f"undo:{batch.source}",
            group=batch.group,
            kind=Batch.Kind.UNDO,
            title=f"Undone: {batch}",
            reason=reason,
            actor=actor,
            cycle=batch.cycle,
            undoes=batch,
        )
        ledger.record(inverse, undoing)
    return steps.batches
