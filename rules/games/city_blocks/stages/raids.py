"""What units do once the fighting is over: search, loot, destroy, mug, rob, sell cars and train."""

from collections import Counter
from dataclasses import replace

from rules.dice import parse
from rules.engine.asking import Asker
from rules.engine.gaps import consult
from rules.engine.resolution import Resolution
from rules.engine.rolls import known
from rules.engine.state import MARK, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import BANK, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.roster import equipment, people
from rules.games.city_blocks.stages import courts
from rules.games.city_blocks.stages.meetings import ROBBED, clash_in


def _holds_the_field(resolution: Resolution, gang: str, block: str) -> bool:
    clash = clash_in(resolution, gang, block)
    return clash is None or clash.text("result") == "win"


def _is_guarded(resolution: Resolution, owner: str, block: str) -> bool:
    clash = clash_in(resolution, owner, block)
    is_beaten = clash is not None and clash.text("result") == "loss"
    fit = [f for f in people.in_action(resolution, owner, block) if not f.count("hid")]
    return bool(fit) and not is_beaten


def _visibility(resolution: Resolution, business: HoldingState) -> int:
    kinds = {
        e.slug: premises.kind(resolution, e)
        for e in (business, *premises.expansions(resolution, business))
    }
    running = plans.of(resolution, business.gang or "", plans.RUN, block=business.text("block"))
    is_advertised = kinds[business.slug].advert_cost and any(p.count("advertise") for p in running)
    return sum(kind.find for kind in kinds.values()) + (1 if is_advertised else 0)


def _search(ask: Asker, gang: str, plan: HoldingState) -> None:
    """A headquarters is obvious, and anybody may walk into a mall."""
    resolution, block, rules = ask.resolution, plan.text("block"), rules_of(ask.resolution)
    key, where, bonus = plans.named_in(plan)[0], grid.label(block), 0
    if plan.count("snitch"):
        label = f"What does the snitch of {resolution[gang].name} add to their search of {where}?"
        default = rules.fixer.snitch_bonus
        bonus = ask.number(f"snitch.{key}", label, default, most=max(6, default), minor=True)
        resolution.flags += (
            [f"{resolution[gang].name} paid a snitch in {where}, to no effect."]
            if not bonus
            else []
        )
    knowledge.forget_closed_businesses(resolution, gang, block)
    found = 0
    for each in premises.in_block(resolution, block):
        role, owner = premises.kind(resolution, each).role, each.gang or ""
        if (
            owner == gang
            or not premises.is_building(resolution, each)
            or knowledge.knows(resolution, gang, each)
        ):
            continue
        if role not in ("hq", "mall") and _is_guarded(resolution, owner, block):
            continue
        label, needs = (
            f"{resolution[gang].name} look for the {premises.title(each)}",
            rules.crime.found_on,
        )
        needs -= bonus + _visibility(resolution, each)
        if (
            role == "hq"
            or entries.roll(resolution, gang, f"find.{key}.{each.key}", "D6", label) >= needs
        ):
            knowledge.find(resolution, gang, each)
            found += 1
    if not found:
        resolution.note(gang, f"The search of {where} finds nothing new.")


def _loot(ask: Asker, gang: str, business: HoldingState, hands: int) -> None:
    resolution, owner, title = ask.resolution, business.gang or "", premises.title(business)
    is_hq = premises.kind(resolution, business).role == "hq"
    if not is_hq:
        label, key = f"{resolution[gang].name} loot the {title}", f"loot.{gang}.{business.key}"
        gap = rules_of(resolution).gap["looting"]
        # A roll is filed under the looters. A question is the arbitrator's, like all of a stage's.
        ask = replace(ask, whose=gang) if gap.rows else ask
        found = known(consult(ask, gap, key, label, can_lose=False, minor=True))
        if found.outcome == "failed":
            resolution.note(gang, f"The {title} holds out.")
            return
        resolution.adjust(gang, "credits", found.amount, f"looted from the {title}")
        if found.is_stated and not found.amount:
            resolution.flags.append(f"{label}. No sum is stated for what was in its till.")
        resolution.set(business.key, "looted", 1)
        resolution.note(owner, f"Your {title} is looted. Its next takings will go on repairs.")
    resolution.note(gang, f"You loot the {title}.")
    if (room := premises.strongroom(resolution, owner)) and room.key == business.key:
        cash = -resolution.set_counter(owner, "credits", 0, f"stolen from the {title}")
        resolution.adjust(gang, "credits", cash, f"found in the {title}")
    if is_hq and hands > 1:
        for item in resolution.world.gear(owner):
            entries.drop(resolution, item, "stolen from the headquarters")
            equipment.acquire(resolution, gang, item, "", "looted")


def _raid(ask: Asker, gang: str, plan: HoldingState, busy: int) -> int:
    """One building for each figure still standing. It burns only if no defender stands.

    `busy` figures have raided this block already. Return how many more do.
    """
    resolution, block = ask.resolution, plan.text("block")
    hands, clash = len(plans.actors(resolution, plan)), clash_in(resolution, gang, block)
    hands, used = min(hands, clash.count("standing") - busy) if clash else hands, 0
    targets = [
        each
        for each in premises.in_block(resolution, block)
        if knowledge.knows(resolution, gang, each)
        and not _is_guarded(resolution, each.gang or "", block)
    ]
    for each in targets:
        if used >= hands:
            break
        defence = clash_in(resolution, each.gang or "", block)
        if plan.text("aim") == "destroy" and not (defence and defence.count("standing")):
            premises.close(resolution, each, "destroyed by raiders")
            resolution.note(gang, f"You destroy the {premises.title(each)}.")
        elif each.count("building") or each.count("looted"):
            continue
        else:
            _loot(ask, gang, each, hands)
        used += 1
    knowledge.forget_closed_businesses(resolution, gang, block)
    return used


def _mug(resolution: Resolution, gang: str, muggers: list[HoldingState]) -> None:
    dice, takings = parse(rules_of(resolution).crime.mugging), {}
    for each in muggers:
        takings[each.key] = entries.faces(
            resolution, gang, f"mug.{each.key}", dice, f"{each.name} mugs"
        )
    is_caught = sum(shown.count(1) for shown in takings.values()) >= 2
    for each in muggers:
        if is_caught:
            courts.arrest(resolution, each, "mugging")
        else:
            amount = entries.money_total(
                dice, takings[each.key], people.fame_bonus(resolution, [each])
            )
            resolution.adjust(gang, "credits", amount, "mugging")


def _rob(resolution: Resolution, gang: str, plan: HoldingState, haul: str) -> None:
    rules, block = rules_of(resolution), plan.text("block")
    place = resolution.world.holdings[block]
    if (chart := rules.chart.get(place.slug)) is None:
        return
    fame = (
        people.fame_bonus(resolution, plans.actors(resolution, plan)) if place.slug == BANK else 0
    )
    row = entries.roll_on_chart(
        resolution, gang, chart.slug, block, chart.name, int(haul == "clear")
    )
    count = entries.money(resolution, gang, f"haul.{block}", row.gain, row.name, fame)
    if not row.items:
        resolution.adjust(gang, "credits", count, f"robbery: {entries.lower(row.name)}")
    slugs = [
        entries.pick(resolution, gang, f"piece.{block}", row.items, row.name)
        for _ in range(min(count, 20) if row.items else 0)
    ]
    for slug in [plan.text("weapon")] if row.then == "or-weapon" and plan.text("weapon") else slugs:
        item = rules.item[slug]
        equipment.acquire(resolution, gang, equipment.unowned(slug, item, item.cost), "", "stolen")
    resolution.add(None, MARK, ROBBED, "A robbery", "", block=block)
    resolution.note(None, f"The {entries.lower(rules.territory[place.slug].name)} has been robbed.")


def _is_chopped(resolution: Resolution, gang: str, plan: HoldingState) -> bool:
    """What a chop shop adds is its income, which raiders can stop like any other."""
    shop = resolution.world.holdings.get(plan.text("chopped"))
    if shop is None or shop.count("looted"):
        return False
    running = plans.of(resolution, gang, plans.RUN, block=shop.text("block"))
    return not shop.count("repairs") or any(each.count("abandon") for each in running)


def _sell_car(resolution: Resolution, gang: str, plan: HoldingState, is_mourning: bool) -> None:
    crime, is_luxury = rules_of(resolution).crime, plan.text("car") == "luxury"
    team = plans.unit_of(resolution, plan)
    dice, label = parse(crime.car).repeated(2) if is_luxury else crime.car, "a stolen car"
    purpose = f"car.{plan.text('origin')}.{plan.text('block')}"
    price = entries.money(
        resolution, gang, purpose, dice, "A stolen car", people.fame_bonus(resolution, team)
    )
    if _is_chopped(resolution, gang, plan) and not is_mourning:
        price, label = price * crime.chop_factor, f"{label}, through the chop shop"
    resolution.adjust(gang, "credits", price, label)


def _train(resolution: Resolution, gang: str, pupil: HoldingState) -> None:
    crews = rules_of(resolution).crews
    if entries.pay(resolution, gang, crews.training, f"training {pupil.name}"):
        xp = entries.roll(
            resolution, gang, f"train.{pupil.key}", crews.training_xp, f"{pupil.name} trains"
        )
        resolution.count(pupil.key, "xp", xp, "training")


def plunder(ask: Asker, gang: str) -> None:
    resolution, busy = ask.resolution, Counter[str]()
    for plan in plans.of(resolution, gang, "search", plans.ATTACK):
        block = plan.text("block")
        if plans.actors(resolution, plan) and _holds_the_field(resolution, gang, block):
            with entries.step():
                _search(ask, gang, plan)
                if plan.text("aim") in ("loot", "destroy"):
                    busy[block] += _raid(ask, gang, plan, busy[block])


def earn(resolution: Resolution, gang: str, is_mourning: bool) -> None:
    for plan in (plan for plan in plans.of(resolution, gang, plans.STEAL) if plan.text("car")):
        with entries.step():
            _sell_car(resolution, gang, plan, is_mourning)
    parks = [
        p
        for p in plans.of(resolution, gang, "mug")
        if _holds_the_field(resolution, gang, p.text("block"))
    ]
    with entries.step():
        _mug(resolution, gang, [each for plan in parks for each in plans.actors(resolution, plan)])
    for block, plan in {p.text("block"): p for p in plans.of(resolution, gang, "rob")}.items():
        if (clash := clash_in(resolution, gang, block)) and clash.text("result"):
            haul = clash.text("haul") or ("clear" if clash.text("result") == "win" else "ran")
            with entries.step():
                if haul != "ran":
                    _rob(resolution, gang, plan, haul)
    for pupil in [
        f for plan in plans.of(resolution, gang, "train") for f in plans.actors(resolution, plan)
    ]:
        with entries.step():
            _train(resolution, gang, pupil)
