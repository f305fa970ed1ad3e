"""What a rules pack gives in place of Experience: Specialists, extra skills and increases.

They cost nothing, and can be taken back.
"""

from collections.abc import Iterator

from rules.engine.order_handling import AvailableOrder, OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.packs import pack_of
from rules.games.necromunda.roster import fighters, skills
from rules.games.necromunda.roster.fighters import MEMBERS, Fighter

LEVELS = ("primary", "secondary")
NONE = {NOBODY: "None"}
TOO_SKILLED = 2
"""A fighter with this many extra skills has no characteristic increase."""


def extra_skills(fighter: Fighter) -> dict[str, str]:
    """Each with the level at which it was taken."""
    return {slug: level for level in LEVELS for slug in fighter.state.tallies(f"extra-{level}")}


def _allowances(resolution: Resolution, gang: str) -> dict[str, tuple[int, int]]:
    """How many of each the gang has taken, and may take."""
    pack, members = pack_of(resolution.rules), fighters.roster(resolution, gang, *MEMBERS)
    levels = [level for each in members for level in extra_skills(each).values()]
    return {
        "Specialists": (sum(each["specialist"] for each in members), pack.specialists),
        "Extra Primary skills": (levels.count("primary"), pack.primary),
        "Extra Secondary skills": (levels.count("secondary"), pack.secondary),
        "Characteristic increases": (
            sum(bool(each.state.text("increase")) for each in members),
            pack.increases,
        ),
    }


def advice(resolution: Resolution, gang: str) -> list[tuple[bool, str]]:
    return [
        (taken <= most, f"{what}: {taken} of {most} at most")
        for what, (taken, most) in _allowances(resolution, gang).items()
        if taken or most
    ]


def _keep_within(context: OrderContext, before: dict[str, tuple[int, int]]) -> None:
    """An excess that an arbitrator allowed earlier does not bar other changes."""
    for what, (taken, most) in _allowances(context.resolution, context.gang).items():
        if taken > max(most, before[what][0]):
            context.rule(f"{what}: the rules pack allows {most}.")


def _may_learn(fighter: Fighter) -> bool:
    return fighter.rank in MEMBERS and (fighter.rank != "ganger" or bool(fighter["specialist"]))


def offered(fighter: Fighter) -> Iterator[AvailableOrder]:
    if fighter.rank == "ganger":
        label = "No longer a Specialist" if fighter["specialist"] else "Make a Specialist"
        answers = {"specialist": "0" if fighter["specialist"] else "1"}
        yield AvailableOrder("specialist", label, fighter.key, answers=answers)
    if _may_learn(fighter):
        yield AvailableOrder("extra-skills", "Extra skills", fighter.key)
    if fighter.rank in MEMBERS:
        yield AvailableOrder("increase", "Characteristic increase", fighter.key)


def nominate(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    context.need(fighter.rank == "ganger", "Only a Ganger can be a Specialist.")
    before = _allowances(resolution, context.gang)
    if context.ask.flag("specialist", f"Is {fighter.name} a Specialist?", True):
        resolution.set(fighter.key, "specialist", 1, "became a Specialist")
    else:
        resolution.set(fighter.key, "specialist", None, "no longer a Specialist")
        _set_skills(resolution, fighter, {})
    _keep_within(context, before)


def _open_skills(resolution: Resolution, fighter: Fighter) -> dict[str, tuple[str, str]]:
    """Each skill's level and set. One that is open at both levels is Primary."""
    known = set(fighter.skills) - set(extra_skills(fighter))
    found: dict[str, tuple[str, str]] = {}
    for level in LEVELS if pack_of(resolution.rules).secondary else LEVELS[:1]:
        for group in skills.access(resolution, fighter.gang, fighter.kind, level):
            for slug in skills.in_set(resolution, fighter.kind, group):
                if slug not in known:
                    found.setdefault(slug, (level, group))
    return found


def _set_skills(resolution: Resolution, fighter: Fighter, new: dict[str, str]) -> None:
    old, key = extra_skills(fighter), fighter.key
    for slug, level in old.items():
        resolution.set(key, tally(f"extra-{level}", slug), int(new.get(slug) == level))
        if slug not in new:
            reason = f"gave up {skills.describe(resolution, slug)[0]}"
            resolution.count(key, tally("skill", slug), -fighter[tally("skill", slug)], reason)
    for slug, level in new.items():
        resolution.set(key, tally(f"extra-{level}", slug), 1)
        if slug not in fighter.skills:
            skills.learn(resolution, key, slug)


def pick_skills(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    context.need(
        _may_learn(fighter), "Extra skills go to Leaders, Champions, Juves and Specialists."
    )
    open_ = context.need(_open_skills(resolution, fighter), "Rank the gang's skill sets first.")
    names = dict(NONE)
    for slug, (level, group) in open_.items():
        source = f"{skills.set_name(resolution, group)}, {level.title()}"
        names[slug] = f"{skills.describe(resolution, slug)[0]} ({source})"
    held = iter(slug for slug in extra_skills(fighter) if slug in open_)
    labels = (f"An extra skill for {fighter.name}", "And another")
    answers = [
        context.ask.choice(f"skill-{n}", label, names, next(held, NOBODY))
        for n, label in enumerate(labels[: pack_of(resolution.rules).skills_each], 1)
    ]
    chosen = [slug for slug in answers if slug]
    context.need(len(set(chosen)) == len(chosen), "Choose two different skills.")
    if len(chosen) >= TOO_SKILLED and fighter.state.text("increase"):
        context.rule(
            f"{fighter.name} has a characteristic increase, so takes one extra skill only."
        )
    before = _allowances(resolution, context.gang)
    _set_skills(resolution, fighter, {slug: open_[slug][0] for slug in chosen})
    _keep_within(context, before)


def rank_sets(context: OrderContext) -> None:
    """An extra skill is given back if the new ranking moves it to another level, or to none."""
    resolution = context.resolution
    skills.rank_sets(context)
    for fighter in fighters.roster(resolution, context.gang, *MEMBERS):
        levels = {slug: level for slug, (level, _) in _open_skills(resolution, fighter).items()}
        kept = {s: level for s, level in extra_skills(fighter).items() if levels.get(s) == level}
        _set_skills(resolution, fighter, kept)


def pick_increase(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    context.need(fighter.rank in MEMBERS, "Increases go to Leaders, Champions, Gangers and Juves.")
    known, old = fighter.rules.careers.characteristics, fighter.state.text("increase")
    names = {str(s): data.name for s, data in known.items() if s == old or fighter.can_raise(s)}
    new = context.ask.choice(
        "stat", f"What does {fighter.name} raise?", NONE | names, old or NOBODY
    )
    if new == old:
        return
    if new and len(extra_skills(fighter)) >= TOO_SKILLED:
        context.rule(f"{fighter.name} has two extra skills, so takes no characteristic increase.")
    before = _allowances(resolution, context.gang)
    if old:
        reason = f"gave up the increase in {known[old].name}"
        resolution.count(fighter.key, tally("raised", old), -1, reason)
    if new:
        resolution.count(fighter.key, tally("raised", new), 1, f"{names[new]} 1 better")
    resolution.set(fighter.key, "increase", new)
    _keep_within(context, before)
