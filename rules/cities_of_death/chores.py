"""Every order a gang can give, and which of them make sense just now."""

from collections.abc import Iterator
from functools import partial

from rules import accounts, errands
from rules.books import Books
from rules.cities_of_death import (
    business,
    corrections,
    equipment,
    estates,
    hiring,
    improvements,
    injuries,
    members,
    merchants,
)
from rules.cities_of_death.business import OFFICERS, SHOPPING, STEP
from rules.cities_of_death.members import DISSOLVED
from rules.errands import Verb
from rules.rosters import Chore

NOW, AFTER, BEFORE = "To decide", "After the battle", "Before the next battle"


def verbs(scores: bool) -> dict[str, Verb]:
    """With `scores`, income also counts as Campaign Points."""
    return {
        "accounts": Verb("Update the figures", accounts.update, any_gang=True, always_on="gang"),
        "strength": Verb("Count the gang", business.restate, any_gang=True),
        "property": Verb("Pick a property", estates.pick, any_gang=True),
        "hire": Verb("Hire", hiring.hire),
        "reinforce": Verb("Add to a group", hiring.reinforce),
        "dismiss": Verb("Dismiss", hiring.dismiss),
        "rename": Verb("Name and notes", errands.rename),
        "promote": Verb("Promote", hiring.promote),
        "crown": Verb("A new Leader", hiring.crown),
        "deputise": Verb("An Unproven Leader", hiring.deputise),
        "injury": Verb(
            "Enter an injury", partial(business.enter_injury, scores=scores), stand_in=True
        ),
        "improve": Verb("Improve", improvements.improve),
        "skill": Verb("Choose a skill", improvements.learn),
        "collect": Verb("Collect income", partial(business.collect, scores=scores), stand_in=True),
        "shop": Verb("Find a merchant", merchants.go_shopping),
        "recruit": Verb("Go recruiting", business.recruit),
        "buy": Verb("Buy", merchants.buy),
        "return": Verb("Return", merchants.send_back),
        "give": Verb("Hand out", equipment.hand_out),
        "stash": Verb("Stash", equipment.put_away),
        "dissolve": Verb("Dissolve the gang", hiring.disband, any_gang=True, always_on="edit"),
        "correct": Verb(
            "Correct a fighter",
            corrections.correct,
            at_once=True,
            arbitrator_only=True,
            always_on="fighter",
        ),
        "grant": Verb(
            "Grant an item", corrections.grant, at_once=True, arbitrator_only=True, always_on="gang"
        ),
    }


def _takings(books: Books, gang: str) -> str:
    income, upkeep = business.gross(books, gang), business.owed(books, gang)
    return f"Income so far is {income}, and the upkeep is {upkeep}."


def pressing(books: Books, gang: str) -> Iterator[Chore]:
    """Each has a default, which is its order given with no answers."""
    chore, state = partial(Chore, section=NOW, pressing=True), books[gang]
    if state[DISSOLVED]:
        return
    if state[estates.PICKS]:
        yield chore("property", "Pick it", detail="You have one more property to pick.")
    if not (state.has_roster or state[OFFICERS] or state[members.BATTLES]):
        yield chore("strength", "Count them", detail="Your upkeep depends on how many you are.")
    for mark in injuries.due(books, gang):
        yield chore("injury", "Enter it", mark.key, f"{mark.name}: the result is needed.")
    if hiring.heirs(books, gang):
        yield chore("crown", "Choose", detail="The gang needs a new Leader.")
    if business.must_collect(books, gang) and not injuries.due(books, gang):
        yield chore(
            "collect", "Collect", detail=f"Send Officers for income. {_takings(books, gang)}"
        )


def optional(books: Books, gang: str) -> Iterator[Chore]:
    if books[gang][DISSOLVED] or not books[gang].has_roster:
        return
    for each in members.roster(books, gang):
        if improvements.due(each):
            yield Chore(
                "improve", "Improve", each.key, f"{each.name}: an improvement is due.", AFTER
            )
        if each["skills_owed"] and improvements.open_skills(each):
            yield Chore("skill", "Choose", each.key, f"{each.name} has a skill to choose.", AFTER)
    if not business.obstacle(books, gang, SHOPPING):
        free = len(business.idle(books, gang))
        if business.may_collect(books, gang):
            yield Chore(
                "collect",
                "Collect",
                "",
                f"Send more Officers for income. {_takings(books, gang)}",
                AFTER,
            )
        if free:
            yield Chore(
                "shop",
                "Shop",
                "",
                "Send an Officer to find a merchant. That ends the collecting.",
                AFTER,
            )
        who = f"with {free} Officer{'s' * (free != 1)}" + ". That ends the shopping" * (
            books[gang][STEP] == SHOPPING or bool(free)
        )
        yield Chore("recruit", "Recruit", "", f"Open the Experience Pool, {who}.", AFTER)
    for each in members.groups(books, gang):
        if not hiring.bars_promotion(each):
            yield Chore(
                "promote", "Promote", each.key, f"One of {each.name} can become an Officer.", BEFORE
            )
