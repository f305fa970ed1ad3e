"""Reading a fighter.

Skills and injuries are tallies: by slug where the rules know them, and otherwise as typed.
An injury's side, or whom it makes the fighter hate, follows a slash.
"""

from rules.engine.fighters import FighterBase
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, cost, tally
from rules.games.classic.content import Classic, Rank, rules_of


class Fighter(FighterBase):
    @property
    def rules(self) -> Classic:
        return rules_of(self.resolution)

    @property
    def rank(self) -> Rank:
        return self.rules.rank[self.state.slug]

    @property
    def type(self) -> str:
        return self.state.text("type") or self.rank.name

    @property
    def captor(self) -> str:
        return self.state.text("captor")

    @property
    def cost(self) -> int:
        return cost(self.state, self.gear)

    def change(self, stat: str) -> int:
        return self[tally("raised", stat)] - self[tally("lowered", stat)]

    def stat(self, stat: str) -> int | None:
        """None for one that the player has not entered."""
        base = self[tally("base", stat)]
        return base + self.change(stat) if base else None

    @property
    def profile(self) -> dict[str, int]:
        stats = {stat: self.stat(stat) for stat in self.rules.characteristic}
        return {stat: value for stat, value in stats.items() if value is not None}

    def can_rise(self, stat: str) -> bool:
        return (self.stat(stat) or 1 + self.change(stat)) < self.rules.characteristic[stat].most

    def knows(self, skill: str) -> bool:
        return bool(self[tally("skill", skill)])

    @property
    def skills(self) -> list[str]:
        known = self.rules.skill
        return [known[s].name if s in known else s for s in self.state.tallies("skill")]

    def suffered(self, injury: str) -> int:
        found = self.state.tallies("injury").items()
        return sum(count for entry, count in found if entry.partition("/")[0] == injury)

    @property
    def injuries(self) -> list[str]:
        found = self.state.tallies("injury").items()
        return [injury_name(self.rules, entry) for entry, count in found for _ in range(count)]

    def count(self, name: str, amount: int, reason: str = "") -> None:
        self.resolution.count(self.key, name, amount, reason)

    def set(self, name: str, new: str | int | None, reason: str = "") -> None:
        self.resolution.set(self.key, name, new, reason)

    def roll(self, purpose: str, dice: str, label: str) -> int | None:
        return self.resolution.roll(
            self.gang, f"{purpose}.{self.key}", dice, f"{self.name}, {label}"
        )


def injury_name(rules: Classic, entry: str) -> str:
    slug, _, detail = entry.partition("/")
    if slug not in rules.injury:
        return entry
    return rules.injury[slug].name + (f" ({detail})" if detail else "")


def everyone(resolution: Resolution, gang: str) -> list[Fighter]:
    return [Fighter(resolution, each.key) for each in resolution.world.held(gang, FIGHTER)]


def roster(resolution: Resolution, gang: str) -> list[Fighter]:
    return [each for each in everyone(resolution, gang) if not each.fate]


def at_liberty(resolution: Resolution, gang: str) -> list[Fighter]:
    return [each for each in roster(resolution, gang) if not each.captor]


def held_by(resolution: Resolution, gang: str, captor: str) -> list[Fighter]:
    return [each for each in roster(resolution, gang) if each.captor == captor]


def captives_of(resolution: Resolution, captor: str) -> list[Fighter]:
    owners = sorted(resolution[captor].ties & resolution.world.gangs.keys())
    return [each for gang in owners for each in held_by(resolution, gang, captor)]


def is_founding(resolution: Resolution, gang: str) -> bool:
    return not resolution[gang].battles


def subject(context: OrderContext, free: bool = False) -> Fighter:
    fighter = Fighter(context.resolution, context.subject(FIGHTER).key)
    context.need(not fighter.fate, f"{fighter.name} is no longer with the gang.")
    context.need(not (free and fighter.captor), f"{fighter.name} is held captive.")
    return fighter


def flag_entry(context: OrderContext, what: str) -> None:
    """What a player types in after founding is shown to the arbitrator."""
    if not is_founding(context.resolution, context.gang):
        context.resolution.flags.append(f"Entered by hand. {what}")
