"""What an arbitrator adds to any game: bounties, missions, awards, and events of their own.

Each is a holding of no gang's, so all can read it, and the queue, voids and files carry it as they
do any other. A claimed one stays in play, and says who claimed it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from rules.data.schema import Counter, Ruleset
from rules.engine.asking import Asker
from rules.engine.effects import Add, Adjust, Effect, Remove
from rules.engine.questions import NOBODY, keys_in
from rules.engine.reports import Report
from rules.engine.resolution import Resolution
from rules.engine.state import OFFER, RECORD, STASHED, HoldingState, World, tally
from rules.engine.stated_figures import TAKEDOWNS

BOUNTY, MISSION, AWARD, EVENT = "bounty", "mission", "award", "event"
CLAIM = "claim."
"""With an offer's key, its question in a report."""

Reserved = Mapping[tuple[str, str], int]
"""By gang and counter, how much of today's figure the waiting reports and orders will spend."""


@dataclass(frozen=True)
class Offer:
    key: str
    kind: str
    name: str
    gang: str = ""
    """The gang that a bounty is on, or that a mission or an award is for."""
    fighter: str = ""
    """The key of a bounty's fighter, if the gang's fighters are known."""
    on_fighter: bool = False
    text: str = ""
    reward: Mapping[str, int] = field(default_factory=dict)
    first: int = 0
    last: int = 0
    """The Cycles whose battles can claim it. With no last, it stays open."""
    claimed_by: str = ""
    battle: str = ""
    """The one that claimed it, unless the arbitrator paid it by hand."""

    @classmethod
    def of(cls, held: HoldingState) -> "Offer":
        return cls(
            held.key,
            held.slug,
            held.name,
            held.text("gang"),
            held.text("fighter"),
            bool(held.count("on-fighter")),
            held.text("text"),
            {counter: int(amount) for counter, amount in held.tallies("reward").items()},
            held.count("first"),
            held.count("last"),
            held.text("claimed-by"),
            held.text("battle"),
        )

    @property
    def holding(self) -> HoldingState:
        fields = {
            "gang": self.gang,
            "fighter": self.fighter,
            "on-fighter": int(self.on_fighter),
            "text": self.text,
            **{tally("reward", counter): amount for counter, amount in self.reward.items()},
            "first": self.first,
            "last": self.last,
            "claimed-by": self.claimed_by,
            "battle": self.battle,
        }
        kept = {name: value for name, value in fields.items() if value}
        return HoldingState(self.key, OFFER, self.kind, self.name, None, kept)

    @property
    def is_claimable(self) -> bool:
        return self.kind in (BOUNTY, MISSION)

    def runs_in(self, cycle: int) -> bool:
        return self.first <= cycle <= (self.last or cycle)

    def claimants(self, gangs: Iterable[str]) -> list[str]:
        """Those of these gangs that could claim it."""
        return [gang for gang in gangs if (gang == self.gang) == (self.kind == MISSION)]


def in_play(world: World) -> list[Offer]:
    return [Offer.of(held) for held in world.held(None, OFFER)]


def payable(rules: Ruleset) -> list[Counter]:
    """A reward is never one of the figures that count what a gang did or owns."""
    counted = {*RECORD.values(), TAKEDOWNS.key, "rating", STASHED}
    return [each for each in rules.counters if not (each.derived or each.slug in counted)]


def in_words(rules: Ruleset, reward: Mapping[str, int]) -> str:
    """Such as "100 credits and 2 Reputation"."""
    names = {each.slug: each.name for each in rules.counters} | {"credits": rules.money}
    ordered = sorted(reward, key=lambda counter: (counter != "credits", counter))
    amounts = {counter: f"{reward[counter]:,}".replace("-", "−") for counter in ordered}
    return " and ".join(f"{amounts[c]} {names[c]}" for c in ordered if c in names)


def describe(rules: Ruleset, offer: Offer) -> str:
    """The arbitrator's words, and what a claim would pay."""
    if not (offer.is_claimable and (reward := in_words(rules, offer.reward))):
        return offer.text
    stop = "." if offer.text[-1:].isalnum() else ""
    return f"{offer.text}{stop} It pays {reward}.".lstrip()


def reserved_by(waiting: Iterable[Effect]) -> Reserved:
    """The deepest that these take each figure, since winnings pay only for what follows them."""
    totals: dict[tuple[str, str], int] = {}
    reserved: dict[tuple[str, str], int] = {}
    for effect in waiting:
        if isinstance(effect, Adjust) and not effect.apart:
            figure = effect.gang, effect.counter
            totals[figure] = totals.get(figure, 0) + effect.amount
            reserved[figure] = max(reserved.get(figure, 0), -totals[figure])
    return reserved


def pay(resolution: Resolution, offer: Offer, gang: str, reserved: Reserved | None = None) -> None:
    """A loss leaves the gang what is `reserved`."""
    reason = offer.name if offer.kind == BOUNTY else f"the {offer.kind} “{offer.name}”"
    for counter, amount in sorted(offer.reward.items()):
        if counter not in resolution.rules.counter:
            continue
        kept, floor = (reserved or {}).get((gang, counter), 0), resolution.rules.floor(counter)
        if kept and floor is not None:
            spare = max(0, resolution[gang].spendable(counter) - floor - kept)
            if amount < -spare:
                amount, unpaid = -spare, in_words(resolution.rules, {counter: -amount - spare})
                resolution.note(gang, f"Let off {unpaid}, to leave what waiting reports spend.")
        resolution.adjust(gang, counter, amount, reason)


def claim(resolution: Resolution, offer: Offer, gang: str, battle: str = "") -> None:
    """Paying it changes the holding, so the ledger refuses to pay it twice."""
    done = "claimed" if offer.kind == BOUNTY else "completed"
    reason, claimed = f"{done} by {resolution[gang].name}", replace(offer, claimed_by=gang)
    resolution.write(
        Remove(resolution.world.holdings[offer.key], reason),
        Add(replace(claimed, battle=battle).holding, reason),
    )
    pay(resolution, offer, gang)


def ask_and_pay(resolution: Resolution, report: Report, before: World, in_fog: bool) -> bool:
    """Ask who claims each bounty and mission that this battle could settle. Say if any did."""
    gangs, is_paid = [side.gang for side in report.sides], False
    for offer in in_play(before):
        if not (offer.is_claimable and offer.gang in gangs and offer.runs_in(report.cycle)):
            continue
        # In the fog, not asking would tell the other side that the fighter is gone.
        is_gone = not in_fog and _has_lost_its_fighter(offer, before, report.cycle)
        is_answered = bool(keys_in(report.answers.get(CLAIM + offer.key)))
        if (offer.claimed_by or is_gone) and not is_answered:
            continue
        if not (gang := _ask(resolution, report, offer)):
            continue
        if offer.claimed_by:
            # The answer is kept, and pays after all if the earlier claim falls.
            resolution.note(gang, f"{offer.name} has already been claimed, and pays nothing more.")
        else:
            claim(resolution, offer, gang, report.key)
            resolution.flags += _doubts(resolution, report, offer, gang, is_gone)
            is_paid = True
    return is_paid


def _has_lost_its_fighter(offer: Offer, world: World, cycle: int) -> bool:
    """A roster tool may tell of a death before its battle is reported, so `until` still counts."""
    if not offer.fighter:
        return False
    fighter = world.holdings.get(offer.fighter)
    if fighter is None:
        return True
    is_read_early = not world.gangs[offer.gang].has_roster and fighter.count("until") >= cycle
    return bool(fighter.text("fate")) and not is_read_early


def _ask(resolution: Resolution, report: Report, offer: Offer) -> str:
    among = offer.claimants(side.gang for side in report.sides)
    if offer.kind == BOUNTY:
        label = f"{offer.name}: who claims it?"
        options = {NOBODY: "Nobody"} | {gang: resolution[gang].name for gang in among}
    else:
        label = f"Did {resolution[offer.gang].name} complete their mission, “{offer.name}”?"
        options = {NOBODY: "No", offer.gang: "Yes"}
    ask, hint = Asker(resolution, report.answers), describe(resolution.rules, offer)
    return ask.choice(CLAIM + offer.key, label, options, hint=hint, minor=True)


def _doubts(
    resolution: Resolution, report: Report, offer: Offer, gang: str, is_gone: bool
) -> list[str]:
    """The terms are the arbitrator's own, so a claim that looks wrong is flagged and stands."""
    claims = f"{offer.name} is claimed by {resolution[gang].name}"
    if offer.kind == MISSION:
        return []
    if is_gone:
        return [f"{claims}, but that fighter was already gone."]
    if offer.on_fighter:
        out = [a.answer for a in resolution.asked if a.question.key == f"out.{offer.gang}"]
        is_unhurt = offer.fighter and out and offer.fighter not in keys_in(out[0])
        return [f"{claims}, but that fighter was not taken out."] if is_unhurt else []
    results = {side.gang: side.result for side in report.sides}
    is_beaten = (results[gang], results[offer.gang]) == ("win", "loss")
    return [] if is_beaten else [f"{claims}, who did not beat them."]


def as_today(then: World, now: World, battle: str) -> World:
    """For correcting a battle: what others have claimed or withdrawn since is not its to claim."""
    holdings = {key: held for key, held in then.holdings.items() if held.kind != OFFER}
    for offer in in_play(now):
        reopened = replace(offer, claimed_by="", battle="") if offer.battle == battle else offer
        holdings[offer.key] = reopened.holding
    return World(then.gangs, holdings)


def as_paid(report: Report, today: Iterable[Offer]) -> Report:
    """Without its claims to what is open today, since the ledger has paid it none of those."""
    unpaid = {CLAIM + offer.key for offer in today if not offer.claimed_by}
    return replace(report, answers={k: v for k, v in report.answers.items() if k not in unpaid})
