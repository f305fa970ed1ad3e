"""The income of a gang's Territories, after each of its battles."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from rules.dice import Dice, parse
from rules.engine.asking import Asker
from rules.engine.effects import Set
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.formats.battle_plan import DEALT
from rules.games.necromunda.battle import debts, injuries, jobs, wrap_up
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.territories import MISHAPS, Income, Supply
from rules.games.necromunda.territory import boons

SUITS = {"Spades": 10, "Clubs": 5, "Hearts": 0, "Diamonds": 0}
"""What each pays per pip. No call has better odds than another, so it is always Spades."""
CARDS = (*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace")
JOKERS = 2


@dataclass(frozen=True)
class Deaths:
    """Whom a battle killed, and whom it may yet kill."""

    dead: tuple[str, ...] = ()
    critical: tuple[str, ...] = ()
    on_paper: bool = True
    """A side keeps no roster here, so its dead have to be asked for."""


def fallen(resolution: Resolution, sides: Collection[str]) -> Deaths:
    sets = [effect for effect in resolution.effects if isinstance(effect, Set)]
    crises = {e.key: e for e in reversed(sets) if e.field == "critical"}
    # Whoever was critical already fell in an earlier battle, which priced their body.
    earlier = {key for key, first in crises.items() if first.old}
    dead = [e.key for e in sets if (e.field, e.new) == ("fate", "dead") and e.key not in earlier]
    critical = [e.key for e in sets if e.field == "critical" and e.new and e.key not in dead]
    return Deaths((*dead,), (*critical,), not all(resolution[gang].has_roster for gang in sides))


@dataclass(frozen=True)
class IncomeSource:
    """One income boon, as it is being collected."""

    resolution: Resolution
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
        held = {place.slug for place in self.resolution.world.held(self.gang, TERRITORY)}
        return parse(self.boon.paired_dice if self.boon.paired_with in held else self.boon.dice)

    def ask(self, label: str, most: int, least: int = 0, fixed: int | None = None) -> int:
        ask, label = Asker(self.resolution, self.answers, self.gang), f"{self.place.name}: {label}"
        return ask.number(
            self.key, label, None, fixed=fixed, least=least, most=most, can_wait=self.can_wait
        )

    def roll(self, whose: str = "", purpose: str = "") -> int:
        """Named by its dice, so that an amended report never reads one die as two."""
        dice, label = self.dice, self._label(whose)
        name = f"{self.key}.{dice.count}D{dice.sides}.{purpose or 'each'}"
        return self.resolution.roll(self.gang, name, dice, label) or 0

    def earn(self, credits: int, whose: str = "") -> None:
        jobs.earn(self.resolution, self.gang, credits, self._label(whose))

    def _label(self, whose: str) -> str:
        return f"{self.place.name}, {whose}" if whose else self.place.name


def collect(
    resolution: Resolution, gang: str, answers: Mapping[str, object], bodies: Deaths
) -> None:
    before, sources = resolution[gang]["credits"], []
    for place, boon in boons.held(resolution, gang, Income):
        if cause := resolution.closed_by(place):
            resolution.note(gang, f"{place.name} gives nothing: {cause}.")
        else:
            sources.append(IncomeSource(resolution, gang, place, boon, answers))
    jokers = [source.place for source in sources if source.boon.cards and _gamble(source)]
    for source in (each for each in sources if not each.boon.cards):
        # What was left until later would escape the Joker.
        _collect_source(replace(source, can_wait=not jokers), bodies)
    wrap_up.pay_perk_income(resolution, gang, "raiments")
    if jokers:
        takings = resolution[gang]["credits"] - before
        resolution.adjust(gang, "credits", -takings, f"{jokers[0].name}, the Joker")
        debts.set_aside(resolution, gang, takings, "A gambling debt")
    for place, supply in boons.working(resolution, gang, Supply):
        dice = parse(supply.amount)
        amount = resolution.roll(
            gang, f"supply.{place.key}.{dice.count}D{dice.sides}", dice, place.name
        )
        jobs.earn(resolution, gang, amount or 0, place.name, supply.counter)


def collect_late(
    resolution: Resolution, gang: str, answers: Mapping[str, object], left_open: Collection[str]
) -> None:
    for place, boon in boons.working(resolution, gang, Income):
        if (source := IncomeSource(resolution, gang, place, boon, answers)).key in left_open:
            _ask_and_collect(source)
    fates.promote_sole_heir(resolution, gang)


def _gamble(source: IncomeSource) -> bool:
    """Return whether it was a Joker."""
    resolution, name = source.resolution, source.place.name
    pack = Dice(1, len(SUITS) * len(CARDS) + JOKERS)
    drawn = resolution.roll(source.gang, f"{DEALT}{source.key}", pack, f"{name}, the card")
    if drawn is None:
        return False
    suit, rank = divmod(drawn - 1, len(CARDS))
    if suit == len(SUITS):
        resolution.note(source.gang, f"{name}: a Joker. This battle's income goes to a rival.")
        return True
    suit_name, rate = list(SUITS.items())[suit]
    resolution.note(
        source.gang, f"{name}: called Spades, and drew the {CARDS[rank]} of {suit_name}."
    )
    source.earn((rank + 2) * rate)
    return False


def _collect_source(source: IncomeSource, bodies: Deaths) -> None:
    boon = source.boon
    if boon.per_death:
        _farm(source, bodies)
    elif not boon.most_dice:
        _throw(source, source.dice)
    if boon.mine:
        _dig(source)
    if boon.most_dice or boon.mine or (boon.per_death and bodies.on_paper):
        _ask_and_collect(source)


def _ask_and_collect(source: IncomeSource) -> None:
    """Collect the income that depends on the player's answer, now or after approval."""
    dice, boon = source.dice, source.boon
    if boon.most_dice:
        # Stored dice fix their number, so a double cannot be dodged.
        thrown = source.resolution.dice_source.peek(source.gang, source.key)
        label = "how many dice do you risk, if any? A double pays nothing, and injures a fighter."
        fixed = len(thrown.faces) if thrown else None
        if count := source.ask(label, boon.most_dice, dice.count, fixed):
            _throw(source, replace(dice, count=count), source.key)
        return
    who = "captives are at work here" if boon.mine else "fighters died"
    label = f"how many {who}, from rosters kept on paper?"
    if boon.mine and not source.resolution[source.gang].has_roster:
        label += " Count an Ambot of your own too."
    source.earn(sum(source.roll() for _ in range(source.ask(label, 30))), "as reported")


def _throw(source: IncomeSource, dice: Dice, purpose: str = "") -> None:
    resolution, gang, boon = source.resolution, source.gang, source.boon
    dice = replace(dice, plus=dice.plus + dice.times * _guides(source))
    if not dice.count:
        source.earn(dice.plus)
        return
    purpose = purpose or f"{source.key}.{dice.count}D{dice.sides}"
    roll = resolution.throw(gang, purpose, dice, source.place.name)
    if roll.thrown is None:
        return
    is_double = len(set(roll.thrown.faces)) < dice.count
    if boon.double_pays or not is_double:
        source.earn(roll.total or 0)
    if boon.double and is_double:
        _mishap(source, boon.double)


def _guides(source: IncomeSource) -> int:
    resolution, gang, slug = source.resolution, source.gang, source.boon.plus_for
    if slug is None or resolution[gang].has_roster:
        return sum(f.kind.slug == slug and not f.captor for f in fighters.roster(resolution, gang))
    kind = fighters.rules_of(resolution).fighter_type[slug]
    label = f"{source.place.name}: how many {kind.name}s do you have?"
    ask = Asker(resolution, source.answers, gang)
    return ask.number(f"guides.{source.place.key}", label, most=kind.most or 9, minor=True)


def _mishap(source: IncomeSource, harm: str) -> None:
    resolution, gang, name = source.resolution, source.gang, source.place.name
    paper = "" if resolution[gang].has_roster else " Settle it on your roster."
    resolution.note(gang, f"{name}: a double, which {MISHAPS[harm]}.{paper}")
    present = [
        f
        for f in fighters.roster(resolution, gang, *fighters.MEMBERS)
        if not (f.captor or f["critical"])
    ]
    if present and (victim := resolution.pick(gang, f"{source.key}.who", present, f"{name}, who")):
        if harm == "injury":
            injuries.roll_injury(
                resolution, victim.key, injuries.InjuryCause(f"an accident in the {name}")
            )
        else:
            injuries.send_to_recovery(resolution, victim.key, f"into Recovery ({name})")


def _farm(source: IncomeSource, bodies: Deaths) -> None:
    """A critical fighter's price is rolled now, and paid only if they die."""
    resolution, gang = source.resolution, source.gang
    for body in (fighters.fighter(resolution, key) for key in bodies.dead):
        source.earn(source.roll(body.name, body.key), body.name)
    for patient in (fighters.fighter(resolution, key) for key in bodies.critical):
        price = jobs.after_halving(
            resolution, gang, source.roll(f"should {patient.name} die", patient.key)
        )
        field = tally(fates.CORPSE, gang)
        if price and patient.gang != gang and not patient[field]:
            resolution.tie(patient.gang, gang, 1)
        resolution.count(patient.key, field, price)


def _dig(source: IncomeSource) -> None:
    resolution, gang = source.resolution, source.gang
    miners = [
        f
        for f in fighters.captives_of(resolution, gang)
        if f.state.text("mine") == source.place.key
    ]
    miners += [
        f for f in fighters.available(resolution, gang) for _ in range(f.perk("extra_mine_die"))
    ]
    for miner in miners:
        source.earn(source.roll(miner.name, miner.key), miner.name)
