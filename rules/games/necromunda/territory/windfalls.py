"""What Territories offer after each battle besides income: volunteers and bargains."""

from collections.abc import Iterator
from typing import Any

from rules.dice import Dice
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM
from rules.games.necromunda.battle import allowances, captives
from rules.games.necromunda.content import FighterType, Offer
from rules.games.necromunda.roster import hiring
from rules.games.necromunda.roster.fighters import gang_list, rules_of
from rules.games.necromunda.territories import Equipment, Recruit, Special
from rules.games.necromunda.territory import boons
from rules.games.necromunda.trade import market

HAGGLE = "haggle"
BARGAINS_FROM, RARE_FROM, BEST_HAGGLE = 4, 7, 13


def receive(resolution: Resolution, gang: str) -> None:
    for place, recruit in boons.working(resolution, gang, Recruit):
        if not recruit.fighter:
            _roll_for_volunteers(resolution, gang, place.key, place.name)
    bazaars = sum(boon.haggle for _, boon in boons.working(resolution, gang, Equipment))
    allowances.grant(resolution, gang, HAGGLE, bazaars)


def remind(resolution: Resolution, gang: str) -> None:
    """A summary gang rolls its own injuries."""
    for place, boon in boons.working(resolution, gang, Special):
        if boon.rerolls_injury and not resolution[gang].has_roster:
            resolution.note(gang, f"{place.name}: {boon.text}")


def volunteers(resolution: Resolution, gang: str, sixes: int) -> list[FighterType]:
    own = gang_list(resolution, gang)
    slugs = (own.double_six or (own.rank_and_file,)) if sixes == 2 else (own.recruit,) * sixes
    return [rules_of(resolution).fighter_type[slug] for slug in slugs if slug]


def _has_third_arm(resolution: Resolution, gang: str, sixes: int) -> bool:
    arm = gang_list(resolution, gang).third_arm
    return bool(arm and arm.on_double_six and sixes == 2)


def describe(resolution: Resolution, gang: str, sixes: int) -> str:
    names = " and ".join(f"a free {kind.name}" for kind in volunteers(resolution, gang, sixes))
    return f"{names}, of an early generation" if _has_third_arm(resolution, gang, sixes) else names


def _roll_for_volunteers(resolution: Resolution, gang: str, key: str, name: str) -> None:
    roll = resolution.throw(gang, f"volunteers.{key}", Dice(2, 6), f"{name}, a recruit on a 6")
    sixes = roll.thrown.faces.count(6) if roll.thrown else 0
    if not (kinds := volunteers(resolution, gang, sixes)):
        return
    harvest, cause = resolution.modifier(gang, "juve_harvest")
    if harvest and kinds[0].rank == "juve":
        resolution.note(gang, f"{name} has no Juve to give: {cause}.")
    elif resolution[gang].has_roster:
        allowances.grant(resolution, gang, f"volunteers-{sixes}")
        resolution.note(gang, f"{name} offers {describe(resolution, gang, sixes)}.")
    else:
        resolution.note(gang, f"{name}: add {describe(resolution, gang, sixes)} to your roster.")


def waiting(resolution: Resolution, gang: str) -> list[int]:
    """The rolls whose volunteers have yet to be taken on, by their number of sixes."""
    return [sixes for sixes in (1, 2) if allowances.left(resolution, gang, f"volunteers-{sixes}")]


def take_volunteers(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    found = [sixes for sixes in waiting(resolution, gang) if str(sixes) == context.order.subject]
    sixes = context.need(found, "Nobody is waiting to join.")[0]
    allowances.use(resolution, gang, f"volunteers-{sixes}")
    arm = gang_list(resolution, gang).third_arm
    for n, kind in enumerate(volunteers(resolution, gang, sixes)):
        context.rule(hiring.objection(resolution, gang, kind) or market.embargo(resolution, gang))
        default = hiring.suggest_name(resolution, gang, kind)
        name = default if n else context.name(default, minor=True)
        fields: dict[str, Any] = {}
        if arm and _has_third_arm(resolution, gang, sixes):
            fields = {"third_arm": 1, "worth": kind.cost + arm.cost}
        hiring.enlist(resolution, gang, kind, "volunteered", name, **fields)


def haggle(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    context.need(
        allowances.left(resolution, gang, HAGGLE), "There is no haggling until another battle."
    )
    context.rule(market.embargo(resolution, gang))
    if resolution[gang].has_roster:
        able = captives.officers_with_action(resolution, gang)
        context.need(able, "No Leader or Champion has a post-battle action left.")
        haggler = ask.one("fighter", "Who haggles?", able) or able[0]
        allowances.use(resolution, haggler.key, "action")
        furs = any("availability" in haggler.rules.item[i.slug].perks for i in haggler.gear)
    else:
        furs = ask.flag("furs", "Does your haggler wear exotic furs?")
    allowances.use(resolution, gang, HAGGLE)
    roll = context.roll("haggle", f"2D6+{int(furs)}", "Haggling")
    if not bargains(resolution, gang, roll):
        resolution.note(gang, "The haggling came to nothing.")
    elif resolution[gang].has_roster:
        allowances.grant(resolution, gang, f"bargain-{roll}")
        resolution.note(gang, f"Haggled for {terms(roll)}.")
    else:
        resolution.note(gang, f"Haggled for {terms(roll)}. Enter what you pay as credits spent.")


def terms(roll: int) -> str:
    return f"one {'Common' if roll < RARE_FROM else f'Rare ({roll})'} item at half price"


def bargains(resolution: Resolution, gang: str, roll: int) -> dict[str, Offer]:
    """A beast or master-crafting cannot go to the stash, so neither is on offer."""
    rules, house = rules_of(resolution), resolution[gang].house
    return {
        offer.item: offer
        for offer in (rules.on_sale(rules.trading_post) if roll >= BARGAINS_FROM else ())
        if offer.rarity_for.get(house, offer.rarity) == (roll if roll >= RARE_FROM else None)
        if house in (offer.houses or [house])
        if not (offer.percent or rules.item[offer.item].beast)
    }


def open_bargains(resolution: Resolution, gang: str) -> Iterator[int]:
    """The haggling rolls whose item has yet to be chosen."""
    rolls = range(BARGAINS_FROM, BEST_HAGGLE + 1)
    return (roll for roll in rolls if allowances.left(resolution, gang, f"bargain-{roll}"))


def take_bargain(context: OrderContext) -> None:
    resolution, gang, items = context.resolution, context.gang, rules_of(context.resolution).item
    found = [roll for roll in open_bargains(resolution, gang) if str(roll) == context.order.subject]
    roll = context.need(found, "There is no bargain to take.")[0]
    offers = bargains(resolution, gang, roll)
    names = {slug: f"{items[slug].name}, {o.cost // 2} credits" for slug, o in offers.items()}
    slug = context.ask.choice("item", "Which item?", {NOBODY: "Nothing, after all"} | names)
    allowances.use(resolution, gang, f"bargain-{roll}")
    if not slug:
        resolution.note(gang, "Walked away from a bargain.")
        return
    context.rule(market.embargo(resolution, gang))
    name, price = items[slug].name, offers[slug].cost // 2
    context.pay(price, name)
    value, fought = market.list_price(resolution, gang, slug), resolution[gang].battles
    resolution.add(
        gang, ITEM, slug, name, "a bargain", value=value, paid=price, bought_after=fought
    )
