"""A scenario's rewards, and those that an event adds to it."""

from dataclasses import replace

from rules.books import Books
from rules.dice import parse
from rules.facts import Facts
from rules.necromunda import turf
from rules.reports import SideReport
from rules.schema import Reward

SIGNS = {"gain": 1, "take": 1, "lose": -1}


def receive(books: Books, facts: Facts) -> None:
    report = facts.report
    damped = report.across_zones and books.rules.options.across_zones == "halved"
    extra = [reward for event in report.events for reward in books.rules.event[event.slug].rewards]
    due: list[tuple[SideReport, Reward, int]] = []
    for side in report.sides:
        for reward in (*facts.scenario.rewards, *extra):
            if not facts.value(side, reward.when):
                continue
            if damped and (reward.counter == "turf" or reward.do == "wreck"):
                books.note(side.gang, f"Turf unchanged ({reward.why}): fought across Zones.")
            elif reward.do == "wreck":
                holding = books.world.holdings.get(str(facts.value(side, reward.target)))
                if holding and holding.gang == side.gang:
                    turf.wreck(books, holding, reward.chance, reward.why)
            elif amount := _amount(books, side, reward, int(facts.value(side, reward.per))):
                due.append((side, reward, amount))
    # Gains come before losses, which matters at a counter's floor.
    for side, reward, amount in sorted(due, key=lambda entry: entry[2] < 0):
        if reward.do == "take":
            _take(books, side, facts.foes(side), reward, amount)
        elif reward.counter == "turf":
            turf.change_turf(books, side.gang, amount, reward.why)
        elif reward.counter == "reputation" and damped:
            _halve(books, side.gang, amount, reward.why)
        else:
            books.adjust(side.gang, reward.counter, amount, reward.why)


def _amount(books: Books, side: SideReport, reward: Reward, repeats: int) -> int:
    dice, sign = parse(reward.amount), SIGNS[reward.do]
    if not dice.count or repeats < 1:
        return 0 if dice.count else sign * dice.plus * repeats
    label = f"{books.rules.counter[reward.counter].name}, {reward.why}"
    # One stored roll per repeat, named without the scenario: amending keeps the dice rolled.
    purpose = f"{reward.counter}-{replace(dice, times=1, plus=0)}"
    labels = [f"{label} ({n + 1} of {repeats})" for n in range(repeats)] if repeats > 1 else [label]
    totals = [books.roll(side.gang, purpose, dice, each) for each in labels]
    return 0 if None in totals else sign * sum(total or 0 for total in totals)


def _halve(books: Books, gang: str, amount: int, why: str) -> None:
    half = abs(amount) // 2 * (1 if amount > 0 else -1)
    if half:
        books.adjust(gang, "reputation", half, f"{why}, halved across Zones")
    else:
        books.note(gang, f"Reputation {amount:+} ({why}) halves to nothing across Zones.")


def _take(
    books: Books, side: SideReport, foes: list[SideReport], reward: Reward, amount: int
) -> None:
    left = amount
    for foe in foes:
        taken = min(left, max(0, books[foe.gang][reward.counter]))
        books.adjust(foe.gang, reward.counter, -taken, reward.why)
        books.adjust(side.gang, reward.counter, taken, reward.why)
        left -= taken
    if left:
        books.note(
            side.gang, f"Rolled {amount} ({reward.why}), but only {amount - left} was there."
        )
