"""Every order a gang can give, and which of them make sense just now."""

from collections.abc import Iterator
from functools import partial

from rules.engine import order_handling, stated_figures
from rules.engine.order_handling import AvailableOrder, OrderType
from rules.engine.resolution import Resolution
from rules.formats.rosters import TRADING
from rules.games.cities_of_death import (
    corrections,
    equipment,
    estates,
    hiring,
    improvements,
    injuries,
    members,
    merchants,
    officer_jobs,
)
from rules.games.cities_of_death.officer_jobs import OFFICERS, SHOPPING, STEP

INJURIES, EXPERIENCE, INCOME = "Serious injuries", "Experience and skills", "Collecting income"
NOW, BEFORE = "To decide", "Before the next battle"
SEQUENCE = (INJURIES, NOW, EXPERIENCE, INCOME, TRADING, BEFORE)


def order_types(scores: bool) -> dict[str, OrderType]:
    """With `scores`, income also counts as Campaign Points."""
    return {
        "accounts": OrderType(
            "Update the figures", stated_figures.update, any_gang=True, always_on="gang"
        ),
        "strength": OrderType("Count the gang", officer_jobs.restate, any_gang=True),
        "property": OrderType("Pick a property", estates.pick, any_gang=True),
        "hire": OrderType("Hire", hiring.hire),
        "reinforce": OrderType("Add to a group", hiring.reinforce),
        "dismiss": OrderType("Dismiss", hiring.dismiss),
        "rename": OrderType("Name and notes", order_handling.rename),
        "promote": OrderType("Promote", hiring.promote),
        "crown": OrderType("A new Leader", hiring.crown),
        "deputise": OrderType("An Unproven Leader", hiring.deputise),
        "injury": OrderType(
            "Enter an injury", partial(officer_jobs.enter_injury, scores=scores), stand_in=True
        ),
        "improve": OrderType("Improve", improvements.improve),
        "skill": OrderType("Choose a skill", improvements.learn),
        "collect": OrderType(
            "Collect income", partial(officer_jobs.collect, scores=scores), stand_in=True
        ),
        "shop": OrderType("Find a merchant", merchants.go_shopping),
        "recruit": OrderType("Go recruiting", officer_jobs.recruit),
        "buy": OrderType("Buy", merchants.buy),
        "return": OrderType("Return", merchants.send_back),
        "give": OrderType("Hand out", equipment.hand_out),
        "stash": OrderType("Stash", equipment.put_away),
        "dissolve": OrderType("Dissolve the gang", hiring.disband, any_gang=True, always_on="edit"),
        "correct": OrderType(
            "Correct a fighter",
            corrections.correct,
            at_once=True,
            arbitrator_only=True,
            always_on="fighter",
        ),
        "grant": OrderType(
            "Grant an item", corrections.grant, at_once=True, arbitrator_only=True, always_on="gang"
        ),
    }


def _takings(resolution: Resolution, gang: str) -> str:
    income, upkeep = (
        officer_jobs.gross_income(resolution, gang),
        officer_jobs.upkeep_due(resolution, gang),
    )
    return f"Income so far is {income}, and the upkeep is {upkeep}."


def pressing(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    """Each has a default, which is its order given with no answers."""
    available, state = partial(AvailableOrder, section=NOW, pressing=True), resolution[gang]
    if state[members.DISSOLVED]:
        return
    if state[estates.PICKS]:
        yield available("property", "Pick it", detail="You have one more property to pick.")
    if not (state.has_roster or state[OFFICERS] or state[members.BATTLES]):
        yield available("strength", "Count them", detail="Your upkeep depends on how many you are.")
    for mark in injuries.due(resolution, gang):
        yield available(
            "injury", "Enter it", mark.key, f"{mark.name}: the result is needed.", section=INJURIES
        )
    if hiring.heirs(resolution, gang):
        yield available("crown", "Choose", detail="The gang needs a new Leader.")
    if officer_jobs.must_collect(resolution, gang) and not injuries.due(resolution, gang):
        yield available(
            "collect",
            "Collect",
            detail=f"Send Officers for income. {_takings(resolution, gang)}",
            section=INCOME,
        )


def optional(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    if resolution[gang][members.DISSOLVED] or not resolution[gang].has_roster:
        return
    for each in members.roster(resolution, gang):
        if improvements.due(each):
            yield AvailableOrder(
                "improve", "Improve", each.key, f"{each.name}: an improvement is due.", EXPERIENCE
            )
        if each["skills_owed"] and improvements.open_skills(each):
            yield AvailableOrder(
                "skill", "Choose", each.key, f"{each.name} has a skill to choose.", EXPERIENCE
            )
    if not officer_jobs.blocked_reason_for(resolution, gang, SHOPPING):
        free = len(officer_jobs.idle(resolution, gang))
        if officer_jobs.may_collect(resolution, gang):
            yield AvailableOrder(
                "collect",
                "Collect",
                "",
                f"Send more Officers for income. {_takings(resolution, gang)}",
                INCOME,
            )
        if free:
            yield AvailableOrder(
                "shop",
                "Shop",
                "",
                "Send an Officer to find a merchant. That ends the collecting.",
                INCOME,
            )
        who = "with 1 Officer" if free == 1 else f"with {free} Officers"
        if free or resolution[gang][STEP] == SHOPPING:
            who += ". That ends the shopping"
        yield AvailableOrder("recruit", "Recruit", "", f"Open the Experience Pool, {who}.", INCOME)
    for each in members.groups(resolution, gang):
        if not hiring.why_not_promote(each):
            yield AvailableOrder(
                "promote", "Promote", each.key, f"One of {each.name} can become an Officer.", BEFORE
            )
