"""Spending Experience, and the Ganger table."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.data.tables import look_up, on_offer
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.careers import Advancement, Stat
from rules.games.necromunda.roster import fighters, skills
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of


@dataclass(frozen=True)
class Option:
    advancement: Advancement
    stat: Stat | None
    name: str
    xp: int


def rolls_for_it(fighter: Fighter) -> bool:
    return fighter.rank in ("ganger", "beast") and not fighter.is_specialist


def affordable(resolution: Resolution, fighter: Fighter, xp: int) -> Iterator[tuple[str, Option]]:
    """All that the fighter could buy with that much Experience."""
    careers = rules_of(resolution).careers
    surcharge = 0 if fighter.rank == "juve" else careers.surcharge
    apart = resolution.modifier(fighter.gang, "surcharge_per_characteristic")[0]

    def price(bought: Advancement, stat: Stat | None = None) -> int:
        rises = fighter[tally("raised", stat)] if stat else 0
        return bought.xp + surcharge * (rises if apart else fighter["advancements"])

    for each in on_offer(careers.advancements):
        for stat in each.stats:
            if (cost := price(each, stat)) <= xp and fighter.can_raise(stat):
                yield str(stat), Option(each, stat, careers.characteristics[stat].name, cost)
        promotable = fighter.rank == "ganger" and fighter["specialist"]
        is_open = each.sets and price(each) <= xp and (promotable or not each.promotes)
        if is_open and skills.open_sets(resolution, fighter, fighter.kind, each.sets or ""):
            yield each.slug, Option(each, None, each.name, price(each))


def is_due(resolution: Resolution, fighter: Fighter) -> bool:
    if fighter.state.text("rolled_up"):
        return True
    if fighter.captor or fighter["critical"] or fighter.perk("no_experience") or not fighter["xp"]:
        return False
    if rolls_for_it(fighter):
        return fighter["xp"] >= rules_of(resolution).careers.ganger_xp
    return any(affordable(resolution, fighter, fighter["xp"]))


def _advanced(resolution: Resolution, key: str, value: int) -> None:
    resolution.count(key, "advancements", 1)
    resolution.count(key, "worth", value)


def _raise(resolution: Resolution, key: str, stat: Stat) -> None:
    name = rules_of(resolution).careers.characteristics[stat].name
    resolution.count(key, tally("raised", stat), 1, f"{name} 1 better")


def advance(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    if fighter.state.text("rolled_up"):
        _finish_roll(context, fighter)
        return
    context.need(is_due(resolution, fighter), f"{fighter.name} cannot advance yet.")
    if rolls_for_it(fighter):
        _roll(context, fighter)
        return
    options = dict(affordable(resolution, fighter, fighter["xp"]))
    names = {
        k: f"{o.name}: {o.xp} Experience, cost +{o.advancement.value}" for k, o in options.items()
    }
    label = f"{fighter.name} has {fighter['xp']} Experience. Spend it on"
    option = options[context.ask.choice("advancement", label, names)]
    bought, key, kind = option.advancement, fighter.key, fighter.kind
    if bought.promotes:
        kind = rules_of(resolution).fighter_type[gang_list(resolution, context.gang).champion]
        resolution.set(key, "slug", kind.slug, f"promoted to {kind.name}")
    resolution.count(key, "xp", -option.xp, "advancement")
    _advanced(resolution, key, bought.value)
    if option.stat:
        _raise(resolution, key, option.stat)
    elif bought.chosen:
        open_ = skills.choosable(resolution, context.gang, kind, fighter.skills, bought.sets or "")
        context.need(open_, f"{fighter.name} has no such skill left to learn.")
        skills.learn(resolution, key, context.ask.choice("skill", "Which skill?", open_))
    else:
        skills.learn_at_random(
            context, key, skills.ask_set(context, fighter, kind, bought.sets or "")
        )


def _roll(context: OrderContext, fighter: Fighter) -> None:
    """The count resets as it is reached, so whatever was earned after that is kept."""
    resolution, key = context.resolution, fighter.key
    resolution.count(key, "xp", -rules_of(resolution).careers.ganger_xp, "advancement")
    roll = context.roll("ganger", "2D6", f"Advancement of {fighter.name}")
    row = look_up(rules_of(resolution).careers.ganger_advancements, roll)
    stats = list(filter(fighter.can_raise, row.stats))
    _advanced(resolution, key, row.value if stats else 0)
    if not stats:
        resolution.set(key, "specialist", 1, "became a Specialist")
    elif len(stats) == 1:
        _raise(resolution, key, stats[0])
    else:
        resolution.set(key, "rolled_up", " ".join(stats), f"may raise {row.name}")


def _finish_roll(context: OrderContext, fighter: Fighter) -> None:
    known = rules_of(context.resolution).careers.characteristics
    stats = fighter.state.text("rolled_up").split()
    stat = context.ask.choice(
        "stat", f"What does {fighter.name} raise?", {s: known[s].name for s in stats}
    )
    context.resolution.set(fighter.key, "rolled_up", None)
    _raise(context.resolution, fighter.key, stat)
