"""What follows a battle, in the rulebook's order: injuries, Experience, territory, income."""

from dataclasses import dataclass, field

from rules.data.scenarios import Award, for_role
from rules.engine import rewards, stated_figures
from rules.engine.asking import Asker
from rules.engine.facts import Facts
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import DEAD
from rules.games.classic import advancement, captives, fighters, needs
from rules.games.classic.content import LEADER, OUT, Encounter, rules_of
from rules.games.classic.fighters import Fighter
from rules.games.classic.injuries import Casualty
from rules.games.classic.rerolls import Rerolls
from rules.games.classic.territories import Takings

TWO_GANGS = "These scenarios are for two gangs. Report each pair as a battle of its own."
NO_STAKES = "Nothing is staked in this game: the scenario says which territory changes hands."
MOST_LOSSES = 40


@dataclass
class Side:
    """One gang's part in a battle. A summary gang has no fighters here."""

    facts: Facts
    side_report: SideReport
    foe: SideReport
    crew: list[Fighter] = field(default_factory=list)
    out: list[Fighter] = field(default_factory=list)
    down: list[Fighter] = field(default_factory=list)
    eaten: list[Fighter] = field(default_factory=list)
    freed: list[Fighter] = field(default_factory=list)
    """Captives who got away. Others may have been cut loose, and fought, without getting away."""
    feats: dict[Award, list[tuple[Fighter, int]]] = field(default_factory=dict)
    losses: int = 0

    def __post_init__(self) -> None:
        self.resolution, self.gang = self.facts.resolution, self.side_report.gang
        self.name = self.resolution[self.gang].name
        self.scenario: Encounter = rules_of(self.resolution).encounter[self.facts.report.scenario]
        self.own = Asker(self.resolution, self.side_report.aftermath, self.gang)
        self.fit = fighters.at_liberty(self.resolution, self.gang)
        self.captives: list[Fighter] = []
        if self.scenario.is_rescue and (self.side_report.attacker or not self.scenario.roles):
            self.captives = fighters.held_by(self.resolution, self.gang, self.foe.gang)
        self.able = self.fit + self.captives
        self.awards = [a for a in self.scenario.experience if self._value(a.when)]

    def _value(self, formula: str) -> int:
        return int(self.facts.value(self.side_report, formula) or 0)

    def ask_questions(self) -> None:
        """Ask for casualties and feats, which both sides confirm, and the gang's own crew."""
        ask, gang, name = Asker(self.resolution, self.facts.report.answers), self.gang, self.name
        if not self.resolution[gang].has_roster:
            label = f"How many of {name} went Out of Action?"
            self.losses = ask.number(f"losses.{gang}", label, most=MOST_LOSSES, is_tally=True)
            return
        if count := self._value(self.scenario.frees):
            held = fighters.held_by(self.resolution, gang, self.foe.gang)
            label = f"Who of {name} was freed?"
            self.freed = ask.some(f"freed.{gang}", label, held, held[:count], forgiving=True)
            self.able += [each for each in self.freed if each not in self.able]
        self.out = ask.some(f"out.{gang}", f"Who of {name} went Out of Action?", self.able)
        self.losses, rest = len(self.out), [each for each in self.able if each not in self.out]
        label = f"Who of {name} was down at the end?"
        self.down = ask.some(f"down.{gang}", label, rest, minor=True, forgiving=True)
        if self.scenario.monsters:
            label = f"Who of {name} was killed by a monster?"
            rest = [each for each in rest if each not in self.down]
            self.eaten = ask.some(f"eaten.{gang}", label, rest, minor=True, forgiving=True)
        for award in (award for award in self.awards if award.to in ("feat", "takedown")):
            key = f"feat-{self.scenario.experience.index(award)}.{gang}"
            label = f"{name}: {award.ask or 'Who took enemies Out of Action?'}"
            if award.repeats or award.to == "takedown":
                self.feats[award] = ask.counted(key, label, self.able)
            else:
                self.feats[award] = [(each, 1) for each in ask.some(key, label, self.fit, most=1)]
        self._ask_crew()

    def _ask_crew(self) -> None:
        """Whoever the rest of the report names fought, whatever the answer."""
        named = {*self.out, *self.down, *self.eaten, *self.freed}
        named |= {each for doers in self.feats.values() for each, _ in doers}
        rule = for_role(self.scenario.crews, self.side_report.attacker)
        least, most = rule.limits or (len(self.fit), len(self.fit))
        is_limited = len(self.fit) > least
        is_capped = is_limited and not rule.reinforcements
        # Who was in a small crew cannot be guessed, and a wrong guess pays the wrong fighters.
        default = [
            each for each in self.able if each in named or (each in self.fit and not is_capped)
        ]
        hint = "Untick any reinforcements who never arrived." if is_limited else ""
        if is_capped:
            hint = f"The scenario has {rule.size} of them. Only they earn Experience."
        label = f"Who fought for {self.name}?"
        crew = self.own.some(
            "crew", label, self.able, default, forgiving=True, minor=not is_limited, hint=hint
        )
        self.crew = [each for each in self.able if each in crew or each in named]
        count = sum(each in self.fit for each in self.crew)
        if is_capped and count > most:
            self.resolution.flags.append(
                f"{self.name} list {count} fighters, and the scenario allows {most}."
            )
        elif is_capped and count < least:
            self.resolution.flags.append(
                f"{self.name} list {count} of a crew of {rule.size}. "
                "Only those listed earn Experience."
            )

    def roll_injuries(self) -> dict[Fighter, int]:
        """Return those known to have survived, with the Experience that their injuries gave."""
        survivors, hurt = dict.fromkeys(self.crew, 0), list(self.out)
        for each in self.freed:
            captives.release(each, "rescued")
        for each in self.eaten:
            captives.remove_from_gang(each, DEAD, "taken by a monster")
        if self._value(self.scenario.spared):
            hurt, self.down = [], []
        for each in self.down:
            roll = each.roll("down", "D6", "down at the end, and injured on 4+")
            if roll is None:
                del survivors[each]
            elif roll >= 4:
                hurt.append(each)
        users = [f for f in fighters.at_liberty(self.resolution, self.gang) if f.knows("medic")]
        # A Medic's own fate comes first, since the dead and the captured treat nobody.
        hurt.sort(key=lambda each: each not in users)
        medics = Rerolls(self.own, users, hurt, "injury", "The first death")
        for each in hurt:
            casualty = Casualty(each, self.foe.gang)
            if casualty.roll(medics):
                survivors[each] = casualty.bonus_xp
            else:
                del survivors[each]
        return {each: xp for each, xp in survivors.items() if not each.fate}

    def award_experience(self, survivors: dict[Fighter, int]) -> None:
        resolution, difference = self.resolution, self.foe.rating - self.side_report.rating
        bonus = rules_of(resolution).underdog_bonus(difference, self.side_report.result == "win")
        if not resolution[self.gang].has_roster:
            underdogs = f" As underdogs, each survivor earns {bonus} more." if bonus else ""
            resolution.note(self.gang, f"Roll injuries and Experience on your roster.{underdogs}")
        for each in self.crew:
            each.count("battles", 1)
        absent = [each for each in self.fit if each not in self.crew]
        for each in (each for each in (*survivors, *absent) if each.rank.is_member):
            before, waiting = each["xp"], len(resolution.needed)
            for award in self.awards:
                _pay(each, award, self._times(each, award) * self._value(award.per))
            if each in survivors:
                each.count("xp", bonus, "underdog")
                each.count("xp", survivors[each], "against the odds")
            if len(resolution.needed) == waiting:
                advancement.advance(each, before)

    def _times(self, fighter: Fighter, award: Award) -> int:
        if award.to == "leader":
            return 1 if fighter.rank.slug == LEADER else 0
        if award.to == "crew":
            return 1 if fighter in self.crew else 0
        return dict(self.feats[award]).get(fighter, 0)

    def roll_inventions(self) -> None:
        for each in fighters.at_liberty(self.resolution, self.gang):
            if each.knows("inventor") and each.roll("invent", "D6", "an invention, on 6") == 6:
                each.count("inventions", 1, "built something")


def _pay(fighter: Fighter, award: Award, times: int) -> None:
    # Named by its dice, so that an amended report never reads a stored D6 as a D3.
    purpose, label = f"xp-{award.amount}", f"Experience: {award.why}"
    rolls = [fighter.roll(purpose, award.amount, label) for _ in range(times)]
    fighter.count("xp", max(0, sum(roll or 0 for roll in rolls)), award.why)


def resolve(resolution: Resolution, report: Report) -> None:
    if len(report.sides) != 2:
        resolution.problems.append(Problem(TWO_GANGS, "sides"))
        return
    if report.stake:
        resolution.problems.append(Problem(NO_STAKES, "territory"))
    facts, (one, other) = Facts(resolution, report), report.sides
    sides = [Side(facts, one, other), Side(facts, other, one)]
    for side in sides:
        side.ask_questions()
        if side.scenario.is_rescue and side.side_report.attacker:
            why = needs.objection(resolution, side.scenario, side.gang, side.foe.gang)
            resolution.flags += [why] if why else []
        facts.known[side.gang][OUT] = side.losses
    survivors = [side.roll_injuries() for side in sides]
    if not resolution.needed:
        captives.exchange(resolution, one.gang, other.gang)
    for side, living in zip(sides, survivors, strict=True):
        side.award_experience(living)
    takings = {side.gang: Takings(side.gang) for side in sides}
    for side in sides:
        for spoil in (s for s in side.scenario.spoils if facts.value(side.side_report, s.when)):
            takings[side.foe.gang].suffer(resolution, spoil, side.gang)
    for side in sides:
        takings[side.gang].collect(side.own)
    rewards.Payout(resolution, facts).pay()
    for side in sides:
        side.roll_inventions()
        resolution.adjust(side.foe.gang, "takedowns", side.losses, side.scenario.name)
        facts.count_battle(side.side_report)
        if not resolution[side.gang].has_roster:
            stated_figures.ask_and_record(resolution, side.gang, side.side_report.aftermath)
