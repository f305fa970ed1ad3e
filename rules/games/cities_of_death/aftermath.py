"""What a battle does to one gang: rewards, injuries and experience."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.data.scenarios import Award
from rules.engine import gaps, stated_figures
from rules.engine.asking import Asker
from rules.engine.facts import Facts
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.games.cities_of_death import injuries, members, merchants
from rules.games.cities_of_death.content import Battle, rules_of
from rules.games.cities_of_death.members import Member

MOST_DEEDS = 20


def _scenario(facts: Facts) -> Battle:
    return rules_of(facts.resolution).battle[facts.report.scenario]


def reward(resolution: Resolution, facts: Facts, side: SideReport) -> None:
    scenario, gang = _scenario(facts), side.gang
    for each in (r for r in scenario.rewards if facts.value(side, r.when)):
        repeats = int(facts.value(side, each.per))
        if each.territory:
            resolution.add_territory(gang, each.territory, each.why)
        elif each.text and repeats > 0:
            resolution.note(gang, each.text.replace("{count}", str(repeats)))
        elif each.do in ("gain", "take", "lose", "fine"):
            rolls = [
                resolution.roll(gang, f"reward-{each.amount}", each.amount, each.why)
                for _ in range(repeats)
            ]
            amount = sum(roll or 0 for roll in rolls)
            resolution.adjust(
                gang, each.counter, amount if each.do in ("gain", "take") else -amount, each.why
            )
            for foe in facts.foes(side)[:1] if each.do == "take" else ():
                resolution.adjust(foe.gang, each.counter, -amount, each.why)
    if (thefts := int(facts.value(side, scenario.thefts))) and (
        loot := int(facts.value(side, scenario.loot))
    ):
        merchants.rob(resolution, gang, thefts, loot)
    if scenario.prize and (times := int(facts.value(side, scenario.prize_times))) > 0:
        gap = rules_of(resolution).gap[scenario.prize]
        label = f"The reward of {resolution[gang].name}"
        if found := gaps.consult(
            Asker(resolution, facts.report.answers), gap, f"prize.{gang}", label
        ):
            resolution.adjust(
                gang, "credits", found.amount * (1 if found.is_stated else times), gap.name
            )


@dataclass
class Participants:
    """The members of a roster who fought, and what the report says of each."""

    facts: Facts
    side: SideReport
    crew: list[Member] = field(init=False)
    """Everyone fit to fight, until `ask_absentees` has been called."""
    named: set[Member] = field(default_factory=set)
    """Those whom the report says did or suffered something."""

    def __post_init__(self) -> None:
        self.resolution, self.gang = self.facts.resolution, self.side.gang
        self.ask, self.name = (
            Asker(self.resolution, self.facts.report.answers),
            self.resolution[self.gang].name,
        )
        self.crew = [
            m for m in members.roster(self.resolution, self.gang) if m.heads and not m["misses"]
        ]
        self.resting = [m for m in members.officers(self.resolution, self.gang) if m["misses"]]

    @property
    def officers(self) -> list[Member]:
        return [each for each in self.crew if each.is_officer]

    def _some(self, key: str, label: str, among: list[Member], **more: Any) -> list[Member]:
        if not among:
            return []
        found = self.ask.some(f"{key}.{self.gang}", label, among, forgiving=True, **more)
        self.named.update(found)
        return found

    def ask_absentees(self) -> None:
        """Whoever the rest of the report names fought, whatever the answer."""
        is_halved = _scenario(self.facts).tests_hangarounds
        hint = "Half of the full members are, but never the Leader. " if is_halved else ""
        absent = self.ask.some(
            f"absent.{self.gang}",
            f"Who of {self.name} was left out of the battle?",
            self.crew,
            forgiving=True,
            minor=not is_halved,
            hint=f"{hint}Tick a group only if none of it fought.",
        )
        self.crew = [each for each in self.crew if each in self.named or each not in absent]

    def _fielded(self, member: Member) -> int:
        is_doubled = member.kind.rank == "hangaround" and _scenario(self.facts).tests_hangarounds
        return 2 * member.heads if is_doubled else member.heads

    def _counted(
        self, key: str, label: str, limits: Mapping[Member, int], **more: Any
    ) -> dict[Member, int]:
        """Who, and then how many, for each whose limit is above one."""
        found = dict.fromkeys(self._some(key, label, [m for m in limits if limits[m]], **more), 1)
        for each in (member for member in found if limits[member] > 1):
            asked = f"{key}.{self.gang}.{each.key}"
            found[each] = self.ask.number(
                asked, f"{each.name}: how many?", 1, least=1, most=limits[each]
            )
        return found

    def ask_questions(self) -> None:
        """Every question comes before any die, so that none depends on who survives."""
        heads = {each: self._fielded(each) for each in self.crew}
        self.out = self._counted("out", f"Who of {self.name} was Knocked Out?", heads)
        self.left: dict[Member, int] = {}
        scenario = _scenario(self.facts)
        if self.facts.value(self.side, scenario.abandons):
            standing = {each: count - self.out.get(each, 0) for each, count in heads.items()}
            self.left = self._counted(
                "left", f"Who of {self.name} was left on the table?", standing
            )
        dosed = [m for m in self.officers if any(item.category == "stim" for item in m.items)]
        self.drugged = self._some("stims", f"Who of {self.name} took stims?", dosed)
        label = f"Which Officers of {self.name} Knocked Out an enemy?"
        self.kills = self._counted("kills", label, dict.fromkeys(self.officers, MOST_DEEDS))
        self.awards = [
            (award, self._earners(n, award, scenario.lone_feat))
            for n, award in enumerate(scenario.experience)
            if self.facts.value(self.side, award.when)
        ]

    def _earners(self, n: int, award: Award, is_lone: bool) -> dict[Member, int]:
        if award.to == "feat":
            label = award.ask.replace("{gang}", self.name)
            limits = dict.fromkeys(self.officers, MOST_DEEDS if award.repeats else 1)
            return self._counted(f"feat{n}", label, limits, **({"most": 1} if is_lone else {}))
        if award.to == "leader":
            return {each: 1 for each in self.officers if members.LEADER in each.skills}
        return (
            self.kills
            if award.to == "takedown"
            else {m: 1 for m in self.crew if m.kind.rank != "hangaround"}
        )

    def roll_injuries(self, forgives: bool) -> None:
        resolution, casualties = (
            self.resolution,
            injuries.Injuries(self.resolution, self.gang, forgives),
        )
        for each in self.resting:
            resolution.set(each.key, "misses", None, "sat the battle out, and is fit again")
        for each in self.drugged:
            dose = next(h for h in each.gear if each.rules.item[h.slug].category == "stim")
            resolution.remove(dose, f"taken by {each.name}")
        for each, count in self.kills.items():
            resolution.count(each.key, "takedowns", count)
            members.earn_xp(each, count, f"Knocked Out {count}")
        resolution.adjust(self.gang, "takedowns", sum(self.kills.values()), "by Officers")
        for each in self.officers:
            if each in self.out:
                casualties.officer(each, each in self.drugged)
            elif each in self.left:
                casualties.left_behind(each)
        for each in (member for member in self.crew if not member.is_officer):
            casualties.rank_and_file(each, self.out.get(each, 0))
            casualties.rank_and_file(each, self.left.get(each, 0), -1 if each.is_group else 0)

    def award_experience(self) -> None:
        resolution = self.resolution
        for each in members.roster(resolution, self.gang):
            if each.kind.rank != "hangaround" or each in self.crew:
                members.earn_xp(each, 1, "the battle")
        head, won = members.leader(resolution, self.gang), self.side.result == "win"
        if head and won:
            members.earn_xp(head, 1, "led the win")
        is_in_doubt = not head or bool(head.marks(members.DUE))
        resolution.set_counter(self.gang, members.HEIRS_XP, int(won and is_in_doubt))
        for award, earners in self.awards:
            times = int(self.facts.value(self.side, award.per))
            for each, count in (
                (m, n) for m, n in earners.items() if award.to == "leader" or m in self.crew
            ):
                amount = resolution.roll(
                    self.gang, f"xp.{each.key}", award.amount, f"{each.name}: {award.why}"
                )
                members.earn_xp(each, (amount or 0) * count * times, award.why)


def count_takedowns(
    resolution: Resolution, facts: Facts, side: SideReport, listed: Mapping[str, int]
) -> None:
    """Count a summary gang's takedowns, by default from the casualties its foe `listed`."""
    foes = [foe.gang for foe in facts.foes(side)]
    is_known = len(facts.report.sides) == 2 and listed.get(foes[0])
    if is_known and stated_figures.TAKEDOWNS.key not in side.aftermath:
        resolution.adjust(side.gang, "takedowns", listed[foes[0]], facts.scenario.name)
    else:
        stated_figures.count_takedowns(resolution, side.gang, side.aftermath)
