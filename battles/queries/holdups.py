"""What a campaign is waiting for, and the rulings that only its arbitrator can make about that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import battles
from battles.queries.challenges import draw_of
from campaigns.models import Campaign
from campaigns.queries import calendar, seals
from campaigns.queries.events import conditions
from campaigns.services.members import has_arbitrator
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force, world_of
from rules.data.schema import Counter
from rules.engine.resolution import Resolution


def resolution_in(campaign: Campaign, cycle: int) -> Resolution:
    """Every gang as approved, under that Cycle's phase and events."""
    world = world_of(campaign.pk, campaign.gangs.all())
    return Resolution(campaign.rules, world, "", events=conditions(campaign, cycle), cycle=cycle)


def held_up(campaign: Campaign, waiting: Sequence[Battle]) -> tuple[str, Battle] | None:
    """What waits for the queue, in words, and the first report that it waits for."""
    if campaign.status == Campaign.Status.FINISHED:
        if not waiting or seals.sealed_rows(campaign):
            return None
        first, text = waiting[0], _("The result is not final until this report is settled:")
    else:
        earlier = [battle for battle in waiting if battle.cycle.number < campaign.cycle]
        is_new_phase = campaign.phase != campaign.phase_of(campaign.cycle - 1)
        if not (earlier and (is_new_phase or calendar.is_drawn(campaign, campaign.cycle))):
            return None
        if campaign.cycle_set.get(number=campaign.cycle).set_going:
            return None
        first, text = earlier[0], _("%(cycle)s cannot begin until this report is settled:")
        text %= {"cycle": campaign.cycle_name(campaign.cycle)}
    return f"{text} {first} ({first.status_label.lower()}).", first


def awaiting_draw(campaign: Campaign, battle: Battle, queue: Sequence[Battle] = ()) -> str:
    """A game fought before its Cycle's draw waits for it, so that it can count as the drawn one.

    Only a report that is ahead of it holds it, since one behind it may be waiting for it in turn.
    """
    cycle = battle.cycle
    if battle.is_drawn or not calendar.is_drawn(campaign, cycle.number):
        return ""
    is_final = cycle.number == campaign.cycle and bool(
        campaign.phase and not campaign.phase.numbered
    )
    if cycle.set_going and not is_final:
        return ""
    ahead = (each for each in queue or battles.waiting(campaign) if each.order < battle.order)
    if first := next((b for b in ahead if b.cycle.number < cycle.number), None):
        text = _(
            "This waits for the draw of %(cycle)s, which waits for an earlier report: %(first)s."
        )
        if cycle.set_going:
            text = _("An earlier report may change who fights the %(cycle)s: %(first)s.")
        return text % {"cycle": cycle, "first": first}
    for final in finals(campaign) if is_final else ():
        if set(final.gangs[:2]) == set(battle.gangs) != set(final.named) and has_arbitrator(
            campaign
        ):
            return _("These gangs now lead. An arbitrator must name them Top Dogs for it to count.")
    return ""


def overtaken(campaign: Campaign, cycle: int) -> Battle | None:
    """The waiting report that a late one of this Cycle goes ahead of, as it may alter its draw."""
    if not any(calendar.is_drawn(campaign, n + 1) for n in range(cycle, campaign.cycle)):
        return None
    later = (b for b in battles.waiting(campaign) if b.cycle.number > cycle and not b.is_drawn)
    return next((b for b in later if calendar.is_drawn(campaign, b.cycle.number)), None)


@dataclass(frozen=True)
class Final:
    """One Zone's deciding battle, while it is still to be fought."""

    zone: str
    gangs: list[Gang]
    """All that could be named, in the rules' order."""
    named: list[Gang]
    passed_over: list[Gang]
    """Those whom the rules now put ahead of one that is named."""
    claim: Counter


def finals(campaign: Campaign) -> list[Final]:
    if campaign.phase is None or campaign.phase.numbered:
        return []
    if not campaign.cycle_set.get(number=campaign.cycle).set_going:
        return []
    gangs = {gang.key: gang for gang in campaign.gangs.all()}
    zones = dict(campaign.zones.values_list("key", "name"))
    reported = draw_of(campaign, campaign.cycle).exclude(battle=None)
    fighting = {gang.key for table in reported for gang in table.gangs}
    return [
        Final(
            zones.get(each.zone, ""),
            [gangs[key] for key in each.gangs],
            [gangs[key] for key in each.named],
            [gangs[key] for key in each.passed_over],
            campaign.rules.counter[each.claim],
        )
        for each in campaign.game_format.finals(resolution_in(campaign, campaign.cycle))
        if fighting.isdisjoint(each.gangs)
    ]


def ended_too_early(campaign: Campaign) -> calendar.EarlyEnd | None:
    """The last phase ended early, on a result that has since been undone or corrected."""
    last = campaign.phase_of(campaign.cycle - 1)
    if not (campaign.is_under_way and last and last.ends_early and last != campaign.phase):
        return None
    if (end := calendar.early_end(campaign, campaign.cycle - 1)) is None:
        return None
    before = campaign.batches.filter(pk__lt=end.entry)
    corrected = Q(group__in=before.filter(kind=Batch.Kind.BATTLE).values("group"))
    changed = campaign.batches.filter(Q(undoes__in=before) | corrected, pk__gt=end.entry)
    if not changed.exclude(kind=Batch.Kind.AFTERMATH).exists():
        return None
    is_over = campaign.game_format.phase_is_over(resolution_in(campaign, campaign.cycle - 1))
    return None if is_over else end


def turning_entries(campaign: Campaign) -> list[Batch]:
    """What was entered because this Cycle opened, newest first."""
    kinds = Batch.Kind.OPENING, Batch.Kind.EVENT
    turning = Q(kind__in=kinds, cycle=campaign.cycle)
    turning |= Q(kind=Batch.Kind.CLOSING, cycle=campaign.cycle - 1)
    return list(batches_in_force(campaign.pk).filter(turning).order_by("-pk"))


@dataclass
class Ending:
    """A campaign's result as a page shows it. Nothing is read until it is asked for."""

    campaign: Campaign

    @cached_property
    def seal(self) -> seals.Seal | None:
        return seals.seal_of(self.campaign)

    @cached_property
    def corrections(self) -> list[Batch]:
        return seals.corrections(self.campaign, self.seal) if self.seal else []

    @cached_property
    def left_out(self) -> list[Batch]:
        return seals.left_out(self.campaign, self.seal) if self.seal else []


def rulings_asked(campaign: Campaign, waiting: Sequence[Battle]) -> Iterator[tuple[str, str, str]]:
    """The key, stamp and text of a notice for each of these that needs an arbitrator."""
    if (held := held_up(campaign, waiting)) and held[1].stage == Battle.Stage.RETURNED:
        yield "held-up", str(held[1].pk), held[0]
    for final in finals(campaign):
        if final.passed_over or len(final.named) < 2:
            stamp = " ".join(gang.key for gang in final.gangs[:2])
            yield f"final:{final.zone}", stamp, _("Check who the Top Dogs are, and name them.")
    if end := ended_too_early(campaign):
        yield "early-end", str(end.entry), _("A phase ended on a result that no longer stands.")
    if late := Ending(campaign).left_out:
        text = _("A report came too late for the result. You decide whether it counts.")
        yield "late", str(late[-1].pk), text
