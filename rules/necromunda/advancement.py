"""Spending Experience, and the Ganger table."""

from dataclasses import dataclass

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fighters, skills
from rules.necromunda.careers import Advancement, Stat
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.state import tally
from rules.tables import look_up, on_offer


@dataclass(frozen=True)
class Option:
    advancement: Advancement
    stat: Stat | None
    name: str
    xp: int


def rolls_for_it(fighter: Fighter) -> bool:
    return fighter.rank in ("ganger", "beast") and not fighter.is_specialist


def options(books: Books, fighter: Fighter) -> dict[str, Option]:
    """All that the fighter could buy, with Experience enough."""
    careers, found = rules_of(books).careers, {}
    surcharge = 0 if fighter.rank == "juve" else careers.surcharge
    apart = books.modifier(fighter.gang, "surcharge_per_characteristic")[0]

    def price(bought: Advancement, stat: Stat | None = None) -> int:
        rises = fighter[tally("raised", stat)] if stat else 0
        return bought.xp + surcharge * (rises if apart else fighter["advancements"])

    for each in on_offer(careers.advancements):
        for stat in filter(fighter.can_raise, each.stats):
            xp = price(each, stat)
            found[str(stat)] = Option(each, stat, careers.characteristics[stat].name, xp)
        promotable = fighter.rank == "ganger" and fighter["specialist"]
        learnable = each.sets and skills.open_sets(books, fighter, fighter.kind, each.sets)
        if learnable and (promotable or not each.promotes):
            found[each.slug] = Option(each, None, each.name, price(each))
    return found


def is_due(books: Books, fighter: Fighter) -> bool:
    if fighter.state.text("rolled_up"):
        return True
    if fighter.captor or fighter["critical"] or fighter.perk("no_experience") or not fighter["xp"]:
        return False
    if rolls_for_it(fighter):
        return fighter["xp"] >= rules_of(books).careers.ganger_xp
    return any(option.xp <= fighter["xp"] for option in options(books, fighter).values())


def _advanced(books: Books, key: str, value: int) -> None:
    books.count(key, "advancements", 1)
    books.count(key, "worth", value)


def _raise(books: Books, key: str, stat: Stat) -> None:
    name = rules_of(books).careers.characteristics[stat].name
    books.count(key, tally("raised", stat), 1, f"{name} 1 better")


def advance(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    if fighter.state.text("rolled_up"):
        _finish_roll(errand, fighter)
        return
    errand.need(is_due(books, fighter), f"{fighter.name} cannot advance yet.")
    if rolls_for_it(fighter):
        _roll(errand, fighter)
        return
    affordable = {k: o for k, o in options(books, fighter).items() if o.xp <= fighter["xp"]}
    names = {
        k: f"{o.name}: {o.xp} Experience, cost +{o.advancement.value}"
        for k, o in affordable.items()
    }
    label = f"{fighter.name} has {fighter['xp']} Experience. Spend it on"
    option = affordable[errand.ask.choice("advancement", label, names)]
    bought, key, kind = option.advancement, fighter.key, fighter.kind
    if bought.promotes:
        kind = rules_of(books).fighter_type[gang_list(books, errand.gang).champion]
        books.set(key, "slug", kind.slug, f"promoted to {kind.name}")
    books.count(key, "xp", -option.xp, "advancement")
    _advanced(books, key, bought.value)
    if option.stat:
        _raise(books, key, option.stat)
    elif bought.chosen:
        open_ = skills.choosable(books, errand.gang, kind, fighter.skills, bought.sets or "")
        errand.need(open_, f"{fighter.name} has no such skill left to learn.")
        skills.learn(books, key, errand.ask.choice("skill", "Which skill?", open_))
    else:
        skills.learn_at_random(
            errand, key, skills.ask_set(errand, fighter, kind, bought.sets or "")
        )


def _roll(errand: Errand, fighter: Fighter) -> None:
    """The count resets as it is reached, so whatever was earned after that is kept."""
    books, key = errand.books, fighter.key
    books.count(key, "xp", -rules_of(books).careers.ganger_xp, "advancement")
    roll = errand.roll("ganger", "2D6", f"Advancement of {fighter.name}")
    row = look_up(rules_of(books).careers.ganger_advancements, roll)
    stats = list(filter(fighter.can_raise, row.stats))
    _advanced(books, key, row.value if stats else 0)
    if not stats:
        books.set(key, "specialist", 1, "became a Specialist")
    elif len(stats) == 1:
        _raise(books, key, stats[0])
    else:
        books.set(key, "rolled_up", " ".join(stats), f"may raise {row.name}")


def _finish_roll(errand: Errand, fighter: Fighter) -> None:
    known = rules_of(errand.books).careers.characteristics
    stats = fighter.state.text("rolled_up").split()
    stat = errand.ask.choice(
        "stat", f"What does {fighter.name} raise?", {s: known[s].name for s in stats}
    )
    errand.books.set(fighter.key, "rolled_up", None)
    _raise(errand.books, fighter.key, stat)
