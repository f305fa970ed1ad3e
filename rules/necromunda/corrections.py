"""The arbitrator's own changes to a roster."""

from rules.errands import Errand
from rules.necromunda import captives, fates, fighters, injuries, skills
from rules.necromunda.fighters import rules_of
from rules.questions import NOBODY
from rules.state import FIGHTER, ITEM, tally
from rules.tables import on_offer

WHY = "by the arbitrator"
KEEP = {NOBODY: "No change"}


def correct(errand: Errand) -> None:
    books, ask, rules = errand.books, errand.ask, rules_of(errand.books)
    key = errand.subject(FIGHTER).key
    fighter = fighters.fighter(books, key)
    for field, label in (("xp", "Change Experience by"), ("worth", "Change their cost by")):
        amount = ask.number(field, label, None, least=-fighter[field], most=1000)
        books.count(key, field, amount, WHY if field == "xp" else f"cost {amount:+} {WHY}")
    stats = {each.slug: each for each in on_offer(rules.careers.stats)}
    steps = {
        f"{way}:{s}": f"{d.name} 1 {word}"
        for s, d in stats.items()
        for way, word in (("raised", "better"), ("lowered", "worse"))
        if (fighter.can_lower(s) if way == "lowered" else fighter.stat(s) > (2 if d.best else 0))
    }
    if step := ask.choice("stat", "Characteristic", KEEP | steps):
        books.count(key, step, 1, f"{steps[step]} {WHY}")
    learnable = [skill for group in on_offer(rules.skill_sets) for skill in group.skills]
    known = [*(each.slug for each in on_offer([*learnable, *rules.powers])), *fighter.skills]
    names = {
        s: ("Forget " if s in fighter.skills else "Learn ") + skills.describe(books, s)[0]
        for s in known
    }
    if slug := ask.choice(
        "skill", "Skill or power", KEEP | dict(sorted(names.items(), key=lambda n: n[1]))
    ):
        change = -fighter[tally("skill", slug)] or 1
        books.count(
            key,
            tally("skill", slug),
            change,
            f"{skills.describe(books, slug)[0]} {'taught' if change > 0 else 'removed'} {WHY}",
        )
    _change_health(errand, fighters.fighter(books, key))


def _change_health(errand: Errand, fighter: fighters.Fighter) -> None:
    books, key, careers = errand.books, fighter.key, fighter.rules.careers
    states = {"fit": "Fit, free and back on the roster", "recovery": "In Recovery"}
    states |= {
        f"heal:{s}": f"Heal: {careers.injury[s].name}" for s in fighter.state.tallies("injury")
    }
    states |= {
        f"suffer:{i.slug}": f"Suffer: {i.name}"
        for i in on_offer(careers.injuries)
        if i.outcome != "none"
    }
    others = [gang for gang in books.world.gangs.values() if gang.key != fighter.gang]
    states |= {f"captor:{gang.key}": f"Captured by {gang.name}" for gang in others}
    what, _, which = errand.ask.choice("state", "Condition", KEEP | states).partition(":")
    errand.give_reason()
    errand.need(not (fighter.fate and what not in ("", "fit")), "Bring the fighter back first.")
    if what == "fit":
        fates.release(books, fighter)
        fates.end_crisis(books, fighter)
        for field in ("recovery", "cause", "gone_in", "corpse", "disposed", "fate"):
            books.set(key, field, None)
        books.count(key, tally("away", books.cycle), -fighter[tally("away", books.cycle)])
        books.count(key, "knocks", 1, f"restored {WHY}")
    elif what == "recovery":
        injuries.lay_up(books, key, f"into Recovery {WHY}")
    elif what == "suffer":
        injuries.suffer(books, fighter, careers.injury[which], injuries.Blow(WHY))
    elif what == "heal":
        books.count(key, tally("injury", which), -1, f"{careers.injury[which].name} healed {WHY}")
        for stat in careers.injury[which].lowers:
            books.count(key, tally("lowered", stat), -bool(fighter[tally("lowered", stat)]))
    elif what == "captor":
        fates.release(books, fighter)
        captives.capture(books, fighter, which)


def grant(errand: Errand) -> None:
    books, gang, rules = errand.books, errand.gang, rules_of(errand.books)
    offers = [*rules.trading_post, *fighters.gang_list(books, gang).equipment]
    prices = {offer.item: offer.cost for offer in offers}
    items = {
        i.slug: i.name for i in sorted(on_offer(rules.items), key=lambda i: i.name) if not i.beast
    }
    slug = errand.ask.choice("item", "Item", errand.need(items, "No item is on offer."))
    value = errand.ask.number("value", "Its worth", prices.get(slug, 0), most=10_000)
    books.add(gang, ITEM, slug, items[slug], f"granted {WHY}", value=value)
    errand.give_reason()
