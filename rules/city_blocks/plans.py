"""Secret orders as the books hold them: one holding each, from when it is given until income."""

from dataclasses import dataclass
from typing import Any

from rules.books import Books
from rules.city_blocks import city, clerk, figures
from rules.city_blocks.city import PLAN
from rules.city_blocks.content import rules_of
from rules.errands import Errand
from rules.questions import keys_in
from rules.state import HoldingState

AGGRESSIVE, NEUTRAL, FLEE = "aggressive", "neutral", "flee"
STANCES = {
    AGGRESSIVE: "Aggressive: fight anyone",
    NEUTRAL: "Neutral: fight only if attacked",
    FLEE: "Flee: get away from anyone",
}
RUN, ATTACK, STEAL = "run", "attack", "steal-car"


def of(books: Books, gang: str, *verbs: str, block: str = "") -> list[HoldingState]:
    """This turn's. They are sorted by what they say, so it never matters when they were given."""
    found = [
        plan
        for plan in books.world.held(gang, PLAN)
        if plan.count("turn") == books.cycle
        and (not verbs or plan.slug in verbs)
        and block in ("", plan.text("block"))
    ]
    return sorted(found, key=lambda p: (p.slug, sorted((k, str(v)) for k, v in p.fields.items())))


def named_in(plan: HoldingState) -> list[str]:
    return keys_in(plan.text("figures"))


def unit_of(books: Books, plan: HoldingState) -> list[HoldingState]:
    return [each for each in figures.members(books, plan.gang or "") if each.key in named_in(plan)]


def actors(books: Books, plan: HoldingState) -> list[HoldingState]:
    """Those of its unit who are where it sent them, and still on their feet."""
    there = figures.standing(books, plan.gang or "", plan.text("block"))
    return [each for each in there if each.key in named_in(plan)]


def staff(books: Books, gang: str, block: str) -> list[HoldingState]:
    """Whoever runs the gang's businesses there this turn, if they are enough."""
    found = [f for plan in of(books, gang, RUN, block=block) for f in actors(books, plan)]
    return found if len(found) >= rules_of(books).trade.staff else []


def idle(books: Books, gang: str, block: str = "") -> list[HoldingState]:
    busy = {key for plan in of(books, gang) for key in named_in(plan)}
    return [each for each in figures.free(books, gang, block) if each.key not in busy]


def bound_for(books: Books, gang: str) -> dict[str, list[HoldingState]]:
    """Where the gang's people will be, if its orders are carried out."""
    goals = {
        key: plan.text("block")
        for plan in of(books, gang)
        if plan.slug != STEAL
        for key in named_in(plan)
    }
    found: dict[str, list[HoldingState]] = {}
    for each in figures.free(books, gang):
        found.setdefault(goals.get(each.key, each.text("block")), []).append(each)
    return found


def unspent(books: Books, gang: str) -> int:
    retained = sum(each.slug == figures.MERCENARY for each in figures.members(books, gang))
    promised = sum(plan.count("cost") for plan in of(books, gang))
    return books[gang]["credits"] - promised - retained * rules_of(books).crews.retainer


def require_start(errand: Errand) -> None:
    books = errand.books
    errand.need(books.cycle and city.home(books, errand.gang), "That waits for the first turn.")


def give(errand: Errand, text: str, cost: int = 0, verb: str = "", **fields: Any) -> None:
    books, gang = errand.books, errand.gang
    require_start(errand)
    left = max(0, unspent(books, gang))
    errand.need(cost <= left, f"That costs ${cost:,}, and your other orders leave ${left:,}.")
    name = text if len(text) <= clerk.LONGEST_NAME else f"{text[: clerk.LONGEST_NAME - 1]}…"
    slug = verb or errand.order.verb
    books.add(gang, PLAN, slug, name, "ordered", turn=books.cycle, cost=cost, **fields)


def withdraw(books: Books, plans: list[HoldingState]) -> None:
    for plan in plans:
        clerk.drop(books, plan, "replaced")


def cancel(errand: Errand) -> None:
    clerk.drop(errand.books, errand.subject(PLAN), "cancelled")


@dataclass(frozen=True)
class Party:
    """A unit as it stands. Those with no orders make one that patrols."""

    gang: str
    block: str
    figures: list[HoldingState]
    plan: HoldingState | None

    @property
    def stance(self) -> str:
        return self.plan.text("stance") if self.plan else AGGRESSIVE

    @property
    def verb(self) -> str:
        return self.plan.slug if self.plan else "patrol"


def parties(books: Books, gang: str) -> list[Party]:
    plans = {key: plan for plan in of(books, gang) for key in named_in(plan)}
    found: dict[tuple[str, str], Party] = {}
    for each in figures.free(books, gang):
        plan, block = plans.get(each.key), each.text("block")
        party = Party(gang, block, [], plan)
        found.setdefault((block, plan.key if plan else ""), party).figures.append(each)
    return [party for party in found.values() if party.block]
