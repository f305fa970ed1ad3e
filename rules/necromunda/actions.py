"""A roster gang's post-battle actions and its territories' work, each given as an order."""

from dataclasses import dataclass

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import allowances, captives, fates, fighters, hiring, injuries, jobs, market
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.schema import Job
from rules.state import MARK, TERRITORY, HoldingState, tally

TRADE_BONUS = {"leader": 2, "champion": 1}


@dataclass(frozen=True)
class Opening:
    job: Job
    place: HoldingState | None
    hands: list[Fighter]
    most: int


def openings(books: Books, gang: str) -> dict[str, Opening]:
    """The work that the gang has earned the right to, and has hands for."""
    found = {}
    held = [(books.rules.territory[p.slug].job, p) for p in books.world.held(gang, TERRITORY)]
    for job, place in [*held, *((job, None) for job in jobs.open_jobs(books, gang))]:
        if job is None:
            continue
        key, effort = jobs.job_key(job, place), jobs.effort(job, place)
        if not (jobs.takes_an_action(job) or allowances.left(books, gang, key)):
            continue
        hands = fighters.available(books, gang, *job.by) if job.by else []
        hands = [each for each in hands if allowances.left(books, each.key, effort)]
        for captive in fighters.captives_of(books, gang) if job.captives_too else []:
            if not (captive.perk("cannot_work") or captive[tally("worked", books.cycle)]):
                hands.append(captive)
        if hands or not job.by:
            found[key] = Opening(job, place, hands, job.most)
    return found


def work(errand: Errand) -> None:
    books, gang, key = errand.books, errand.gang, errand.order.subject
    opening = errand.need(openings(books, gang).get(key), "That work is not open to the gang now.")
    job, place, most = opening.job, opening.place, opening.most
    hands: list[Fighter | None]
    if job.by:
        label, likely = "Who does it?", opening.hands[:most]
        hands = [*errand.ask.some("hands", label, opening.hands, likely, most=most, hint=job.hint)]
    else:
        hands = [None] * errand.ask.number("hands", job.ask, 2, least=1, most=most, hint=job.hint)
    errand.need(hands, "Choose who does it.")
    if job.captives_too:
        hands += [None] * sum(f.perk("extra_mine_die") for f in fighters.available(books, gang))
    allowances.use(books, gang, key)
    for worker in filter(None, hands):
        if worker.gang == gang:
            allowances.use(books, worker.key, jobs.effort(job, place))
        else:
            books.count(worker.key, tally("worked", books.cycle), 1)
    if job.test:
        hands = [hand for hand in hands if hand and _passes(errand, hand, job.test)]
    mishaps = errand.known(jobs.toil(books, gang, job, len(hands), place))
    for hand in (hand for hand, hurt in zip(hands, mishaps, strict=True) if hurt):
        if hand is None or hand.gang != gang or job.harm is None:
            books.note(gang, f"{job.name}: one roll paid nothing.")
        elif job.harm == "injury":
            injuries.roll_injury(books, hand.key, injuries.Blow(f"an accident, {job.name}"))
        else:
            sick = job.harm == "sickness"
            reason = f"into Recovery ({'spore sickness' if sick else job.name})"
            injuries.lay_up(books, hand.key, reason, "sick" if sick else "hurt")


def _passes(errand: Errand, hand: Fighter, test: str) -> bool:
    data = hand.rules.careers.characteristics[test]
    passed = errand.roll("test", "2D6", f"{data.name} of {hand.name}") >= hand.stat(test)
    if not passed:
        errand.books.note(errand.gang, f"{hand.name} failed the {data.name} test.")
    return passed


def recruit(errand: Errand) -> None:
    """Take a Settlement's recruit, and hand back the finder's fee that was paid instead."""
    books, gang, place = errand.books, errand.gang, errand.subject(TERRITORY)
    errand.need(allowances.left(books, gang, f"recruit.{place.key}"), "It has no recruit to give.")
    kind = rules_of(books).fighter_type[
        errand.need(gang_list(books, gang).recruit, "None would come.")
    ]
    name = errand.name(hiring.suggest_name(books, gang, kind))
    errand.rule(hiring.objection(books, gang, kind) or market.embargo(books, gang))
    allowances.use(books, gang, f"recruit.{place.key}")
    income = books.rules.territory[place.slug].income
    errand.pay(
        jobs.earned(books, gang, income.amount if income else 0), "the finder's fee, returned"
    )
    hiring.enlist(books, gang, kind, f"from the {place.name}", name)


def may_visit(books: Books, gang: str) -> bool:
    shut = books.modifier(gang, "no_trading_post")[0]
    return bool(allowances.left(books, gang, "visit")) and not shut


def traders(books: Books, gang: str) -> dict[str, Fighter]:
    """Each Trade action that could be made. A Connected fighter has one more."""
    if not may_visit(books, gang):
        return {}
    return {
        f"{name}.{each.key}": each
        for each in fighters.available(books, gang)
        for name in ("action", "connection")
        if allowances.left(books, each.key, name)
    }


def trade(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    able, unlimited = traders(books, gang), books.modifier(gang, "unlimited_rare")[0]
    unaided = unlimited and may_visit(books, gang)
    errand.need(able or unaided, "Nobody can trade until after another battle.")
    names = {k: f.name + " (Connected)" * k.startswith("connection") for k, f in able.items()}
    hint = "Nobody has to." if unlimited else "Each can buy one rare item."
    hint += " A Leader adds 2 to the roll, and a Champion 1."
    sent = errand.ask.choices("traders", "Who trades?", names, list(able)[:1], hint=hint)
    errand.need(sent or unlimited, "Choose who goes.")
    going = [able[key] for key in sent]
    for key in sent:
        allowances.use(books, able[key].key, key.partition(".")[0])
    allowances.use(books, gang, "visit")
    bonus = books[gang]["reputation"] // 10
    # A Connected fighter's second action buys a second item, and earns no second bonus.
    present = set(going)
    bonus += sum(TRADE_BONUS.get(each.rank, 0) + each.perk("availability") for each in present)
    level = errand.roll("availability", f"2D6+{bonus}", "Availability")
    savvy = [each.perk("savvy_trader") for each in present if each.perk("savvy_trader")]
    places = [p for p in books.world.held(gang, TERRITORY) if not books.closed_by(p)]
    reach = [books.rules.territory[p.slug].modifiers.get("rarity_reach", 0) for p in places]
    items = f"{len(going)} rare item{'s' * (len(going) > 1)}"
    books.add(
        gang,
        MARK,
        "visit",
        "A trip to the Trading Post",
        f"{'any number of items' if unlimited else items}, up to Rare ({level})",
        level=level,
        buys=1 if unlimited else len(going),
        unlimited=unlimited,
        battles=unlimited and fighters.battles_fought(books, gang),
        reach=max(reach, default=0),
        discounts=len(savvy),
        discount=max(savvy, default=0),
        cycle=books.cycle,
    )
    _bond(errand, level)


def _bond(errand: Errand, level: int) -> None:
    """The Caryatid is never bought: it chooses a Leader."""
    books, gang, rules = errand.books, errand.gang, rules_of(errand.books)
    leader, beasts = fighters.leader_of(books, gang), fighters.roster(books, gang, "beast")
    for offer in rules.on_sale(rules.trading_post):
        item = rules.item[offer.item]
        needed = item.perks.get("bond_roll")
        if not (needed and leader and item.beast and level >= (offer.rarity or 0)):
            continue
        kind, dice = rules.fighter_type[item.beast], f"2D6+{books[gang]['reputation']}"
        if any(beast.kind is kind for beast in beasts):
            continue
        if errand.roll("bond", dice, f"A {item.name} bonds, on {needed}+") >= needed:
            hiring.enlist(books, gang, kind, f"chose {leader.name}", item.name, owner=leader.key)
            books.adjust(gang, "reputation", kind.perks.get("reputation", 0), item.name)


def pray(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(books.modifier(gang, "feast")[0], "It is not a holy day.")
    able = [each for each in captives.sellers(books, gang) if each.rank == "leader"]
    leader = errand.need(able, "The Leader has no post-battle action left.")[0]
    allowances.use(books, leader.key, "action")
    if errand.roll("prayer", "D6", "A sign, on a 6") == 6:
        books.set(leader.key, "inspired", 1, "inspired: −2 to the gang's next Bottle tests")
    else:
        books.note(gang, f"{leader.name} prayed, and heard nothing.")


def sale_price(books: Books, fighter: Fighter) -> int:
    """What an event's buyers would pay for a living fighter, or 0."""
    gang = fighter.gang
    if fighter.captor or fighter["critical"] or fighter.rank not in fighters.MEMBERS:
        return 0
    if fighters.is_founding(books, gang):
        return 0
    prices = [fighter.cost] * bool(
        books.modifier(gang, "recruiters")[0] and books[gang][tally("fought", books.cycle)]
    )
    if fighter.rank == "juve" and books.modifier(gang, "juve_harvest")[0]:
        prices.append(2 * fighter["hired_for"] - 5 * fighter.scars)
    return max(prices, default=0)


def sell_fighter(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    price = errand.need(max(0, sale_price(books, fighter)), "Nobody is buying that fighter.")
    errand.need(
        errand.ask.flag("sure", f"Sell {fighter.name} for {price}?", True), "Nothing to do."
    )
    whole = price == fighter.cost and books.modifier(errand.gang, "recruiters")[0]
    buyer, keep = ("recruiters", "nothing") if whole else ("factories", "all")
    fates.part(books, fighter, "left", f"sold to the {buyer}", keep)
    books.adjust(errand.gang, "credits", price, f"sold {fighter.name}")


def corpses(books: Books, gang: str) -> list[Fighter]:
    """This Cycle's dead, while an event gives them a price."""
    if not (books.modifier(gang, "corpse_trade")[0] or books.modifier(gang, "corpse_fraud")[0]):
        return []
    dead = [f for f in fighters.everyone(books, gang) if f.fate == "dead" and not f["disposed"]]
    return [each for each in dead if each["gone_in"] == books.cycle and each["corpse"]]


def sell_corpse(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [each for each in corpses(books, gang) if each.key == errand.order.subject]
    body = errand.need(found, "Nobody is buying that body.")[0]
    books.set(body.key, "disposed", 1)
    if books.modifier(gang, "corpse_trade")[0]:
        books.adjust(gang, "credits", body["hired_for"], f"the body of {body.name}")
        return
    caught = errand.roll("ruse", "D6", "The ruse is seen through, on a 6") == 6
    amount = errand.roll("bounty", "D6x10", "The fine" if caught else "The bounty")
    reason = f"{'fined for passing' if caught else 'passed'} off {body.name} as a mutant"
    books.adjust(gang, "credits", -amount if caught else amount, reason)
