"""Arrests, trials, bribes and appeals."""

from rules.asking import Asker
from rules.books import Books
from rules.city_blocks import clerk, figures, plans
from rules.city_blocks.content import rules_of
from rules.errands import Errand
from rules.gaps import consult
from rules.questions import joined, keys_in
from rules.state import FIGHTER, MARK, HoldingState

DEFEND, FAVOUR = "defend", "favour"
VERDICTS = {"rolled": "As the dice fall", "free": "Released", "jail": "Jailed"}


def owe_favour(books: Books, gang: str, bonus: int, reason: str) -> None:
    books.add(gang, MARK, FAVOUR, f"A favour in court: +{bonus}", reason, bonus=bonus)


def arrest(books: Books, figure: HoldingState, charge: str) -> None:
    name = clerk.lower(rules_of(books).charge[charge].name)
    books.set(figure.key, "charge", charge, f"arrested for {name}, to be tried next turn")


def is_due(figure: HoldingState) -> bool:
    return bool(figure.text("charge")) and not figure.count("away")


def defence_of(books: Books, figure: HoldingState) -> HoldingState | None:
    defences = plans.of(books, figure.gang or "", DEFEND)
    return next((plan for plan in defences if plan.text("accused") == figure.key), None)


def defend(errand: Errand) -> None:
    books, gang, ask, figure = errand.books, errand.gang, errand.ask, errand.subject(FIGHTER)
    errand.need(is_due(figure), f"{figure.name} is not in court this turn.")
    errand.need(not figure.count("appealing"), "Nothing can sway an appeal.")
    plans.withdraw(books, [plan for plan in [defence_of(books, figure)] if plan])
    price = rules_of(books).crime.bribe
    steps = ask.number("steps", f"Points added by a bribe, at ${price} each", most=20)
    promised = {key for p in plans.of(books, gang, DEFEND) for key in keys_in(p.text("favours"))}
    owed = [mark for mark in clerk.marks(books, gang, FAVOUR) if mark.key not in promised]
    favours = joined(each.key for each in ask.some("favours", "Call in", owed))
    appeal = ask.flag("appeal", "Appeal, if a rival's bribe decides it?", True)
    text, cost, meek = f"Defend {figure.name}", steps * price, int(not appeal)
    plans.give(errand, text, cost, accused=figure.key, steps=steps, favours=favours, meek=meek)


def _help(books: Books, gang: str, figure: HoldingState) -> int:
    """A lawyer who worked on the mall's tax is no use in a trial about it."""
    lawyers = [figure, *figures.free(books, gang)]
    if figure.text("charge") == "tax":
        lawyers = [each for each in lawyers if not each.count("fiddled")]
    bonus = figures.best(books, lawyers, "lawyer")
    if plan := defence_of(books, figure):
        bonus += plan.count("steps")
        for favour in clerk.marks(books, gang, FAVOUR):
            if favour.key in keys_in(plan.text("favours")):
                bonus += favour.count("bonus")
                clerk.drop(books, favour, "called in")
    return bonus - figure.count("rep") - figure.count("appealed")


def _try(ask: Asker, gang: str, figure: HoldingState, against: int) -> None:
    books, key, is_appeal = ask.books, figure.key, figure.count("appealing")
    charge, who = (
        rules_of(books).charge[figure.text("charge")],
        f"{figure.name} of {books[gang].name}",
    )
    verdict = ask.choice(f"verdict.{key}", f"The verdict on {who}:", VERDICTS, minor=True)
    die = clerk.roll(books, gang, f"trial.{key}", "D6", f"The trial of {who}")
    honest = die + (-1 if is_appeal else _help(books, gang, figure))
    would_pass = die > 1 and honest >= charge.needs
    is_freed = would_pass and honest - against >= charge.needs
    plan = defence_of(books, figure)
    if not is_appeal:
        books.count(key, "rep", 1, "Reputation +1 for standing trial")
    if verdict == "rolled" and would_pass and not is_freed and not (plan and plan.count("meek")):
        turns = clerk.roll(books, gang, f"appeal.{key}", "D6", f"The wait for the appeal of {who}")
        books.set(key, "appealing", 1, "convicted by a bribed judge")
        figures.keep_away(books, figure, turns - 1, "in custody for an appeal")
        return
    books.set(key, "charge", None)
    books.set(key, "appealing", None)
    if verdict == "free" or (verdict == "rolled" and is_freed):
        books.note(gang, f"{figure.name} is cleared of {clerk.lower(charge.name)}.")
        books.set(key, "appealed", is_appeal or figure.count("appealed"))
    else:
        _sentence(ask, gang, figure, who)


def _sentence(ask: Asker, gang: str, figure: HoldingState, who: str) -> None:
    books, key = ask.books, f"sentence.{figure.key}"
    gap = rules_of(books).gap["sentence"]
    found = consult(ask, gap, key, f"The sentence of {who}", can_lose=False, minor=True)
    if found is None:
        raise clerk.Unrolled
    if found.amount > 0:
        figures.keep_away(books, figure, found.amount - 1, "in jail")
    else:
        books.set(figure.key, "jailed", 1, "jailed, until the arbitrator says otherwise")
        books.flags.append(f"{who} is in jail until you release them.")
    if figure.slug == figures.LEADER:
        books.set(figure.key, "slug", figures.GANGER, "no longer leads the gang")
        books.set(figure.key, "mob", None)


def sit(ask: Asker, gang: str) -> None:
    books = ask.books
    bribes = [p for other in clerk.players(books) for p in plans.of(books, other, "bribe")]
    against = sum(plan.count("steps") for plan in bribes if plan.text("whom") == gang)
    for figure in filter(is_due, figures.members(books, gang)):
        is_appeal = figure.count("appealing")
        with clerk.step():
            _try(ask, gang, figure, 0 if is_appeal else against)
        against *= is_appeal


def release(errand: Errand) -> None:
    books, figure = errand.books, errand.subject(FIGHTER)
    errand.need(not (figure.text("fate") or figures.is_free(figure)), f"{figure.name} is not held.")
    errand.give_reason()
    for field in (*figures.HELD, "appealing"):
        books.set(figure.key, field, None, "released by the arbitrator")
