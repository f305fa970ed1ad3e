"""Which skills a fighter can learn, and learning them."""

from rules.data.tables import on_offer
from rules.dice import Dice
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, tally
from rules.games.necromunda.content import FighterType
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of

POWERS = "wyrd-powers"
ORDINALS = ("First", "Second", "Third", "Fourth")


def ranking(resolution: Resolution, gang: str) -> list[str]:
    """The skill sets that a Venator gang chose, in order."""
    return [
        s for mark in resolution.world.marks(gang, "ranking") for s in mark.text("sets").split()
    ]


def access(resolution: Resolution, gang: str, kind: FighterType, level: str) -> list[str]:
    rules, ranked = rules_of(resolution), gang_list(resolution, gang).ranked_skills
    primary, secondary = list(kind.primary), list(kind.secondary)
    if ranked and kind.rank in fighters.MEMBERS:
        primary += ranking(resolution, gang)[: ranked.primary]
        secondary += ranking(resolution, gang)[ranked.primary :]
    primary += [POWERS] if kind.discipline else []
    if level == "any":
        dice = "D3" if kind.rank == "beast" else "D6"
        return list(dict.fromkeys(primary + [g.slug for g in rules.skill_sets if g.dice == dice]))
    return primary if level == "primary" else secondary


def in_set(resolution: Resolution, kind: FighterType, group: str) -> list[str]:
    rules = rules_of(resolution)
    if group == POWERS:
        return [each.slug for each in on_offer(rules.powers) if each.discipline == kind.discipline]
    found = rules.skill_set[group]
    return [slug for slug in found.in_order if not (found.hidden or rules.skill[slug].hidden)]


def set_name(resolution: Resolution, group: str) -> str:
    return "Wyrd powers" if group == POWERS else rules_of(resolution).skill_set[group].name


def describe(resolution: Resolution, slug: str) -> tuple[str, str]:
    rules = rules_of(resolution)
    known = rules.skill.get(slug) or rules.power[slug]
    return known.name, known.text


def choosable(
    resolution: Resolution, gang: str, kind: FighterType, known: list[str], level: str = "primary"
) -> dict[str, str]:
    return {
        slug: f"{describe(resolution, slug)[0]} ({set_name(resolution, group)})"
        for group in access(resolution, gang, kind, level)
        for slug in in_set(resolution, kind, group)
        if slug not in known
    }


def learn(resolution: Resolution, key: str, slug: str) -> None:
    resolution.count(key, tally("skill", slug), 1, f"learned {describe(resolution, slug)[0]}")


def open_sets(
    resolution: Resolution, fighter: Fighter, kind: FighterType, level: str
) -> dict[str, str]:
    """The sets in which the fighter has something left to learn."""
    known = set(fighter.skills)
    return {
        group: set_name(resolution, group)
        for group in access(resolution, fighter.gang, kind, level)
        if set(in_set(resolution, kind, group)) - known
    }


def ask_set(
    context: OrderContext,
    fighter: Fighter,
    kind: FighterType,
    level: str,
    key: str = "set",
    label: str = "From which skill set?",
) -> str:
    groups = open_sets(context.resolution, fighter, kind, level)
    context.need(groups, f"{fighter.name} has no such skill left to learn.")
    return context.ask.choice(key, label, groups)


def learn_at_random(context: OrderContext, key: str, group: str) -> None:
    """A skill that the fighter already has is rolled again."""
    resolution = context.resolution
    fighter = fighters.fighter(resolution, key)
    skills = in_set(resolution, fighter.kind, group)
    label = f"{set_name(resolution, group)} skill of {fighter.name}"
    while set(skills) - set(fighter.skills):
        slug = skills[context.roll("skill", Dice(1, len(skills)), label) - 1]
        if slug not in fighter.skills:
            learn(resolution, key, slug)
            return


def starting_options(resolution: Resolution, gang: str, kind: FighterType) -> dict[str, str]:
    known = on_offer(rules_of(resolution).skill[slug] for slug in kind.starting_extras)
    extras = {skill.slug: skill.name for skill in known}
    return choosable(resolution, gang, kind, list(kind.skills)) | extras


def may_pick_starting(fighter: Fighter) -> bool:
    """Leaders and Champions start with one skill, which can change until they first fight."""
    owed = fighter["skill_owed"]
    return bool(owed or (fighter.state.text("first_skill") and not fighter["battles"]))


def pick_starting(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    context.need(may_pick_starting(fighter), f"{fighter.name} has no starting skill to pick.")
    old = fighter.state.text("first_skill")
    options = starting_options(resolution, context.gang, fighter.kind)
    options = {s: name for s, name in options.items() if s == old or s not in fighter.skills}
    context.need(options, "Rank the gang's skill sets first.")
    new = context.ask.choice(
        "skill", f"The starting skill of {fighter.name}", options, old if old in options else ""
    )
    if old and new != old:
        _forget(resolution, fighter, old)
    if new != old:
        give_starting(resolution, fighter.key, new)


def _forget(resolution: Resolution, fighter: Fighter, slug: str, reason: str = "") -> None:
    """An arbitrator may have taken it away already."""
    resolution.count(fighter.key, tally("skill", slug), -fighter[tally("skill", slug)], reason)


def give_starting(resolution: Resolution, key: str, slug: str) -> None:
    learn(resolution, key, slug)
    resolution.set(key, "first_skill", slug)
    resolution.set(key, "skill_owed", None)


def rank_sets(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    ranked = context.need(
        gang_list(resolution, gang).ranked_skills, "This gang does not rank skill sets."
    )
    old = ranking(resolution, gang)
    context.rule(
        ""
        if fighters.is_founding(resolution, gang) or not old
        else "The ranking was settled by the first battle."
    )
    groups = [
        g
        for g in on_offer(rules_of(resolution).skill_sets)
        if g.dice == "D6" and g.slug not in ranked.barred
    ]
    context.need(len(groups) >= ranked.primary + ranked.secondary, "There are too few skill sets.")
    options = {g.slug: g.name for g in groups}
    default = list(dict.fromkeys(slug for slug in (*old, *options) if slug in options))
    chosen = [
        context.ask.choice(f"set-{n + 1}", f"{ORDINALS[n]} set ({level})", options, default[n])
        for n, level in enumerate(["Primary"] * ranked.primary + ["Secondary"] * ranked.secondary)
    ]
    context.need(len(set(chosen)) == len(chosen), "Choose a different set for each place.")
    for mark in resolution.world.marks(gang, "ranking"):
        resolution.remove(mark, "")
    name = f"Skill sets: {', '.join(options[slug] for slug in chosen)}"
    resolution.add(gang, MARK, "ranking", name, "ranked", sets=" ".join(chosen))
    for fighter in fighters.roster(resolution, gang):
        first = fighter.state.text("first_skill")
        if first and first not in starting_options(resolution, gang, fighter.kind):
            _forget(resolution, fighter, first, "must pick another starting skill")
            resolution.set(fighter.key, "first_skill", None)
            resolution.set(fighter.key, "skill_owed", 1)
