"""Bounties on the dead and on outlaws, and which hired guns stay on after a battle."""

from rules.asking import Asker
from rules.books import Books, Problem
from rules.effects import Set
from rules.facts import Facts
from rules.necromunda import fates, fighters
from rules.necromunda.casualties import Muster
from rules.necromunda.fighters import HIRED, Fighter, gang_list
from rules.state import tally

MOST_DEAD = 30


def claim(books: Books, rivals: list[str], musters: dict[str, Muster]) -> tuple[str, int]:
    """Which of these gangs collects on a dead enemy, and what percentage. The first wins a tie."""

    def share(gang: str) -> int:
        if books.modifier(gang, "no_bounties")[0]:
            return 0
        crew = musters[gang].crew if gang in musters else []
        own = gang_list(books, gang).perks.get("dead_bounty", 0)
        return max([own, *(each.perk("dead_bounty") for each in crew)])

    claimant = max(rivals, key=share)
    return (claimant, share(claimant)) if share(claimant) else ("", 0)


def begin_battle(books: Books, gang: str) -> None:
    """Once the gang's next battle is fought, a late death can no longer send a hunter away."""
    for hunter in fighters.roster(books, gang, *HIRED):
        fates.stop_awaiting(books, hunter)


def pay_for_summary_dead(books: Books, facts: Facts, musters: dict[str, Muster]) -> set[str]:
    """A summary gang's dead are on paper, so they are asked for. Return the gangs paid."""
    ask, paid = Asker(books, facts.report.answers), set()
    for side in (side for side in facts.report.sides if side.gang not in musters):
        claimant, percent = claim(books, [foe.gang for foe in facts.foes(side)], musters)
        if not claimant:
            continue
        name, key = books[side.gang].name, f"dead.{side.gang}"
        hint = f"{books[claimant].name} claim a bounty on each. Count those the Doc did not save."
        dead = ask.number(key, f"How many of {name} died?", most=MOST_DEAD, hint=hint)
        for n in range(1, dead + 1):
            label = f"The value of dead fighter {n} of {name}"
            value = ask.number(f"{key}.{n}", label, None, least=1, hint="With all their gear.")
            if not (value or books.asked[-1].error):
                books.problems.append(Problem(f"{label} is needed.", f"{key}.{n}"))
            bounty = fates.up_to_five(value, percent)
            books.adjust(claimant, "credits", bounty, f"bounty on a dead fighter of {name}")
            paid.add(claimant)
    return paid


def pay_off(books: Books, side: Muster, taken: list[Fighter], paid_on_paper: bool) -> None:
    """Hired guns leave after their battle. A Bounty Hunter who was not paid enough stays.

    So do those who come with a Territory.
    """
    gang, found_outlaw = side.gang, _mark_outlaws(books, side, taken)
    claimed = [
        fighters.fighter(books, effect.key)
        for effect in books.effects
        if isinstance(effect, Set) and (effect.field, effect.new) == ("claimant", gang)
    ]
    paid_for_dead = paid_on_paper or any(each.fate == "dead" for each in claimed)
    patients = [] if paid_for_dead else [each for each in claimed if each["critical"]]
    for hired in fighters.roster(books, gang, *HIRED):
        fought = hired in side.crew
        if hired.captor or hired.state.text("boon") or not (fought or hired["battles"]):
            continue
        if not fought or hired["gratis"] or not hired.perk("stays_on"):
            fates.part(books, hired, "left", "paid off")
        elif fates.hunter_stays(books, hired, paid_for_dead, found_outlaw) and patients:
            for patient in patients:
                books.count(hired.key, tally(fates.AWAITS, patient.key), 1)
            if found_outlaw:
                books.count(hired.key, tally(fates.OUTLAW, hired["battles"]), 1)


def _mark_outlaws(books: Books, side: Muster, taken: list[Fighter]) -> bool:
    gang, found = side.gang, False
    hunters = [each for each in side.crew if each.perk("captive_bounty")]
    for captive in (f for f in taken if hunters and fighters.fighter(books, f.key).captor == gang):
        needed = hunters[0].perk("captive_bounty")
        label = f"{captive.name} is a wanted outlaw, on {needed}+"
        if (books.roll(gang, f"outlaw.{captive.key}", "D6", label) or 0) >= needed:
            books.set(captive.key, "wanted", 1, "recognised as a wanted outlaw")
            found = True
    return found
