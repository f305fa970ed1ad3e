"""Gangs that come from earlier gangs: veterans of the last war, offshoots and splinters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from rules.engine.contest import Forebear, Lineage
from rules.engine.effects import Add
from rules.engine.order_handling import AvailableOrder, OrderContext, OrderType
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, MARK, TERRITORY, HoldingState, is_tally, tally
from rules.games.necromunda.catch_up_limits import over_cap
from rules.games.necromunda.content import FighterType
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import (
    HIRED,
    MEMBERS,
    WAITING,
    Fighter,
    gang_list,
    rules_of,
)
from rules.games.necromunda.territory import turf
from rules.games.necromunda.trade import equipment_sets, market

RATING_CAP, OVERLORD_CAP = 2000, 3000
MOST_JUVES = 2
DEFENDING, CAP = tally("title", "defending"), tally("cap", "rating")
IS_OFFSHOOT, FOLLOWERS = tally("lineage", "offshoot"), tally("lineage", "gangers")
REFERENCES = ("bearer", "fitted", "came_with", "owner", "fighter")
TRANSIENT_FIELDS = (*fates.CAPTIVITY, "claimant", "bounty", "paid", "perishes", "origin", "was")
LOAN_FIELDS = ("boon", "fresh", "funded")


def _copy(
    resolution: Resolution, gang: str, old: list[HoldingState], reason: str, **more: Any
) -> None:
    """`more` is set on each fighter."""
    keys = {held.key: f"{resolution.key}-old-{n}" for n, held in enumerate(old, 1)}
    copies = []
    for held in old:
        # A field that ends in a number was counted under a Cycle of the old campaign.
        fields = {
            f: v
            for f, v in held.fields.items()
            if f not in TRANSIENT_FIELDS + LOAN_FIELDS and not f.split(":")[-1].isdigit()
        }
        fields |= {name: keys.get(fields[name]) for name in REFERENCES if name in fields}
        if held.kind == FIGHTER:
            fields |= {"origin": held.key, "critical": min(1, held.count("critical")), **more}
        kept = {name: value for name, value in fields.items() if value}
        copy = replace(held, key=keys[held.key], gang=gang, fields=kept)
        copies.append(Add(copy, "" if held.text("bearer") else reason))
    resolution.write(*copies)


def _remaining(resolution: Resolution, forebear: Forebear) -> list[Fighter]:
    """Those who left with an offshoot are gone from the old gang for good."""
    left = {held.text("origin") for held in forebear.kin if held.text("fate") != WAITING}
    present = fighters.roster(forebear.resolution, forebear.gang)
    return [
        each
        for each in present
        if not left & {each.key, each.state.text("owner") or each.key}
        if each.rank not in HIRED and each.kind.slug in rules_of(resolution).fighter_type
    ]


def _with_gear(resolution: Resolution, gang: str, people: list[Fighter]) -> list[HoldingState]:
    held = [each.state for each in people]
    for item in (item for each in people for item in each.gear if not item.text("boon")):
        if item.slug in rules_of(resolution).item:
            held.append(item)
        else:
            resolution.note(
                gang, f"{item.name} is unknown to this campaign's rules, and stays behind."
            )
    return held


def bring_back(resolution: Resolution, gang: str, forebear: Forebear) -> None:
    equipment_sets.apply_option(resolution, gang)
    old, world = forebear.resolution[forebear.gang], forebear.resolution.world
    for counter, amount in old.counters.items():
        if not is_tally(counter) or counter.startswith(tally("met", "")):
            resolution.adjust(gang, counter, amount, "from the last war")
    for new in (
        c for c in resolution.rules.counters if c.slug not in forebear.resolution.rules.counter
    ):
        resolution.adjust(gang, new.slug, new.start, "a new counter")
    held = _with_gear(resolution, gang, _remaining(resolution, forebear))
    held += [item for item in world.held(old.key, ITEM) if not item.text("bearer")]
    held += world.held(old.key, TERRITORY)
    held += [m for m in world.held(old.key, MARK) if m.slug in ("ranking", "favour")]
    held += [m for m in world.held(old.key, MARK) if m.slug == "voucher" and not m.text("fighter")]
    _copy(resolution, gang, held, "from the last war")
    if forebear.is_champion:
        resolution.adjust(gang, DEFENDING, 1, "")
        resolution.note(gang, "As Overlord, they keep their Turf and their Zone.")
    elif turf.holds_turf(resolution, gang):
        lost = resolution.roll(gang, "turf", "D6", "Turf lost in the Downtime") or 0
        resolution.adjust(gang, "turf", -lost, "lost in the Downtime")
    cap = OVERLORD_CAP if forebear.is_champion else RATING_CAP
    if resolution[gang].rating > cap:
        resolution.adjust(gang, CAP, cap, "")
        resolution.note(gang, f"The gang fractures: its rating must come below {cap:,}.")


def branch_off(resolution: Resolution, gang: str, forebear: Forebear, is_offshoot: bool) -> None:
    """The old gang's members wait to be hired, at their full cost."""
    old = forebear.resolution[forebear.gang]
    if not resolution[gang].has_roster:
        resolution.note(gang, f"Led by a Champion of {old.name}. Old hands cost their full value.")
        return
    people = [each for each in _remaining(resolution, forebear) if each.rank in MEMBERS[1:]]
    ranking = forebear.resolution.world.marks(forebear.gang, "ranking")
    waiting = {"fate": WAITING, "cause": f"of {old.name}", "recovery": None, "critical": None}
    _copy(resolution, gang, [*_with_gear(resolution, gang, people), *ranking], "", **waiting)
    if is_offshoot:
        resolution.adjust(gang, IS_OFFSHOOT, 1, "")
        resolution.adjust(gang, FOLLOWERS, sum(each.rank == "ganger" for each in people) // 2, "")


def _role(resolution: Resolution, veteran: Fighter) -> FighterType:
    """What an old hand is hired as."""
    own, types = gang_list(resolution, veteran.gang), rules_of(resolution).fighter_type
    if veteran["fractured"]:
        return veteran.kind
    if veteran.rank == "champion":
        return types[own.third_arm.leader if own.third_arm and veteran["third_arm"] else own.leader]
    promoted = veteran.rank == "juve" or veteran["specialist"]
    return (
        types[own.champion]
        if promoted and not resolution[veteran.gang][IS_OFFSHOOT]
        else veteran.kind
    )


def _for_hire(resolution: Resolution, gang: str) -> list[Fighter]:
    waiting = [each for each in fighters.everyone(resolution, gang) if each.fate == WAITING]
    founding = fighters.is_founding(resolution, gang)
    return [each for each in waiting if each.rank != "beast" and (founding or each["fractured"])]


def _objection(resolution: Resolution, veteran: Fighter) -> str:
    state, role = resolution[veteran.gang], _role(resolution, veteran)
    if state.battles < veteran["fractured"]:
        return "They can be bought back after the gang's next battle."
    followers = [
        f for f in fighters.roster(resolution, veteran.gang, role.rank) if f.state.text("origin")
    ]
    most = {"juve": MOST_JUVES, "ganger": state[FOLLOWERS]}.get(role.rank)
    if state[IS_OFFSHOOT] and most is not None and len(followers) >= most:
        return f"An offshoot takes {most} of the old gang's {role.name}s at most."
    return hiring.objection(resolution, veteran.gang, role, is_old_hand=True)


def veterans(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for each in _for_hire(resolution, gang):
        role, count = _role(resolution, each), each["advancements"]
        detail = f"{each.kind.name} {each.state.text('cause')}, with {count} advancement"
        detail += "" if count == 1 else "s"
        detail += f". Joins as {role.name}." if role != each.kind else "."
        blocked_reason = _objection(resolution, each) or market.embargo(resolution, gang)
        yield AvailableOrder(
            "rehire", each.name, each.key, detail, blocked_reason=blocked_reason, price=each.cost
        )


def rehire(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    veteran = context.subject_among(_for_hire(resolution, gang), "That fighter is not to be had.")
    context.rule(_objection(resolution, veteran) or market.embargo(resolution, gang))
    context.pay(veteran.cost, f"hired {veteran.name}")
    role, key = _role(resolution, veteran), veteran.key
    if veteran["fractured"]:
        resolution.count(key, "xp", -veteran["xp"], "starts afresh")
        resolution.set(key, "fractured", None)
    else:
        resolution.set(key, "was", veteran.kind.slug)
    resolution.set(key, "slug", role.slug, f"joins as {role.name}")
    resolution.set(key, "fate", None, "hired again")


def may_leave_behind(resolution: Resolution, fighter: Fighter) -> bool:
    return bool(fighter.state.text("was")) and fighters.is_founding(resolution, fighter.gang)


def leave_behind(context: OrderContext) -> None:
    resolution, veteran = context.resolution, fighters.subject(context)
    context.need(
        may_leave_behind(resolution, veteran), f"{veteran.name} is with the gang for good."
    )
    context.need(not veteran.beasts, "Dismiss their beast first.")
    resolution.set(veteran.key, "slug", veteran.state.text("was"))
    resolution.set(veteran.key, "was", None)
    resolution.set(veteran.key, "fate", WAITING, "left with the old gang")
    resolution.adjust(context.gang, "credits", veteran.cost, f"refund for {veteran.name}")


def over_the_cap(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    if cap := resolution[gang][CAP]:
        detail = f"The gang fractures: retire fighters until its rating is below {cap:,}."
        yield AvailableOrder("fracture", "Decide", "", detail, "To decide", pressing=True)


def fracture(context: OrderContext) -> None:
    """Those who go keep their gear, and can be bought back."""
    resolution, gang = context.resolution, context.gang
    cap = context.need(resolution[gang][CAP], "The gang need lose nobody.")
    resolution.adjust(gang, CAP, -cap, "")
    if not resolution[gang].has_roster:
        label = "The rating, once fighters have retired"
        most = min(cap - 1, resolution[gang].rating)
        rating = context.ask.number("rating", label, most, least=1, most=most)
        resolution.set_counter(gang, "rating", rating, "fighters retired")
        return
    among = [
        each for each in fighters.roster(resolution, gang) if not (each.captor or each["stabled"])
    ]
    default: list[Fighter] = []
    for each in sorted(among, key=lambda each: (each.rank == "leader", each.cost)):
        if resolution[gang].rating - sum(chosen.cost for chosen in default) >= cap:
            default.append(each)
    names = {each.key: f"{each.name} ({each.cost})" for each in among}
    label = f"Who retires? The rating is {resolution[gang].rating:,}."
    for key in context.ask.choices("fighters", label, names, [each.key for each in default]):
        _stand_down(resolution, fighters.fighter(resolution, key))
    context.rule(f"The rating must come below {cap:,}." if resolution[gang].rating >= cap else "")


def _stand_down(resolution: Resolution, fighter: Fighter) -> None:
    for beast in fighter.beasts:
        resolution.set(beast.key, "owner", None)
        resolution.set(beast.key, "stabled", 1, "needs a new owner")
    resolution.set(fighter.key, "cause", "retired between the wars")
    resolution.set(fighter.key, "fractured", resolution[fighter.gang].battles + 1)
    resolution.set(fighter.key, "fate", WAITING, "retired, and can be bought back")


ORDER_TYPES = {
    "rehire": OrderType("Hire an old hand", rehire, rating_check=over_cap),
    "leave-behind": OrderType("Leave with the old gang", leave_behind),
    "fracture": OrderType("The gang fractures", fracture, any_gang=True),
}

EXISTING = Lineage(
    "Bring them back", "As they ended, with less Turf.", bring_back, is_same_gang=True
)
OFFSHOOT = Lineage(
    "Start an offshoot",
    "A Champion leads a new gang, with a few old followers.",
    partial(branch_off, is_offshoot=True),
)
SPLINTER = Lineage(
    "Found a splinter gang",
    "A Champion leads a new gang, with old comrades.",
    partial(branch_off, is_offshoot=False),
    from_series=False,
)
