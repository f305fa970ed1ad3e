"""Experience from a battle."""

from rules import accounts
from rules.books import Books
from rules.dice import MOST_DICE
from rules.facts import Facts
from rules.necromunda import casualties, fighters
from rules.necromunda.casualties import Muster
from rules.necromunda.fighters import OFFICERS, Fighter
from rules.necromunda.injuries import earn_xp
from rules.reports import SideReport
from rules.scenarios import Award


def award(books: Books, facts: Facts, side: Muster, musters: dict[str, Muster]) -> None:
    name = books[side.gang].name
    victims: dict[Fighter, list[str]] = {each: [] for each in side.crew}
    for fighter in side.crew:
        books.count(fighter.key, "battles", 1)
    for other in musters.values():
        for fallen, killer in other.out.items():
            if killer and killer.gang == side.gang:
                victims[killer].append(fallen.rank)
                earn_xp(books, killer, 1 + (fallen.rank in OFFICERS), f"took out {fallen.name}")
    for killer, (count, officers) in side.unnamed.items():
        victims[killer] += ["champion"] * officers + ["ganger"] * (count - officers)
        earn_xp(books, killer, count + officers, f"took out {count}")
    for killer, ranks in victims.items():
        books.count(killer.key, "takedowns", len(ranks))
    unnamed = sum(count for count, _ in side.unnamed.values())
    listed = len(casualties.taken_out_by(side.gang, musters))
    books.adjust(side.gang, "takedowns", listed + unnamed, facts.scenario.name)
    for fighter, times in side.own.counted(
        "rallied", f"Who of {name} rallied?", side.crew, minor=True, forgiving=True
    ):
        earn_xp(books, fighter, times, "rallied")
    # A feat that counts as a takedown must be known before takedowns are paid.
    awards = sorted(enumerate(facts.scenario.experience), key=lambda each: not each[1].as_takedown)
    for position, rule in awards:
        if facts.value(side.side, rule.when):
            per = max(0, min(MOST_DICE, int(facts.value(side.side, rule.per))))
            if rule.to == "crew":
                earners = [(each, 1) for each in side.crew]
            else:
                earners = _earners(books, side, rule, position, victims)
            for fighter, times in earners:
                _pay(books, fighter, rule, times * per)
                if rule.as_takedown:
                    victims[fighter] += [""] * times
    if any(each.perk("mentor") for each in side.crew):
        label = f"Who of {name} gained extra Experience from a Mentor?"
        for fighter, points in side.own.counted(
            "mentored", label, side.crew, minor=True, forgiving=True
        ):
            earn_xp(books, fighter, points, "a Mentor")


def count_takedowns(
    books: Books, facts: Facts, side: SideReport, musters: dict[str, Muster]
) -> None:
    """For a gang with no roster. It is asked only for casualties that the report cannot list."""
    listed = len(casualties.taken_out_by(side.gang, musters))
    books.adjust(side.gang, "takedowns", listed, facts.scenario.name)
    if not listed:
        accounts.count_takedowns(books, side.gang, side.aftermath)
    elif any(foe.gang not in musters for foe in facts.foes(side)):
        label = "Enemies taken out of action, from rosters kept on paper"
        accounts.count_takedowns(books, side.gang, side.aftermath, label)
    elif accounts.TAKEDOWNS.key in side.aftermath:
        # A total that is given all the same includes those listed.
        accounts.count_takedowns(books, side.gang, side.aftermath, counted=listed)


def _earners(
    books: Books, side: Muster, rule: Award, position: int, victims: dict[Fighter, list[str]]
) -> list[tuple[Fighter, int]]:
    if rule.to == "leader":
        return [(each, 1) for each in fighters.roster(books, side.gang, "leader")]
    if rule.to == "takedown":
        counts = {f: sum(r in (rule.ranks or [r]) for r in ranks) for f, ranks in victims.items()}
        return [(each, min(count, 1) if rule.once else count) for each, count in counts.items()]
    key, among = f"feat-{position}", side.crew
    label = f"{books[side.gang].name}: {rule.ask}"
    if rule.repeats:
        return side.own.counted(key, label, among, forgiving=True)
    return [(each, 1) for each in side.own.some(key, label, among, forgiving=True)]


def _pay(books: Books, fighter: Fighter, rule: Award, times: int) -> None:
    label = f"Experience for {fighter.name}, {rule.why}"
    # Named by its dice, so that an amended report never reads a stored D6 as a D3.
    purpose = f"xp-{rule.amount}.{fighter.key}"
    rolls = [books.roll(fighter.gang, purpose, rule.amount, label) for _ in range(times)]
    earn_xp(books, fighter, sum(roll or 0 for roll in rolls), rule.why)
