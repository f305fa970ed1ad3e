"""What a rules pack gives in place of Experience: Specialists, extra skills and increases.

They cost nothing, and can be taken back.
"""

from collections.abc import Iterator

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fighters, skills
from rules.necromunda.fighters import MEMBERS, Fighter
from rules.necromunda.packs import pack_of
from rules.questions import NOBODY
from rules.rosters import Chore
from rules.state import tally

LEVELS = ("primary", "secondary")
NONE = {NOBODY: "None"}
TOO_SKILLED = 2
"""A fighter with this many extra skills has no characteristic increase."""


def extra_skills(fighter: Fighter) -> dict[str, str]:
    """Each with the level at which it was taken."""
    return {slug: level for level in LEVELS for slug in fighter.state.tallies(f"extra-{level}")}


def _allowances(books: Books, gang: str) -> dict[str, tuple[int, int]]:
    """How many of each the gang has taken, and may take."""
    pack, members = pack_of(books.rules), fighters.roster(books, gang, *MEMBERS)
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


def advice(books: Books, gang: str) -> list[tuple[bool, str]]:
    return [
        (taken <= most, f"{what}: {taken} of {most} at most")
        for what, (taken, most) in _allowances(books, gang).items()
        if taken or most
    ]


def _keep_within(errand: Errand, before: dict[str, tuple[int, int]]) -> None:
    """An excess that an arbitrator allowed earlier does not bar other changes."""
    for what, (taken, most) in _allowances(errand.books, errand.gang).items():
        if taken > max(most, before[what][0]):
            errand.rule(f"{what}: the rules pack allows {most}.")


def _may_learn(fighter: Fighter) -> bool:
    return fighter.rank in MEMBERS and (fighter.rank != "ganger" or bool(fighter["specialist"]))


def offered(fighter: Fighter) -> Iterator[Chore]:
    if fighter.rank == "ganger":
        label = "No longer a Specialist" if fighter["specialist"] else "Make a Specialist"
        answers = {"specialist": str(1 - fighter["specialist"])}
        yield Chore("specialist", label, fighter.key, answers=answers)
    if _may_learn(fighter):
        yield Chore("extra-skills", "Extra skills", fighter.key)
    if fighter.rank in MEMBERS:
        yield Chore("increase", "Characteristic increase", fighter.key)


def nominate(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    errand.need(fighter.rank == "ganger", "Only a Ganger can be a Specialist.")
    before = _allowances(books, errand.gang)
    if errand.ask.flag("specialist", f"Is {fighter.name} a Specialist?", True):
        books.set(fighter.key, "specialist", 1, "became a Specialist")
    else:
        books.set(fighter.key, "specialist", None, "no longer a Specialist")
        _set_skills(books, fighter, {})
    _keep_within(errand, before)


def _open_skills(books: Books, fighter: Fighter) -> dict[str, tuple[str, str]]:
    """Each skill's level and set. One that is open at both levels is Primary."""
    known = set(fighter.skills) - set(extra_skills(fighter))
    found: dict[str, tuple[str, str]] = {}
    for level in LEVELS if pack_of(books.rules).secondary else LEVELS[:1]:
        for group in skills.access(books, fighter.gang, fighter.kind, level):
            for slug in skills.in_set(books, fighter.kind, group):
                if slug not in known:
                    found.setdefault(slug, (level, group))
    return found


def _set_skills(books: Books, fighter: Fighter, new: dict[str, str]) -> None:
    old, key = extra_skills(fighter), fighter.key
    for slug, level in old.items():
        books.set(key, tally(f"extra-{level}", slug), int(new.get(slug) == level))
        if slug not in new:
            reason = f"gave up {skills.describe(books, slug)[0]}"
            books.count(key, tally("skill", slug), -fighter[tally("skill", slug)], reason)
    for slug, level in new.items():
        books.set(key, tally(f"extra-{level}", slug), 1)
        if slug not in fighter.skills:
            skills.learn(books, key, slug)


def pick_skills(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    errand.need(
        _may_learn(fighter), "Extra skills go to Leaders, Champions, Juves and Specialists."
    )
    open_ = errand.need(_open_skills(books, fighter), "Rank the gang's skill sets first.")
    names = dict(NONE)
    for slug, (level, group) in open_.items():
        source = f"{skills.set_name(books, group)}, {level.title()}"
        names[slug] = f"{skills.describe(books, slug)[0]} ({source})"
    held = iter(slug for slug in extra_skills(fighter) if slug in open_)
    labels = (f"An extra skill for {fighter.name}", "And another")
    answers = [
        errand.ask.choice(f"skill-{n}", label, names, next(held, NOBODY))
        for n, label in enumerate(labels[: pack_of(books.rules).skills_each], 1)
    ]
    chosen = [slug for slug in answers if slug]
    errand.need(len(set(chosen)) == len(chosen), "Choose two different skills.")
    if len(chosen) >= TOO_SKILLED and fighter.state.text("increase"):
        errand.rule(f"{fighter.name} has a characteristic increase, so takes one extra skill only.")
    before = _allowances(books, errand.gang)
    _set_skills(books, fighter, {slug: open_[slug][0] for slug in chosen})
    _keep_within(errand, before)


def rank_sets(errand: Errand) -> None:
    """An extra skill is given back if the new ranking moves it to another level, or to none."""
    books = errand.books
    skills.rank_sets(errand)
    for fighter in fighters.roster(books, errand.gang, *MEMBERS):
        levels = {slug: level for slug, (level, _) in _open_skills(books, fighter).items()}
        kept = {s: level for s, level in extra_skills(fighter).items() if levels.get(s) == level}
        _set_skills(books, fighter, kept)


def pick_increase(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    errand.need(fighter.rank in MEMBERS, "Increases go to Leaders, Champions, Gangers and Juves.")
    known, old = fighter.rules.careers.characteristics, fighter.state.text("increase")
    names = {str(s): data.name for s, data in known.items() if s == old or fighter.can_raise(s)}
    new = errand.ask.choice("stat", f"What does {fighter.name} raise?", NONE | names, old or NOBODY)
    if new == old:
        return
    if new and len(extra_skills(fighter)) >= TOO_SKILLED:
        errand.rule(f"{fighter.name} has two extra skills, so takes no characteristic increase.")
    before = _allowances(books, errand.gang)
    if old:
        reason = f"gave up the increase in {known[old].name}"
        books.count(fighter.key, tally("raised", old), -1, reason)
    if new:
        books.count(fighter.key, tally("raised", new), 1, f"{names[new]} 1 better")
    books.set(fighter.key, "increase", new)
    _keep_within(errand, before)
