"""A gang's cards: one for each Officer, one for each Enlisted group, one for its Hangarounds."""

from rules.engine.fighters import FighterBase
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, FIGHTER, ITEM, HoldingState, tally
from rules.games.cities_of_death.content import (
    CitiesOfDeath,
    FighterType,
    Item,
    Perk,
    house_of,
    rules_of,
)

LEADER, UNPROVEN = "leader", "unproven-leader"
INJURY, DUE = "injury", "due"
"""Marks on an Officer: a lasting injury, and a result that is still to be entered."""
DISSOLVED, BATTLES = tally("gang", "dissolved"), tally("gang", "battles")
HEIRS_XP = tally("gang", "heirs-xp")
"""A win's Experience, kept for whoever follows a Leader who falls in it."""
BEST, WORST = 10, 0


class Member(FighterBase):
    @property
    def rules(self) -> CitiesOfDeath:
        return rules_of(self.resolution)

    @property
    def kind(self) -> FighterType:
        return self.rules.fighter_type[self.state.slug]

    @property
    def is_officer(self) -> bool:
        return self.kind.rank in ("leader", "officer") or bool(self["promoted"])

    @property
    def is_group(self) -> bool:
        return self.kind.rank == "enlisted" and not self["promoted"]

    @property
    def heads(self) -> int:
        if self.kind.rank == "hangaround":
            return strength(self.resolution, self.gang) // self.rules.figures.members_per_hangaround
        return self["members"] if self.is_group else 1

    @property
    def items(self) -> list[Item]:
        return [self.rules.item[slug] for slug in (*self.kind.gear, *(h.slug for h in self.gear))]

    @property
    def skills(self) -> list[str]:
        return list(self.state.tallies("skill"))

    @property
    def schools(self) -> list[str]:
        return [*self.kind.schools, *self.state.tallies("school")]

    @property
    def wields(self) -> set[str]:
        everybody = () if self.is_officer else self.resolution.world.held(self.gang, FIGHTER)
        mentors = (h for h in everybody if h.text("pupils") == self.key and not h.text("fate"))
        lent = [mentor.text("lends") for mentor in mentors]
        return {*self.kind.wields, *self.state.tallies("wields"), *lent}

    def marks(self, slug: str) -> list[HoldingState]:
        return [
            mark
            for mark in self.resolution.world.marks(self.gang, slug)
            if mark.text("bearer") == self.key
        ]

    def perk(self, perk: Perk) -> int:
        perks = [self.rules.skill[slug].perk for slug in self.skills]
        return [*perks, *(item.perk for item in self.items)].count(perk)

    def stat(self, name: str) -> int:
        changes = self[tally("raised", name)] - self[tally("lowered", name)]
        changes += sum(mark.count(name) for mark in self.marks(INJURY))
        changes += sum(n for item in self.items for stat, n in item.changes.items() if stat == name)
        return max(WORST, min(BEST, self.usual(name) + changes))

    def usual(self, name: str) -> int:
        return next(value for stat, value in self.kind.profile.items() if stat == name)


def everyone(resolution: Resolution, gang: str) -> list[Member]:
    """Officers first, then the Enlisted, each in the order that they joined."""
    found = [Member(resolution, held.key) for held in resolution.world.held(gang, FIGHTER)]
    return sorted(
        found,
        key=lambda m: (
            not m[tally("skill", LEADER)],
            not m.is_officer,
            not m.is_group,
            m["joined"],
        ),
    )


def roster(resolution: Resolution, gang: str) -> list[Member]:
    return [each for each in everyone(resolution, gang) if not each.fate]


def officers(resolution: Resolution, gang: str) -> list[Member]:
    return [each for each in roster(resolution, gang) if each.is_officer]


def groups(resolution: Resolution, gang: str) -> list[Member]:
    return [each for each in roster(resolution, gang) if each.is_group]


def hangarounds(resolution: Resolution, gang: str) -> Member | None:
    return next((each for each in roster(resolution, gang) if each.kind.rank == "hangaround"), None)


def leader(resolution: Resolution, gang: str) -> Member | None:
    return next((each for each in officers(resolution, gang) if LEADER in each.skills), None)


def leader_type(resolution: Resolution, gang: str) -> FighterType | None:
    return next(iter(rules_of(resolution).types_of(resolution[gang].house, "leader")), None)


def strength(resolution: Resolution, gang: str) -> int:
    """Its full members."""
    found = (Member(resolution, held.key) for held in resolution.world.held(gang, FIGHTER))
    return sum(each.heads for each in found if not each.fate and each.kind.rank != "hangaround")


def has_perk(resolution: Resolution, gang: str, perk: Perk) -> bool:
    return any(each.perk(perk) for each in officers(resolution, gang))


def is_founding(resolution: Resolution, gang: str) -> bool:
    return resolution[gang][BATTLES] < rules_of(resolution).figures.founding_battles


def subject(context: OrderContext) -> Member:
    member = Member(context.resolution, context.subject(FIGHTER).key)
    context.need(not member.fate, f"{member.name}: no longer with the gang.")
    return member


def resize(group: Member, change: int, worth: int, why: str) -> None:
    """A member comes or goes, at that worth, with one of everything that the group carries."""
    resolution = group.resolution
    resolution.count(group.key, "members", change, why)
    resolution.count(group.key, "worth", change * worth)
    for item in group.gear:
        resolution.count(item.key, "value", change * item.count("price"))


def take_off(member: Member, item: HoldingState, why: str) -> None:
    """It goes to the stash, unless it was never the gang's to keep."""
    resolution, price = member.resolution, item.count("price")
    resolution.remove(item, why)
    house = house_of(resolution, member.gang)
    if item.slug != house.livery and house.supply != "issued":
        for _ in range(member.heads):
            resolution.add(member.gang, ITEM, item.slug, item.name, "", price=price, value=price)


def remove_from_gang(member: Member, fate: str, cause: str, gear_is_saved: bool = False) -> None:
    resolution = member.resolution
    for item in member.gear if gear_is_saved else ():
        if not member.rules.item[item.slug].is_permanent:
            take_off(member, item, "saved for the stash")
    for mark in member.marks(DUE):
        resolution.remove(mark, "")
    resolution.set(member.key, "cause", cause)
    resolution.set(member.key, "fate", fate, cause)


def lose_one(group: Member, why: str) -> None:
    resize(group, -1, group["worth"] // group.heads, why)
    if not group.heads:
        remove_from_gang(group, DEAD, "the last of them died")


def earn_xp(member: Member, amount: int, why: str) -> None:
    if member.kind.learns and not member.fate:
        member.resolution.count(member.key, "xp", max(amount, -member["xp"]), why)
