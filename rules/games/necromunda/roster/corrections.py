"""The arbitrator's own changes to a roster."""

from rules.data.tables import on_offer
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.state import FIGHTER, ITEM, tally
from rules.games.necromunda.battle import captives, injuries
from rules.games.necromunda.roster import fates, fighters, skills
from rules.games.necromunda.trade import market

WHY = "by the arbitrator"
KEEP = {NOBODY: "No change"}


def correct(context: OrderContext) -> None:
    resolution, ask, rules = context.resolution, context.ask, fighters.rules_of(context.resolution)
    key = context.subject(FIGHTER).key
    fighter = fighters.fighter(resolution, key)
    for field, label in (("xp", "Change Experience by"), ("worth", "Change their cost by")):
        amount = ask.number(field, label, None, least=-fighter[field], most=1000)
        resolution.count(key, field, amount, WHY if field == "xp" else f"cost {amount:+} {WHY}")
    stats = {each.slug: each for each in on_offer(rules.careers.stats)}
    steps = {
        f"{way}:{s}": f"{d.name} 1 {word}"
        for s, d in stats.items()
        for way, word in (("raised", "better"), ("lowered", "worse"))
        if (fighter.can_lower(s) if way == "lowered" else fighter.stat(s) > (2 if d.best else 0))
    }
    if step := ask.choice("stat", "Characteristic", KEEP | steps):
        resolution.count(key, step, 1, f"{steps[step]} {WHY}")
    learnable = [skill for group in on_offer(rules.skill_sets) for skill in group.skills]
    known = [*(each.slug for each in on_offer([*learnable, *rules.powers])), *fighter.skills]
    names = {
        s: ("Forget " if s in fighter.skills else "Learn ") + skills.describe(resolution, s)[0]
        for s in known
    }
    if slug := ask.choice(
        "skill", "Skill or power", KEEP | dict(sorted(names.items(), key=lambda n: n[1]))
    ):
        change = -fighter[tally("skill", slug)] or 1
        resolution.count(
            key,
            tally("skill", slug),
            change,
            f"{skills.describe(resolution, slug)[0]} {'taught' if change > 0 else 'removed'} {WHY}",
        )
    _change_health(context, fighters.fighter(resolution, key))


def _change_health(context: OrderContext, fighter: fighters.Fighter) -> None:
    resolution, key, careers = context.resolution, fighter.key, fighter.rules.careers
    states = {"fit": "Fit, free and back on the roster", "recovery": "In Recovery"}
    states |= {
        f"heal:{s}": f"Heal: {careers.injury[s].name}" for s in fighter.state.tallies("injury")
    }
    states |= {
        f"suffer:{i.slug}": f"Suffer: {i.name}"
        for i in on_offer(careers.injuries)
        if i.outcome != "none"
    }
    others = [gang for gang in resolution.world.gangs.values() if gang.key != fighter.gang]
    states |= {f"captor:{gang.key}": f"Captured by {gang.name}" for gang in others}
    what, _, which = context.ask.choice("state", "Condition", KEEP | states).partition(":")
    context.give_reason()
    context.need(not (fighter.fate and what not in ("", "fit")), "Bring the fighter back first.")
    if what == "fit":
        fates.release(resolution, fighter)
        fates.clear_critical(resolution, fighter)
        fates.make_room(resolution, fighter)
        for field in ("recovery", "cause", "gone_in", "corpse", "disposed", "fate"):
            resolution.set(key, field, None)
        resolution.count(
            key, tally("away", resolution.cycle), -fighter[tally("away", resolution.cycle)]
        )
        resolution.count(key, "knocks", 1, f"restored {WHY}")
    elif what == "recovery":
        injuries.send_to_recovery(resolution, key, f"into Recovery {WHY}")
    elif what == "suffer":
        injuries.suffer(resolution, fighter, careers.injury[which], injuries.InjuryCause(WHY))
    elif what == "heal":
        resolution.count(
            key, tally("injury", which), -1, f"{careers.injury[which].name} healed {WHY}"
        )
        for stat in careers.injury[which].lowers:
            if fighter[tally("lowered", stat)]:
                resolution.count(key, tally("lowered", stat), -1)
    elif what == "captor":
        fates.end_captivity(resolution, fighter)
        captives.capture(resolution, fighter, which)


def grant(context: OrderContext) -> None:
    resolution, gang, rules = (
        context.resolution,
        context.gang,
        fighters.rules_of(context.resolution),
    )
    items = {
        i.slug: i.name for i in sorted(on_offer(rules.items), key=lambda i: i.name) if not i.beast
    }
    slug = context.ask.choice("item", "Item", context.need(items, "No item is on offer."))
    value = context.ask.number(
        "value", "Its worth", market.list_price(resolution, gang, slug), most=10_000
    )
    resolution.add(gang, ITEM, slug, items[slug], f"granted {WHY}", value=value)
    context.give_reason()
