"""Petitioning the House, before a gang's first battle of the Cycle."""

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fates, fighters, hiring
from rules.necromunda.fighters import gang_list, rules_of
from rules.necromunda.injuries import earn_xp
from rules.state import MARK, tally
from rules.tables import look_up

MOST_SYMPATHY = 3
OLD_PRO_GEAR = 150


def objection(books: Books, gang: str) -> str:
    """Why the gang cannot petition its House now."""
    state = books[gang]
    if barred := books.modifier(gang, "no_favours")[1]:
        return f"{barred}: the Houses grant no favours."
    if gang_list(books, gang).counts_as != (state.house,):
        return "Only the gangs of the six Clan Houses have a House to ask."
    if not (books.cycle and fighters.leader_of(books, gang)):
        return "A petition needs a Leader, and a campaign that has begun."
    if state[tally("petitioned", books.cycle)] or state[tally("fought", books.cycle)]:
        return "A gang petitions once in a Cycle, before its first battle."
    return ""


def may_petition(books: Books, gang: str) -> bool:
    return not objection(books, gang)


def voucher(books: Books, gang: str, name: str, credits: int, **fields: str | int) -> None:
    books.add(gang, MARK, "voucher", name, f"{credits} credits of gear", credits=credits, **fields)


def petition(errand: Errand) -> None:
    books, gang, rules = errand.books, errand.gang, rules_of(errand.books)
    errand.rule(objection(books, gang))
    books.adjust(gang, tally("petitioned", books.cycle), 1, "")
    bonus = min(MOST_SYMPATHY, errand.order.rivals_above)
    favour = look_up(rules.careers.favours, errand.roll("favour", f"2D6+{bonus}", "House Favours"))
    books.note(gang, f"House Favours: {favour.name}.")
    own = gang_list(books, gang)
    if favour.gives == "tithe":
        books.add(gang, MARK, "displeasure", favour.name, "a fighter is owed", cycle=books.cycle)
    elif favour.gives == "arms":
        voucher(books, gang, favour.name, errand.roll("arms", "2D6x10", favour.name))
    elif favour.gives == "juve" and own.recruit:
        hiring.enlist(books, gang, rules.fighter_type[own.recruit], favour.name)
    elif favour.gives == "trainer":
        pupils = errand.roll("pupils", "D3+1", "Fighters trained")
        reason = f"for {pupils} fighters"
        books.add(gang, MARK, "trainer", favour.name, reason, pupils=pupils, cycle=books.cycle)
    elif favour.gives == "champion":
        xp = errand.roll("veteran", "2D6", "The Old Pro's Experience")
        key = hiring.enlist(books, gang, rules.fighter_type[own.champion], favour.name, xp=xp)
        voucher(books, gang, "Old Pro's kit", OLD_PRO_GEAR, fighter=key)


def displeasure(errand: Errand) -> None:
    books, mark = errand.books, errand.subject(MARK, "displeasure")
    among = [f for f in fighters.roster(books, errand.gang, "juve", "ganger") if not f.captor]
    among.sort(key=lambda each: each.cost)
    books.remove(mark, "")
    if among and (taken := errand.ask.one("fighter", "Whom does the House take?", among)):
        fates.part(books, taken, "left", "taken by a displeased House")


def trainer(errand: Errand) -> None:
    books, mark = errand.books, errand.subject(MARK, "trainer")
    among = [f for f in fighters.roster(books, errand.gang, *fighters.MEMBERS) if not f.captor]
    most = mark.count("pupils")
    books.remove(mark, "")
    for pupil in errand.ask.some(
        "pupils", f"Who is trained? Choose up to {most}.", among, among[:most], most=most
    ):
        earn_xp(books, pupil, errand.roll(pupil.key, "D6", f"Training of {pupil.name}"), mark.name)
