"""A scenario's rewards, and those that an event adds to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rules.data.scenarios import Reward
from rules.dice import MOST_DICE, parse
from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import HoldingState

SIGNS = {"gain": 1, "take": 1, "lose": -1, "fine": -1}
PENALTIES = ("lose", "fine", "wreck")
MOST_PAID = 1_000_000


class _ResultFacts(Facts):
    """What an event's rewards read: no scenario's answers, which may share a fact's name."""

    def __post_init__(self) -> None:
        self.scenario = self.resolution.rules.scenario[self.report.scenario]
        self.known = {side.gang: self._from_result(side) for side in self.report.sides}


@dataclass
class Payout:
    """Pays a battle's rewards. A game overrides the public methods where its rules differ."""

    resolution: Resolution
    facts: Facts

    def limit(self, reward: Reward) -> int:
        return MOST_PAID

    def why_withheld(self, reward: Reward) -> str:
        """The note that a gang gets in place of a reward that it has earned."""
        return ""

    def change(self, side: SideReport, counter: str, amount: int, why: str) -> None:
        self.resolution.adjust(side.gang, counter, amount, why)

    def grant(self, gang: str, territory: str, why: str) -> None:
        self.resolution.add_territory(gang, territory, why)

    def penalise(self, side: SideReport, fine: Reward, unpaid: int) -> None:
        """Apply what follows when a gang cannot afford that many repeats of a fine."""

    def pay(self, only: Callable[[Reward], bool] = lambda reward: True) -> None:
        resolution, facts, report = self.resolution, self.facts, self.facts.report
        result = _ResultFacts(resolution, report)
        rewards = [(reward, facts) for reward in facts.scenario.rewards]
        for event in report.events:
            rewards += [(reward, result) for reward in resolution.rules.event[event.slug].rewards]
        due: list[tuple[SideReport, Reward, list[int]]] = []
        # The counters that a missing roll may still change. Any roll missing so far is income.
        unsure = {(roll.gang, "credits") for roll in resolution.needed}
        for side in report.sides:
            for reward, known in rewards:
                if not (only(reward) and known.value(side, reward.when)):
                    continue
                if reward.do in SIGNS and resolution.rules.counter[reward.counter].hidden:
                    continue
                if side.gang in resolution.unrewarded and reward.do not in PENALTIES:
                    continue
                repeats = int(known.value(side, reward.per))
                if _is_too_large(reward, repeats, self.limit(reward)):
                    message = f"The reward for “{reward.why}” is too large."
                    resolution.problems.append(Problem(message))
                elif note := self.why_withheld(reward):
                    resolution.note(side.gang, note)
                elif reward.do == "wreck":
                    holding = resolution.world.holdings.get(str(known.value(side, reward.target)))
                    if holding and holding.gang == side.gang:
                        wreck(resolution, holding, reward.chance, reward.why)
                elif reward.territory:
                    self.grant(side.gang, reward.territory, reward.why)
                elif reward.do == "note":
                    if repeats > 0:
                        resolution.note(side.gang, reward.text.replace("{count}", str(repeats)))
                elif (amounts := roll_amounts(resolution, side, reward, repeats)) is None:
                    unsure.add((side.gang, reward.counter))
                elif sum(amounts):
                    due.append((side, reward, amounts))
        # Gains come before losses, which matters at a counter's floor.
        for side, reward, amounts in sorted(due, key=lambda e: (not e[1].first, sum(e[2]) < 0)):
            if reward.do == "take":
                _take(resolution, side, facts.foes(side), reward, sum(amounts))
            elif reward.do == "fine":
                is_unsure = (side.gang, reward.counter) in unsure
                unpaid = _pay_fines(resolution, side.gang, reward, amounts, is_unsure)
                self.penalise(side, reward, unpaid)
            else:
                self.change(side, reward.counter, sum(amounts), reward.why)


def _is_too_large(reward: Reward, repeats: int, limit: int) -> bool:
    """A formula can multiply past what can be rolled or stored."""
    dice = parse(reward.amount)
    highest = dice.total((dice.sides,) * dice.count)
    is_itemised = dice.count or reward.do == "fine"
    return abs(highest * repeats) > limit or bool(is_itemised and repeats > MOST_DICE)


def roll_amounts(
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


def wreck(
    resolution: Resolution, holding: HoldingState, chance: tuple[int, ...], reason: str
) -> None:
    label = f"{holding.name} destroyed, on {' or '.join(map(str, chance))}"
    roll = resolution.roll(holding.gang, f"wreck-{holding.key}", "D6", label)
    if roll in chance:
        resolution.remove(holding, reason)
    elif roll is not None:
        resolution.note(holding.gang, f"{holding.name} survives ({reason}).")


def _pay_fines(
    resolution: Resolution, gang: str, reward: Reward, fines: list[int], unsure: bool
) -> int:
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
