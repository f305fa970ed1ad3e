"""Bounties on the dead and on outlaws, and which hired guns stay on after a battle."""

from rules.engine.asking import Asker
from rules.engine.effects import Set
from rules.engine.facts import Facts
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import tally
from rules.games.necromunda.battle.casualties import Participants
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.roster.fighters import HIRED, Fighter, gang_list

MOST_DEAD = 30


def best_claim(
    resolution: Resolution, rivals: list[str], participants: dict[str, Participants]
) -> tuple[str, int]:
    """Which of these gangs collects on a dead enemy, and what percentage. The first wins a tie."""

    def share(gang: str) -> int:
        if resolution.modifier(gang, "no_bounties")[0]:
            return 0
        crew = participants[gang].crew if gang in participants else []
        own = gang_list(resolution, gang).perks.get("dead_bounty", 0)
        return max([own, *(each.perk("dead_bounty") for each in crew)])

    claimant = max(rivals, key=share)
    return (claimant, share(claimant)) if share(claimant) else ("", 0)


def begin_battle(resolution: Resolution, gang: str) -> None:
    """Once the gang's next battle is fought, a late death can no longer send a hunter away."""
    for hunter in fighters.roster(resolution, gang, *HIRED):
        fates.stop_awaiting(resolution, hunter)


def pay_for_summary_dead(
    resolution: Resolution, facts: Facts, participants: dict[str, Participants]
) -> set[str]:
    """Ask for each summary gang's dead and pay their bounties. Return the gangs that were paid."""
    ask, paid = Asker(resolution, facts.report.answers), set()
    for side in (side for side in facts.report.sides if side.gang not in participants):
        claimant, percent = best_claim(
            resolution, [foe.gang for foe in facts.foes(side)], participants
        )
        if not claimant:
            continue
        name, key = resolution[side.gang].name, f"dead.{side.gang}"
        hint = (
            f"{resolution[claimant].name} claim a bounty on each. Count those the Doc did not save."
        )
        dead = ask.number(
            key, f"How many of {name} died?", most=MOST_DEAD, hint=hint, is_tally=True
        )
        for n in range(1, dead + 1):
            label = f"The value of dead fighter {n} of {name}"
            value = ask.number(f"{key}.{n}", label, None, least=1, hint="With all their gear.")
            if not (value or resolution.asked[-1].error):
                resolution.problems.append(Problem(f"{label} is needed.", f"{key}.{n}"))
            bounty = fates.percent_rounded_up(value, percent)
            resolution.adjust(claimant, "credits", bounty, f"bounty on a dead fighter of {name}")
            paid.add(claimant)
    return paid


def pay_off_hired_guns(
    resolution: Resolution, side: Participants, taken: list[Fighter], paid_on_paper: bool
) -> None:
    """Hired guns leave after their battle. A Bounty Hunter who was not paid enough stays.

    So do those who come with a Territory.
    """
    gang, found_outlaw = side.gang, _mark_outlaws(resolution, side, taken)
    claimed = [
        fighters.fighter(resolution, effect.key)
        for effect in resolution.effects
        if isinstance(effect, Set) and (effect.field, effect.new) == ("claimant", gang)
    ]
    paid_for_dead = paid_on_paper or any(each.fate == "dead" for each in claimed)
    patients = [] if paid_for_dead else [each for each in claimed if each["critical"]]
    for hired in fighters.roster(resolution, gang, *HIRED):
        fought = hired in side.crew
        if hired.captor or hired.state.text("boon") or not (fought or hired["battles"]):
            continue
        if not fought or hired["gratis"] or not hired.perk("stays_on"):
            fates.remove_fighter(resolution, hired, "left", "paid off")
        elif fates.hunter_stays(resolution, hired, paid_for_dead, found_outlaw) and patients:
            for patient in patients:
                resolution.count(hired.key, tally(fates.AWAITS, patient.key), 1)
            if found_outlaw:
                resolution.count(hired.key, tally(fates.OUTLAW, hired["battles"]), 1)


def _mark_outlaws(resolution: Resolution, side: Participants, taken: list[Fighter]) -> bool:
    gang, found = side.gang, False
    hunters = [each for each in side.crew if each.perk("captive_bounty")]
    for captive in (
        f for f in taken if hunters and fighters.fighter(resolution, f.key).captor == gang
    ):
        needed = hunters[0].perk("captive_bounty")
        label = f"{captive.name} is a wanted outlaw, on {needed}+"
        if (resolution.roll(gang, f"outlaw.{captive.key}", "D6", label) or 0) >= needed:
            resolution.set(captive.key, "wanted", 1, "recognised as a wanted outlaw")
            found = True
    return found
