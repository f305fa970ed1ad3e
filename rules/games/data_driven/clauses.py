"""The clauses in which a campaign is described."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.data import schema
from rules.data.tables import (
    Data,
    Formula,
    Handful,
    Name,
    Named,
    Notation,
    Row,
    Slug,
    check_table,
)

Few = Annotated[int, Field(ge=0, le=20)]
Moment = Literal["battle", "opening", "closing", "held", "before", "declined", "switching"]


class Grant(Data):
    """One thing that a gang gains, loses or is told."""

    why: str = ""
    do: Literal[
        "gain",
        "lose",
        "note",
        "roll",
        "ransom",
        "captive",
        "territory",
        "seize",
        "ruin",
        "allegiance",
    ] = "gain"
    counter: Slug = "credits"
    amount: Notation = "1"
    per: Formula = "1"
    """It is done this many times."""
    when: Formula = "1"
    only_for: tuple[Slug, ...] = ()
    """Gang types or allegiances."""
    not_for: tuple[Slug, ...] = ()
    text: str = ""
    table: Slug | None = None
    territory: Slug | None = None
    """With none named, one is rolled or drawn."""
    allegiance: Slug | None = None
    on_double: str = ""
    """What the gang is told if two of the dice match."""
    double_pays: bool = True

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for do, needed, complaint in (
            ("note", self.text, "A note needs its text."),
            ("roll", self.table, "Choose the table to roll on."),
            ("allegiance", self.allegiance, "Choose the allegiance that the gang takes."),
        ):
            if self.do == do and not needed:
                raise ValueError(complaint)
        return self


class Boon(Grant):
    """What a territory, or a set of them, gives its holder."""

    at: Literal["closing", "opening", "battle", "held", "stake"] = "closing"
    """At `stake`, it goes to each side of a battle over the territory."""
    instead: bool = False
    """The holder may take it in place of the credits that are paid at the same moment."""
    ask: str = ""
    """A number that the holder gives after a battle. Formulas read it as `answer`."""
    least: Few = 0
    most: Few = 20

    @model_validator(mode="after")
    def _suits_its_moment(self) -> Self:
        if self.ask and self.at != "battle":
            raise ValueError("Only a boon that is paid after a battle can ask a question.")
        if self.instead and (self.ask or self.at in ("held", "stake")):
            raise ValueError("Only a plain boon that is paid can be taken in place of income.")
        if self.least > self.most:
            raise ValueError("Its lowest answer is above its highest.")
        return self


class Payment(Named, Grant):
    """What the campaign gives to, or takes from, every gang."""

    at: Moment = "battle"
    during: tuple[Slug, ...] = ()
    """Phases or events. None named means always."""


class Counter(schema.Counter):
    lapses: Literal["never", "cycle", "phase"] = "never"
    spending: Literal["none", "plain", "rating"] = "none"
    """A player can spend it. What is spent on `rating` adds to the gang's rating."""

    def worded(self, amount: object) -> str:
        """A name that ends as a plain plural does is made singular for 1. Any other is kept."""
        is_one = str(amount) == "1" and re.search(r"[^\Waeiosu]s$", self.name)
        return f"{amount} {self.name[:-1] if is_one else self.name}"


class Phase(schema.Phase):
    cycles: Few = 3
    """How long it usually runs. The phases follow one another in their order."""
    battles: bool = True
    stakes: Literal["any", "unclaimed", "unclaimed-first", "held", "none"] = "any"
    challenger_attacks: bool = True
    pays_boons: bool = True
    """Territories and sets pay their holders."""
    can_switch: bool = True
    """A gang can change its allegiance."""


class Territory(schema.Territory):
    boons: tuple[Boon, ...] = ()
    house: Slug | None = None
    """A deck deals one such territory first for each gang type that plays."""
    region: Slug | None = None
    joins: tuple[Name, ...] = ()
    """The places that it joins, if it is a road."""

    @model_validator(mode="after")
    def _has_two_ends(self) -> Self:
        if len(self.joins) not in (0, 2):
            raise ValueError(f"{self.name}: a road joins two places.")
        return self


class LinkedSet(Named):
    """Territories that give more when one gang holds them together."""

    territories: tuple[Slug, ...] = ()
    least: Handful = 0
    """How many of them are enough. 0 means all."""
    joins: tuple[Name, ...] = ()
    """Places that the gang's roads must connect."""
    boons: tuple[Boon, ...] = ()

    @model_validator(mode="after")
    def _can_be_held(self) -> Self:
        if not self.territories and len(self.joins) < 2:
            raise ValueError(f"{self.name}: name its territories, or two places that it joins.")
        if self.least > len(set(self.territories)):
            raise ValueError(f"{self.name}: it needs more territories than it names.")
        if any(boon.at == "stake" for boon in self.boons):
            raise ValueError(f"{self.name}: a set is never the stake.")
        return self


class Deal(Data):
    home: Slug | None = None
    """Each gang is founded with it, and it is never staked."""
    each_holds: Few = 0
    pool_per_gang: Few = 0
    whole_deck: bool = False
    """The pool also takes every territory that is not yet in play."""
    method: Literal["deck", "rolled"] = "deck"


class Challenges(Data):
    order: Literal["none", "random", "rating"] = "none"
    """By `rating`, the lowest goes first, and the first Cycle's order is random."""
    in_turn: bool = False
    """A gang must wait for those before it."""
    per_cycle: Few = 0
    again_when_played: bool = False
    concedes: Formula = "1"
    """When declining gives up the stake, and brings the payments for declining."""
    adjacent: bool = False


class Question(Named):
    """Asked about each side of every battle. Formulas read its answer by its slug."""

    label: Name
    kind: Literal["flag", "number"] = "flag"
    most: Annotated[int, Field(ge=1, le=100_000)] = 20
    when: Formula = "1"
    hint: str = ""
    hand_entered: bool = False
    """No rule vouches for the answer, so the arbitrator is shown a flag."""


class Action(Named):
    """A line of the end-of-Cycle form. Each of its grants is repeated for each who does it."""

    label: Name
    hint: str = ""
    most: Annotated[int, Field(ge=1, le=100)] = 20
    when: Formula = "1"
    grants: tuple[Grant, ...] = ()
    takes_fighter: bool = False
    """Each who does it is a fit fighter, who can do no other such action."""


class Allegiance(Named):
    text: str = ""
    is_default: bool = False
    is_side: bool = True
    """It can be ascendant, and can win."""


class Outcome(Row):
    text: str = ""
    grants: tuple[Grant, ...] = ()
    scenarios: tuple[Slug, ...] = ()
    """In a table that sets the scenario. With none, any can be chosen."""


class Table(schema.Table):
    rows: tuple[Outcome, ...] = ()
    """With none, players are given the roll to look up."""
    use: Literal["payments", "request", "scenario", "battle", "each-side"] = "payments"
    """The last three are rolled before a battle."""
    rolls: Formula = "1"
    """How many times it is rolled before a battle."""
    cost: Annotated[int, Field(ge=0)] = 0
    """In credits, for a roll on request."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.rows:
            check_table(self.name, self.dice, self.rows)
        if any(grant.do == "roll" for row in self.rows for grant in row.grants):
            raise ValueError(f"{self.name}: a table's row cannot roll on a table.")
        return self


class Triumph(Named):
    measure: Name
    score: Formula
    when: Formula = "1"
    """Who can win it."""
    tie_breaks: tuple[Formula, ...] = ()
    ties: Literal["shared", "nobody"] = "shared"
    bonus: tuple[Grant, ...] = ()
    """For the winner's gang in the next campaign."""


class Standings(Data):
    ranked_by: Annotated[tuple[Slug, ...], Field(min_length=1)] = ("wins",)
    columns: Annotated[tuple[Slug, ...], Field(min_length=1, max_length=8)] = ("wins", "credits")
    has_ascendancy: bool = False
    """The allegiance that won the most battles in a Cycle is announced as ascendant."""
    sides_compete: bool = False
    """The allegiance with the most Triumphs wins the campaign."""


class Words(Data):
    territory: Name = "Territory"
    territories: Name = "Territories"
