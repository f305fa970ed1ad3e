"""What Territories offer after each battle besides income: volunteers and bargains."""

from collections.abc import Iterator
from typing import Any

from rules.books import Books
from rules.dice import Dice
from rules.errands import Errand
from rules.necromunda import allowances, boons, captives, fighters, hiring, market
from rules.necromunda.content import FighterType, Offer
from rules.necromunda.fighters import gang_list, rules_of
from rules.necromunda.territories import Equipment, Recruit, Special
from rules.questions import NOBODY
from rules.state import ITEM

HAGGLE = "haggle"
BARGAINS_FROM, RARE_FROM, BEST_HAGGLE = 4, 7, 13


def receive(books: Books, gang: str) -> None:
    for place, recruit in boons.working(books, gang, Recruit):
        if not recruit.fighter:
            _roll_for_volunteers(books, gang, place.key, place.name)
    bazaars = sum(boon.haggle for _, boon in boons.working(books, gang, Equipment))
    allowances.grant(books, gang, HAGGLE, bazaars)


def remind(books: Books, gang: str) -> None:
    """A summary gang rolls its own injuries."""
    for place, boon in boons.working(books, gang, Special):
        if boon.rerolls_injury and not books[gang].has_roster:
            books.note(gang, f"{place.name}: {boon.text}")


def volunteers(books: Books, gang: str, sixes: int) -> list[FighterType]:
    own = gang_list(books, gang)
    slugs = (own.double_six or (own.rank_and_file,)) if sixes == 2 else (own.recruit,) * sixes
    return [rules_of(books).fighter_type[slug] for slug in slugs if slug]


def _has_third_arm(books: Books, gang: str, sixes: int) -> bool:
    arm = gang_list(books, gang).third_arm
    return bool(arm and arm.on_double_six and sixes == 2)


def describe(books: Books, gang: str, sixes: int) -> str:
    names = " and ".join(f"a free {kind.name}" for kind in volunteers(books, gang, sixes))
    return names + ", of an early generation" * _has_third_arm(books, gang, sixes)


def _roll_for_volunteers(books: Books, gang: str, key: str, name: str) -> None:
    roll = books.throw(gang, f"volunteers.{key}", Dice(2, 6), f"{name}, a recruit on a 6")
    sixes = roll.thrown.faces.count(6) if roll.thrown else 0
    kinds = volunteers(books, gang, sixes)
    if not kinds:
        return
    harvest, cause = books.modifier(gang, "juve_harvest")
    if harvest and kinds[0].rank == "juve":
        books.note(gang, f"{name} has no Juve to give: {cause}.")
    elif books[gang].has_roster:
        allowances.grant(books, gang, f"volunteers-{sixes}")
        books.note(gang, f"{name} offers {describe(books, gang, sixes)}.")
    else:
        books.note(gang, f"{name}: add {describe(books, gang, sixes)} to your roster.")


def waiting(books: Books, gang: str) -> list[int]:
    """The rolls whose volunteers have yet to be taken on, by their number of sixes."""
    return [sixes for sixes in (1, 2) if allowances.left(books, gang, f"volunteers-{sixes}")]


def take_volunteers(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [sixes for sixes in waiting(books, gang) if str(sixes) == errand.order.subject]
    sixes = errand.need(found, "Nobody is waiting to join.")[0]
    allowances.use(books, gang, f"volunteers-{sixes}")
    arm = gang_list(books, gang).third_arm
    for n, kind in enumerate(volunteers(books, gang, sixes)):
        errand.rule(hiring.objection(books, gang, kind) or market.embargo(books, gang))
        likely = hiring.suggest_name(books, gang, kind)
        name = likely if n else errand.name(likely, minor=True)
        fields: dict[str, Any] = {}
        if arm and _has_third_arm(books, gang, sixes):
            fields = {"third_arm": 1, "worth": kind.cost + arm.cost}
        hiring.enlist(books, gang, kind, "volunteered", name, **fields)


def haggle(errand: Errand) -> None:
    books, gang, ask = errand.books, errand.gang, errand.ask
    errand.need(allowances.left(books, gang, HAGGLE), "There is no haggling until another battle.")
    errand.rule(market.embargo(books, gang))
    if books[gang].has_roster:
        able = captives.sellers(books, gang)
        errand.need(able, "No Leader or Champion has a post-battle action left.")
        haggler = ask.one("fighter", "Who haggles?", able) or able[0]
        allowances.use(books, haggler.key, "action")
        furs = any("availability" in haggler.rules.item[i.slug].perks for i in haggler.gear)
    else:
        furs = ask.flag("furs", "Does your haggler wear exotic furs?")
    allowances.use(books, gang, HAGGLE)
    roll = errand.roll("haggle", f"2D6+{int(furs)}", "Haggling")
    if not bargains(books, gang, roll):
        books.note(gang, "The haggling came to nothing.")
    elif books[gang].has_roster:
        allowances.grant(books, gang, f"bargain-{roll}")
        books.note(gang, f"Haggled for {terms(roll)}.")
    else:
        books.note(gang, f"Haggled for {terms(roll)}. Enter what you pay as credits spent.")


def terms(roll: int) -> str:
    return f"one {'Common' if roll < RARE_FROM else f'Rare ({roll})'} item at half price"


def bargains(books: Books, gang: str, roll: int) -> dict[str, Offer]:
    """A beast or master-crafting cannot go to the stash, so neither is on offer."""
    rules, house = rules_of(books), books[gang].house
    return {
        offer.item: offer
        for offer in (rules.on_sale(rules.trading_post) if roll >= BARGAINS_FROM else ())
        if offer.rarity_for.get(house, offer.rarity) == (roll if roll >= RARE_FROM else None)
        if house in (offer.houses or [house])
        if not (offer.percent or rules.item[offer.item].beast)
    }


def struck(books: Books, gang: str) -> Iterator[int]:
    """The haggling rolls whose item has yet to be chosen."""
    rolls = range(BARGAINS_FROM, BEST_HAGGLE + 1)
    return (roll for roll in rolls if allowances.left(books, gang, f"bargain-{roll}"))


def take_bargain(errand: Errand) -> None:
    books, gang, items = errand.books, errand.gang, rules_of(errand.books).item
    found = [roll for roll in struck(books, gang) if str(roll) == errand.order.subject]
    roll = errand.need(found, "There is no bargain to take.")[0]
    offers = bargains(books, gang, roll)
    names = {slug: f"{items[slug].name}, {o.cost // 2} credits" for slug, o in offers.items()}
    slug = errand.ask.choice("item", "Which item?", {NOBODY: "Nothing, after all"} | names)
    allowances.use(books, gang, f"bargain-{roll}")
    if not slug:
        books.note(gang, "Walked away from a bargain.")
        return
    errand.rule(market.embargo(books, gang))
    name, price = items[slug].name, offers[slug].cost // 2
    errand.pay(price, name)
    value, fought = market.list_price(books, gang, slug), fighters.battles_fought(books, gang)
    books.add(gang, ITEM, slug, name, "a bargain", value=value, paid=price, bought_after=fought)
