"""Every order type of the game, and the handlers of those that are carried out at once."""

from collections.abc import Callable

from rules.engine import order_handling
from rules.engine.order_handling import OrderContext, OrderType
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises
from rules.games.city_blocks.board.grid import BUSINESS
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import building, commands, dealings, plans, shopping
from rules.games.city_blocks.roster import equipment, people
from rules.games.city_blocks.roster.people import CHIP, GANGER, MERCENARY
from rules.games.city_blocks.stages import courts

GAINS = {"skill": "A skill", "shooting": "Shooting", "melee": "Melee"}


def advance_prices(resolution: Resolution, figure: HoldingState) -> dict[str, int]:
    step = rules_of(resolution).crews.advance
    prices = {gain: step * (figure.count(gain) + 1) for gain in ("shooting", "melee")}
    return ({"skill": step} if people.learnable(resolution, figure) else {}) | prices


def can_advance(resolution: Resolution, figure: HoldingState) -> bool:
    return figure.count("xp") >= min(advance_prices(resolution, figure).values())


def advance(context: OrderContext) -> None:
    resolution, figure = context.resolution, context.subject(FIGHTER)
    context.need(not figure.text("fate"), f"{figure.name} is gone.")
    prices = advance_prices(resolution, figure)
    options = {gain: f"{GAINS[gain]}, for {price} XP" for gain, price in prices.items()}
    gain, xp = context.ask.choice("gain", "Spend experience on", options), figure.count("xp")
    context.need(xp >= prices[gain], f"That takes {prices[gain]} XP, and {figure.name} has {xp}.")
    field, reason = gain, f"better at {gain}"
    if gain == "skill":
        open_, skill = people.learnable(resolution, figure), ""
        if rules_of(resolution).crews.chosen_skills:
            skill = context.ask.choice("skill", "Skill", open_)
        with entries.step():
            skill = skill or people.random_skill(
                resolution, context.gang, "new", open_, "The new skill"
            )
        field, reason = f"skill:{context.known(skill or None)}", f"learns {open_[skill]}"
    resolution.count(figure.key, "xp", -prices[gain], "spent")
    resolution.count(figure.key, field, 1, reason)
    resolution.count(figure.key, "advancements", 1)


def is_fitted(resolution: Resolution, item: HoldingState) -> bool:
    return item.slug != CHIP and rules_of(resolution).item[item.slug].kind == "cyberware"


def _loose_item(context: OrderContext) -> HoldingState:
    resolution, item = context.resolution, context.subject(ITEM)
    context.need(not is_fitted(resolution, item), "Cyberware stays where it is fitted.")
    if bearer := resolution.world.holdings.get(item.text("bearer")):
        context.need(people.is_free(bearer), f"{bearer.name} has it, and is away.")
    return item


def hand_over(context: OrderContext) -> None:
    resolution, item = context.resolution, _loose_item(context)
    among = [f for f in people.free(resolution, context.gang) if f.slug != MERCENARY]
    taker = context.ask.one("to", "Give it to", among, nobody="The stash")
    if taker and taker.key != item.text("bearer"):
        context.rule(
            equipment.objection(
                resolution, taker, [*shopping.planned_gear(resolution, taker), item]
            )
        )
    reason = f"given to {taker.name}" if taker else "put in the stash"
    resolution.set(item.key, "bearer", taker.key if taker else None, reason)


def _give_back(resolution: Resolution, held: HoldingState, refund: int) -> None:
    resolution.adjust(held.gang or "", "credits", refund, f"{held.name}: refunded")
    resolution.remove(held, "refunded")


def discard(context: OrderContext) -> None:
    """Before the first turn, it goes back to the shop."""
    resolution = context.resolution
    if shopping.is_founding(resolution, context.gang):
        item = context.subject(ITEM)
        _give_back(resolution, item, item.count("value"))
    else:
        resolution.remove(_loose_item(context), "used up or thrown away")


def dismiss(context: OrderContext) -> None:
    resolution, gang, figure = context.resolution, context.gang, context.subject(FIGHTER)
    context.need(not figure.text("fate"), f"{figure.name} is gone already.")
    if figure.slug == MERCENARY:
        context.need(figure.count("retained"), f"{figure.name} is leaving already.")
        resolution.set(figure.key, "retained", None, "leaves when the contract ends")
        return
    context.need(figure.slug == GANGER, "A leader stays.")
    is_sent = any(figure.key in plans.named_in(plan) for plan in plans.of(resolution, gang))
    context.need(not is_sent, f"First cancel the orders of {figure.name}.")
    is_refunded = shopping.is_founding(resolution, gang) and figure.count("refund")
    for item in people.gear(resolution, figure):
        if is_refunded:
            _give_back(resolution, item, item.count("value"))
        elif not is_fitted(resolution, item):
            resolution.set(item.key, "bearer", None, "put in the stash")
    if is_refunded:
        _give_back(resolution, figure, figure.count("refund"))
    else:
        people.lose(resolution, figure, people.LEFT, "dismissed")


def _single_out(context: OrderContext, kind: str, field: str, reason: str) -> None:
    chosen = context.subject(kind)
    for each in context.resolution.world.held(context.gang, kind):
        context.resolution.set(
            each.key, field, int(each == chosen), reason if each == chosen else ""
        )


def name_heir(context: OrderContext) -> None:
    context.need(context.subject(FIGHTER).slug == GANGER, "Only a ganger can be the heir.")
    _single_out(context, FIGHTER, "heir", "is next in line")


def keep_cash(context: OrderContext) -> None:
    resolution, business = context.resolution, context.subject(BUSINESS)
    context.need(premises.is_building(resolution, business), "That has no room for it.")
    context.need(
        not premises.opened(resolution, context.gang, role="hq"), "It stays in the headquarters."
    )
    _single_out(context, BUSINESS, "strongroom", "holds the gang's cash")


def shut(context: OrderContext) -> None:
    business = context.subject(BUSINESS)
    context.need(
        context.ask.flag("sure", f"Close the {premises.title(business)} for good?"),
        "Nothing was closed.",
    )
    premises.close(context.resolution, business, "closed")


def correct(context: OrderContext) -> None:
    resolution, ask, figure = context.resolution, context.ask, context.subject(FIGHTER)
    context.need(not figure.text("fate"), f"{figure.name} is gone.")
    for field, label in (("xp", "Experience"), ("rep", "Reputation")):
        change = ask.number(field, label, figure.count(field), most=1000) - figure.count(field)
        resolution.count(
            figure.key, field, change, "corrected" if field == "xp" else f"{label} {change:+}"
        )
    if blocks := {block.key: block.name for block in grid.blocks(resolution)}:
        block = ask.choice("block", "Stands in", blocks, figure.text("block"))
        resolution.set(figure.key, "block", block, f"placed in {grid.label(block)}")
    context.give_reason()


_TIMED: dict[str, tuple[str, Callable[[OrderContext], None]]] = {
    **{verb: (action.title, commands.command) for verb, action in commands.ACTIONS.items()},
    building.BUILD: ("Set up a business", building.order),
    "hire": ("Hire", shopping.hire),
    "buy": ("Buy", shopping.buy),
    MERCENARY: ("Hire a mercenary", shopping.hire_mercenary),
    "deposit": ("Deposit money", dealings.deposit),
    "repay": ("Repay a loan", dealings.repay),
    "pay": ("Pay another gang", dealings.pay_gang),
    "tip-off": ("Tip off the police", dealings.tip_off),
    "bribe": ("Bribe a judge", dealings.bribe),
    "favour": ("Buy a favour in court", shopping.buy_favour),
    courts.DEFEND: ("Prepare a defence", courts.defend),
    "join-mob": ("Set up money laundering", dealings.join_mob),
    "launder": ("Launder money", dealings.launder),
    "customise": ("Customise guns", dealings.customise),
    "cancel": ("Cancel an order", plans.cancel),
    "advance": ("Spend experience", advance),
    "hand-over": ("Move equipment", hand_over),
    "dismiss": ("Dismiss", dismiss),
    "heir": ("Name an heir", name_heir),
    "keep-cash": ("Move the cash", keep_cash),
    "shut": ("Close a business", shut),
}
ORDER_TYPES = {verb: OrderType(title, run, timed=True) for verb, (title, run) in _TIMED.items()} | {
    "discard": OrderType("Discard", discard),
    "rename": OrderType("Rename", order_handling.rename, always_on="fighter"),
    "correct": OrderType("Correct", correct, arbitrator_only=True, always_on="fighter"),
    "release": OrderType("Release", courts.release, arbitrator_only=True, always_on="fighter"),
}
