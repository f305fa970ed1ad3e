"""The settings that clubs use against a runaway leader."""

from rules.books import Books
from rules.necromunda.fighters import rules_of
from rules.reports import Report
from rules.state import tally

OPTIONS = ("rating_cap", "underdog_allowance", "rewarded_battles")
PER_GAP = 100


def over_cap(books: Books, gang: str, before: int) -> str:
    """A gang that is above the cap already may do anything but rise."""
    cap, state = rules_of(books).options.rating_cap, books[gang]
    if cap and state.contends and state.rating > max(cap, before):
        return f"That takes {state.name} to a rating of {state.rating:,}, and the cap is {cap:,}."
    return ""


def before_battle(books: Books, report: Report) -> None:
    options, highest = rules_of(books).options, max(side.rating for side in report.sides)
    for side in report.sides:
        most = options.rewarded_battles
        if most and books[side.gang][tally("fought", report.cycle)] >= most:
            books.unrewarded |= {side.gang}
            note = f"No rewards, income or Experience: only {most} of a Cycle's battles bring them."
            books.note(side.gang, note)
        else:
            allowance = options.underdog_allowance * ((highest - side.rating) // PER_GAP)
            books.adjust(side.gang, "credits", allowance, "underdog allowance")
