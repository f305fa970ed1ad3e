"""What units do once the fighting is over: search, loot, destroy, mug, rob, sell cars and train."""

from collections import Counter
from dataclasses import replace

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import city, clerk, courts, equipment, figures, knowledge, plans, premises
from rules.city_blocks.content import BANK, rules_of
from rules.city_blocks.meetings import ROBBED, clash_in
from rules.city_blocks.plans import ATTACK, STEAL
from rules.dice import parse
from rules.gaps import consult
from rules.state import ITEM, MARK, HoldingState


def _holds_the_field(books: Books, gang: str, block: str) -> bool:
    clash = clash_in(books, gang, block)
    return clash is None or clash.text("result") == "win"


def _is_guarded(books: Books, owner: str, block: str) -> bool:
    clash = clash_in(books, owner, block)
    is_beaten = clash is not None and clash.text("result") == "loss"
    fit = [f for f in figures.standing(books, owner, block) if not f.count("hid")]
    return bool(fit) and not is_beaten


def _visibility(books: Books, business: HoldingState) -> int:
    kinds = {
        e.slug: premises.kind(books, e) for e in (business, *premises.expansions(books, business))
    }
    running = plans.of(books, business.gang or "", plans.RUN, block=business.text("block"))
    is_advertised = kinds[business.slug].advert_cost and any(p.count("advertise") for p in running)
    return sum(kind.find for kind in kinds.values()) + bool(is_advertised)


def _search(ask: Asker, gang: str, plan: HoldingState) -> None:
    """A headquarters is obvious, and anybody may walk into a mall."""
    books, block, rules = ask.books, plan.text("block"), rules_of(ask.books)
    key, where, bonus = plans.named_in(plan)[0], city.label(block), 0
    if plan.count("snitch"):
        label = f"What does the snitch of {books[gang].name} add to their search of {where}?"
        likely = rules.fixer.snitch_bonus
        bonus = ask.number(f"snitch.{key}", label, likely, most=max(6, likely), minor=True)
        books.flags += [f"{books[gang].name} paid a snitch in {where}, to no effect."] * (not bonus)
    knowledge.forget_the_gone(books, gang, block)
    found = 0
    for each in premises.in_block(books, block):
        role, owner = premises.kind(books, each).role, each.gang or ""
        if (
            owner == gang
            or not premises.is_building(books, each)
            or knowledge.knows(books, gang, each)
        ):
            continue
        if role not in ("hq", "mall") and _is_guarded(books, owner, block):
            continue
        label, needs = (
            f"{books[gang].name} look for the {premises.title(each)}",
            rules.crime.found_on,
        )
        needs -= bonus + _visibility(books, each)
        if role == "hq" or clerk.roll(books, gang, f"find.{key}.{each.key}", "D6", label) >= needs:
            knowledge.find(books, gang, each)
            found += 1
    if not found:
        books.note(gang, f"The search of {where} finds nothing new.")


def _loot(ask: Asker, gang: str, business: HoldingState, hands: int) -> None:
    books, owner, title = ask.books, business.gang or "", premises.title(business)
    is_hq = premises.kind(books, business).role == "hq"
    if not is_hq:
        label, key = f"{books[gang].name} loot the {title}", f"loot.{gang}.{business.key}"
        gap = rules_of(books).gap["looting"]
        # A roll is filed under the looters. A question is the arbitrator's, like all of a stage's.
        ask = replace(ask, whose=gang) if gap.rows else ask
        if (found := consult(ask, gap, key, label, can_lose=False, minor=True)) is None:
            raise clerk.Unrolled
        if found.outcome == "failed":
            books.note(gang, f"The {title} holds out.")
            return
        books.adjust(gang, "credits", found.amount, f"looted from the {title}")
        if found.is_stated and not found.amount:
            books.flags.append(f"{label}. No sum is stated for what was in its till.")
        books.set(business.key, "looted", 1)
        books.note(owner, f"Your {title} is looted. Its next takings will go on repairs.")
    books.note(gang, f"You loot the {title}.")
    if (room := premises.strongroom(books, owner)) and room.key == business.key:
        cash = -books.adjust(owner, "credits", -books[owner]["credits"], f"stolen from the {title}")
        books.adjust(gang, "credits", cash, f"found in the {title}")
    if is_hq and hands > 1:
        for item in (i for i in books.world.held(owner, ITEM) if not i.text("bearer")):
            clerk.drop(books, item, "stolen from the headquarters")
            equipment.acquire(books, gang, item, "", "looted")


def _raid(ask: Asker, gang: str, plan: HoldingState, busy: int) -> int:
    """One building for each figure still standing. It burns only if no defender stands.

    `busy` figures have raided this block already. Return how many more do.
    """
    books, block = ask.books, plan.text("block")
    hands, clash = len(plans.actors(books, plan)), clash_in(books, gang, block)
    hands, used = min(hands, clash.count("standing") - busy) if clash else hands, 0
    targets = [
        each
        for each in premises.in_block(books, block)
        if knowledge.knows(books, gang, each) and not _is_guarded(books, each.gang or "", block)
    ]
    for each in targets:
        if used >= hands:
            break
        defence = clash_in(books, each.gang or "", block)
        if plan.text("aim") == "destroy" and not (defence and defence.count("standing")):
            premises.close(books, each, "destroyed by raiders")
            books.note(gang, f"You destroy the {premises.title(each)}.")
        elif each.count("building") or each.count("looted"):
            continue
        else:
            _loot(ask, gang, each, hands)
        used += 1
    knowledge.forget_the_gone(books, gang, block)
    return used


def _mug(books: Books, gang: str, muggers: list[HoldingState]) -> None:
    dice, takings = parse(rules_of(books).crime.mugging), {}
    for each in muggers:
        takings[each.key] = clerk.faces(books, gang, f"mug.{each.key}", dice, f"{each.name} mugs")
    is_caught = sum(shown.count(1) for shown in takings.values()) >= 2
    for each in muggers:
        if is_caught:
            courts.arrest(books, each, "mugging")
        else:
            amount = clerk.worth(dice, takings[each.key], figures.fame(books, [each]))
            books.adjust(gang, "credits", amount, "mugging")


def _rob(books: Books, gang: str, plan: HoldingState, haul: str) -> None:
    rules, block = rules_of(books), plan.text("block")
    place = books.world.holdings[block]
    if (chart := rules.chart.get(place.slug)) is None:
        return
    fame = figures.fame(books, plans.actors(books, plan)) * (place.slug == BANK)
    row = clerk.look(books, gang, chart.slug, block, chart.name, int(haul == "clear"))
    count = clerk.money(books, gang, f"haul.{block}", row.gain, row.name, fame)
    if not row.items:
        books.adjust(gang, "credits", count, f"robbery: {clerk.lower(row.name)}")
    slugs = [
        clerk.pick(books, gang, f"piece.{block}", row.items, row.name)
        for _ in range(min(count, 20) * bool(row.items))
    ]
    for slug in [plan.text("weapon")] if row.then == "or-weapon" and plan.text("weapon") else slugs:
        item = rules.item[slug]
        equipment.acquire(books, gang, equipment.unowned(slug, item, item.cost), "", "stolen")
    books.add(None, MARK, ROBBED, "A robbery", "", block=block)
    books.note(None, f"The {clerk.lower(rules.territory[place.slug].name)} has been robbed.")


def _is_chopped(books: Books, gang: str, plan: HoldingState) -> bool:
    """What a chop shop adds is its income, which raiders can stop like any other."""
    shop = books.world.holdings.get(plan.text("chopped"))
    if shop is None or shop.count("looted"):
        return False
    running = plans.of(books, gang, plans.RUN, block=shop.text("block"))
    return not shop.count("repairs") or any(each.count("abandon") for each in running)


def _sell_car(books: Books, gang: str, plan: HoldingState, is_mourning: bool) -> None:
    crime, is_luxury = rules_of(books).crime, plan.text("car") == "luxury"
    team = plans.unit_of(books, plan)
    dice, label = clerk.doubled(crime.car) if is_luxury else crime.car, "a stolen car"
    purpose = f"car.{plan.text('origin')}.{plan.text('block')}"
    price = clerk.money(books, gang, purpose, dice, "A stolen car", figures.fame(books, team))
    if _is_chopped(books, gang, plan) and not is_mourning:
        price, label = price * crime.chop_factor, f"{label}, through the chop shop"
    books.adjust(gang, "credits", price, label)


def _train(books: Books, gang: str, pupil: HoldingState) -> None:
    crews = rules_of(books).crews
    if clerk.pay(books, gang, crews.training, f"training {pupil.name}"):
        xp = clerk.roll(
            books, gang, f"train.{pupil.key}", crews.training_xp, f"{pupil.name} trains"
        )
        books.count(pupil.key, "xp", xp, "training")


def plunder(ask: Asker, gang: str) -> None:
    books, busy = ask.books, Counter[str]()
    for plan in plans.of(books, gang, "search", ATTACK):
        block = plan.text("block")
        if plans.actors(books, plan) and _holds_the_field(books, gang, block):
            with clerk.step():
                _search(ask, gang, plan)
                if plan.text("aim") in ("loot", "destroy"):
                    busy[block] += _raid(ask, gang, plan, busy[block])


def earn(books: Books, gang: str, is_mourning: bool) -> None:
    for plan in (plan for plan in plans.of(books, gang, STEAL) if plan.text("car")):
        with clerk.step():
            _sell_car(books, gang, plan, is_mourning)
    parks = [
        p for p in plans.of(books, gang, "mug") if _holds_the_field(books, gang, p.text("block"))
    ]
    with clerk.step():
        _mug(books, gang, [each for plan in parks for each in plans.actors(books, plan)])
    for block, plan in {p.text("block"): p for p in plans.of(books, gang, "rob")}.items():
        if (clash := clash_in(books, gang, block)) and clash.text("result"):
            haul = clash.text("haul") or ("clear" if clash.text("result") == "win" else "ran")
            with clerk.step():
                if haul != "ran":
                    _rob(books, gang, plan, haul)
    for pupil in [f for plan in plans.of(books, gang, "train") for f in plans.actors(books, plan)]:
        with clerk.step():
            _train(books, gang, pupil)
