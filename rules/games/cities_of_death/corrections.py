"""The arbitrator's own changes to a roster."""

from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.state import DEAD, FIGHTER, ITEM, tally
from rules.games.cities_of_death import improvements, members
from rules.games.cities_of_death.content import CHARACTERISTICS, rules_of
from rules.games.cities_of_death.members import INJURY, Member

WHY = "by the arbitrator"
KEEP = {NOBODY: "No change"}


def correct(context: OrderContext) -> None:
    resolution, ask = context.resolution, context.ask
    member = Member(resolution, context.subject(FIGHTER).key)
    resolution.count(
        member.key,
        "xp",
        ask.number("xp", "Change Experience by", None, least=-member["xp"], most=200),
        WHY,
    )
    steps = {
        f"{stat}:{n}": f"{name} {n:+}" for stat, name in CHARACTERISTICS.items() for n in (1, -1)
    }
    if step := ask.choice("stat", "Characteristic", KEEP | steps):
        stat, _, amount = step.partition(":")
        improvements.change(member, {stat: int(amount)}, WHY)
    skills = {
        s.slug: ("Forget " if s.slug in member.skills else "Learn ") + s.name
        for s in member.rules.skills
    }
    if member.is_officer and (slug := ask.choice("skill", "Skill", KEEP | skills)):
        resolution.count(
            member.key,
            tally("skill", slug),
            -member[tally("skill", slug)] or 1,
            f"{skills[slug]}, {WHY}",
        )
    _change_health(context, member)
    context.give_reason()


def _change_health(context: OrderContext, member: Member) -> None:
    resolution, states = context.resolution, {}
    if member.is_officer:
        states = {
            "fit": "Fit, and on the roster",
            "misses": "Misses the next battle",
            "dead": "Dead",
        }
        states |= {mark.key: f"Heal: {mark.name}" for mark in member.marks(INJURY)}
    elif member.is_group and not member.fate:
        states = {"fewer": "One member dies", "more": "One more member, for nothing"}
    state = context.ask.choice("state", "Condition", KEEP | states) if states else ""
    context.need(not (member.fate and state not in ("", "fit")), "Bring the fighter back first.")
    if state == "fit":
        if member.fate and members.leader(resolution, member.gang):
            resolution.count(
                member.key, tally("skill", members.LEADER), -member[tally("skill", members.LEADER)]
            )
        for field in ("misses", "cause", "fate"):
            resolution.set(member.key, field, None, f"restored {WHY}" if field != "cause" else "")
    elif state == "misses":
        resolution.set(member.key, "misses", 1, f"misses the next battle, {WHY}")
    elif state == "dead":
        members.remove_from_gang(member, DEAD, f"declared dead {WHY}")
    elif state == "fewer":
        members.lose_one(member, f"one removed {WHY}")
    elif state == "more":
        members.resize(member, 1, member["worth"] // member.heads, f"one added {WHY}")
    elif state:
        resolution.remove(resolution.world.holdings[state], f"healed {WHY}")


def grant(context: OrderContext) -> None:
    items = rules_of(context.resolution).item
    item = items[
        context.ask.choice("item", "Item", {slug: items[slug].name for slug in sorted(items)})
    ]
    context.resolution.add(
        context.gang, ITEM, item.slug, item.name, f"granted {WHY}", price=item.cost, value=item.cost
    )
    context.give_reason()
