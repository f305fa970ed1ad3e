"""A scenario as data: how it is set up, what is asked afterwards, and what it pays."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Annotated, Literal, Self, TypeVar

from pydantic import StringConstraints, model_validator

from rules import dice
from rules.data import formulas
from rules.data.tables import (
    Data,
    Formula,
    Handful,
    Named,
    Notation,
    Row,
    ShortSlug,
    Slug,
    Whole,
    check_table,
)
from rules.errors import Invalid

Role = Literal["attacker", "defender", "all"]
T = TypeVar("T")

FACTS = frozenset(
    {"won", "lost", "drew", "bottled", "attacker", "defender", "first_meeting", "rating", "rival"}
    | {"foe_count", "foes_rating", "reputation"}
)
"""What a formula may read about a side, besides the answers to its scenario's questions."""

CASUALTY_FACTS = frozenset(
    {"has_roster", "leader_standing", "leader_out", "leader_hurt", "champions_out", "others_out"}
    | {"leaders_taken"}
)
"""What the casualties in a report say of a side. Only the last applies without a roster."""

OTHERS = ("foe", "every_foe", "attacker", "defender", "won", "lost")
"""`foe.bottled` reads the greatest value among those sides, and `every_foe.bottled` the least."""


class ScenarioQuestion(Data):
    key: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_]*$", max_length=40)]
    label: str
    kind: Literal["flag", "number", "choice", "gang", "territory"]
    """A `gang` is one side or nobody; a `territory` is one of the defender's, or none."""
    each: bool = False
    """Asked once per side, with {gang} in the label."""
    when: Formula = "1"
    """Asked only if true of a side it concerns. A question not asked takes its default answer."""
    rosters_only: bool = False
    """Only experience depends on the answer."""
    likely: Formula = "0"
    """Gives the default answer. For a `gang`, it is true of the default side."""
    from_casualties: Formula | None = None
    """Replaces `likely` in a report that lists casualties, and may read CASUALTY_FACTS."""
    settled: Formula = "0"
    """True when `from_casualties` is certain, so that the question need not be asked."""
    least: int = 0
    most: int = 20
    options: dict[Slug, str] = {}
    nobody: str = "Nobody"
    hint: str = ""
    hand_entered: bool = False
    """No rule vouches for the answer, so the arbitrator is shown a flag."""

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if self.kind == "choice" and not self.options:
            raise ValueError("A choice needs some answers to choose from.")
        if self.least > self.most or (self.kind == "flag" and self.least not in (0, 1)):
            raise ValueError("Its lowest answer is above its highest.")
        return self


class Check(Data):
    """Answers that cannot all be true."""

    holds: Formula
    question: str
    otherwise: str


class Reward(Data):
    why: str
    """The reason that the gang's log gives."""
    when: Formula = "1"
    """Worked out for each side, which gets the reward if it is true. It may read FACTS."""
    do: Literal["gain", "lose", "take", "fine", "wreck", "territory", "note"] = "gain"
    """`take` is limited to what the foes have. `wreck` destroys the `target` on `chance`.

    Each repeat of a `fine` is paid in full, or else the game applies the penalty `instead`.
    """
    counter: Slug = "credits"
    amount: Notation = "1"
    per: Formula = "1"
    """The amount is rolled this many times."""
    first: bool = False
    """It comes before the others. Otherwise gains come before losses."""
    target: str = ""
    """The key of the `territory` question whose answer a `wreck` puts at risk."""
    chance: tuple[int, ...] = ()
    """The faces of a D6 on which it is destroyed."""
    instead: Notation = "0"
    """In Necromunda, the Reputation lost for each unpaid `fine`."""
    territory: Slug | None = None
    text: str = ""
    """What a `note` tells the player to add, with {count} standing for `per`."""
    item: Slug | None = None
    """Set when the note is of one Trading Post item."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for do, needed, both in (
            ("wreck", self.target, "Wrecking and a territory at risk"),
            ("territory", self.territory, "Gaining a territory and the territory gained"),
            ("note", self.text, "Leaving a note and the note's text"),
        ):
            if (self.do == do) != bool(needed):
                raise ValueError(f"{both} go together.")
        return self


class FormulaChecker:
    """Checks that a record's formulas read only known facts and the answers to its questions."""

    def __init__(self, owner: str, questions: Iterable[ScenarioQuestion] = ()) -> None:
        self.owner = owner
        self.answers: set[str] = set()
        self.texts: set[str] = set()
        for question in questions:
            self.learn(question)

    def learn(self, question: ScenarioQuestion) -> None:
        if question.key in self.answers:
            raise ValueError(f"{self.owner}: two questions are called “{question.key}”.")
        self.answers.add(question.key)
        if question.kind in ("choice", "territory"):
            self.texts.add(question.key)

    def check(self, formula: str, number: bool = False, casualties: bool = False) -> None:
        known = FACTS | self.answers | (CASUALTY_FACTS if casualties else frozenset())
        try:
            for name in sorted(formulas.names(formula)):
                who, _, fact = name.rpartition(".")
                if fact not in known or (who and who not in OTHERS):
                    raise Invalid(f"“{formula}” reads the unknown “{name}”.")
            if formulas.gives_text(formula, frozenset(self.texts)) and number:
                raise Invalid(f"“{formula}” is not a number.")
        except Invalid as refusal:
            raise ValueError(f"{self.owner}: {refusal.message}") from None

    def check_rewards(self, rewards: Iterable[Reward]) -> None:
        for reward in rewards:
            self.check(reward.when)
            self.check(reward.per, number=True)
            self.check(reward.target or "0")


class CrewSize(Row):
    name: str = ""
    size: Whole


class Crew(Data):
    method: Literal["custom", "random"] = "custom"
    size: Notation | None = None
    """None sets no limit."""
    sizes: tuple[CrewSize, ...] = ()
    """When given, `size` is rolled and looked up here."""
    reinforcements: bool = False
    besides: tuple[Slug, ...] = ()
    """Ranks that fight on top of `size`."""
    ranks: tuple[Slug, ...] = ()
    """The only ones that can be picked. None named means all."""
    secret: bool = False
    """The other side learns nothing of a chosen crew before the battle, not even its rating."""
    note: str = ""

    @property
    def limits(self) -> tuple[int, int] | None:
        """The smallest and largest starting crew that the dice can allow."""
        if self.size is None:
            return None
        sizes = [row.size for row in self.sizes] or dice.parse(self.size).results()
        return min(sizes), max(sizes)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.sizes:
            if self.size is None:
                raise ValueError("A table of crew sizes needs dice as its “size”.")
            check_table("The table of crew sizes", self.size, self.sizes)
        return self


class Tactics(Data):
    chosen: Handful = 0
    drawn: Handful = 0
    underdog: Literal["crew", "gang", "none"] = "none"
    """Whose value is compared: the side worth less has one more card per full 100."""
    underdog_chooses: bool = False
    """Those extra cards are chosen. Otherwise they are drawn."""
    note: str = ""


class Award(Data):
    """Experience on top of what every battle gives for takedowns and rallying."""

    to: Literal["crew", "leader", "takedown", "feat"]
    """All who took part; the Leader, present or not; per enemy taken out; those named to `ask`."""
    why: str
    when: Formula = "1"
    amount: Notation = "1"
    per: Formula = "1"
    ranks: tuple[Slug, ...] = ()
    """A `takedown` counts only enemies of these ranks. None named means all."""
    once: bool = False
    """A `takedown` pays a fighter once, however many enemies they took out."""
    ask: str = ""
    repeats: bool = False
    """One fighter can do the feat several times, and earns the amount for each."""
    as_takedown: bool = False
    """The scenario's `takedown` awards count the feat as an enemy taken out."""
    by_freed: Formula = "0"
    """With this, `ask` offers only freed captives. When it holds, those still up are likely."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.to == "feat") != bool(self.ask) or (self.repeats and not self.ask):
            raise ValueError(f"{self.why}: a feat needs “ask”, and nothing else asks or repeats.")
        if self.ranks and self.to != "takedown":
            raise ValueError(f"{self.why}: only a takedown has “ranks”.")
        if self.once and self.to != "takedown":
            raise ValueError(f"{self.why}: only a takedown has “once”.")
        if self.as_takedown and self.to != "feat":
            raise ValueError(f"{self.why}: only a feat can count as a takedown.")
        return self


class Scenario(Named):
    slug: ShortSlug
    group: str = "Your own"
    summary: str = ""
    roles: bool = False
    """It has attackers and defenders."""
    stake: bool = False
    """The report form offers a territory to fight over."""
    home_turf: bool = False
    """The defender fights at home."""
    crews: dict[Role, Crew] = {"all": Crew()}
    tactics: dict[Role, Tactics] = {"all": Tactics()}
    """Like `crews`, given for `all` or for both `attacker` and `defender`."""
    questions: tuple[ScenarioQuestion, ...] = ()
    checks: tuple[Check, ...] = ()
    rewards: tuple[Reward, ...] = ()
    experience: tuple[Award, ...] = ()
    spared: Formula = "0"
    """True of a side that makes no Lasting Injury rolls."""
    frees: Formula = "0"
    """How many captives a side frees."""
    frees_the_sold: bool = False
    """Those it frees were sold to the Guilders, and are not held by the foe."""

    @model_validator(mode="after")
    def _covers_every_side(self) -> Self:
        for title, roles in (("crews", set(self.crews)), ("tactics", set(self.tactics))):
            if roles != {"all"} and not (self.roles and roles == {"attacker", "defender"}):
                raise ValueError(f"{self.name}: give {title} for all, or for both of its roles.")
        if self.home_turf and not self.roles:
            raise ValueError(f"{self.name}: home turf needs a defender.")
        return self

    @model_validator(mode="after")
    def _reads_only_known_facts(self) -> Self:
        checker = FormulaChecker(self.name)
        for question in self.questions:
            checker.check(question.when)
            is_number = question.kind in ("flag", "number")
            checker.check(question.likely, is_number)
            checker.check(question.from_casualties or "0", is_number, casualties=True)
            checker.check(question.settled, casualties=True)
            checker.learn(question)
        for rule in self.checks:
            checker.check(rule.holds)
        checker.check_rewards(self.rewards)
        for award in self.experience:
            checker.check(award.when)
            checker.check(award.per, number=True)
            checker.check(award.by_freed)
        checker.check(self.spared)
        checker.check(self.frees, number=True)
        return self

    @property
    def opening_questions(self) -> tuple[ScenarioQuestion, ...]:
        """Those asked before the casualties. The rest begin with one that reads the casualties."""
        opening = takewhile(lambda question: question.from_casualties is None, self.questions)
        return tuple(opening)

    @model_validator(mode="after")
    def _frees_before_the_casualties(self) -> Self:
        later = {question.key for question in self.questions[len(self.opening_questions) :]}
        if any(name.rpartition(".")[2] in later for name in formulas.names(self.frees)):
            raise ValueError(
                f"{self.name}: ask how many were freed before any question that reads casualties."
            )
        return self


def for_role(rules: Mapping[Role, T], attacker: bool) -> T:
    return rules.get("all") or rules["attacker" if attacker else "defender"]
