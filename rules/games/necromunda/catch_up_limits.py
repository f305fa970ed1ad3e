"""The settings that clubs use against a runaway leader."""

from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.roster.fighters import rules_of

OPTIONS = ("rating_cap", "underdog_allowance", "rewarded_battles")
PER_GAP = 100


def over_cap(resolution: Resolution, gang: str, before: int) -> str:
    """A gang that is above the cap already may do anything but rise."""
    cap, state = rules_of(resolution).options.rating_cap, resolution[gang]
    if cap and state.contends and state.rating > max(cap, before):
        return f"That takes {state.name} to a rating of {state.rating:,}, and the cap is {cap:,}."
    return ""


def before_battle(resolution: Resolution, report: Report) -> None:
    options, highest = rules_of(resolution).options, max(side.rating for side in report.sides)
    for side in report.sides:
        most = options.rewarded_battles
        if most and resolution[side.gang][tally("fought", report.cycle)] >= most:
            resolution.unrewarded |= {side.gang}
            note = f"No rewards, income or Experience: only {most} of a Cycle's battles bring them."
            resolution.note(side.gang, note)
        else:
            allowance = options.underdog_allowance * ((highest - side.rating) // PER_GAP)
            resolution.adjust(side.gang, "credits", allowance, "underdog allowance")
