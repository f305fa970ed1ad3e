"""What a unit can be told to do with its turn. An order's subject is the block where it is done."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rules.data.tables import on_offer
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY, joined
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.content import BANK, FIXER, GUN_SHOP, PARK, STREET, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.orders.plans import AGGRESSIVE, ATTACK, NEUTRAL, RUN, STANCES, STEAL
from rules.games.city_blocks.roster import people

Unit = list[HoldingState]
Details = dict[str, Any]
LARGEST_SUM = 1_000_000
OUTNUMBERED = "Mercenaries may not outnumber your own people in a block."


@dataclass(frozen=True)
class Action:
    title: str
    text: str
    at: tuple[str, ...] = ()
    """The kinds of block where it can be done. None named means all."""
    travels: bool = True
    stance: str = NEUTRAL
    picks_stance: bool = True
    alone: bool = False
    """One figure is enough."""
    details: Callable[[OrderContext, str, Unit], Details] | None = None
    """Asks what else the order needs, and returns it as the plan's fields."""
    shrinks: bool = True
    """It still makes sense when some of its unit are given other orders."""


def _run(context: OrderContext, block: str, unit: Unit) -> Details:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    trade, found = rules_of(resolution).trade, Details()
    plans.withdraw(resolution, plans.of(resolution, gang, RUN, block=block))
    context.need(len(unit) >= trade.staff, f"It takes {trade.staff} to run a block's businesses.")
    kinds = [premises.kind(resolution, each) for each in premises.opened(resolution, gang, block)]
    cost, hint = sum(kind.advert_cost for kind in kinds), "It is then easier to find."
    if cost and ask.flag("advertise", f"Advertise, for ${cost}?", hint=hint):
        found |= {"advertise": 1, "cost": cost}
    if any(kind.role == "mall" for kind in kinds):
        steps = range(0, trade.tax + 1, trade.tax_step)
        options = {str(n): f"Keep back {n}%" if n else f"Pay all {trade.tax}%" for n in steps}
        found["withheld"] = int(ask.choice("withheld", "The mall's tax", options))
    if any(row.then == "volunteer" for kind in kinds for row in kind.events):
        options = {"join": "They join the gang", "teach": "They teach one of the staff"}
        found["volunteer"] = ask.choice("volunteer", "If a volunteer comes", options, minor=True)
    if any(each.count("repairs") for each in premises.owned(resolution, gang, block)):
        hint = "Otherwise it goes on repairs."
        label = "Keep what the looted businesses earn, and let them close?"
        found["abandon"] = int(ask.flag("abandon", label, hint=hint))
    return found


def _search(context: OrderContext, block: str, unit: Unit) -> Details:
    cost, hint = rules_of(context.resolution).fixer.snitch, "The arbitrator says how much it helps."
    hired = context.ask.flag("snitch", f"Hire a snitch, for ${cost}?", hint=hint)
    return {"snitch": int(hired), "cost": cost if hired else 0}


def _attack(context: OrderContext, block: str, unit: Unit) -> Details:
    aims = {"loot": "Loot them", "destroy": "Destroy them", "spare": "Leave them be"}
    aim = context.ask.choice("aim", "If you take the block and find businesses", aims)
    night = context.ask.flag("night", "Attack by night?")
    return {"aim": aim, "night": int(night)} | _search(context, block, unit)


def _rob(context: OrderContext, block: str, unit: Unit) -> Details:
    if grid.kind_of(context.resolution, block) != GUN_SHOP:
        return {}
    weapons = [
        i for i in on_offer(rules_of(context.resolution).items) if i.kind in ("gun", "blade")
    ]
    options = {NOBODY: "The armour"} | {item.slug: item.name for item in weapons}
    return {"weapon": context.ask.choice("weapon", "Given armour or one weapon, take", options)}


def _mug(context: OrderContext, block: str, unit: Unit) -> Details:
    most, sent = (
        rules_of(context.resolution).crime.muggers,
        plans.of(context.resolution, context.gang, "mug"),
    )
    count = len(unit) + sum(len(plans.named_in(plan)) for plan in sent)
    if count > most:
        context.rule(f"A gang sends {most} muggers at most.")
    return {}


def _no_mercenaries(context: OrderContext, unit: Unit) -> None:
    context.need(all(f.slug != people.MERCENARY for f in unit), "Mercenaries do not do that.")


def _train(context: OrderContext, block: str, unit: Unit) -> Details:
    _no_mercenaries(context, unit)
    return {"cost": rules_of(context.resolution).crews.training * len(unit)}


def _donate(context: OrderContext, block: str, unit: Unit) -> Details:
    _no_mercenaries(context, unit)
    if barred := [each for each in unit if each.count("tainted")]:
        context.rule(f"{entries.names(barred)} can never give blood again.")
    return {}


def _gamble(context: OrderContext, block: str, unit: Unit) -> Details:
    return {"cost": context.ask.number("stake", "The stake", 50, least=1, most=LARGEST_SUM)}


def cure_price(resolution: Resolution, wound: str) -> int | None:
    cures: Mapping[Any, int] = rules_of(resolution).fixer.cures
    return cures.get(wound.partition("-")[0])


def _heal(context: OrderContext, block: str, unit: Unit) -> Details:
    resolution, prices, options = context.resolution, {}, {}
    for each in unit:
        for wound in each.tallies("wound"):
            if (cost := cure_price(resolution, wound)) is not None:
                key = f"{each.key}:{wound}"
                prices[key] = people.price(resolution, context.gang, cost, "medicine")
                options[key] = f"{each.name}: {entries.lower(people.WOUNDS[wound])}, ${prices[key]}"
    context.need(options, "None of them has a wound that can be treated.")
    chosen = context.ask.choices("wounds", "Treat", options, list(options), forgiving=True)
    context.need(chosen, "Choose a wound to treat.")
    return {"wounds": joined(chosen), "cost": sum(prices[key] for key in chosen)}


def credit_left(resolution: Resolution, gang: str) -> int:
    lent = sum(loan.count("principal") for loan in entries.marks(resolution, gang, "loan"))
    return max(0, resolution[gang]["blocks"] * rules_of(resolution).fixer.loan - lent)


def _borrow(context: OrderContext, block: str, unit: Unit) -> Details:
    resolution, fixer = context.resolution, rules_of(context.resolution).fixer
    asked = sum(plan.count("amount") for plan in plans.of(resolution, context.gang, "borrow"))
    most = max(0, credit_left(resolution, context.gang) - asked)
    context.need(most, f"The fixer lends ${fixer.loan:,} for each block you control, and no more.")
    hint = f"{fixer.interest}% of it is added every turn. You can spend it from the next."
    default = min(most, fixer.loan)
    return {
        "amount": context.ask.number("amount", "Borrow", default, least=1, most=most, hint=hint)
    }


def _at_fixer(title: str, text: str, details: Any = None, alone: bool = False) -> Action:
    return Action(
        title, text, (FIXER,), picks_stance=False, alone=alone, details=details, shrinks=not alone
    )


ACTIONS = {
    RUN: Action(
        "Run businesses", "They earn only while run.", (STREET,), travels=False, details=_run
    ),
    "patrol": Action(
        "Patrol", "Stay, with a stance.", travels=False, stance=AGGRESSIVE, alone=True
    ),
    "move": Action("Move", "Go there, with a stance."),
    ATTACK: Action(
        "Attack",
        "Fight whoever is there, then look for businesses.",
        (STREET,),
        stance=AGGRESSIVE,
        picks_stance=False,
        details=_attack,
    ),
    "search": Action(
        "Search", "Look for unguarded businesses.", (STREET,), travels=False, details=_search
    ),
    "plan-attack": Action("Plan an attack", "Act first when next you attack.", travels=False),
    STEAL: Action("Steal a car", "Go, and drive it home.", (STREET,)),
    "mug": Action(
        "Mug",
        "A die of dollars each.",
        (PARK,),
        stance=AGGRESSIVE,
        picks_stance=False,
        alone=True,
        details=_mug,
    ),
    "rob": Action(
        "Rob",
        "Fight its guards.",
        (BANK, GUN_SHOP),
        stance=AGGRESSIVE,
        picks_stance=False,
        details=_rob,
    ),
    "train": Action(
        "Train",
        "Experience, for a fee each.",
        (GUN_SHOP,),
        alone=True,
        details=_train,
        shrinks=False,
    ),
    "visit": _at_fixer("Visit", "Hear the standings, and meet other gangs in peace."),
    "borrow": _at_fixer("Borrow", "Against the blocks you control.", _borrow),
    "heal": _at_fixer("Heal", "Have wounds treated.", _heal, alone=True),
    "gamble": _at_fixer("Gamble", "One die, for any stake.", _gamble),
    "donate": _at_fixer("Give blood", "It pays, and costs the next turn.", _donate, alone=True),
}


def within_reach(resolution: Resolution, gang: str, verb: str, block: str) -> Unit:
    """The nearest first. Nobody moves to where they are, or steals a car there."""
    rules, nearest = rules_of(resolution), 1 if verb in ("move", STEAL) else 0
    reach = (
        rules.crime.car_reach if verb == STEAL else rules.city.reach if ACTIONS[verb].travels else 0
    )
    placed = [each for each in people.free(resolution, gang) if each.text("block")]
    apart = {each.key: grid.distance(resolution, each.text("block"), block) for each in placed}
    found = [each for each in placed if nearest <= apart[each.key] <= reach]
    return sorted(found, key=lambda each: (apart[each.key], each.text("block")))


def _smallest_unit(resolution: Resolution, verb: str) -> int:
    return 1 if ACTIONS[verb].alone else rules_of(resolution).crews.unit


def _spare_mercenaries(
    resolution: Resolution, gang: str, verb: str, block: str, unit: Unit
) -> Unit:
    """The unit's mercenaries in excess of the gang's own people in that block."""
    if not ACTIONS[verb].travels:
        return []
    keys = {each.key for each in unit}
    there = [
        f for f in plans.bound_for(resolution, gang).get(block, []) if f.key not in keys
    ] + unit
    excess = sum(1 if each.slug == people.MERCENARY else -1 for each in there)
    excess += len(plans.of(resolution, gang, people.MERCENARY, block=block))
    return [each for each in reversed(unit) if each.slug == people.MERCENARY][: max(0, excess)]


def _default_unit(resolution: Resolution, gang: str, verb: str, goal: str, near: Unit) -> Unit:
    """The nearest who have no orders yet, or else the nearest."""
    idle, rules = {each.key for each in plans.idle(resolution, gang)}, rules_of(resolution)
    if verb == "heal":
        near = [each for each in near if each.tallies("wound")] or near
    most = {RUN: rules.trade.staff, "mug": rules.crime.muggers, "train": 1, "donate": 1}.get(verb)
    for among in ([each for each in near if each.key in idle], near):
        for block in dict.fromkeys(each.text("block") for each in among):
            unit = [each for each in among if each.text("block") == block]
            spare = _spare_mercenaries(resolution, gang, verb, goal, unit)
            if len(unit := [each for each in unit if each not in spare]) >= _smallest_unit(
                resolution, verb
            ):
                return unit[:most]
    return near[:1]


def _particulars(verb: str, details: Mapping[str, Any]) -> list[str]:
    """What was chosen besides who goes, so that the player can check it."""
    stake = details.get("cost") if verb == "gamble" else None
    words = {
        "aim": {"loot": "loot", "destroy": "destroy", "spare": "no plunder"}.get(
            details.get("aim", "")
        ),
        "night": "by night",
        "snitch": "with a snitch",
        "advertise": "advertising",
        "withheld": f"keeping back {details.get('withheld')}% of tax",
        "abandon": "no repairs",
        "weapon": "a weapon before armour",
    }
    chosen = [text for field, text in words.items() if text and details.get(field)]
    return [f"${amount:,}" for amount in (details.get("amount"), stake) if amount] + chosen


def _describe(verb: str, block: str, unit: Unit, stance: str, details: Mapping[str, Any]) -> str:
    action, where = ACTIONS[verb], grid.label(block)
    chosen = ([stance] if action.picks_stance else []) + _particulars(verb, details)
    how = f" ({', '.join(chosen)})" if chosen else ""
    join = {"move": " to ", ATTACK: " ", "rob": " ", "patrol": " ", "search": " ", "visit": " "}
    return f"{action.title}{join.get(verb, ' in ')}{where}{how}: {entries.names(unit)}"


def _release(resolution: Resolution, gang: str, unit: Unit) -> None:
    """Take them out of their earlier orders, which go on without them where they can."""
    leaving = {each.key for each in unit}
    for plan in (p for p in plans.of(resolution, gang) if leaving & set(plans.named_in(p))):
        rest = [each for each in plans.unit_of(resolution, plan) if each.key not in leaving]
        if ACTIONS[plan.slug].shrinks and len(rest) >= _smallest_unit(resolution, plan.slug):
            text = _describe(plan.slug, plan.text("block"), rest, plan.text("stance"), plan.fields)
            resolution.set(plan.key, "name", text[: entries.LONGEST_NAME], "goes ahead with fewer")
            resolution.set(plan.key, "figures", joined(each.key for each in rest))
        else:
            plans.withdraw(resolution, [plan])


def block_named(context: OrderContext) -> str:
    plans.require_start(context)
    block = context.resolution.world.holdings.get(context.order.subject)
    context.need(block and block.kind == TERRITORY, "Choose a block on the map.")
    return context.order.subject


def send(
    context: OrderContext, verb: str, block: str, unit: Unit, stance: str, **details: Any
) -> None:
    text = _describe(verb, block, unit, stance, details)
    details |= {"figures": joined(each.key for each in unit), "origin": unit[0].text("block")}
    plans.give(context, text, verb=verb, block=block, stance=stance, **details)


def command(context: OrderContext) -> None:
    resolution, gang, ask, verb = context.resolution, context.gang, context.ask, context.order.verb
    action, block = ACTIONS[verb], block_named(context)
    where = grid.label(block)
    context.need(grid.kind_of(resolution, block) in action.at or not action.at, f"Not in {where}.")
    if verb == STEAL and block in premises.controlled(resolution, gang):
        context.rule("Nobody steals cars in their own block.")
    nobody = f"Nobody of yours is {'within reach of' if action.travels else 'free in'} {where}."
    near = context.need(within_reach(resolution, gang, verb, block), nobody)
    idle = {each.key for each in plans.idle(resolution, gang)}
    options = {
        f.key: f"{f.name} ({grid.label(f.text('block'))}{'' if f.key in idle else ', has orders'})"
        for f in near
    }
    default = [each.key for each in _default_unit(resolution, gang, verb, block, near)]
    hint = "They leave any earlier order."
    chosen = ask.choices("figures", "Who", options, default, hint=hint)
    stance = action.stance
    if action.picks_stance:
        stance = ask.choice("stance", "If they meet another gang", STANCES, stance)
    unit = context.need([each for each in near if each.key in chosen], "Choose who goes.")
    origins = {each.text("block") for each in unit}
    context.need(len(origins) == 1, "A unit starts in one block. Give each its own order.")
    is_straggler = verb == "move" and len(plans.idle(resolution, gang, origins.pop())) == 1
    if len(unit) < _smallest_unit(resolution, verb) and not (is_straggler and unit[0].key in idle):
        context.rule(f"A unit has {_smallest_unit(resolution, verb)} figures at least.")
    if _spare_mercenaries(resolution, gang, verb, block, unit):
        context.rule(OUTNUMBERED)
    _release(resolution, gang, unit)
    details = action.details(context, block, unit) if action.details else {}
    send(context, verb, block, unit, stance, **details)
