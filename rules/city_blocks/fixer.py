"""Business on neutral ground: gossip, loans, doctors, dice and blood."""

from rules.books import Books
from rules.city_blocks import clerk, commands, figures, plans
from rules.city_blocks.content import FIXER, row_for, rules_of
from rules.city_blocks.dealings import LOAN, least_payment
from rules.questions import keys_in
from rules.state import MARK, HoldingState, tally

DRAINED_FOR = 3


def _borrow(books: Books, gang: str, plan: HoldingState) -> None:
    if not (amount := min(plan.count("amount"), commands.credit_left(books, gang))):
        books.note(gang, "The fixer will lend you no more.")
        return
    books.adjust(gang, "credits", amount, "borrowed")
    terms = {"principal": amount, "owed": amount, "turn": books.cycle}
    books.add(gang, MARK, LOAN, f"Loan of ${amount:,}", "from the fixer", **terms)


def _gamble(books: Books, gang: str, plan: HoldingState) -> None:
    if clerk.pay(books, gang, stake := plan.count("cost"), "a stake at dice"):
        row = clerk.look(books, gang, "gambling", plans.named_in(plan)[0], "The fixer's dice")
        books.note(gang, f"Your stake of ${stake:,}: {clerk.lower(row.name)}.")
        books.adjust(gang, "credits", stake * row.share // 100, "winnings")


def _heal(books: Books, gang: str, plan: HoldingState) -> None:
    there = {each.key: each for each in plans.actors(books, plan)}
    for key, _, wound in (each.partition(":") for each in keys_in(plan.text("wounds"))):
        if key in there and there[key].count(tally("wound", wound)):
            cost = figures.price(
                books, gang, commands.cure_price(books, wound) or 0, "medicine", True
            )
            if clerk.pay(books, gang, cost, f"treating {there[key].name}"):
                reason = f"healed: {clerk.lower(figures.WOUNDS[wound])}"
                books.count(key, tally("wound", wound), -1, reason)


def _bleed(books: Books, gang: str, donor: HoldingState) -> None:
    kind = next(each for each in rules_of(books).businesses if each.role == "donor")
    label, row = f"{donor.name} gives blood", None
    pay = clerk.roll(books, gang, f"blood.{donor.key}", kind.income, label)
    if kind.events:
        result = clerk.roll(books, gang, f"donor.{donor.key}", kind.table_dice, label)
        row = row_for(kind.events, kind.table_dice, result)
        pay += clerk.roll(books, gang, f"bonus.{donor.key}", row.gain, label)
    books.adjust(gang, "credits", pay, f"{label}: {clerk.lower(row.name)}" if row else label)
    if row and row.then == "major":
        figures.wound(books, donor, "major")
        books.set(donor.key, "tainted", 1, "can never give blood again")
    turns = DRAINED_FOR if row and row.then == "drained" else 1
    figures.keep_away(books, donor, turns, "resting")


def _take_blood(books: Books) -> None:
    donors = [
        (gang, each)
        for gang in clerk.players(books)
        for plan in plans.of(books, gang, "donate")
        for each in plans.actors(books, plan)
    ]
    if len(donors) > (most := rules_of(books).fixer.donors):
        donors.sort(
            key=lambda d: -clerk.lot(books, d[0], f"queue.{d[1].key}", f"{d[1].name} queues")
        )
    for gang, each in donors[most:]:
        books.note(gang, f"{each.name} is turned away: the fixer has blood enough.")
    for gang, each in donors[:most]:
        with clerk.step():
            _bleed(books, gang, each)


def open_for_business(books: Books) -> None:
    ranked = sorted(books.world.contenders, key=lambda gang: -gang["points"])
    standings = ", ".join(f"{gang.name} {gang['points']}" for gang in ranked)
    for gang in clerk.players(books):
        if any(books.world.holdings[p.block].slug == FIXER for p in plans.parties(books, gang)):
            books.note(gang, f"The fixer gives the standings, in points: {standings}.")
        for verb, deal in (("borrow", _borrow), ("heal", _heal), ("gamble", _gamble)):
            for plan in (p for p in plans.of(books, gang, verb) if plans.actors(books, p)):
                with clerk.step():
                    deal(books, gang, plan)
    with clerk.step():
        _take_blood(books)


def charge_interest(books: Books, gang: str) -> None:
    """The first payment is due in the turn after the loan, since its money came after spending."""
    for loan in clerk.marks(books, gang, LOAN):
        if loan.count("turn") < books.cycle and loan.count("paid") < least_payment(books, loan):
            books.count(loan.key, "arrears", 1, "a payment is missed, and the fixer may collect")
            books.flags.append(
                f"{books[gang].name} missed a payment. The fixer's revenge is yours."
            )
        books.count(loan.key, "paid", -loan.count("paid"))
        interest = loan.count("principal") * rules_of(books).fixer.interest // 100
        books.count(loan.key, "owed", interest, f"${interest:,} interest")
