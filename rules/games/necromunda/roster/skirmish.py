"""Skirmish gangs: built to a rules pack, and fixed from their first battle."""

from collections.abc import Callable
from dataclasses import replace

from rules.engine import effects, order_handling
from rules.engine.order_handling import AvailableOrder, OrderContext, OrderType
from rules.engine.reports import Order
from rules.engine.resolution import Resolution
from rules.engine.state import RECORD, GangState, tally
from rules.formats.rosters import Card, Gear, OrdersBySection, Roster
from rules.games.necromunda import orders
from rules.games.necromunda.battle import rituals
from rules.games.necromunda.packs import pack_of
from rules.games.necromunda.roster import fighters, hiring, veterans
from rules.games.necromunda.roster.cards import SECTIONS, Cards
from rules.games.necromunda.roster.fighters import MEMBERS, gang_list, rules_of

FIXED = "A skirmish gang cannot change after its first battle."
MOST_SPAWN = 2


def has_fought(gang: GangState) -> bool:
    return any(counter.startswith(tally("fought", "")) for counter in gang.counters)


def ignoring_walkovers(resolution: Resolution, gang: str) -> Resolution:
    """A copy to read from, in which a bye or a forfeit has not ended the gang's founding."""
    state = resolution[gang]
    if has_fought(state):
        return resolution
    counters = {name: n for name, n in state.counters.items() if name not in RECORD.values()}
    gangs = {**resolution.world.gangs, gang: replace(state, counters=counters)}
    return replace(resolution, world=replace(resolution.world, gangs=gangs))


def brief(resolution: Resolution) -> str:
    """The pack, for a gang that is built on paper."""
    pack = pack_of(resolution.rules)
    skills = f"{pack.primary} Primary" + (
        f" and {pack.secondary} Secondary" if pack.secondary else ""
    )
    return (
        f"Build the gang on paper: {pack.budget:,} credits, {pack.least_fighters} to "
        f"{pack.most_fighters} fighters, and gear up to Rare ({pack.rarity}). "
        f"Hangers-on: {pack.hangers_on}. Specialists: {pack.specialists}. "
        f"Extra skills: {skills}, at most {pack.skills_each} to a fighter. "
        f"Characteristic increases: {pack.increases}."
    )


def _headcount(resolution: Resolution, gang: str) -> int:
    """A beast is wargear."""
    return sum(each.rank != "beast" for each in fighters.roster(resolution, gang))


def _no_room(resolution: Resolution, gang: str) -> str:
    most = pack_of(resolution.rules).most_fighters
    is_full = _headcount(resolution, gang) >= most
    return f"The rules pack allows {most} fighters." if is_full else ""


def _fixed(resolution: Resolution, gang: str) -> str:
    return FIXED if has_fought(resolution[gang]) else ""


def _state_rating(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.resolution[context.gang]
    context.need(not gang.has_roster, "A roster's rating is worked out from its fighters.")
    rating = context.ask.number("rating", "Gang rating", gang.rating)
    budget = resolution.rules.budget
    context.rule(f"The rules pack allows {budget:,} credits." if rating > budget else "")
    why = "as stated by the player"
    resolution.set_counter(gang.key, "rating", rating, why)
    resolution.set_counter(gang.key, "credits", max(0, budget - rating), why)


def _buy_spawn(context: OrderContext) -> None:
    resolution, gang, rules = context.resolution, context.gang, rules_of(context.resolution)
    spawn = context.need(gang_list(resolution, gang).spawn, "This gang cannot hire that.")
    kind = rules.fighter_type[spawn.fighter_type]
    name = context.name(hiring.suggest_name(resolution, gang, kind), minor=True)
    full = len(fighters.roster(resolution, gang, "spawn")) >= MOST_SPAWN
    context.rule(f"A gang can have only {MOST_SPAWN} of those." if full else "")
    context.pay(kind.cost, f"hired {name}")
    profile = rituals.roll_spawn_profile(context, spawn)
    # With nothing `paid` there is no refund, and so no second try at the dice.
    hiring.enlist(resolution, gang, kind, f"hired as {kind.name}", name, profile)


def _unless(order_type: OrderType, *objections: Callable[[Resolution, str], str]) -> OrderType:
    def run(context: OrderContext) -> None:
        for objection in objections:
            context.rule(objection(context.resolution, context.gang))
        order_type.run(context)

    return replace(order_type, run=run)


def _usual(*slugs: str) -> dict[str, OrderType]:
    return {slug: orders.ORDER_TYPES[slug] for slug in slugs}


_RECRUITING = {**_usual("hire", "copy"), "spawn": OrderType("Hire a Chaos Spawn", _buy_spawn)}
_BUILDING = {
    **_usual("dismiss", "retire", "starting-skill", "adopt"),
    **_usual("buy", "return", "give", "stash", "sets"),
    "rank-skills": replace(orders.ORDER_TYPES["rank-skills"], run=veterans.rank_sets),
    "specialist": OrderType("Specialist", veterans.nominate),
    "extra-skills": OrderType("Extra skills", veterans.pick_skills),
    "increase": OrderType("Characteristic increase", veterans.pick_increase),
    "rating": OrderType("State the rating", _state_rating, any_gang=True),
}
_LASTING = _usual("rename", "correct", "grant")
ORDER_TYPES = {
    **{slug: _unless(order_type, _fixed, _no_room) for slug, order_type in _RECRUITING.items()},
    **{slug: _unless(order_type, _fixed) for slug, order_type in _BUILDING.items()},
    **_LASTING,
}


def carry_out(resolution: Resolution, order: Order) -> Resolution:
    own = order_handling.carry_out(ignoring_walkovers(resolution, order.gang), order, ORDER_TYPES)
    own.world, own.lines = effects.apply(resolution.world, own.effects)
    return own


def is_open(resolution: Resolution, gang: str, available: AvailableOrder) -> bool:
    return available.verb in (_LASTING if has_fought(resolution[gang]) else ORDER_TYPES)


def optional(resolution: Resolution, gang: str) -> list[AvailableOrder]:
    if resolution[gang].has_roster:
        found = orders.optional(resolution, gang)
    else:
        found = [AvailableOrder("rating", "State the rating", "", brief(resolution), orders.BEFORE)]
    return [available for available in found if is_open(resolution, gang, available)]


def _all_blocked(sections: OrdersBySection, blocked_reason: str) -> OrdersBySection:
    return {
        title: [
            replace(available, blocked_reason=blocked_reason or available.blocked_reason)
            for available in section
        ]
        for title, section in sections.items()
    }


class SkirmishCards(Cards):
    has_deaths = False

    def roster(self, resolution: Resolution, gang: str, in_full: bool = True) -> Roster:
        roster, pack = (
            super().roster(ignoring_walkovers(resolution, gang), gang, in_full),
            pack_of(resolution.rules),
        )
        own, heads = len(fighters.roster(resolution, gang, *MEMBERS)), _headcount(resolution, gang)

        def gear(held: Gear) -> Gear:
            return replace(
                held,
                available_orders=[c for c in held.available_orders if is_open(resolution, gang, c)],
            )

        def card(each: Card) -> Card:
            return replace(
                each,
                gear=[*map(gear, each.gear)],
                fittings=[*map(gear, each.fittings)],
                can_shop=each.can_shop and roster.is_founding,
            )

        least, most = pack.least_fighters, pack.most_fighters
        return replace(
            roster,
            cards=[*map(card, roster.cards)],
            stash=[*map(gear, roster.stash)],
            advice=[
                (own >= least, f"Fighters from the gang's list: {own} of {least} at least"),
                (heads <= most, f"Fighters in all: {heads} of {most} at most"),
                *roster.advice,
                *veterans.advice(resolution, gang),
            ],
        )

    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        resolution = ignoring_walkovers(resolution, gang)
        sections = super().recruits(resolution, gang)
        if guns := sections.pop(SECTIONS["scum"], None):
            sections["Hired guns, for the whole event"] = guns
        if spawn := gang_list(resolution, gang).spawn:
            kind = rules_of(resolution).fighter_type[spawn.fighter_type]
            detail = "Its characteristics are rolled, so there is no refund."
            available = AvailableOrder("spawn", kind.name, "", detail, price=kind.cost)
            sections[kind.name] = [
                orders.with_blocked_reason(resolution, gang, available, ORDER_TYPES)
            ]
        return _all_blocked(sections, _fixed(resolution, gang) or _no_room(resolution, gang))

    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        return _all_blocked(
            super().wares(ignoring_walkovers(resolution, gang), gang, fighter),
            _fixed(resolution, gang),
        )

    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]:
        each = fighters.fighter(resolution, fighter)
        resolution = ignoring_walkovers(resolution, each.gang)
        found = [*(() if each.fate else veterans.offered(each))]
        found += super().fighter_orders(resolution, fighter)
        offered = [available for available in found if is_open(resolution, each.gang, available)]
        return [
            orders.with_blocked_reason(resolution, each.gang, available, ORDER_TYPES)
            for available in offered
        ]
