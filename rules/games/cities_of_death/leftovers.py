"""What a gang left undone after one battle, which its next report settles first.

Otherwise an Officer who has died would fight again, and income that is due would lapse.
"""

from dataclasses import replace

from rules.engine.order_handling import OrderResolver, give_with_defaults
from rules.engine.reports import Order, SideReport
from rules.engine.resolution import Resolution
from rules.games.cities_of_death import orders

MOST_DEFAULTS = 40
AFTER_BATTLE = ("injury", "crown", "collect")


def settle(resolution: Resolution, side: SideReport, carry_out: OrderResolver) -> None:
    gang, waiting = side.gang, len(resolution.needed)
    for n in range(MOST_DEFAULTS):
        due = [
            available
            for available in orders.pressing(resolution, gang)
            if available.verb in AFTER_BATTLE
        ]
        if not due or len(resolution.needed) > waiting:
            return
        if n == 0:
            name = resolution[gang].name
            resolution.flags.append(
                f"{name} had not finished with their last battle, so this does it."
            )
        if due[0].verb == "injury":
            is_done = _ask_injury(resolution, side, due[0].subject, n, carry_out)
        else:
            is_done = give_with_defaults(resolution, gang, due[0], n, carry_out)
        if not is_done:
            return


def _ask_injury(
    resolution: Resolution, side: SideReport, mark: str, n: int, carry_out: OrderResolver
) -> bool:
    """The order's questions become the gang's own questions in the report."""
    stem, officer = (
        f"{mark}.",
        resolution.world.holdings[resolution.world.holdings[mark].text("bearer")],
    )
    answers = {k.removeprefix(stem): v for k, v in side.aftermath.items() if k.startswith(stem)}
    key, events = f"{resolution.key}-{side.gang}-{n}", tuple(resolution.events)
    done = carry_out(
        resolution, Order(key, side.gang, "injury", mark, answers, resolution.cycle, events)
    )
    for asked in done.asked:
        label = f"{officer.name}, from the battle before. {asked.question.label}"
        question = replace(asked.question, key=stem + asked.question.key, label=label)
        resolution.asked.append(replace(asked, question=question))
    resolution.problems += [replace(each, question=stem + each.question) for each in done.problems]
    return resolution.absorb(done)
