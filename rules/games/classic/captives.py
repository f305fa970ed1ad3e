"""Captives: swapped one for one, ransomed, sold or let go."""

from collections.abc import Collection, Iterator

from rules.engine import gaps
from rules.engine.order_handling import AvailableOrder, OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM
from rules.formats.captives import Captive
from rules.games.classic import fighters
from rules.games.classic.content import rules_of
from rules.games.classic.fighters import Fighter

CAPTIVITY = ("captor", "ransom", "taken_in", "taken_after")
SECTION = "Captives"


def capture(fighter: Fighter, captor: str) -> None:
    resolution = fighter.resolution
    if not fighter.captor:
        fighter.set("captor", captor, f"captured by {resolution[captor].name}")
        fighter.set("taken_in", resolution.cycle)
        fighter.set("taken_after", resolution[fighter.gang].battles + 1)
        resolution.tie(fighter.gang, captor, 1)


def release(fighter: Fighter, reason: str = "") -> None:
    if captor := fighter.captor:
        for field in CAPTIVITY:
            fighter.set(field, None, reason if field == "captor" else "")
        fighter.resolution.tie(fighter.gang, captor, -1)


def remove_from_gang(fighter: Fighter, fate: str, cause: str) -> None:
    """Whatever they still carry goes with them."""
    release(fighter)
    fighter.set("fate", fate, cause)
    fighter.set("cause", cause)


def exchange(resolution: Resolution, one: str, other: str) -> None:
    """The dearest go first."""

    def held(owner: str, captor: str) -> list[Fighter]:
        return sorted(fighters.held_by(resolution, owner, captor), key=lambda each: -each.cost)

    for ours, theirs in zip(held(one, other), held(other, one), strict=False):
        release(ours, f"swapped for {theirs.name}")
        release(theirs, f"swapped for {ours.name}")


def free_from_the_retired(resolution: Resolution, gang: str, playing: Collection[str]) -> None:
    """Nobody could ransom or rescue them from a gang that no longer plays."""
    for each in fighters.roster(resolution, gang):
        if each.captor and each.captor not in playing:
            release(each, f"walked free, as {resolution[each.captor].name} have retired")


def _had_a_chance(captive: Fighter) -> bool:
    resolution = captive.resolution
    return (
        resolution.cycle > captive["taken_in"]
        or resolution[captive.gang].battles > captive["taken_after"]
    )


def _held(context: OrderContext) -> Fighter:
    held = fighters.captives_of(context.resolution, context.gang)
    return context.subject_among(held, "That fighter is not held, or the capture awaits approval.")


def name_ransom(context: OrderContext) -> None:
    captive = _held(context)
    default, hint = captive["ransom"] or captive.cost or 1, f"{captive.name} cost {captive.cost}."
    credits = context.ask.number("credits", "Credits that you ask", default, least=1, hint=hint)
    captive.set("ransom", credits, f"held to ransom for {credits:,}")


def pay_ransom(context: OrderContext) -> None:
    captive = fighters.subject(context)
    asked = context.need(captive["ransom"], "No ransom has been named.")
    # The answer is the sum, so a ransom that was raised meanwhile is never paid unseen.
    context.ask.choice("credits", f"The ransom for {captive.name}", {str(asked): f"{asked:,}"})
    context.pay(asked, f"ransom for {captive.name}")
    context.resolution.adjust(captive.captor, "credits", asked, f"ransom for {captive.name}")
    release(captive, "ransomed")


def let_go(context: OrderContext) -> None:
    captive = _held(context)
    context.confirm(f"Let {captive.name} go for nothing?")
    release(captive, f"released by {context.resolution[context.gang].name}")


def sell(context: OrderContext) -> None:
    resolution, gang, captive = context.resolution, context.gang, _held(context)
    if not _had_a_chance(captive):
        context.rule(
            f"{resolution[captive.gang].name} have until their next battle to try a rescue."
        )
    gap, label = rules_of(resolution).gap["slave-price"], f"The sale of {captive.name}"
    found = gaps.consult(context.ask, gap, "price", label, can_lose=False, default=None)
    if not gap.rows and resolution.asked[-1].answer is None:
        context.refuse("price.amount", "Say what the slavers pay.")
    price = context.known(found).amount
    resolution.adjust(gang, "credits", max(0, price), f"sold {captive.name}")
    gear = captive.gear
    remove_from_gang(captive, "sold", f"sold into slavery by {resolution[gang].name}")
    if gear and not resolution[gang].has_roster:
        resolution.note(gang, f"Add to your stash: {', '.join(item.name for item in gear)}.")
    for item in gear if resolution[gang].has_roster else ():
        why = f"taken from {captive.name}"
        resolution.add(gang, ITEM, item.slug, item.name, why, value=item.count("value"))


def available_orders(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for own in (each for each in fighters.roster(resolution, gang) if each["ransom"]):
        detail = f"{resolution[own.captor].name} ask {own['ransom']:,} credits for {own.name}."
        yield AvailableOrder(
            "pay-ransom", "Pay", own.key, detail, SECTION, {"credits": str(own["ransom"])}
        )
    for held in fighters.captives_of(resolution, gang):
        detail = f"You hold {held.name} of {resolution[held.gang].name}."
        detail += f" You ask {held['ransom']:,} credits." if held["ransom"] else ""
        yield AvailableOrder("name-ransom", "Name a ransom", held.key, detail, SECTION)
        yield AvailableOrder(
            "sell-captive", "Sell", held.key, f"Sell {held.name}, and keep their gear.", SECTION
        )
        yield AvailableOrder("release", "Release", held.key, f"Let {held.name} go.", SECTION)


def listed(resolution: Resolution) -> Iterator[Captive]:
    for gang in sorted(resolution.world.gangs):
        for held in fighters.captives_of(resolution, gang):
            ransom = f"The captor asks {held['ransom']:,} credits." if held["ransom"] else ""
            outlook = (
                "Their captor can now sell them."
                if _had_a_chance(held)
                else "Their gang can still try a rescue."
            )
            outlook += " They can be ransomed, or let go."
            yield Captive(held.key, held.name, held.gang, gang, ransom, outlook)
