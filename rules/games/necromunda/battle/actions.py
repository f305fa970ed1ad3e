"""A roster gang's post-battle actions and its territories' work, each given as an order."""

from dataclasses import dataclass

from rules.data.schema import Job
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, TERRITORY, HoldingState, tally
from rules.games.necromunda.battle import allowances, captives, injuries, jobs
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of
from rules.games.necromunda.trade import market

TRADE_BONUS = {"leader": 2, "champion": 1}


@dataclass(frozen=True)
class AvailableJob:
    job: Job
    place: HoldingState | None
    hands: list[Fighter]


def available_jobs(resolution: Resolution, gang: str) -> dict[str, AvailableJob]:
    """The jobs that the gang has earned, and has fighters free to do."""
    found = {}
    held = [
        (resolution.rules.territory[p.slug].job, p) for p in resolution.world.held(gang, TERRITORY)
    ]
    for job, place in [*held, *((job, None) for job in jobs.open_jobs(resolution, gang))]:
        if job is None:
            continue
        key, effort = jobs.job_key(job, place), jobs.allowance_used(job, place)
        if not (jobs.takes_an_action(job) or allowances.left(resolution, gang, key)):
            continue
        hands = fighters.available(resolution, gang, *job.by) if job.by else []
        hands = [each for each in hands if allowances.left(resolution, each.key, effort)]
        for captive in fighters.captives_of(resolution, gang) if job.captives_too else []:
            if not (captive.perk("cannot_work") or captive[tally("worked", resolution.cycle)]):
                hands.append(captive)
        if hands or not job.by:
            found[key] = AvailableJob(job, place, hands)
    return found


def _spare_hands(resolution: Resolution, gang: str, offered: AvailableJob) -> list[Fighter]:
    """All who could do the job, except the last of those who are needed as escorts."""
    spare = injuries.spare_actions(resolution, gang)
    if spare is None or jobs.allowance_used(offered.job, offered.place) != "action":
        return offered.hands[: offered.job.most]
    escorts = [each for each in offered.hands if each in injuries.escorts(resolution, gang)]
    return [each for each in offered.hands if each not in escorts[spare:]][: offered.job.most]


def work(context: OrderContext) -> None:
    resolution, gang, key = context.resolution, context.gang, context.order.subject
    offered = context.need(
        available_jobs(resolution, gang).get(key), "That work is not open to the gang now."
    )
    job, place, most = offered.job, offered.place, offered.job.most
    hands: list[Fighter | None]
    nobody = "Choose who does it."
    if job.by:
        default, hint = _spare_hands(resolution, gang, offered), job.hint
        if default != offered.hands[:most]:
            nobody = f"{injuries.need_the_doc(resolution, gang)} See to that first."
            hint = f"{hint} {injuries.need_the_doc(resolution, gang)} An escort is kept back."
        hands = [
            *context.ask.some("hands", "Who does it?", offered.hands, default, most=most, hint=hint)
        ]
    else:
        hands = [None] * context.ask.number("hands", job.ask, 2, least=1, most=most, hint=job.hint)
    context.need(hands, nobody)
    if job.captives_too:
        hands += [None] * sum(
            f.perk("extra_mine_die") for f in fighters.available(resolution, gang)
        )
    allowances.use(resolution, gang, key)
    for worker in filter(None, hands):
        if worker.gang == gang:
            allowances.use(resolution, worker.key, jobs.allowance_used(job, place))
        else:
            resolution.count(worker.key, tally("worked", resolution.cycle), 1)
    if job.test:
        hands = [hand for hand in hands if hand and _passes(context, hand, job.test)]
    mishaps = context.known(jobs.roll_for_work(resolution, gang, job, len(hands), place))
    for hand in (hand for hand, hurt in zip(hands, mishaps, strict=True) if hurt):
        if hand is None or hand.gang != gang or job.harm is None:
            resolution.note(gang, f"{job.name}: one roll paid nothing.")
        elif job.harm == "injury":
            injuries.roll_injury(
                resolution, hand.key, injuries.InjuryCause(f"an accident, {job.name}")
            )
        else:
            sick = job.harm == "sickness"
            reason = f"into Recovery ({'spore sickness' if sick else job.name})"
            injuries.send_to_recovery(resolution, hand.key, reason, "sick" if sick else "hurt")


def _passes(context: OrderContext, hand: Fighter, test: str) -> bool:
    data = hand.rules.careers.characteristics[test]
    passed = context.roll("test", "2D6", f"{data.name} of {hand.name}") >= hand.stat(test)
    if not passed:
        context.resolution.note(context.gang, f"{hand.name} failed the {data.name} test.")
    return passed


def recruit(context: OrderContext) -> None:
    """Take a Settlement's recruit, and hand back the finder's fee that was paid instead."""
    resolution, gang, place = context.resolution, context.gang, context.subject(TERRITORY)
    context.need(
        allowances.left(resolution, gang, f"recruit.{place.key}"), "It has no recruit to give."
    )
    kind = rules_of(resolution).fighter_type[
        context.need(gang_list(resolution, gang).recruit, "None would come.")
    ]
    name = context.name(hiring.suggest_name(resolution, gang, kind))
    context.rule(hiring.objection(resolution, gang, kind) or market.embargo(resolution, gang))
    allowances.use(resolution, gang, f"recruit.{place.key}")
    income = resolution.rules.territory[place.slug].income
    context.pay(
        jobs.after_halving(resolution, gang, income.amount if income else 0),
        "the finder's fee, returned",
    )
    hiring.enlist(resolution, gang, kind, f"from the {place.name}", name)


def may_visit(resolution: Resolution, gang: str) -> bool:
    shut = resolution.modifier(gang, "no_trading_post")[0]
    return bool(allowances.left(resolution, gang, "visit")) and not shut


def traders(resolution: Resolution, gang: str) -> dict[str, Fighter]:
    """Each Trade action that could be made. A Connected fighter has one more."""
    if not may_visit(resolution, gang):
        return {}
    return {
        f"{name}.{each.key}": each
        for each in fighters.available(resolution, gang)
        for name in ("action", "connection")
        if allowances.left(resolution, each.key, name)
    }


def trade(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    able, unlimited = traders(resolution, gang), resolution.modifier(gang, "unlimited_rare")[0]
    unaided = unlimited and may_visit(resolution, gang)
    context.need(able or unaided, "Nobody can trade until after another battle.")
    names = {
        k: f"{f.name} (Connected)" if k.startswith("connection") else f.name
        for k, f in able.items()
    }
    hint = "Nobody has to." if unlimited else "Each can buy one rare item."
    hint += " A Leader adds 2 to the roll, and a Champion 1."
    sent = context.ask.choices("traders", "Who trades?", names, list(able)[:1], hint=hint)
    context.need(sent or unlimited, "Choose who goes.")
    going = [able[key] for key in sent]
    for key in sent:
        allowances.use(resolution, able[key].key, key.partition(".")[0])
    allowances.use(resolution, gang, "visit")
    bonus = resolution[gang]["reputation"] // 10
    # A Connected fighter's second action buys a second item, and earns no second bonus.
    present = set(going)
    bonus += sum(TRADE_BONUS.get(each.rank, 0) + each.perk("availability") for each in present)
    level = context.roll("availability", f"2D6+{bonus}", "Availability")
    savvy = [each.perk("savvy_trader") for each in present if each.perk("savvy_trader")]
    places = [p for p in resolution.world.held(gang, TERRITORY) if not resolution.closed_by(p)]
    reach = [resolution.rules.territory[p.slug].modifiers.get("rarity_reach", 0) for p in places]
    items = f"{len(going)} rare item{'s' if len(going) > 1 else ''}"
    resolution.add(
        gang,
        MARK,
        "visit",
        "A trip to the Trading Post",
        f"{'any number of items' if unlimited else items}, up to Rare ({level})",
        level=level,
        buys=1 if unlimited else len(going),
        unlimited=unlimited,
        battles=unlimited and resolution[gang].battles,
        reach=max(reach, default=0),
        discounts=len(savvy),
        discount=max(savvy, default=0),
        cycle=resolution.cycle,
    )
    _roll_for_caryatid(context, level)


def _roll_for_caryatid(context: OrderContext, level: int) -> None:
    """The Caryatid is never bought: it chooses a Leader."""
    resolution, gang, rules = context.resolution, context.gang, rules_of(context.resolution)
    leader = fighters.leader_of(resolution, gang)
    beasts = fighters.roster(resolution, gang, "beast")
    for offer in rules.on_sale(rules.trading_post):
        item = rules.item[offer.item]
        needed = item.perks.get("bond_roll")
        if not (needed and leader and item.beast and level >= (offer.rarity or 0)):
            continue
        kind, dice = rules.fighter_type[item.beast], f"2D6+{resolution[gang]['reputation']}"
        if any(beast.kind is kind for beast in beasts):
            continue
        if context.roll("bond", dice, f"A {item.name} bonds, on {needed}+") >= needed:
            hiring.enlist(
                resolution, gang, kind, f"chose {leader.name}", item.name, owner=leader.key
            )
            resolution.adjust(gang, "reputation", kind.perks.get("reputation", 0), item.name)


def pray(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(resolution.modifier(gang, "feast")[0], "It is not a holy day.")
    able = [
        each for each in captives.officers_with_action(resolution, gang) if each.rank == "leader"
    ]
    leader = context.need(able, "The Leader has no post-battle action left.")[0]
    allowances.use(resolution, leader.key, "action")
    if context.roll("prayer", "D6", "A sign, on a 6") == 6:
        resolution.set(leader.key, "inspired", 1, "inspired: −2 to the gang's next Bottle tests")
    else:
        resolution.note(gang, f"{leader.name} prayed, and heard nothing.")


def sale_price(resolution: Resolution, fighter: Fighter) -> int:
    """What an event's buyers would pay for a living fighter, or 0."""
    gang = fighter.gang
    if fighter.captor or fighter["critical"] or fighter.rank not in fighters.MEMBERS:
        return 0
    if fighters.is_founding(resolution, gang):
        return 0
    has_fought = resolution[gang][tally("fought", resolution.cycle)]
    prices = [fighter.cost] if has_fought and resolution.modifier(gang, "recruiters")[0] else []
    if fighter.rank == "juve" and resolution.modifier(gang, "juve_harvest")[0]:
        prices.append(2 * fighter["hired_for"] - 5 * fighter.scars)
    return max(prices, default=0)


def sell_fighter(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    price = context.need(max(0, sale_price(resolution, fighter)), "Nobody is buying that fighter.")
    context.confirm(f"Sell {fighter.name} for {price}?")
    whole = price == fighter.cost and resolution.modifier(context.gang, "recruiters")[0]
    buyer, keep = ("recruiters", "nothing") if whole else ("factories", "all")
    fates.remove_fighter(resolution, fighter, "left", f"sold to the {buyer}", keep)
    resolution.adjust(context.gang, "credits", price, f"sold {fighter.name}")


def corpses(resolution: Resolution, gang: str) -> list[Fighter]:
    """This Cycle's dead, while an event gives them a price."""
    if not (
        resolution.modifier(gang, "corpse_trade")[0] or resolution.modifier(gang, "corpse_fraud")[0]
    ):
        return []
    dead = [
        f for f in fighters.everyone(resolution, gang) if f.fate == "dead" and not f["disposed"]
    ]
    return [each for each in dead if each["gone_in"] == resolution.cycle and each["corpse"]]


def sell_corpse(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    body = context.subject_among(corpses(resolution, gang), "Nobody is buying that body.")
    resolution.set(body.key, "disposed", 1)
    if resolution.modifier(gang, "corpse_trade")[0]:
        resolution.adjust(gang, "credits", body["hired_for"], f"the body of {body.name}")
        return
    caught = context.roll("ruse", "D6", "The ruse is seen through, on a 6") == 6
    amount = context.roll("bounty", "D6x10", "The fine" if caught else "The bounty")
    reason = f"{'fined for passing' if caught else 'passed'} off {body.name} as a mutant"
    resolution.adjust(gang, "credits", -amount if caught else amount, reason)
