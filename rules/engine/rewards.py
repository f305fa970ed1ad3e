"""A scenario's rewards, and those that an event adds to it."""

from collections.abc import Callable
from dataclasses import replace

from rules.data.scenarios import Reward
from rules.dice import MOST_DICE, parse
from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import TERRITORY, HoldingState

SIGNS = {"gain": 1, "take": 1, "lose": -1, "fine": -1}
MOST_PAID, MOST_TURF = 1_000_000, 1000


TurfChange = Callable[[Resolution, Facts, SideReport, int, str], None]


class _Result(Facts):
    """What an event's rewards read: no scenario's answers, which may share a fact's name."""

    def __post_init__(self) -> None:
        self.scenario = self.resolution.rules.scenario[self.report.scenario]
        self.known = {side.gang: self._from_result(side) for side in self.report.sides}


def receive(
    resolution: Resolution,
    facts: Facts,
    change_turf: TurfChange | None = None,
    counts: Callable[[Reward], bool] = lambda reward: True,
    may_find: Callable[[Resolution, str, str], bool] = lambda resolution, gang, slug: True,
    damped: bool = False,
) -> None:
    """A format decides what a change of Turf means, and may set some rewards aside."""
    report = facts.report
    extra = [
        reward for event in report.events for reward in resolution.rules.event[event.slug].rewards
    ]
    result = _Result(resolution, report)
    rewards = [*((r, facts) for r in facts.scenario.rewards), *((r, result) for r in extra)]
    due: list[tuple[SideReport, Reward, list[int]]] = []
    # The counters that a missing roll may still change. Any roll missing so far is income.
    unsure = {(roll.gang, "credits") for roll in resolution.needed}
    for side in report.sides:
        for reward, known in rewards:
            if not (counts(reward) and known.value(side, reward.when)):
                continue
            if reward.do in SIGNS and resolution.rules.counter[reward.counter].hidden:
                continue
            if side.gang in resolution.unrewarded and reward.do not in ("lose", "fine", "wreck"):
                continue
            repeats = int(known.value(side, reward.per))
            if _is_absurd(reward, repeats):
                resolution.problems.append(Problem(f"The reward for “{reward.why}” is too large."))
            elif damped and (reward.counter == "turf" or reward.do in ("wreck", "territory")):
                what = "No territory gained" if reward.territory else "Turf unchanged"
                resolution.note(side.gang, f"{what} ({reward.why}): fought across Zones.")
            elif reward.do == "wreck":
                holding = resolution.world.holdings.get(str(known.value(side, reward.target)))
                if holding and holding.gang == side.gang:
                    wreck(resolution, holding, reward.chance, reward.why)
            elif reward.territory:
                may = may_find(resolution, side.gang, reward.territory)
                _grant(resolution, side.gang, reward.territory, reward.why, may)
            elif reward.do == "note":
                if repeats > 0:
                    resolution.note(side.gang, reward.text.replace("{count}", str(repeats)))
            elif (amounts := _amounts(resolution, side, reward, repeats)) is None:
                unsure.add((side.gang, reward.counter))
            elif sum(amounts):
                due.append((side, reward, amounts))
    # Gains come before losses, which matters at a counter's floor.
    for side, reward, amounts in sorted(due, key=lambda e: (not e[1].first, sum(e[2]) < 0)):
        if reward.do == "take":
            _take(resolution, side, facts.foes(side), reward, sum(amounts))
        elif reward.do == "fine":
            unpaid = _pay(
                resolution, side.gang, reward, amounts, (side.gang, reward.counter) in unsure
            )
            why = f"{reward.why}, unpaid"
            penalty = Reward(why=why, do="lose", counter="reputation", amount=reward.instead)
            if "reputation" not in resolution.rules.counter:
                continue
            if lost := sum(_amounts(resolution, side, penalty, unpaid) or []):
                _change(resolution, side.gang, penalty, lost, damped)
        elif reward.counter == "turf" and change_turf:
            change_turf(resolution, facts, side, sum(amounts), reward.why)
        else:
            _change(resolution, side.gang, reward, sum(amounts), damped)


def _is_absurd(reward: Reward, repeats: int) -> bool:
    """A formula can multiply past what can be rolled or stored."""
    dice = parse(reward.amount)
    highest = dice.total((dice.sides,) * dice.count)
    most = MOST_TURF if reward.counter == "turf" else MOST_PAID
    is_itemised = dice.count or reward.do == "fine"
    return abs(highest * repeats) > most or bool(is_itemised and repeats > MOST_DICE)


def _amounts(
    resolution: Resolution, side: SideReport, reward: Reward, repeats: int
) -> list[int] | None:
    """The signed amount of each repeat, or None while a roll is missing."""
    dice, sign = parse(reward.amount), SIGNS[reward.do]
    if not dice.count:
        fixed = sign * dice.plus
        return [fixed] * repeats if reward.do == "fine" else [fixed * repeats]
    label = f"{resolution.rules.counter[reward.counter].name}, {reward.why}"
    # One stored roll per repeat, named without the scenario: amending keeps the dice rolled.
    purpose = f"{reward.counter}-{replace(dice, times=1, plus=0)}"
    labels = [f"{label} ({n + 1} of {repeats})" if repeats > 1 else label for n in range(repeats)]
    totals = [resolution.roll(side.gang, purpose, dice, each) for each in labels]
    return None if None in totals else [sign * (total or 0) for total in totals]


def _change(resolution: Resolution, gang: str, reward: Reward, amount: int, damped: bool) -> None:
    if reward.counter == "reputation" and damped:
        _halve(resolution, gang, amount, reward.why)
    else:
        resolution.adjust(gang, reward.counter, amount, reward.why)


def _grant(resolution: Resolution, gang: str, slug: str, why: str, may: bool) -> None:
    name = resolution.rules.territory[slug].name
    if may:
        resolution.add(gang, TERRITORY, slug, name, why)
    else:
        resolution.note(gang, f"No {name} gained ({why}): this gang cannot gain one.")


def wreck(
    resolution: Resolution, holding: HoldingState, chance: tuple[int, ...], reason: str
) -> None:
    label = f"{holding.name} destroyed, on {' or '.join(map(str, chance))}"
    roll = resolution.roll(holding.gang, f"wreck-{holding.key}", "D6", label)
    if roll in chance:
        resolution.remove(holding, reason)
    elif roll is not None:
        resolution.note(holding.gang, f"{holding.name} survives ({reason}).")


def _pay(resolution: Resolution, gang: str, reward: Reward, fines: list[int], unsure: bool) -> int:
    """Pay each fine the gang can afford, and return how many it cannot."""
    unpaid = 0
    for fine in fines:
        if resolution[gang][reward.counter] + fine >= 0:
            resolution.adjust(gang, reward.counter, fine, reward.why)
        elif unsure:
            break  # A roll still to come may cover it.
        else:
            unpaid += 1
    return unpaid


def _halve(resolution: Resolution, gang: str, amount: int, why: str) -> None:
    half = abs(amount) // 2 * (1 if amount > 0 else -1)
    if half:
        resolution.adjust(gang, "reputation", half, f"{why}, halved across Zones")
    else:
        resolution.note(gang, f"Reputation {amount:+} ({why}) halves to nothing across Zones.")


def _take(
    resolution: Resolution, side: SideReport, foes: list[SideReport], reward: Reward, amount: int
) -> None:
    left = amount
    for foe in foes:
        taken = min(left, max(0, resolution[foe.gang][reward.counter]))
        resolution.adjust(foe.gang, reward.counter, -taken, reward.why)
        resolution.adjust(side.gang, reward.counter, taken, reward.why)
        left -= taken
    if left:
        resolution.note(
            side.gang, f"Rolled {amount} ({reward.why}), but only {amount - left} was there."
        )
