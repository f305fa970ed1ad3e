"""The income of a gang's Territories, after each of its battles."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from rules.books import Books
from rules.dice import Dice, parse
from rules.effects import Set
from rules.necromunda import boons, debts, fates, fighters, injuries, jobs, wrap_up
from rules.necromunda.fighters import MEMBERS, rules_of
from rules.necromunda.territories import MISHAPS, Income, Supply
from rules.questions import Question
from rules.rosters import DEALT
from rules.state import TERRITORY, HoldingState, tally

SUITS = {"Spades": 10, "Clubs": 5, "Hearts": 0, "Diamonds": 0}
"""What each pays per pip. No call has better odds than another, so it is always Spades."""
CARDS = (*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace")
JOKERS = 2


@dataclass(frozen=True)
class Fallen:
    """Whom a battle killed, and whom it may yet kill."""

    dead: tuple[str, ...] = ()
    critical: tuple[str, ...] = ()
    on_paper: bool = True
    """A side keeps no roster here, so its dead have to be asked for."""


def fallen(books: Books, sides: Collection[str]) -> Fallen:
    sets = [effect for effect in books.effects if isinstance(effect, Set)]
    crises = {e.key: e for e in reversed(sets) if e.field == "critical"}
    # Whoever was critical already fell in an earlier battle, which priced their body.
    earlier = {key for key, first in crises.items() if first.old}
    dead = [e.key for e in sets if (e.field, e.new) == ("fate", "dead") and e.key not in earlier]
    critical = [e.key for e in sets if e.field == "critical" and e.new and e.key not in dead]
    return Fallen((*dead,), (*critical,), not all(books[gang].has_roster for gang in sides))


@dataclass(frozen=True)
class Source:
    """One income boon, as it is being collected."""

    books: Books
    gang: str
    place: HoldingState
    boon: Income
    answers: Mapping[str, object]
    can_wait: bool = True

    @property
    def key(self) -> str:
        return f"takings.{self.place.key}"

    @property
    def dice(self) -> Dice:
        held = {place.slug for place in self.books.world.held(self.gang, TERRITORY)}
        return parse(self.boon.paired_dice if self.boon.paired_with in held else self.boon.dice)

    def ask(self, label: str, most: int, least: int = 0, fixed: int | None = None) -> int:
        question = Question(self.key, f"{self.place.name}: {label}", "number", None, least, most)
        question = replace(question, gang=self.gang, can_wait=self.can_wait)
        return int(self.books.ask(question, self.answers, fixed) or 0)

    def roll(self, whose: str = "", purpose: str = "") -> int:
        """Named by its dice, so that an amended report never reads one die as two."""
        dice, label = self.dice, self.place.name + f", {whose}" * bool(whose)
        name = f"{self.key}.{dice.count}D{dice.sides}.{purpose or 'each'}"
        return self.books.roll(self.gang, name, dice, label) or 0

    def earn(self, credits: int, whose: str = "") -> None:
        jobs.earn(self.books, self.gang, credits, self.place.name + f", {whose}" * bool(whose))


def collect(books: Books, gang: str, answers: Mapping[str, object], bodies: Fallen) -> None:
    before, sources = books[gang]["credits"], []
    for place, boon in boons.held(books, gang, Income):
        if cause := books.closed_by(place):
            books.note(gang, f"{place.name} gives nothing: {cause}.")
        else:
            sources.append(Source(books, gang, place, boon, answers))
    jokers = [source.place for source in sources if source.boon.cards and _gamble(source)]
    for source in (each for each in sources if not each.boon.cards):
        # What was left until later would escape the Joker.
        _yield(replace(source, can_wait=not jokers), bodies)
    wrap_up.perks_pay(books, gang, "raiments")
    if jokers:
        takings = books[gang]["credits"] - before
        books.adjust(gang, "credits", -takings, f"{jokers[0].name}, the Joker")
        debts.set_aside(books, gang, takings, "A gambling debt")
    for place, supply in boons.working(books, gang, Supply):
        dice = parse(supply.amount)
        amount = books.roll(gang, f"supply.{place.key}.{dice.count}D{dice.sides}", dice, place.name)
        jobs.earn(books, gang, amount or 0, place.name, supply.counter)


def collect_late(
    books: Books, gang: str, answers: Mapping[str, object], left_open: Collection[str]
) -> None:
    for place, boon in boons.working(books, gang, Income):
        if (source := Source(books, gang, place, boon, answers)).key in left_open:
            _as_told(source)
    fates.succeed(books, gang)


def _gamble(source: Source) -> bool:
    """Return whether it was a Joker."""
    books, name = source.books, source.place.name
    pack = Dice(1, len(SUITS) * len(CARDS) + JOKERS)
    drawn = books.roll(source.gang, f"{DEALT}{source.key}", pack, f"{name}, the card")
    if drawn is None:
        return False
    suit, rank = divmod(drawn - 1, len(CARDS))
    if suit == len(SUITS):
        books.note(source.gang, f"{name}: a Joker. This battle's income goes to a rival.")
        return True
    suit_name, rate = list(SUITS.items())[suit]
    books.note(source.gang, f"{name}: called Spades, and drew the {CARDS[rank]} of {suit_name}.")
    source.earn((rank + 2) * rate)
    return False


def _yield(source: Source, bodies: Fallen) -> None:
    boon = source.boon
    if boon.per_death:
        _farm(source, bodies)
    elif not boon.most_dice:
        _throw(source, source.dice)
    if boon.mine:
        _dig(source)
    if boon.most_dice or boon.mine or (boon.per_death and bodies.on_paper):
        _as_told(source)


def _as_told(source: Source) -> None:
    """The part that only the player can say, now or after approval."""
    dice, boon = source.dice, source.boon
    if boon.most_dice:
        # Stored dice fix their number: nobody backs out of a double.
        thrown = source.books.tray.peek(source.gang, source.key)
        label = "how many dice do you risk, if any? A double pays nothing, and injures a fighter."
        fixed = len(thrown.faces) if thrown else None
        if count := source.ask(label, boon.most_dice, dice.count, fixed):
            _throw(source, replace(dice, count=count), source.key)
        return
    who = "captives are at work here" if boon.mine else "fighters died"
    label = f"how many {who}, from rosters kept on paper?"
    if boon.mine and not source.books[source.gang].has_roster:
        label += " Count an Ambot of your own too."
    source.earn(sum(source.roll() for _ in range(source.ask(label, 30))), "as reported")


def _throw(source: Source, dice: Dice, purpose: str = "") -> None:
    books, gang, boon = source.books, source.gang, source.boon
    dice = replace(dice, plus=dice.plus + dice.times * _guides(source))
    if not dice.count:
        source.earn(dice.plus)
        return
    purpose = purpose or f"{source.key}.{dice.count}D{dice.sides}"
    roll = books.throw(gang, purpose, dice, source.place.name)
    if roll.thrown is None:
        return
    is_double = len(set(roll.thrown.faces)) < dice.count
    if boon.double_pays or not is_double:
        source.earn(roll.total or 0)
    if boon.double and is_double:
        _mishap(source, boon.double)


def _guides(source: Source) -> int:
    books, gang, slug = source.books, source.gang, source.boon.plus_for
    if slug is None or books[gang].has_roster:
        return sum(f.kind.slug == slug and not f.captor for f in fighters.roster(books, gang))
    kind = rules_of(books).fighter_type[slug]
    label = f"{source.place.name}: how many {kind.name}s do you have?"
    question = Question(f"guides.{source.place.key}", label, "number", 0, most=kind.most or 9)
    return int(books.ask(replace(question, gang=gang, minor=True), source.answers) or 0)


def _mishap(source: Source, harm: str) -> None:
    books, gang, name = source.books, source.gang, source.place.name
    paper = "" if books[gang].has_roster else " Settle it on your roster."
    books.note(gang, f"{name}: a double, which {MISHAPS[harm]}.{paper}")
    present = [f for f in fighters.roster(books, gang, *MEMBERS) if not (f.captor or f["critical"])]
    if present and (victim := books.pick(gang, f"{source.key}.who", present, f"{name}, who")):
        if harm == "injury":
            injuries.roll_injury(books, victim.key, injuries.Blow(f"an accident in the {name}"))
        else:
            injuries.lay_up(books, victim.key, f"into Recovery ({name})")


def _farm(source: Source, bodies: Fallen) -> None:
    """A critical fighter's price is rolled now, and paid only if they die."""
    books, gang = source.books, source.gang
    for body in (fighters.fighter(books, key) for key in bodies.dead):
        source.earn(source.roll(body.name, body.key), body.name)
    for patient in (fighters.fighter(books, key) for key in bodies.critical):
        price = jobs.earned(books, gang, source.roll(f"should {patient.name} die", patient.key))
        field = tally(fates.CORPSE, gang)
        if price and patient.gang != gang and not patient[field]:
            books.tie(patient.gang, gang, 1)
        books.count(patient.key, field, price)


def _dig(source: Source) -> None:
    books, gang = source.books, source.gang
    miners = [
        f for f in fighters.captives_of(books, gang) if f.state.text("mine") == source.place.key
    ]
    miners += [f for f in fighters.available(books, gang) for _ in range(f.perk("extra_mine_die"))]
    for miner in miners:
        source.earn(source.roll(miner.name, miner.key), miner.name)
