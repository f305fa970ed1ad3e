"""What a battle does to rosters: injuries and capture before its rewards, and the rest after."""

from rules.engine.asking import Asker
from rules.engine.effects import Adjust
from rules.engine.facts import Facts
from rules.engine.resolution import Resolution
from rules.games.necromunda.battle import allowances, bounties, captives, injuries, jobs, rituals
from rules.games.necromunda.battle.casualties import FieldControl, Participants
from rules.games.necromunda.battle.mould import Mould
from rules.games.necromunda.content import Omen, Perk
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.roster.fighters import OFFICERS, Fighter, gang_list, rules_of


def injure(
    resolution: Resolution,
    facts: Facts,
    side: Participants,
    participants: dict[str, Participants],
    field: FieldControl,
) -> None:
    gang, foes = side.gang, [foe.gang for foe in facts.foes(side.side)]
    careers = rules_of(resolution).careers
    for fighter in (each for each in side.hurt if each not in side.webbed):
        label = f"{fighter.name} succumbs, on {careers.succumbs_on} or less"
        if (
            resolution.roll(gang, f"succumb.{fighter.key}", "D6", label) or 6
        ) <= careers.succumbs_on:
            side.out[fighter] = None
    spared, mould = facts.value(side.side, facts.scenario.spared), Mould(resolution, side)
    pays = not resolution.modifier(gang, "no_bounties")[0]
    for fighter, killer in side.out.items():
        cause = (
            f"taken out by {killer.name} of {resolution[killer.gang].name}"
            if killer
            else "taken out"
        )
        resolution.count(fighter.key, "falls", 1, "succumbed" if fighter in side.hurt else cause)
        rivals = [side.credited[fighter], *foes] if fighter in side.credited else foes
        if pays and fighter.perk("takedown_bounty"):
            label = f"Bounty on {fighter.name}"
            reward = resolution.roll(rivals[0], f"witch.{fighter.key}", "D3x10", label)
            resolution.adjust(rivals[0], "credits", reward or 0, f"bounty on {fighter.name}")
        # The bounty on the dead goes to a foe who collects such things, whoever struck the blow.
        claimant, bounty = bounties.best_claim(resolution, rivals, participants)
        source = injuries.InjuryCause(cause, gang in field.present, claimant, bounty)
        if spared or fighter in side.webbed:
            continue
        if fighter in side.critical:
            injuries.roll_injury(resolution, fighter.key, source, automatic=careers.critical_injury)
            continue
        for _ in range(side.rolls.get(fighter, 1)):
            injury = injuries.roll_injury(resolution, fighter.key, source, mould.reroll)
            if injury and injury.outcome == "death" and killer:
                injuries.earn_xp(resolution, killer, 1, "a Memorable Death")
    mould.keep_the_rest()
    unhurt = [each for each in side.fit if each not in side.out and each not in side.hurt]
    for spawn in (each for each in side.crew if each.rank == "spawn" and each not in side.out):
        rituals.restrain(resolution, side.own, spawn, unhurt)


def free_rescued(resolution: Resolution, side: Participants) -> None:
    """This comes before injuries, since the freed can be hurt like anyone else."""
    for fighter in side.freed:
        fates.release(resolution, fighter, "rescued")
        fates.bring_back_beasts(resolution, fighter)
        fates.make_room(resolution, fighter)
        if fighter.fate:
            fates.restore_fighter(resolution, fighter, "broken out of prison")
        # An old Recovery ends now, or its end would also clear a new one.
        if fighter.state.text("recovery"):
            injuries.recover(
                resolution, fighter, resolution.modifier(side.gang, "slow_recovery")[0]
            )
    side.resting = [each for each in side.resting if each not in side.freed]


def end_rescue_chance(resolution: Resolution, facts: Facts, side: Participants) -> None:
    """This battle was the chance to rescue whoever the foes already held."""
    foes = [foe.gang for foe in facts.foes(side.side)]
    for captive in (each for each in fighters.roster(resolution, side.gang) if each.captor in foes):
        if captive.state.text("mine"):
            continue
        resolution.set(captive.key, "forfeit", 1, "not rescued, and can now be sold")
        if gang_list(resolution, captive.captor).captives == "sell-automatically":
            captives.sell(resolution, captive.captor, fighters.fighter(resolution, captive.key))


def take_captives(
    resolution: Resolution, facts: Facts, participants: dict[str, Participants], holder: str
) -> list[Fighter]:
    """Return those taken."""
    taken = _arrest(resolution, facts, participants)
    holding = next((side for side in facts.report.sides if side.gang == holder), None)
    if holding is None:
        return taken
    beaten = [participants[foe.gang] for foe in facts.foes(holding) if foe.gang in participants]
    fallen = [f for each in beaten for f in dict.fromkeys([*each.out, *each.webbed])]
    unnamed = (
        sum(n for n, _ in participants[holder].unnamed.values()) if holder in participants else 0
    )
    if not (fallen or unnamed) or resolution.modifier(holder, "lethal")[0]:
        return taken
    needed = rules_of(resolution).careers.capture_on
    label = f"A captive is taken, on {needed}+"
    bonus = len(fallen) + unnamed + _hunter_bonus(resolution, facts, holder)
    if (resolution.roll(holder, "capture", f"2D6+{bonus}", label) or 0) < needed:
        return taken
    among = [
        f for f in (fighters.fighter(resolution, each.key) for each in fallen) if _can_be_held(f)
    ]
    captive = resolution.pick(holder, "captive", among, "Who is captured") if among else None
    if captive and captives.capture(resolution, captive, holder):
        taken.append(captive)
    elif unnamed and not among:
        resolution.note(holder, "One fallen enemy is captured: their player draws who, on paper.")
    return taken


def _hunter_bonus(resolution: Resolution, facts: Facts, gang: str) -> int:
    bonus = resolution.modifier(gang, "hunter_captures")[0]
    if not bonus or resolution[gang].has_roster:
        hunters = fighters.roster(resolution, gang, "bounty-hunter")
        return bonus if any(not f.captor for f in hunters) else 0
    label = f"Did {resolution[gang].name} have a Bounty Hunter?"
    ask = Asker(resolution, facts.report.answers)
    return bonus if ask.flag(f"hunter.{gang}", label, minor=True) else 0


def _can_be_held(fighter: Fighter) -> bool:
    lost = fighter.fate or fighter.captor or fighter["critical"]
    # A fallen Spawn is restrained by its own gang.
    return not (lost or fighter.perk("uncapturable") or fighter.rank == "spawn")


def _arrest(
    resolution: Resolution, facts: Facts, participants: dict[str, Participants]
) -> list[Fighter]:
    ask, taken = Asker(resolution, facts.report.answers), []
    for side in (
        each for each in participants.values() if resolution.modifier(each.gang, "arrests")[0]
    ):
        label = f"Who of {resolution[side.gang].name} was wanted, and fell in close combat?"
        fell = [each for each in side.out if each not in side.hurt]
        for wanted in ask.some(f"arrested.{side.gang}", label, fell, forgiving=True):
            killer, fighter = side.out[wanted], fighters.fighter(resolution, wanted.key)
            captor = killer.gang if killer else facts.foes(side.side)[0].gang
            if _can_be_held(fighter) and captives.capture(resolution, fighter, captor):
                resolution.set(fighter.key, "full_price", 1)
                taken.append(fighter)
    return taken


def pay_perk_income(resolution: Resolution, gang: str, perk: Perk) -> None:
    """A Fixer earns with each battle's rewards, and fine clothes with each Cycle's income."""
    for fighter in fighters.roster(resolution, gang):
        if fighter.perk(perk) and fighter.status(resolution.cycle) in ("active", "away"):
            reason = f"{fighter.name}, {'Fixer' if perk == 'fixer' else 'Uphive Raiments'}"
            credits = resolution.roll(gang, f"{perk}.{fighter.key}", "D3x10", reason)
            resolution.adjust(gang, "credits", credits or 0, reason)


def finish(
    resolution: Resolution, side: Participants, taken: list[Fighter], paid_on_paper: bool
) -> None:
    gang = side.gang
    swings = [
        e
        for e in resolution.effects
        if isinstance(e, Adjust) and (e.gang, e.counter) == (gang, "reputation") and not e.apart
    ]
    lost = -sum(swing.amount for swing in swings if swing.amount < 0)
    omens: dict[Omen, object] = {
        "won": side.side.result == "win",
        "lost": side.side.result == "loss",
        "gained_rep": any(swing.amount > 0 for swing in swings),
        "lost_rep": lost,
    }
    rituals.read_omens(resolution, gang, [omen for omen, holds in omens.items() if holds])
    for pet in (
        each for each in fighters.roster(resolution, gang) if lost and each.perk("abandons_on")
    ):
        roll = resolution.roll(
            gang, f"abandon.{pet.key}", "D6", f"{pet.name} stays, on {lost + 2}+ or a 6"
        )
        if roll and roll < 6 and roll - lost <= pet.perk("abandons_on"):
            fates.remove_fighter(resolution, pet, "left", "abandoned the gang")
    bounties.pay_off_hired_guns(
        resolution, side, [f for f in taken if f.gang != gang], paid_on_paper
    )
    for fighter in fighters.roster(resolution, gang):
        resolution.set(fighter.key, "inspired", None)
        if fighter in side.crew:
            resolution.set(fighter.key, "boosted", None)
    grant_actions(resolution, gang)
    recover(resolution, side, "late")
    fates.promote_sole_heir(resolution, gang)


def recover(resolution: Resolution, side: Participants, timing: str) -> None:
    """A Turf War clears Recovery last of all. Other rules do it before anything is earned."""
    early = (
        rules_of(resolution).options.recovery == "house"
        or resolution.modifier(side.gang, "early_recovery")[0]
    )
    if timing != ("early" if early else "late"):
        return
    for rested in (fighters.fighter(resolution, each.key) for each in side.resting):
        if not rested.fate:
            injuries.recover(resolution, rested, resolution.modifier(side.gang, "slow_recovery")[0])


def grant_actions(resolution: Resolution, gang: str) -> None:
    if gang in resolution.unrewarded and not any(
        f["critical"] for f in fighters.roster(resolution, gang)
    ):
        return
    for fighter in fighters.available(resolution, gang):
        allowances.grant(resolution, fighter.key, "action", 1 if fighter.rank in OFFICERS else 0)
        allowances.grant(resolution, fighter.key, "connection", fighter.perk("connected"))
        allowances.grant(resolution, fighter.key, "escort", fighter.perk("free_escort"))
    allowances.grant(resolution, gang, "visit")
    for job in (job for job in jobs.open_jobs(resolution, gang) if not jobs.takes_an_action(job)):
        jobs.offer(resolution, gang, job)
