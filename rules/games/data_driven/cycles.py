"""What is paid as a Cycle opens and closes, and the form that a gang fills in for the close.

The form's answers are tallies, named by their Cycle, because a close waits for that Cycle's
reports while the next one is already being played.
"""

from collections import Counter
from collections.abc import Mapping

from rules.data.tables import on_offer
from rules.engine import named_fighters
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import APART, FIGHTER, LINKED, HoldingState, tally
from rules.games.data_driven import boons, contests, grants
from rules.games.data_driven.clauses import Action
from rules.games.data_driven.content import phase_of, rules_of
from rules.games.data_driven.facts import ASCENDANT, GangFacts, allegiance_of, set_mark

TURNING = ("closing", "opening")
FILLED, CLOSED, OWED = "form", "closed", "owed-actions"


def _choice(resolution: Resolution, source: boons.Source, cycle: int) -> str:
    stands = rules_of(resolution).choices_stand
    return tally("takes", source.key if stands else f"{source.key}:{cycle}")


def _doing(action: Action, cycle: int) -> str:
    return tally("action", f"{action.slug}:{cycle}")


def _refusal(ransom: HoldingState) -> str:
    return tally("refuses", ransom.key)


def is_refused(resolution: Resolution, ransom: HoldingState) -> bool:
    return bool(resolution[str(ransom.gang)][_refusal(ransom)])


def actions(facts: GangFacts) -> list[Action]:
    return [action for action in on_offer(facts.rules.actions) if facts.holds(action.when)]


def ransoms(resolution: Resolution, gang: str) -> list[HoldingState]:
    return resolution.world.marks(gang, grants.RANSOM)


def has_form(facts: GangFacts) -> bool:
    has_choice = any(source.alternatives(*TURNING) for source in boons.sources(facts))
    return bool(actions(facts) or has_choice or ransoms(facts.resolution, facts.gang))


def is_owed_actions(facts: GangFacts) -> bool:
    """The last Cycle closed before the gang gave its actions."""
    last = facts.resolution.cycle - 1
    return bool(facts.resolution[facts.gang][tally(OWED, last)] and actions(facts))


def _too_many_actions(facts: GangFacts, cycle: int) -> str:
    """Only a linked gang's fighters are known, and only once a reading has named them."""
    world, gang = facts.resolution.world, facts.resolution[facts.gang]
    if not (gang[LINKED] and world.held(gang.key, FIGHTER)):
        return ""
    given = sum(gang[_doing(each, cycle)] for each in actions(facts) if each.takes_fighter)
    if given <= (fit := len(named_fighters.fit(world, gang.key))):
        return ""
    return f"{gang.name} have more actions ({given}) than fit fighters ({fit})."


def _ask_actions(context: OrderContext, cycle: int) -> None:
    resolution, gang = context.resolution, context.gang
    for action in actions(GangFacts(resolution, gang)):
        key, before = action.slug, min(action.most, resolution[gang][_doing(action, cycle)])
        if action.most == 1:
            count = int(context.ask.flag(key, action.label, bool(before), hint=action.hint))
        else:
            count = context.ask.number(
                key, action.label, before, most=action.most, hint=action.hint
            )
        resolution.set_counter(gang, _doing(action, cycle), count)
    if excess := _too_many_actions(GangFacts(resolution, gang), cycle):
        context.rule(f"{excess} If the roster has changed, have it read again first.")
    resolution.set_counter(gang, tally(FILLED, cycle), 1)


def fill_in(context: OrderContext) -> None:
    """Nothing is paid before the close, and until then the form can be filled in again."""
    resolution, gang, cycle = context.resolution, context.gang, context.order.cycle
    facts = GangFacts(resolution, gang)
    context.need(phase_of(resolution), "No Cycle is open.")
    if resolution[gang][tally(CLOSED, cycle)]:
        # The order waited behind a report while its Cycle closed.
        _act_late(context, cycle)
        return
    context.need(has_form(facts), "This gang has nothing to decide for the end of the Cycle.")
    _ask_actions(context, cycle)
    plans = [
        f"{action.name} ×{count}"
        for action in actions(facts)
        if (count := resolution[gang][_doing(action, cycle)])
    ]
    for source in boons.sources(facts):
        name = _choice(resolution, source, cycle)
        chosen = source.ask_which(context.ask, TURNING, resolution[gang][name])
        resolution.set_counter(gang, name, chosen)
        plans += [f"the boon of {source.name}"] if chosen else []
    for ransom in ransoms(resolution, gang):
        label, hint = f"{ransom.name}: pay it?", f"If not: {otherwise(ransom)}"
        was_paying = not is_refused(resolution, ransom)
        pays = context.ask.flag(f"pay.{ransom.key}", label, was_paying, hint=hint)
        resolution.set_counter(gang, _refusal(ransom), not pays)
        plans.append(f"{ransom.name}, {'paid' if pays else 'refused'}")
    resolution.note(gang, f"As Cycle {cycle} closes: {'; '.join(plans) or 'its income alone'}.")


def fill_in_late(context: OrderContext) -> None:
    context.need(phase_of(context.resolution), "No Cycle is open.")
    _act_late(context, context.order.cycle - 1)


def _act_late(context: OrderContext, cycle: int) -> None:
    is_owed = context.resolution[context.gang][tally(OWED, cycle)]
    context.need(is_owed, "No actions are left over from a Cycle that has closed.")
    context.resolution.adjust(context.gang, tally(OWED, cycle), -1, "")
    _ask_actions(context, cycle)
    context.resolution.note(context.gang, f"The actions of Cycle {cycle}, given after its close.")
    grants.pay_all(_acted(GangFacts(context.resolution, context.gang), cycle))


def _acted(facts: GangFacts, cycle: int) -> list[grants.Due]:
    gang = facts.resolution[facts.gang]
    return [
        each
        for action in actions(facts)
        for each in grants.due(
            facts, action.grants, action.name, action.slug, gang[_doing(action, cycle)]
        )
    ]


def income(facts: GangFacts, at: str, chosen_in: int) -> list[grants.Due]:
    resolution, phase = facts.resolution, phase_of(facts.resolution)
    found = [
        each
        for source in (boons.sources(facts) if phase and phase.pays_boons else ())
        for each in source.due(at, resolution[facts.gang][_choice(resolution, source, chosen_in)])
    ]
    return found + grants.payments(facts, at)


def open_cycle(resolution: Resolution, new_phase: bool) -> None:
    for gang in sorted(key for key, gang in resolution.world.gangs.items() if not gang.retired):
        facts = GangFacts(resolution, gang, {"new_phase": new_phase})
        grants.pay_all(income(facts, "opening", resolution.cycle - 1))
    contests.set_order(resolution)


def close_cycle(
    resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
) -> None:
    """A Cycle that was reopened pays nobody twice."""
    cycle = resolution.cycle
    gangs = [gang for gang in sorted(gained) if not resolution[gang][tally(CLOSED, cycle)]]
    ascendant = _ascendant(resolution, gained)
    for gang in gangs:
        facts = GangFacts(resolution, gang)
        resolution.adjust(gang, tally(CLOSED, cycle), 1, "")
        if actions(facts) and not resolution[gang][tally(FILLED, cycle)]:
            resolution.adjust(gang, tally(OWED, cycle), 1, "")
        set_mark(resolution, gang, ASCENDANT, ascendant)
        _lapse(resolution, gang, coming != resolution.phase)
        if excess := _too_many_actions(facts, cycle):
            # Which of them to drop is not for the rules to guess.
            resolution.flags.append(f"{excess} All were paid.")
        grants.pay_all(_acted(facts, cycle))
        grants.pay_all(income(facts, "closing", cycle))
    owing = [ransom for gang in gangs for ransom in ransoms(resolution, gang)]
    for ransom in (each for each in owing if each.count("cycle") <= cycle):
        _settle(resolution, ransom)


def _ascendant(resolution: Resolution, gained: Mapping[str, Mapping[str, int]]) -> str:
    """The side that won the most battles in the Cycle, if one did."""
    rules, wins = rules_of(resolution), Counter[str]()
    for gang, gains in gained.items():
        side = rules.allegiance.get(allegiance_of(rules, resolution[gang]))
        if side and side.is_side and gains.get("wins", 0) > 0:
            wins[side.slug] += gains["wins"]
    best = [slug for slug in wins if wins[slug] == max(wins.values())]
    if len(best) != 1:
        return ""
    if rules.standings.has_ascendancy:
        resolution.note(None, f"{rules.allegiance[best[0]].name} is ascendant.")
    return best[0]


def _lapse(resolution: Resolution, gang: str, phase_ends: bool) -> None:
    for counter in rules_of(resolution).counters:
        if counter.lapses == "cycle" or (counter.lapses == "phase" and phase_ends):
            own = resolution[gang][counter.slug] - resolution[gang][APART + counter.slug]
            resolution.adjust(gang, counter.slug, -max(0, own), "not spent in time")


def otherwise(ransom: HoldingState) -> str:
    return ransom.text("otherwise") or "The captive is lost."


def _settle(resolution: Resolution, ransom: HoldingState) -> None:
    gang, captor = str(ransom.gang), ransom.text("to")
    counter, amount = ransom.text("counter"), ransom.count("amount")
    spare = resolution[gang].spendable(counter) - (resolution.rules.floor(counter) or 0)
    if is_refused(resolution, ransom) or spare < amount:
        why = "refused" if is_refused(resolution, ransom) else "more than the gang has"
        resolution.remove(ransom, f"{why}. {otherwise(ransom)}")
        return
    resolution.remove(ransom, "paid")
    resolution.adjust(gang, counter, -amount, "a ransom")
    if captor in resolution.world.gangs:
        resolution.adjust(captor, counter, amount, f"a ransom from {resolution[gang].name}")
