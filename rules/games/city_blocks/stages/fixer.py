"""Business on neutral ground: gossip, loans, doctors, dice and blood."""

from rules.data.tables import look_up_nearest
from rules.engine.questions import keys_in
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.content import FIXER, rules_of
from rules.games.city_blocks.orders import commands, plans
from rules.games.city_blocks.orders.dealings import LOAN, least_payment
from rules.games.city_blocks.roster import people

DRAINED_FOR = 3


def _borrow(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    if not (amount := min(plan.count("amount"), commands.credit_left(resolution, gang))):
        resolution.note(gang, "The fixer will lend you no more.")
        return
    resolution.adjust(gang, "credits", amount, "borrowed")
    terms = {"principal": amount, "owed": amount, "turn": resolution.cycle}
    resolution.add(gang, MARK, LOAN, f"Loan of ${amount:,}", "from the fixer", **terms)


def _gamble(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    if entries.pay(resolution, gang, stake := plan.count("cost"), "a stake at dice"):
        row = entries.roll_on_chart(
            resolution, gang, "gambling", plans.named_in(plan)[0], "The fixer's dice"
        )
        resolution.note(gang, f"Your stake of ${stake:,}: {entries.lower(row.name)}.")
        resolution.adjust(gang, "credits", stake * row.share // 100, "winnings")


def _heal(resolution: Resolution, gang: str, plan: HoldingState) -> None:
    there = {each.key: each for each in plans.actors(resolution, plan)}
    for key, _, wound in (each.partition(":") for each in keys_in(plan.text("wounds"))):
        if key in there and there[key].count(tally("wound", wound)):
            cost = people.price(
                resolution, gang, commands.cure_price(resolution, wound) or 0, "medicine", True
            )
            if entries.pay(resolution, gang, cost, f"treating {there[key].name}"):
                reason = f"healed: {entries.lower(people.WOUNDS[wound])}"
                resolution.count(key, tally("wound", wound), -1, reason)


def _bleed(resolution: Resolution, gang: str, donor: HoldingState) -> None:
    kind = next(each for each in rules_of(resolution).businesses if each.role == "donor")
    label, row = f"{donor.name} gives blood", None
    pay = entries.roll(resolution, gang, f"blood.{donor.key}", kind.income, label)
    if kind.events:
        result = entries.roll(resolution, gang, f"donor.{donor.key}", kind.table_dice, label)
        row = look_up_nearest(kind.events, kind.table_dice, result)
        pay += entries.roll(resolution, gang, f"bonus.{donor.key}", row.gain, label)
    resolution.adjust(gang, "credits", pay, f"{label}: {entries.lower(row.name)}" if row else label)
    if row and row.then == "major":
        people.wound(resolution, donor, "major")
        resolution.set(donor.key, "tainted", 1, "can never give blood again")
    turns = DRAINED_FOR if row and row.then == "drained" else 1
    people.keep_away(resolution, donor, turns, "resting")


def _take_blood(resolution: Resolution) -> None:
    donors = [
        (gang, each)
        for gang in entries.players(resolution)
        for plan in plans.of(resolution, gang, "donate")
        for each in plans.actors(resolution, plan)
    ]
    if len(donors) > (most := rules_of(resolution).fixer.donors):
        donors.sort(
            key=lambda d: (
                -entries.dice_off(resolution, d[0], f"queue.{d[1].key}", f"{d[1].name} queues")
            )
        )
    for gang, each in donors[most:]:
        resolution.note(gang, f"{each.name} is turned away: the fixer has blood enough.")
    for gang, each in donors[:most]:
        with entries.step():
            _bleed(resolution, gang, each)


def resolve_visits(resolution: Resolution) -> None:
    ranked = sorted(resolution.world.contenders, key=lambda gang: -gang["points"])
    standings = ", ".join(f"{gang.name} {gang['points']}" for gang in ranked)
    for gang in entries.players(resolution):
        if any(
            resolution.world.holdings[p.block].slug == FIXER
            for p in plans.parties(resolution, gang)
        ):
            resolution.note(gang, f"The fixer gives the standings, in points: {standings}.")
        for verb, deal in (("borrow", _borrow), ("heal", _heal), ("gamble", _gamble)):
            for plan in (
                p for p in plans.of(resolution, gang, verb) if plans.actors(resolution, p)
            ):
                with entries.step():
                    deal(resolution, gang, plan)
    with entries.step():
        _take_blood(resolution)


def charge_interest(resolution: Resolution, gang: str) -> None:
    """The first payment is due in the turn after the loan, since its money came after spending."""
    for loan in entries.marks(resolution, gang, LOAN):
        if loan.count("turn") < resolution.cycle and loan.count("paid") < least_payment(
            resolution, loan
        ):
            resolution.count(
                loan.key, "arrears", 1, "a payment is missed, and the fixer may collect"
            )
            resolution.flags.append(
                f"{resolution[gang].name} missed a payment. The fixer's revenge is yours."
            )
        resolution.count(loan.key, "paid", -loan.count("paid"))
        interest = loan.count("principal") * rules_of(resolution).fixer.interest // 100
        resolution.count(loan.key, "owed", interest, f"${interest:,} interest")
