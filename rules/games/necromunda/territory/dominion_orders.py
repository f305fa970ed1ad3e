"""The orders that Dominion adds, and which of them are available now."""

from collections.abc import Iterator

from rules.engine.asking import Asker
from rules.engine.order_handling import AvailableOrder, OrderContext, OrderType
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.battle import actions, allowances, mould
from rules.games.necromunda.catch_up_limits import over_cap
from rules.games.necromunda.orders import AFTER, BEFORE, CAPTIVES, NOW
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.territory import boons, held_boons, tolls, windfalls
from rules.games.necromunda.trade import recruiting_fund


def ask_house(ask: Asker, gang: str) -> None:
    resolution, old = ask.resolution, boons.house_of(ask.resolution, gang)
    among = {
        s: resolution.rules.house[s].name for s in fighters.gang_list(resolution, gang).counts_as
    }
    hint = "You take its enhanced boons. This is fixed once you have fought."
    new = ask.choice("counts_as", "Which House does your gang count as?", among, old, hint=hint)
    if new != old:
        resolution.adjust(gang, tally(boons.COUNTS_AS, old), -1 if old else 0, "")
        resolution.adjust(gang, tally(boons.COUNTS_AS, new), 1, "")
        resolution.note(gang, f"Counts as {among[new]} for Territory boons.")


def _has_a_choice(resolution: Resolution, gang: str) -> bool:
    return len(fighters.gang_list(resolution, gang).counts_as) > 1


def _choose_house(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(_has_a_choice(resolution, gang), "This gang has no choice of House.")
    is_fixed = boons.house_of(resolution, gang) and not fighters.is_founding(resolution, gang)
    context.rule("The House is fixed once a gang has fought." if is_fixed else "")
    ask_house(context.ask, gang)


ORDER_TYPES = {
    "count-as": OrderType("Choose a House", _choose_house, any_gang=True),
    "take-on": OrderType("A Territory's recruit", held_boons.fill, rating_check=over_cap),
    "volunteers": OrderType(
        "Take on a volunteer", windfalls.take_volunteers, stand_in=True, rating_check=over_cap
    ),
    "haggle": OrderType("Haggle", windfalls.haggle, any_gang=True, stand_in=True),
    "bargain": OrderType("Take the bargain", windfalls.take_bargain),
    "cure": OrderType("Stinger mould", mould.cure),
    "mine": OrderType("Put a captive to work", held_boons.send_to_mine, any_gang=True),
    "toll": OrderType("Pay the toll", tolls.pay, any_gang=True),
    "fresh-recruits": OrderType(
        "Fresh recruitment", recruiting_fund.spend_on_paper, any_gang=True, rating_check=over_cap
    ),
}


def pressing(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    if not boons.house_of(resolution, gang):
        detail = "Your gang must count as one of the Houses."
        yield AvailableOrder("count-as", "Choose", "", detail, NOW, pressing=True)


def _after(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for vacancy in held_boons.vacancies(resolution, gang):
        detail = f"{vacancy.place.name}: a free {vacancy.kind.name}, while you hold it."
        yield AvailableOrder("take-on", "Recruit", vacancy.key, detail, AFTER)
    for sixes in windfalls.waiting(resolution, gang):
        detail = f"Waiting to join: {windfalls.describe(resolution, gang, sixes)}."
        yield AvailableOrder("volunteers", "Recruit", str(sixes), detail, AFTER)
    if actions.may_visit(resolution, gang) and not actions.traders(resolution, gang):
        yield AvailableOrder(
            "trade", "Trade", "", "Look for rare equipment, with no trader's help.", AFTER
        )
    if allowances.left(resolution, gang, windfalls.HAGGLE):
        detail = "A Leader or Champion may spend their action on an item at half price."
        yield AvailableOrder("haggle", "Haggle", "", detail, AFTER)
    for roll in windfalls.open_bargains(resolution, gang):
        detail = f"You haggled for {windfalls.terms(roll)}."
        yield AvailableOrder("bargain", "Choose", str(roll), detail, AFTER)
    if mould.curable(resolution, gang):
        yield AvailableOrder(
            "cure", "Cure", "", "Stinger mould can remove one Lasting Injury.", AFTER
        )


def _before(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    house = boons.house_of(resolution, gang)
    if house and _has_a_choice(resolution, gang) and fighters.is_founding(resolution, gang):
        detail = f"Your gang counts as {resolution.rules.house[house].name}."
        yield AvailableOrder("count-as", "Change", "", detail, BEFORE)
    if not resolution[gang].has_roster and (credits := recruiting_fund.left(resolution, gang)):
        detail = f"{credits} credits for new recruits and their gear, until the Downtime ends."
        yield AvailableOrder("fresh-recruits", "Recruit", "", detail, BEFORE)
    for toll in tolls.open_to(resolution, gang):
        detail = f"{toll.name}: Priority in round one of your next battle against anyone else."
        yield AvailableOrder(
            "toll", "Pay the toll", toll.key, detail, BEFORE, price=toll.count("credits")
        )


def optional(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    yield from _after(resolution, gang)
    yield from _before(resolution, gang)
    for captive in held_boons.minable(resolution, gang):
        detail = f"{captive.name} could work your mine, and would never be sold."
        yield AvailableOrder("mine", "Put to work", captive.key, detail, CAPTIVES)
