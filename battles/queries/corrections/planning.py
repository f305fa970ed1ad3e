"""What correcting an approved battle would enter, and the later entries that rest on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.preview import Preview
from campaigns.models import Campaign
from campaigns.queries.events import conditions
from gangs.models import Batch
from gangs.queries import batches_in_force, world_of
from gangs.services import undo
from rules.engine import effects
from rules.engine.merging import Clash, Later, Merge
from rules.engine.resolution import Problem, Resolution, digest
from rules.engine.state import World
from rules.formats.breaches import breaches, demote_returning

Choice = Literal["", "keep", "undo"]
"""What to do with later entries that rest on the mistake."""

Kind = Batch.Kind
CHOSEN = (Kind.ORDER, Kind.ADJUSTMENT, Kind.IMPORT)


@dataclass(frozen=True)
class Plan:
    difference: Resolution
    clashes: list[tuple[Batch, Clash]]
    undoing: list[Batch] | None
    """All that would go with the clashing entries, newest first. None if that cannot be done."""

    @property
    def digest(self) -> str:
        return f"{digest([self.difference])}-{'-'.join(str(b.pk) for b in self.undoing or ())}"

    def why_undecided(self, choice: Choice) -> str:
        if self.clashes and not choice:
            return _("Say whether to keep what was done since, or to undo it.")
        if self.clashes and choice == "undo" and self.undoing is None:
            return _("What was done since cannot be undone. Keep it instead.")
        return ""

    @property
    def clashes_in_words(self) -> str:
        named = (
            _("%(what)s See “%(title)s” (entry %(number)s).")
            % {"what": clash.what, "title": batch, "number": batch.pk}
            for batch, clash in self.clashes
        )
        return " ".join(named)


def requests(campaign: Campaign) -> QuerySet[Side]:
    """The sides that are waiting for a correction."""
    asking = Side.objects.filter(battle__campaign=campaign, battle__stage=Battle.Stage.APPROVED)
    return asking.exclude(correction_asked="").select_related("gang", "battle")


def new_problems(shown: Preview) -> list[Problem]:
    """Those that the battle already had are no reason to refuse its correction."""
    assert shown.previous is not None
    return [each for each in shown.resolution.problems if each not in shown.previous.problems]


def plan(battle: Battle, shown: Preview, choice: Choice = "") -> Plan:
    campaign = battle.campaign
    world = world_of(campaign.pk, campaign.gangs.all())
    since = batches_in_force(campaign.pk).filter(pk__gt=battle.batch_id)
    # Its own earlier corrections are part of the version that this one replaces.
    later = _as_later(since.exclude(kind=Kind.CORRECTION, group=battle.key))
    by_number = {batch.pk: batch for batch in later}
    kept, clashes = _merge(battle, shown, world, list(later.values()))
    named = [(by_number[clash.entry], clash) for clash in clashes]
    difference, going = kept, set[Batch]()
    while clashes:
        roots = [by_number[clash.entry] for clash in clashes]
        plans = [undo.plan(root) for root in roots if root.can_be_undone]
        if len(plans) < len(roots) or not all(each.possible for each in plans):
            return Plan(kept, named, None)
        going |= {batch for each in plans for batch in each.batches}
        undone = [
            e for batch in later if batch in going for e in effects.invert(later[batch].effects)
        ]
        try:
            earlier = effects.apply(world, undone)[0]
        except effects.Blocked:
            return Plan(kept, named, None)
        staying = [entry for batch, entry in later.items() if batch not in going]
        difference, clashes = _merge(battle, shown, earlier, staying)
    return Plan(difference if choice == "undo" else kept, named, [b for b in later if b in going])


def _as_later(batches: QuerySet[Batch]) -> dict[Batch, Later]:
    return {
        batch: Later(batch.pk, [line.effect for line in batch.lines], batch.kind in CHOSEN)
        for batch in batches.prefetch_related("entries").order_by("-pk")
    }


def _missed_payments(battle: Battle, before: World, after: World) -> list[str]:
    """What a change to the battle would have meant for its Cycle, which may since have closed."""
    campaign, cycle = battle.campaign, battle.cycle.number
    then = Resolution(campaign.rules, before, "", events=conditions(campaign, cycle), cycle=cycle)
    return campaign.game_format.missed_payments(then, after)


def undo_warnings(
    campaign: Campaign, battle: Battle | None, undone: Sequence[Batch]
) -> Iterator[str]:
    """Payments that a void misses, and roster limits that it breaks. `undone` is newest first."""
    if not undone:
        return
    world = world_of(campaign.pk, campaign.gangs.all())
    inverse = [e for batch in undone for e in effects.invert([each.effect for each in batch.lines])]
    try:
        after = Resolution(campaign.rules, effects.apply(world, inverse)[0], "")
    except effects.Blocked:  # Then the undo is refused.
        return
    if battle:
        yield from _missed_payments(battle, world, after.world)
    since = batches_in_force(campaign.pk).filter(pk__gt=undone[-1].pk, kind__in=CHOSEN)
    later = _as_later(since.exclude(pk__in=[batch.pk for batch in undone]))
    advice = _("You can let that stand, or also undo “%(title)s” (entry %(number)s) from the log.")
    for breach in breaches(campaign.game_format.rosters, world, after, list(later.values())):
        cause = next((batch for batch in later if batch.pk == breach.entry), None)
        way_on = advice % {"title": cause, "number": cause.pk} if cause else ""
        yield f"{breach.what} {way_on}".rstrip()


def _merge(
    battle: Battle, shown: Preview, world: World, later: list[Later]
) -> tuple[Resolution, list[Clash]]:
    assert shown.previous is not None
    campaign, new = battle.campaign, shown.resolution
    key = f"{battle.key}-v{battle.version + 1}"
    difference = Resolution(campaign.rules, world, key, cycle=campaign.cycle)
    clashes = Merge(difference, shown.previous, new, later).run()
    for gang in sorted({effect.gang for effect in difference.effects if effect.gang}):
        clashes += demote_returning(campaign.game_format.rosters, world, difference, gang, later)
        campaign.game_format.after_change(difference, gang)
    difference.dice_source, difference.unrolled = new.dice_source, new.unrolled
    difference.flags = [flag for flag in new.flags if flag not in shown.previous.flags]
    for breach in breaches(campaign.game_format.rosters, world, difference, later):
        difference.flags.append(breach.what)
        if breach.entry:
            clashes.append(Clash(breach.entry, breach.what, "Nobody has to leave."))
    difference.flags += _missed_payments(battle, world, difference.world)
    return difference, clashes
