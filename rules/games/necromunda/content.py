"""What Necromunda gangs are made of: fighters, equipment, skills, powers and tactics cards."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rules.data.schema import COMMON_COUNTERS, Ruleset
from rules.data.tables import (
    Data,
    Handful,
    Hideable,
    Name,
    Named,
    Notation,
    Row,
    Slug,
    SlugIndex,
    Whole,
    by_slug,
)
from rules.games.necromunda import references
from rules.games.necromunda.careers import Careers, Stat
from rules.games.necromunda.modifiers import MODIFIERS
from rules.games.necromunda.options import NecromundaOptions
from rules.games.necromunda.territories import Names as BoonNames
from rules.games.necromunda.territories import Territory

Profile = dict[Stat, Whole]
"""Target numbers are written without their plus. 0 means that there is no fixed value."""

Weapon = Literal["basic", "close-combat", "pistol", "special", "heavy"]
Fitting = Literal["ammunition", "accessory"]
Kit = Literal["grenade", "armour", "field-armour", "personal", "bionic", "status", "beast", "gang"]
Category = Literal[Weapon, Fitting, Kit]
Member = Literal["leader", "champion", "ganger", "juve"]
Rank = Literal[Member, "hanger-on", "brute", "beast", "scum", "bounty-hunter", "spawn"]

Perk = Literal[
    "abandons_on",  # leaves when D6 less the Reputation just lost is n or under; a 6 always stays
    "advances_as_specialist",  # spends XP like a Specialist from the day it is hired
    "availability",  # +n to the rare equipment roll when this fighter trades
    "bionic_save",  # n+ blocks a `damaged_by` injury, unless a further D6 shows 1 and wrecks it
    "bond_roll",  # not sold: once its rarity is met, it joins if 2D6 + Reputation reaches n
    "cannot_work",  # cannot be put to work in a territory as a captive
    "captive_bounty",  # on n+ a new captive is marked, and sells for D6x10 more
    "captor_may_keep",  # a captor with room for a hanger-on may take it on for nothing
    "connected",  # n extra Trade actions
    "dead_bounty",  # n% of the value of each enemy who dies, rounded up to 5
    "doc_fee_reroll",  # may reroll the Doc's fee when escorting
    "escape_artist",  # +n to the skinblade roll
    "extra_hunter",  # does not count against the limit on Bounty Hunters
    "extra_mine_die",  # n more dice of income from a Mine Workings
    "fixer",  # D3x10 with each battle's rewards, unless captured or recovering
    "free_escort",  # n free Medical Escorts, in which a 6 only stabilises
    "full_price",  # captors sell this fighter, or this gang's fighters, at full value
    "home_defence",  # must join a battle on home turf on a D6 of n or under
    "leaves_if_maimed",  # quits after an injury that changes the fighter's card
    "mentor",  # can double the XP of friends nearby
    "no_experience",  # never gains XP
    "no_injuries",  # never rolls for a lasting injury
    "raiments",  # D3x10 at income, unless recovering
    "replaces_weapon",  # the plain weapon it supersedes may go to the stash
    "reputation",  # +n Reputation while it is with the gang
    "reputation_lost",  # -n Reputation when it dies or leaves
    "savvy_trader",  # n credits off one item when this fighter trades
    "skinblade",  # a captive escapes injured on 3-4, unhurt on 5-6; escaping loses the item
    "slopper",  # before a battle, n+ brings each fighter out of Recovery
    "stays_on",  # next battle is free if no bounty paid, on n+ if one kind did, never if both
    "takedown_bounty",  # whoever takes this fighter out earns D3x10
    "uncapturable",  # is never taken captive
    "webs",  # its takedowns are Out Cold; +n to the capture roll for each enemy left webbed
]


class Described(Named):
    text: str = ""
    perks: dict[Perk, int] = {}


class WeaponLine(Data):
    name: str = ""
    short: str = "-"
    long: str = "-"
    accuracy_short: str = "-"
    accuracy_long: str = "-"
    strength: str = "-"
    ap: str = "-"
    damage: str = "-"
    ammo: str = "-"
    traits: tuple[str, ...] = ()


class Item(Described):
    category: Category  # `gang` items stay in the stash
    aliases: tuple[str, ...] = ()
    slots: Literal[0, 1, 2] = 0
    profiles: tuple[WeaponLine, ...] = ()
    fits: tuple[Slug, ...] = ()  # weapons, or categories of weapon
    barred_traits: tuple[str, ...] = ()  # it fits no weapon with a trait that starts like these
    exclusive: Slug | None = None  # one of this group per fighter, or per weapon if it `fits`
    excludes: tuple[Slug, ...] = ()  # never on the same fighter, whichever came first
    changes: dict[Stat, int] = {}  # while carried; +1 is always better
    offsets: tuple[Stat, ...] = ()
    offsets_count: Handful = 1  # how many of `offsets` it makes good; the player picks which
    damaged_by: tuple[Slug, ...] = ()  # the injuries it makes good, and that can wreck it
    beast: Slug | None = None
    ranks: tuple[Rank, ...] = ()  # empty means anyone
    most_per_fighter: int | None = None
    most_per_gang: int | None = None
    expendable: bool = False


class Offer(Hideable):
    item: Slug
    cost: Whole = 0
    percent: Whole = 0  # of the weapon's price, added to it and rounded up to 5
    rarity: int | None = None
    rarity_for: dict[Slug, int] = {}
    houses: tuple[Slug, ...] = ()
    section: str = ""
    name: str = ""
    replaces: Slug | None = None  # one copy of the fighter's included gear
    changes: dict[Stat, int] = {}  # for taking this option, besides the item's own


class SkillPicks(Data):
    random: Handful = 0
    chosen: Handful = 0


class FighterType(Described):
    house: Slug | None = None
    houses: tuple[Slug, ...] = ()  # who may hire a houseless type; empty means all
    rank: Rank
    named: bool = False
    cost: Whole
    most: int | None = None
    profiles: Annotated[tuple[Profile, ...], Field(min_length=1)]
    gear: tuple[Slug, ...] = ()
    options: tuple[Offer, ...] = ()  # each at most once, when hired
    may_use: tuple[Weapon, ...] | None = None  # besides `gear` and `options`; None means any
    may_carry: tuple[Category, ...] | None = None  # the same, for everything but weapons
    founding_special: bool = False  # at founding, only one of this type gets a special weapon
    item_cap: int | None = None  # until the first advancement
    rarity_cap: int | None = None  # outfitted from the Trading Post, up to this rarity
    allowance: int | None = None
    weapon_slots: int = 3
    most_unwieldy: int | None = None
    third_arm: Literal["never", "optional", "always"] = "never"
    skills: tuple[Slug, ...] = ()
    starting_skill: Whole = 0
    starting_extras: tuple[Slug, ...] = ()  # skills open to that choice besides the Primary sets
    skill_picks: tuple[SkillPicks, ...] = ()  # alternative ways to draw on the Primary sets
    primary: tuple[Slug, ...] = ()
    secondary: tuple[Slug, ...] = ()
    powers: tuple[Slug, ...] = ()
    discipline: Slug | None = None  # wyrd powers that count as one more Primary set


class Limit(Data):
    """A number that grows by one for every full `per` Reputation."""

    base: int
    per: Annotated[int, Field(ge=1)]
    least: int = 0

    def at(self, reputation: int) -> int:
        return max(self.least, self.base + reputation // self.per)


class Names(Data):
    given: tuple[Name, ...]
    nicknames: tuple[Name, ...]


class ThirdArm(Data):
    cost: Whole  # where it is optional
    weapon_slots: int  # on top of the fighter's own
    attacks: int  # not while the fighter has an Unwieldy ranged weapon
    leader: Slug  # what a three-armed successor becomes
    on_double_six: bool  # a Settlement's `double_six` recruit has it for nothing


class RankedSkills(Data):
    """The gang ranks skill sets when founded: the first are Primary, the next Secondary."""

    primary: Whole
    secondary: Whole
    barred: tuple[Slug, ...]


class Legacy(Data):
    """A fighter may pay to buy from one House's list."""

    cost: Whole
    houses: tuple[Slug, ...]


Omen = Literal["won", "lost", "gained_rep", "lost_rep", "same_god", "other_god", "sacrifice"]


class Ritual(Data):
    """The Leader's post-battle action, once per battle."""

    dice: Notation
    modifiers: dict[Omen, int]
    favour_on: int  # or more: the god's favour, and `focus_xp` for the focus
    focus_xp: Notation
    spurned_on: int  # or less, or a natural double 1: no favour, and the focus becomes a Spawn
    gods: Annotated[tuple[Described, ...], Field(min_length=1)]


class SpawnRow(Row):
    stats: dict[Stat, Whole]


class Spawn(Data):
    fighter_type: Slug
    rows: tuple[SpawnRow, ...]  # a separate D6 for each characteristic
    handlers: Handful  # up to this many unhurt rank and file roll a D6 after it fights
    held_on: int  # it is lost unless one of them rolls this or more
    hurt_on: int  # a handler who rolls this takes a lasting injury


class GangList(Data):
    house: Slug
    equipment: tuple[Offer, ...] = ()
    names: Names
    perks: dict[Perk, int] = {}
    leader: Slug  # what a successor becomes
    champion: Slug  # what a promoted Specialist becomes, and the type that `champions` limits
    rank_and_file: Slug  # must at least equal all other Leaders, Champions, Gangers and Juves
    succession: tuple[tuple[Slug, ...], ...]  # tiers of types; "specialist" is any Specialist
    champions: Limit = Limit(base=2, per=10)
    hangers_on: Limit = Limit(base=1, per=5)  # brutes included
    recruit: Slug | None = None
    double_six: tuple[Slug, ...] = ()  # what a Dominion Settlement gives instead on two sixes
    counts_as: tuple[Slug, ...]  # the House for Dominion boons; the player picks among several
    captives: Literal["sell", "sell-automatically", "sacrifice", "keep"] = "sell"
    sale_percent: Whole = 50
    doc_fee: Notation = "2D6x10"
    third_arm: ThirdArm | None = None
    ranked_skills: RankedSkills | None = None
    legacy: Legacy | None = None
    ritual: Ritual | None = None
    spawn: Spawn | None = None


class Skill(Described):
    pass


class SkillSet(Named):
    dice: Notation | None = None  # None for skills that cannot be learned
    skills: tuple[Skill, ...] = ()
    borrows: tuple[Slug, ...] = ()  # from other sets

    @property
    def in_order(self) -> tuple[str, ...]:
        return tuple(skill.slug for skill in self.skills) + self.borrows


class Power(Described):
    discipline: Slug  # a cult's six powers are listed in D6 order


class TacticsCard(Data):
    name: str
    house: Slug | None = None
    only: Literal["zone-mortalis", "sector-mechanicus"] | None = None


class Necromunda(Ruleset):
    known_modifiers = MODIFIERS
    book_counters = COMMON_COUNTERS | {
        "reputation",
        "turf",
        "points",
        "wealth",
        "stashed",
        "recruitment",
    }

    options: NecromundaOptions = NecromundaOptions()
    territories: tuple[Territory, ...] = ()
    items: tuple[Item, ...]
    trading_post: tuple[Offer, ...]
    fighter_types: tuple[FighterType, ...]
    gang_lists: tuple[GangList, ...]
    careers: Careers
    hired_gun_limits: dict[Rank, int]  # per battle, named fighters included
    skill_sets: tuple[SkillSet, ...]
    powers: tuple[Power, ...]
    tactics_cards: tuple[TacticsCard, ...]

    @model_validator(mode="before")
    @classmethod
    def _default_maxima(cls, data: Any) -> Any:
        """A stored Dominion that does not state the rule has it too. Its phases identify it."""
        match data:
            case {"careers": dict(careers), "phases": [{"slug": "occupation"}, *_]}:
                return data | {"careers": {"maxima_by_type": True} | careers}
        return data

    item: ClassVar[SlugIndex[Item]] = SlugIndex("Items", "items")
    fighter_type: ClassVar[SlugIndex[FighterType]] = SlugIndex("Fighter types", "fighter_types")
    skill_set: ClassVar[SlugIndex[SkillSet]] = SlugIndex("Skill sets", "skill_sets")
    power: ClassVar[SlugIndex[Power]] = SlugIndex("Powers", "powers")
    territory_card: ClassVar[SlugIndex[Territory]] = SlugIndex("Territories", "territories")
    """`territory`, with the boons that only this game knows."""

    @cached_property
    def gang_list(self) -> dict[str, GangList]:
        return {gang.house: gang for gang in self.gang_lists}

    @cached_property
    def skill(self) -> dict[str, Skill]:
        return by_slug("Skills", (skill for group in self.skill_sets for skill in group.skills))

    @cached_property
    def names(self) -> BoonNames:
        named: dict[str, Iterable[Named]] = {
            "territory": self.territories,
            "counter": self.counters,
            "item": self.items,
            "fighter type": self.fighter_types,
        }
        return {(kind, each.slug): each.name for kind in named for each in named[kind]}

    def on_sale(self, offers: Iterable[Offer]) -> list[Offer]:
        return [offer for offer in offers if not (offer.hidden or self.item[offer.item].hidden)]

    def describe_territory(self, slug: str, house: str = "") -> list[str]:
        card = self.territory_card[slug]
        counts_as = self.gang_list[house].counts_as if house else ()
        boons = card.boons_for(counts_as[0] if len(counts_as) == 1 else "")
        lines = [f"{boon.kind.capitalize()}: {boon.words(self.names)}" for boon in boons]
        if card.house and not house:
            favoured = self.house[card.house].name
            lines += [
                f"{boon.kind.capitalize()} for {favoured}: {boon.words(self.names)}"
                for boon in card.enhanced
            ]
        return lines or [card.text]

    def floor(self, counter: str) -> int | None:
        if counter == "turf" and self.options.scenario_choice == "house":
            return 0
        return super().floor(counter)

    def recruit_list(self) -> list[dict[str, Any]]:
        return [vars(kind) | {"profile": kind.profiles[0]} for kind in self.fighter_types]

    def leading_types(self) -> list[str]:
        return [kind.slug for kind in self.fighter_types if kind.rank == "leader"]

    def price_list(self) -> list[dict[str, Any]]:
        return [
            vars(offer) | {"slug": offer.item, "name": self.item[offer.item].name}
            for offer in self.trading_post
        ]

    @model_validator(mode="after")
    def _nothing_dangles(self) -> Self:
        references.check(self)
        return self
