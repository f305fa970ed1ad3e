"""Experience is never spent: each threshold passed earns one roll."""

from collections.abc import Mapping
from typing import Any, get_args

from rules.data.tables import on_offer
from rules.engine import gaps
from rules.engine.order_handling import OrderContext
from rules.engine.state import tally
from rules.games.cities_of_death import members
from rules.games.cities_of_death.content import CHARACTERISTICS, Melee, Ranged, Skill
from rules.games.cities_of_death.members import BEST, WORST, Member

MOST_REPEATS = 2


def _earned(member: Member) -> int:
    figures = member.rules.figures
    steps = figures.officer_thresholds if member.is_officer else figures.enlisted_thresholds
    passed = [step for step in steps if member["start"] < step <= member["xp"]]
    return len(passed) + member["earned_in_group"]


def due(member: Member) -> int:
    if member.kind.rank == "hangaround":
        return 0
    return max(0, _earned(member) - member["advancements"])


def inheritance(group: Member) -> dict[str, Any]:
    """The fields that a promoted member takes along: the group's improvements, taken or due."""
    kept = {
        name: value
        for name, value in group.state.fields.items()
        if name in ("advancements", "rolled") or name.startswith(("raised:", "lowered:", "result:"))
    }
    return kept | {"earned_in_group": max(_earned(group), group["advancements"])}


def _rolls_as_enlisted(member: Member) -> bool:
    return member.is_group or member["advancements"] < member["earned_in_group"]


def change(member: Member, changes: Mapping[str, int], why: str) -> None:
    for stat, wanted in changes.items():
        now = member.stat(stat)
        step = max(WORST, min(BEST, now + wanted)) - now
        field = tally("raised" if step > 0 else "lowered", stat)
        member.resolution.count(
            member.key, field, abs(step), f"{CHARACTERISTICS[stat]} {step:+} {why}".strip()
        )


def _receive(member: Member, name: str, changes: Mapping[str, int]) -> None:
    if name and _rolls_as_enlisted(member):
        member.resolution.count(member.key, tally("result", name[:60]), 1)
    member.resolution.count(
        member.key, "advancements", 1, f"improved: {name}" if name else "improved"
    )
    change(member, changes, "")


def _repick(context: OrderContext, member: Member, gap: gaps.Gap) -> None:
    """A group may swap a result that it has had once, and must swap one that it has had twice."""
    rolled, had = member.state.text("rolled"), member.state.tallies("result")
    rows = [row for row in gap.rows if row.name == rolled and had.get(rolled, 0) < MOST_REPEATS]
    rows += [row for row in gap.rows if row.name not in had]
    context.resolution.set(member.key, "rolled", None)
    if not rows:
        _receive(member, "", {})
        return
    roll = context.ask.choice(
        "instead", f"{rolled} came up again. Which is taken?", {row.roll: row.name for row in rows}
    )
    row = next(row for row in rows if row.roll == roll)
    _receive(member, row.name, row.changes)


def improve(context: OrderContext) -> None:
    resolution, member = context.resolution, members.subject(context)
    context.need(due(member), f"{member.name}: no improvement is due.")
    is_enlisted = _rolls_as_enlisted(member)
    gap = member.rules.gap["enlisted-improvements" if is_enlisted else "officer-improvements"]
    if member.state.text("rolled"):
        _repick(context, member, gap)
        return
    found = context.known(
        gaps.consult(context.ask, gap, "result", "Improvement", 0, CHARACTERISTICS)
    )
    is_skill = found.outcome == "skill" and not is_enlisted
    if found.is_stated:
        context.need(is_skill or found.name or any(found.changes.values()), "Say what was gained.")
        context.need(
            not (is_skill and found.changes), "It is a skill or a characteristic, not both."
        )
    elif is_enlisted and member[tally("result", found.name[:60])]:
        resolution.set(
            member.key, "rolled", found.name[:60], f"rolled {found.name} again, and has to choose"
        )
        return
    _receive(member, found.name, found.changes)
    if is_skill:
        resolution.count(member.key, "skills_owed", 1, "has a skill to choose")


def open_skills(member: Member) -> list[Skill]:
    known = (skill for skill in on_offer(member.rules.skills) if skill.school in member.schools)
    return [skill for skill in known if not skill.given and skill.slug not in member.skills]


def learn(context: OrderContext) -> None:
    resolution, ask, member = context.resolution, context.ask, members.subject(context)
    context.need(member["skills_owed"], f"{member.name} has no skill to choose.")
    skills = context.need(open_skills(member), f"{member.name} has every skill on their lists.")
    skill = member.rules.skill[
        ask.choice("skill", "Skill", {s.slug: f"{s.name}: {s.text}" for s in skills})
    ]
    if skill.perk in ("melee-expert", "ranged-expert"):
        head = members.leader_type(resolution, context.gang)
        sort = get_args(Melee if skill.perk == "melee-expert" else Ranged)
        fresh = {
            c: c.capitalize() for c in sort if head and c in head.wields and c not in member.wields
        }
        context.need(fresh, f"{member.name} already wields all that this skill could give.")
        resolution.count(
            member.key, tally("wields", ask.choice("wields", "Weapon category", fresh)), 1
        )
    elif skill.perk == "mentor":
        pupils = context.need(
            members.groups(resolution, context.gang), "There is no group to mentor."
        )
        resolution.set(
            member.key, "pupils", context.known(ask.one("pupils", "Which group?", pupils)).key
        )
        lends = ask.choice(
            "lends", "Weapon category", {c: c.capitalize() for c in sorted(member.wields)}
        )
        resolution.set(member.key, "lends", lends)
    resolution.count(member.key, "skills_owed", -1)
    resolution.count(member.key, tally("skill", skill.slug), 1, f"learned {skill.name}")
