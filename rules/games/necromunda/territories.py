"""A Territory as data: the boons that it gives, and the better ones that it gives one House.

A boon is put into words from its own figures, so the two cannot disagree after a house rule.
"""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.data import schema
from rules.data.tables import Data, Handful, Notation, Slug, Whole
from rules.dice import parse

Names = Mapping[tuple[str, str], str]
"""The name of each territory, counter, item and fighter type, by its kind and slug."""

MISHAPS = {
    "recovery": "puts a random fighter into Recovery",
    "injury": "gives a random fighter a Lasting Injury",
}


class Income(Data):
    """Credits after each battle."""

    kind: Literal["income"]
    dice: Notation = "0"
    paired_with: Slug | None = None
    paired_dice: Notation = "0"
    """Rolled instead, while the gang also holds that Territory."""
    plus_for: Slug | None = None
    """Each fighter of this type adds 1 to the roll."""
    most_dice: Handful = 0
    """The gang chooses how many dice to roll, from those of `dice` up to this."""
    double: Literal["recovery", "injury"] | None = None
    double_pays: bool = True
    per_death: bool = False
    mine: bool = False
    """Each captive put to work here earns the dice again."""
    cards: bool = False
    """A playing card is drawn, and no dice are rolled."""

    @model_validator(mode="after")
    def _can_be_rolled(self) -> Self:
        both = map(parse, [self.dice, self.paired_dice] if self.paired_with else [self.dice])
        if self.most_dice and any(d.as_digits or not 0 < d.count <= self.most_dice for d in both):
            raise ValueError("To choose a number of dice, start from plain dice, and fewer.")
        return self

    def words(self, names: Names) -> str:
        if self.cards:
            return (
                "A card is drawn. Your suit pays its value ×10, and the other of that colour ×5. "
                "A Joker sends all of this battle's income to a random rival."
            )
        dice = parse(self.dice)
        text = f"{dice} credits"
        if self.most_dice:
            text = f"{dice} to {self.most_dice}D{dice.sides}×{dice.times} credits, as you dare"
        text += " for each fighter of any side whom the battle kills" if self.per_death else ""
        text += ", and as much again for each captive put to work" if self.mine else ""
        if self.paired_with:
            partner = names["territory", self.paired_with]
            text += f", or {parse(self.paired_dice)} if you also hold the {partner}"
        if self.plus_for:
            text += f", with +1 to the roll for each {names['fighter type', self.plus_for]}"
        if self.double:
            text += ". A double " if self.double_pays else ". A double pays nothing, and "
            text += MISHAPS[self.double]
        return f"{text}."


class Reputation(Data):
    kind: Literal["reputation"]
    amount: Annotated[int, Field(ge=0)]

    def words(self, names: Names) -> str:
        return f"+{self.amount}."


class Supply(Data):
    """Any counter, after each battle."""

    kind: Literal["supply"]
    counter: Slug
    amount: Notation = "1"

    def words(self, names: Names) -> str:
        return f"{parse(self.amount)} {names['counter', self.counter]} after each battle."


class Recruit(Data):
    kind: Literal["recruit"]
    fighter: Slug | None = None
    """Serves while the Territory is held. With none, volunteers are rolled for after battles."""
    count: Annotated[Handful, Field(gt=0)] = 1

    def words(self, names: Names) -> str:
        if self.fighter:
            return f"{self.count} free {names['fighter type', self.fighter]}, while you hold it."
        return "Two dice after each battle: one 6 brings a free Juve, and two a free Ganger."


class Equipment(Data):
    kind: Literal["equipment"]
    item: Slug | None = None
    count: Annotated[Handful, Field(gt=0)] = 1
    haggle: bool = False

    @model_validator(mode="after")
    def _gives_one_thing(self) -> Self:
        if bool(self.item) == self.haggle:
            raise ValueError("An equipment boon either lends an item or lets the gang haggle.")
        return self

    def words(self, names: Names) -> str:
        if self.item:
            return f"{names['item', self.item]} for {self.count}, while you hold it."
        return (
            "After each battle a Leader or Champion may Haggle on 2D6, for one item at half "
            "price: Common on 4 to 6, and from 7 exactly as rare as the roll."
        )


class Special(Data):
    kind: Literal["special"]
    text: str
    common_items: tuple[Slug, ...] = ()
    common_traits: tuple[str, ...] = ()
    half_price: bool = False
    """For what those two make Common."""
    rerolls_injury: Literal["short-of-death", "any"] | None = None
    cures: bool = False
    """A reroll that is not used can remove an old Lasting Injury."""
    toll: Whole = 0
    """What other gangs pay the holder for Priority."""
    ambush: bool = False
    """When challenged for a Territory of its own, the gang may turn the battle into an Ambush."""

    @property
    def is_for_the_table(self) -> bool:
        return not (self.common_items or self.common_traits or self.rerolls_injury or self.ambush)

    def words(self, names: Names) -> str:
        return self.text


Boon = Annotated[
    Income | Reputation | Supply | Recruit | Equipment | Special, Field(discriminator="kind")
]


class Territory(schema.Territory):
    boons: tuple[Boon, ...] = ()
    house: Slug | None = None
    enhanced: tuple[Boon, ...] = ()
    """For gangs of that House. Each replaces the standard boons of its kind."""

    @model_validator(mode="after")
    def _names_its_house(self) -> Self:
        if bool(self.house) != bool(self.enhanced):
            raise ValueError(f"{self.name}: a favoured House and its enhanced boons go together.")
        return self

    def boons_for(self, house: str) -> tuple[Boon, ...]:
        if house != self.house:
            return self.boons
        replaced = {boon.kind for boon in self.enhanced}
        return (*(boon for boon in self.boons if boon.kind not in replaced), *self.enhanced)

    def references(self) -> list[tuple[str, str]]:
        """The kind and slug of everything else that its boons name."""
        found: list[tuple[str, str | None]] = []
        for boon in (*self.boons, *self.enhanced):
            if isinstance(boon, Income):
                found += [("territory", boon.paired_with), ("fighter type", boon.plus_for)]
            elif isinstance(boon, Supply):
                found.append(("counter", boon.counter))
            elif isinstance(boon, Recruit):
                found.append(("fighter type", boon.fighter))
            elif isinstance(boon, Equipment):
                found.append(("item", boon.item))
            elif isinstance(boon, Special):
                found += [("item", slug) for slug in boon.common_items]
        return [(kind, slug) for kind, slug in found if slug]
