"""Which skills a fighter can learn, and learning them."""

from rules.books import Books
from rules.dice import Dice
from rules.errands import Errand
from rules.necromunda import fighters
from rules.necromunda.content import FighterType
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.state import MARK, tally
from rules.tables import on_offer

POWERS = "wyrd-powers"
ORDINALS = ("First", "Second", "Third", "Fourth")


def ranking(books: Books, gang: str) -> list[str]:
    """The skill sets that a Venator gang chose, in order."""
    return [s for mark in fighters.marks(books, gang, "ranking") for s in mark.text("sets").split()]


def access(books: Books, gang: str, kind: FighterType, level: str) -> list[str]:
    rules, ranked = rules_of(books), gang_list(books, gang).ranked_skills
    primary, secondary = list(kind.primary), list(kind.secondary)
    if ranked and kind.rank in fighters.MEMBERS:
        primary += ranking(books, gang)[: ranked.primary]
        secondary += ranking(books, gang)[ranked.primary :]
    primary += [POWERS] * bool(kind.discipline)
    if level == "any":
        dice = "D3" if kind.rank == "beast" else "D6"
        return list(dict.fromkeys(primary + [g.slug for g in rules.skill_sets if g.dice == dice]))
    return primary if level == "primary" else secondary


def in_set(books: Books, kind: FighterType, group: str) -> list[str]:
    rules = rules_of(books)
    if group == POWERS:
        return [each.slug for each in on_offer(rules.powers) if each.discipline == kind.discipline]
    found = rules.skill_set[group]
    return [slug for slug in found.in_order if not (found.hidden or rules.skill[slug].hidden)]


def set_name(books: Books, group: str) -> str:
    return "Wyrd powers" if group == POWERS else rules_of(books).skill_set[group].name


def describe(books: Books, slug: str) -> tuple[str, str]:
    rules = rules_of(books)
    known = rules.skill.get(slug) or rules.power[slug]
    return known.name, known.text


def choosable(
    books: Books, gang: str, kind: FighterType, known: list[str], level: str = "primary"
) -> dict[str, str]:
    return {
        slug: f"{describe(books, slug)[0]} ({set_name(books, group)})"
        for group in access(books, gang, kind, level)
        for slug in in_set(books, kind, group)
        if slug not in known
    }


def learn(books: Books, key: str, slug: str) -> None:
    books.count(key, tally("skill", slug), 1, f"learned {describe(books, slug)[0]}")


def open_sets(books: Books, fighter: Fighter, kind: FighterType, level: str) -> dict[str, str]:
    """The sets in which the fighter has something left to learn."""
    return {
        group: set_name(books, group)
        for group in access(books, fighter.gang, kind, level)
        if set(in_set(books, kind, group)) - set(fighter.skills)
    }


def ask_set(
    errand: Errand,
    fighter: Fighter,
    kind: FighterType,
    level: str,
    key: str = "set",
    label: str = "From which skill set?",
) -> str:
    groups = open_sets(errand.books, fighter, kind, level)
    errand.need(groups, f"{fighter.name} has no such skill left to learn.")
    return errand.ask.choice(key, label, groups)


def learn_at_random(errand: Errand, key: str, group: str) -> None:
    """A skill that the fighter already has is rolled again."""
    books = errand.books
    fighter = fighters.fighter(books, key)
    skills = in_set(books, fighter.kind, group)
    label = f"{set_name(books, group)} skill of {fighter.name}"
    while set(skills) - set(fighter.skills):
        slug = skills[errand.roll("skill", Dice(1, len(skills)), label) - 1]
        if slug not in fighter.skills:
            learn(books, key, slug)
            return


def starting_options(books: Books, gang: str, kind: FighterType) -> dict[str, str]:
    known = on_offer(rules_of(books).skill[slug] for slug in kind.starting_extras)
    extras = {skill.slug: skill.name for skill in known}
    return choosable(books, gang, kind, list(kind.skills)) | extras


def may_pick_starting(books: Books, fighter: Fighter) -> bool:
    """Leaders and Champions start with one skill, which can change until they first fight."""
    owed = fighter["skill_owed"]
    return bool(owed or (fighter.state.text("first_skill") and not fighter["battles"]))


def pick_starting(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    errand.need(may_pick_starting(books, fighter), f"{fighter.name} has no starting skill to pick.")
    old, options = (
        fighter.state.text("first_skill"),
        starting_options(books, errand.gang, fighter.kind),
    )
    options = {s: name for s, name in options.items() if s == old or s not in fighter.skills}
    errand.need(options, "Rank the gang's skill sets first.")
    new = errand.ask.choice(
        "skill", f"The starting skill of {fighter.name}", options, old if old in options else ""
    )
    if old and new != old:
        _forget(books, fighter, old)
    if new != old:
        give_starting(books, fighter.key, new)


def _forget(books: Books, fighter: Fighter, slug: str, reason: str = "") -> None:
    """An arbitrator may have taken it away already."""
    books.count(fighter.key, tally("skill", slug), -fighter[tally("skill", slug)], reason)


def give_starting(books: Books, key: str, slug: str) -> None:
    learn(books, key, slug)
    books.set(key, "first_skill", slug)
    books.set(key, "skill_owed", None)


def rank_sets(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    ranked = errand.need(
        gang_list(books, gang).ranked_skills, "This gang does not rank skill sets."
    )
    old = ranking(books, gang)
    errand.rule(
        ""
        if fighters.is_founding(books, gang) or not old
        else "The ranking was settled by the first battle."
    )
    groups = [
        g
        for g in on_offer(rules_of(books).skill_sets)
        if g.dice == "D6" and g.slug not in ranked.barred
    ]
    errand.need(len(groups) >= ranked.primary + ranked.secondary, "There are too few skill sets.")
    options = {g.slug: g.name for g in groups}
    likely = list(dict.fromkeys(slug for slug in (*old, *options) if slug in options))
    chosen = [
        errand.ask.choice(f"set-{n + 1}", f"{ORDINALS[n]} set ({level})", options, likely[n])
        for n, level in enumerate(["Primary"] * ranked.primary + ["Secondary"] * ranked.secondary)
    ]
    errand.need(len(set(chosen)) == len(chosen), "Choose a different set for each place.")
    for mark in fighters.marks(books, gang, "ranking"):
        books.remove(mark, "")
    name = f"Skill sets: {', '.join(options[slug] for slug in chosen)}"
    books.add(gang, MARK, "ranking", name, "ranked", sets=" ".join(chosen))
    for fighter in fighters.roster(books, gang):
        first = fighter.state.text("first_skill")
        if first and first not in starting_options(books, gang, fighter.kind):
            _forget(books, fighter, first, "must pick another starting skill")
            books.set(fighter.key, "first_skill", None)
            books.set(fighter.key, "skill_owed", 1)
