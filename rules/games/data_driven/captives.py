"""Captives whose rosters are elsewhere. A mark stands for each: a ransom, or a plain captivity."""

from collections.abc import Iterator

from rules.engine import named_fighters
from rules.engine.order_handling import AvailableOrder, OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState
from rules.formats.captives import Captive
from rules.games.data_driven import cycles
from rules.games.data_driven.content import rules_of
from rules.games.data_driven.grants import CAPTIVE

SECTION = "Captives"
ENDINGS = {
    "rescued": "They were rescued",
    "freed": "They were ransomed, exchanged or let go",
    "lost": "They were sold, or are lost for good",
}


def listed(resolution: Resolution) -> Iterator[Captive]:
    """A report says how many were taken and by whom, and a linked roster says who is missing."""
    for gang in sorted(key for key, each in resolution.world.gangs.items() if not each.retired):
        serving = named_fighters.serving(resolution.world, gang)
        named = [each for each in serving if each.text("status") == "captured"]
        marks = [*cycles.ransoms(resolution, gang), *resolution.world.marks(gang, CAPTIVE)]
        name = " or ".join(each.name for each in named) or "A fighter"
        for mark in marks:
            yield _described(resolution, mark, name)
        for each in () if marks else named:
            outlook = "Their roster marks them as captured. Free them there when it is over."
            yield Captive(each.key, each.name, gang, "", "", outlook)


def _described(resolution: Resolution, mark: HoldingState, name: str) -> Captive:
    who = (mark.key, name, str(mark.gang), mark.text("to"))
    if mark.slug == CAPTIVE:
        outlook = mark.text("outlook") or "Their gang says here how the captivity ends."
        return Captive(*who, "", outlook)
    price = rules_of(resolution).in_words(mark.count("amount"), mark.text("counter"))
    outlook = (
        "Their gang has refused to pay, and can change its mind until the Cycle closes."
        if cycles.is_refused(resolution, mark)
        else "It is paid as the Cycle closes, unless their gang refuses or cannot pay."
    )
    outlook += f" If it goes unpaid: {cycles.otherwise(mark)}"
    return Captive(
        *who, f"The ransom is {price}.", outlook, ((str(mark.gang), "end-of-cycle", ""),)
    )


def available_orders(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for mark in resolution.world.marks(gang, CAPTIVE):
        yield AvailableOrder(
            "end-captivity", "Say how it ended", mark.key, f"{mark.name}.", SECTION
        )


def end(context: OrderContext) -> None:
    mark = context.subject(MARK, CAPTIVE)
    hint = "This moves no credits. Put any ransom or sale in the gangs' figures."
    ending = context.ask.choice("ending", "How did it end?", ENDINGS, hint=hint)
    context.resolution.remove(mark, ENDINGS[ending].lower())
