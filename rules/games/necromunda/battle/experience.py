"""Experience from a battle."""

from rules.data.scenarios import Award
from rules.dice import MOST_DICE
from rules.engine import stated_figures
from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.games.necromunda.battle.casualties import Participants, taken_out_by
from rules.games.necromunda.battle.injuries import earn_xp
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import OFFICERS, Fighter


def award(
    resolution: Resolution, facts: Facts, side: Participants, participants: dict[str, Participants]
) -> None:
    name = resolution[side.gang].name
    victims: dict[Fighter, list[str]] = {each: [] for each in side.crew}
    for fighter in side.crew:
        resolution.count(fighter.key, "battles", 1)
    for other in participants.values():
        for fallen, killer in other.out.items():
            if killer and killer.gang == side.gang:
                victims[killer].append(fallen.rank)
                xp = 2 if fallen.rank in OFFICERS else 1
                earn_xp(resolution, killer, xp, f"took out {fallen.name}")
    for killer, (count, officers) in side.unnamed.items():
        victims[killer] += ["champion"] * officers + ["ganger"] * (count - officers)
        earn_xp(resolution, killer, count + officers, f"took out {count}")
    for killer, ranks in victims.items():
        resolution.count(killer.key, "takedowns", len(ranks))
    unnamed = sum(count for count, _ in side.unnamed.values())
    listed = len(taken_out_by(side.gang, participants))
    resolution.adjust(side.gang, "takedowns", listed + unnamed, facts.scenario.name)
    for fighter, times in side.own.counted(
        "rallied", f"Who of {name} rallied?", side.crew, minor=True, forgiving=True
    ):
        earn_xp(resolution, fighter, times, "rallied")
    # A feat that counts as a takedown must be known before takedowns are paid.
    awards = sorted(enumerate(facts.scenario.experience), key=lambda each: not each[1].as_takedown)
    for position, rule in awards:
        if facts.value(side.side, rule.when):
            per = max(0, min(MOST_DICE, int(facts.value(side.side, rule.per))))
            if rule.to == "crew":
                earners = [(each, 1) for each in side.crew]
            else:
                earners = _earners(resolution, facts, side, rule, position, victims)
            for fighter, times in earners:
                _pay(resolution, fighter, rule, times * per)
                if rule.as_takedown:
                    victims[fighter] += [""] * times
    if any(each.perk("mentor") for each in side.crew):
        label = f"Who of {name} gained extra Experience from a Mentor?"
        for fighter, points in side.own.counted(
            "mentored", label, side.crew, minor=True, forgiving=True
        ):
            earn_xp(resolution, fighter, points, "a Mentor")


def count_takedowns(
    resolution: Resolution, facts: Facts, side: SideReport, participants: dict[str, Participants]
) -> None:
    """For a gang with no roster. It is asked only for casualties that the report cannot list."""
    listed = len(taken_out_by(side.gang, participants))
    resolution.adjust(side.gang, "takedowns", listed, facts.scenario.name)
    if not listed:
        stated_figures.count_takedowns(resolution, side.gang, side.aftermath)
    elif any(foe.gang not in participants for foe in facts.foes(side)):
        label = "Enemies taken out of action, from rosters kept on paper"
        stated_figures.count_takedowns(resolution, side.gang, side.aftermath, label)
    elif stated_figures.TAKEDOWNS.key in side.aftermath:
        # A total that is given all the same includes those listed.
        stated_figures.count_takedowns(resolution, side.gang, side.aftermath, counted=listed)


def _earners(
    resolution: Resolution,
    facts: Facts,
    side: Participants,
    rule: Award,
    position: int,
    victims: dict[Fighter, list[str]],
) -> list[tuple[Fighter, int]]:
    if rule.to == "leader":
        return [(each, 1) for each in fighters.roster(resolution, side.gang, "leader")]
    if rule.to == "takedown":
        counts = {f: sum(r in (rule.ranks or [r]) for r in ranks) for f, ranks in victims.items()}
        return [(each, min(count, 1) if rule.once else count) for each, count in counts.items()]
    key, among = f"feat-{position}", side.crew
    label = f"{resolution[side.gang].name}: {rule.ask}"
    if rule.repeats:
        return side.own.counted(key, label, among, forgiving=True)
    if rule.by_freed != "0":
        among = side.freed
    freed = side.freed if facts.value(side.side, rule.by_freed) else []
    likely = [each for each in freed if each not in side.out]
    return [(each, 1) for each in side.own.some(key, label, among, likely, forgiving=True)]


def _pay(resolution: Resolution, fighter: Fighter, rule: Award, times: int) -> None:
    label = f"Experience for {fighter.name}, {rule.why}"
    # Named by its dice, so that an amended report never reads a stored D6 as a D3.
    purpose = f"xp-{rule.amount}.{fighter.key}"
    rolls = [resolution.roll(fighter.gang, purpose, rule.amount, label) for _ in range(times)]
    earn_xp(resolution, fighter, sum(roll or 0 for roll in rolls), rule.why)
