"""Petitioning the House, before a gang's first battle of the Cycle."""

from rules.data.tables import look_up
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, tally
from rules.games.necromunda.battle.injuries import earn_xp
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import gang_list, rules_of

MOST_SYMPATHY = 3
OLD_PRO_GEAR = 150


def objection(resolution: Resolution, gang: str) -> str:
    """Why the gang cannot petition its House now."""
    state = resolution[gang]
    if barred := resolution.modifier(gang, "no_favours")[1]:
        return f"{barred}: the Houses grant no favours."
    if gang_list(resolution, gang).counts_as != (state.house,):
        return "Only the gangs of the six Clan Houses have a House to ask."
    if not (resolution.cycle and fighters.leader_of(resolution, gang)):
        return "A petition needs a Leader, and a campaign that has begun."
    if state[tally("petitioned", resolution.cycle)] or state[tally("fought", resolution.cycle)]:
        return "A gang petitions once in a Cycle, before its first battle."
    return ""


def voucher(
    resolution: Resolution, gang: str, name: str, credits: int, **fields: str | int
) -> None:
    resolution.add(
        gang, MARK, "voucher", name, f"{credits} credits of gear", credits=credits, **fields
    )


def petition(context: OrderContext) -> None:
    resolution, gang, rules = context.resolution, context.gang, rules_of(context.resolution)
    context.rule(objection(resolution, gang))
    resolution.adjust(gang, tally("petitioned", resolution.cycle), 1, "")
    bonus = min(MOST_SYMPATHY, context.order.rivals_above)
    favour = look_up(rules.careers.favours, context.roll("favour", f"2D6+{bonus}", "House Favours"))
    resolution.note(gang, f"House Favours: {favour.name}.")
    own = gang_list(resolution, gang)
    if favour.gives == "tithe":
        resolution.add(
            gang, MARK, "displeasure", favour.name, "a fighter is owed", cycle=resolution.cycle
        )
    elif favour.gives == "arms":
        voucher(resolution, gang, favour.name, context.roll("arms", "2D6x10", favour.name))
    elif favour.gives == "juve" and own.recruit:
        hiring.enlist(resolution, gang, rules.fighter_type[own.recruit], favour.name)
    elif favour.gives == "trainer":
        pupils = context.roll("pupils", "D3+1", "Fighters trained")
        reason = f"for {pupils} fighters"
        resolution.add(
            gang, MARK, "trainer", favour.name, reason, pupils=pupils, cycle=resolution.cycle
        )
    elif favour.gives == "champion":
        xp = context.roll("veteran", "2D6", "The Old Pro's Experience")
        key = hiring.enlist(resolution, gang, rules.fighter_type[own.champion], favour.name, xp=xp)
        voucher(resolution, gang, "Old Pro's kit", OLD_PRO_GEAR, fighter=key)


def displeasure(context: OrderContext) -> None:
    resolution, mark = context.resolution, context.subject(MARK, "displeasure")
    among = [f for f in fighters.roster(resolution, context.gang, "juve", "ganger") if not f.captor]
    among.sort(key=lambda each: each.cost)
    resolution.remove(mark, "")
    if among and (taken := context.ask.one("fighter", "Whom does the House take?", among)):
        fates.remove_fighter(resolution, taken, "left", "taken by a displeased House")


def trainer(context: OrderContext) -> None:
    resolution, mark = context.resolution, context.subject(MARK, "trainer")
    among = [
        f for f in fighters.roster(resolution, context.gang, *fighters.MEMBERS) if not f.captor
    ]
    most = mark.count("pupils")
    resolution.remove(mark, "")
    for pupil in context.ask.some(
        "pupils", f"Who is trained? Choose up to {most}.", among, among[:most], most=most
    ):
        earn_xp(
            resolution, pupil, context.roll(pupil.key, "D6", f"Training of {pupil.name}"), mark.name
        )
