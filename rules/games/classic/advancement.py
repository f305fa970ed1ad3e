"""Experience, the advance roll that each new band brings, and learning skills."""

from rules.data.tables import look_up
from rules.engine.order_handling import OrderContext
from rules.engine.state import tally
from rules.games.classic import fighter_details, fighters
from rules.games.classic.content import Skill
from rules.games.classic.fighters import Fighter

OWED = {"house": tally("skill-owed", "house"), "any": tally("skill-owed", "any")}
MOST_ROLLS = 30
"""Rerolls stop here, so that no run of dice can go on for ever."""


def promote(fighter: Fighter) -> None:
    rank = fighter_details.promoted(fighter.rules, fighter.rank, fighter["xp"])
    fighter.set("slug", rank.slug, f"now a {rank.name}")


def advance(fighter: Fighter, xp_before: int) -> None:
    """Roll once for each band entered since."""
    rules = fighter.rules
    promote(fighter)
    for _ in range(len(rules.reached(fighter["xp"])) - len(rules.reached(xp_before))):
        if not _advance_once(fighter):
            return
        fighter.count("advancements", 1)


def _advance_once(fighter: Fighter) -> bool:
    for _ in range(MOST_ROLLS):
        if not (roll := fighter.roll("advance", "2D6", "advance")):
            return False
        row = look_up(fighter.rules.advances, roll)
        if row.skill:
            fighter.count(OWED[row.skill], 1, "an advance: a new skill")
            return True
        if not (stats := [stat for stat in row.raises if fighter.can_rise(stat)]):
            continue
        which = fighter.roll("advance-in", "D6", row.name) if len(stats) > 1 else 1
        if which:
            stat = fighter.rules.characteristic[stats[0 if which <= 3 else 1]]
            fighter.count(tally("raised", stat.slug), 1, f"an advance: {stat.name} +1")
        return bool(which)
    fighter.count(OWED["house"], 1, "an advance: a new skill")
    return True


def _learnable(fighter: Fighter, skill_set: str) -> list[Skill]:
    return [
        skill
        for skill in fighter.rules.skills
        if skill.set == skill_set and not (skill.hidden or fighter.knows(skill.slug))
        if fighter.rank.slug in (skill.ranks or [fighter.rank.slug])
        if any(map(skill.covers, range(1, 7)))
    ]


def learn(context: OrderContext) -> None:
    """A skill that they have, or that their rank cannot learn, is rolled again."""
    fighter = fighters.subject(context)
    rules, owed = fighter.rules, [kind for kind, field in OWED.items() if fighter[field]]
    kind = context.need(owed, f"{fighter.name} is owed no skill.")[0]
    own = rules.access(context.resolution[context.gang].house, fighter.rank.slug)
    sets = {
        slug: rules.skill_set[slug].name
        for slug in (own if kind == "house" else dict.fromkeys([*own, *rules.skill_set]))
        if not rules.skill_set[slug].hidden and _learnable(fighter, slug)
    }
    if not sets:
        fighter.count(OWED[kind], -1, "has no skill left to learn")
        return
    chosen = context.ask.choice("set", f"On which table does {fighter.name} roll?", sets)
    open_ = _learnable(fighter, chosen)
    rolls = (context.roll(chosen, "D6", f"{sets[chosen]} skill") for _ in range(MOST_ROLLS))
    skill = next((skill for roll in rolls for skill in open_ if skill.covers(roll)), open_[0])
    fighter.count(OWED[kind], -1)
    fighter.count(tally("skill", skill.slug), 1, f"learnt {skill.name}")
