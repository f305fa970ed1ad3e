"""Every verb of the game, and those that are carried out at once."""

from collections.abc import Callable

from rules import errands
from rules.books import Books
from rules.city_blocks import (
    building,
    city,
    clerk,
    commands,
    courts,
    dealings,
    equipment,
    figures,
    plans,
    premises,
    shopping,
)
from rules.city_blocks.city import BUSINESS
from rules.city_blocks.content import rules_of
from rules.city_blocks.figures import CHIP, GANGER, MERCENARY
from rules.errands import Errand, Verb
from rules.state import FIGHTER, ITEM, HoldingState

GAINS = {"skill": "A skill", "shooting": "Shooting", "melee": "Melee"}


def advance_prices(books: Books, figure: HoldingState) -> dict[str, int]:
    step = rules_of(books).crews.advance
    prices = {gain: step * (figure.count(gain) + 1) for gain in ("shooting", "melee")}
    return ({"skill": step} if figures.learnable(books, figure) else {}) | prices


def advance(errand: Errand) -> None:
    books, figure = errand.books, errand.subject(FIGHTER)
    errand.need(not figure.text("fate"), f"{figure.name} is gone.")
    prices = advance_prices(books, figure)
    options = {gain: f"{GAINS[gain]}, for {price} XP" for gain, price in prices.items()}
    gain, xp = errand.ask.choice("gain", "Spend experience on", options), figure.count("xp")
    errand.need(xp >= prices[gain], f"That takes {prices[gain]} XP, and {figure.name} has {xp}.")
    field, reason = gain, f"better at {gain}"
    if gain == "skill":
        open_, skill = figures.learnable(books, figure), ""
        if rules_of(books).crews.chosen_skills:
            skill = errand.ask.choice("skill", "Skill", open_)
        with clerk.step():
            skill = skill or figures.random_skill(books, errand.gang, "new", open_, "The new skill")
        field, reason = f"skill:{errand.known(skill or None)}", f"learns {open_[skill]}"
    books.count(figure.key, "xp", -prices[gain], "spent")
    books.count(figure.key, field, 1, reason)
    books.count(figure.key, "advancements", 1)


def is_fitted(books: Books, item: HoldingState) -> bool:
    return item.slug != CHIP and rules_of(books).item[item.slug].kind == "cyberware"


def _loose_item(errand: Errand) -> HoldingState:
    books, item = errand.books, errand.subject(ITEM)
    errand.need(not is_fitted(books, item), "Cyberware stays where it is fitted.")
    if bearer := books.world.holdings.get(item.text("bearer")):
        errand.need(figures.is_free(bearer), f"{bearer.name} has it, and is away.")
    return item


def hand_over(errand: Errand) -> None:
    books, item = errand.books, _loose_item(errand)
    among = [f for f in figures.free(books, errand.gang) if f.slug != MERCENARY]
    taker = errand.ask.one("to", "Give it to", among, nobody="The stash")
    if taker and taker.key != item.text("bearer"):
        errand.rule(equipment.objection(books, taker, [*shopping.planned_gear(books, taker), item]))
    reason = f"given to {taker.name}" if taker else "put in the stash"
    books.set(item.key, "bearer", taker.key if taker else None, reason)


def _give_back(books: Books, held: HoldingState, refund: int) -> None:
    books.adjust(held.gang or "", "credits", refund, f"{held.name}: refunded")
    books.remove(held, "refunded")


def discard(errand: Errand) -> None:
    """Before the first turn, it goes back to the shop."""
    books = errand.books
    if shopping.is_founding(books, errand.gang):
        item = errand.subject(ITEM)
        _give_back(books, item, item.count("value"))
    else:
        books.remove(_loose_item(errand), "used up or thrown away")


def dismiss(errand: Errand) -> None:
    books, gang, figure = errand.books, errand.gang, errand.subject(FIGHTER)
    errand.need(not figure.text("fate"), f"{figure.name} is gone already.")
    if figure.slug == MERCENARY:
        errand.need(figure.count("retained"), f"{figure.name} is leaving already.")
        books.set(figure.key, "retained", None, "leaves when the contract ends")
        return
    errand.need(figure.slug == GANGER, "A leader stays.")
    is_sent = any(figure.key in plans.named_in(plan) for plan in plans.of(books, gang))
    errand.need(not is_sent, f"First cancel the orders of {figure.name}.")
    is_refunded = shopping.is_founding(books, gang) and figure.count("refund")
    for item in figures.gear(books, figure):
        if is_refunded:
            _give_back(books, item, item.count("value"))
        elif not is_fitted(books, item):
            books.set(item.key, "bearer", None, "put in the stash")
    if is_refunded:
        _give_back(books, figure, figure.count("refund"))
    else:
        figures.lose(books, figure, figures.LEFT, "dismissed")


def _single_out(errand: Errand, kind: str, field: str, reason: str) -> None:
    chosen = errand.subject(kind)
    for each in errand.books.world.held(errand.gang, kind):
        errand.books.set(each.key, field, int(each == chosen), reason * (each == chosen))


def name_heir(errand: Errand) -> None:
    errand.need(errand.subject(FIGHTER).slug == GANGER, "Only a ganger can be the heir.")
    _single_out(errand, FIGHTER, "heir", "is next in line")


def keep_cash(errand: Errand) -> None:
    books, business = errand.books, errand.subject(BUSINESS)
    errand.need(premises.is_building(books, business), "That has no room for it.")
    errand.need(not premises.opened(books, errand.gang, role="hq"), "It stays in the headquarters.")
    _single_out(errand, BUSINESS, "strongroom", "holds the gang's cash")


def shut(errand: Errand) -> None:
    business = errand.subject(BUSINESS)
    errand.need(
        errand.ask.flag("sure", f"Close the {premises.title(business)} for good?"),
        "Nothing was closed.",
    )
    premises.close(errand.books, business, "closed")


def correct(errand: Errand) -> None:
    books, ask, figure = errand.books, errand.ask, errand.subject(FIGHTER)
    errand.need(not figure.text("fate"), f"{figure.name} is gone.")
    for field, label in (("xp", "Experience"), ("rep", "Reputation")):
        change = ask.number(field, label, figure.count(field), most=1000) - figure.count(field)
        books.count(
            figure.key, field, change, "corrected" if field == "xp" else f"{label} {change:+}"
        )
    if blocks := {block.key: block.name for block in city.blocks(books)}:
        block = ask.choice("block", "Stands in", blocks, figure.text("block"))
        books.set(figure.key, "block", block, f"placed in {city.label(block)}")
    errand.give_reason()


_TIMED: dict[str, tuple[str, Callable[[Errand], None]]] = {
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
VERBS = {verb: Verb(title, run, timed=True) for verb, (title, run) in _TIMED.items()} | {
    "discard": Verb("Discard", discard),
    "rename": Verb("Rename", errands.rename, always_on="fighter"),
    "correct": Verb("Correct", correct, arbitrator_only=True, always_on="fighter"),
    "release": Verb("Release", courts.release, arbitrator_only=True, always_on="fighter"),
}
