"""Lasting Injuries, Recovery and the Doc."""

from collections.abc import Callable
from dataclasses import dataclass

from rules import errands
from rules.books import Books
from rules.errands import Errand, Verb
from rules.necromunda import allowances, fates, fighters
from rules.necromunda.careers import Injury, Treatment
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.questions import NOBODY, Question
from rules.reports import Order, SideReport
from rules.state import tally
from rules.tables import look_up


@dataclass(frozen=True)
class Blow:
    """How a fighter came to roll."""

    cause: str
    gear_safe: bool = True
    claimant: str = ""
    """A gang that collects `bounty` per cent of their value if they die."""
    bounty: int = 0


def earn_xp(books: Books, fighter: Fighter, amount: int | None, reason: str) -> None:
    if amount and not (fighter.perk("no_experience") or fighter.gang in books.unrewarded):
        books.count(fighter.key, "xp", amount, reason)


def lay_up(books: Books, key: str, reason: str, how: str = "hurt") -> None:
    books.set(key, "recovery", how, reason)


def roll_injury(
    books: Books,
    key: str,
    blow: Blow,
    reroll: Callable[[Fighter, Injury], Injury | None] = lambda fighter, injury: injury,
    automatic: Injury | None = None,
) -> Injury | None:
    """An `automatic` injury takes the place of the roll."""
    fighter = fighters.fighter(books, key)
    if fighter.fate or fighter.perk("no_injuries"):
        return None
    if books.modifier(fighter.gang, "lethal")[0]:
        _stake_claim(books, fighter, blow)
        fates.kill(books, key, f"killed: {blow.cause}", blow.gear_safe)
        return None
    if automatic:
        suffer(books, fighter, automatic, blow)
        return automatic
    roll = books.roll(fighter.gang, f"injury.{key}", "D66", f"Lasting Injury of {fighter.name}")
    if roll is None:
        return None
    if injury := reroll(fighter, look_up(rules_of(books).careers.injuries, roll)):
        suffer(books, fighter, injury, blow)
    return injury


def suffer(books: Books, fighter: Fighter, injury: Injury, blow: Blow) -> None:
    key, gang = fighter.key, fighter.gang
    if injury.outcome == "none":
        books.count(key, "knocks", 1, f"{injury.name}, with no lasting harm")
    elif injury.outcome == "recovery":
        if injury.lowers and not _bionics_save(books, fighter, injury):
            _maim(books, fighters.fighter(books, key), injury)
        elif not injury.lowers:
            books.count(key, "knocks", 1, injury.name)
        if injury.teaches:
            lesson = books.roll(gang, f"lesson.{key}", "D3", f"Experience for {fighter.name}")
            earn_xp(books, fighter, lesson, injury.name)
        if not fighters.fighter(books, key).fate:
            lay_up(books, key, "into Recovery")
    else:
        _stake_claim(books, fighter, blow)
        if injury.outcome == "death":
            fates.kill(books, key, f"{injury.name}: {blow.cause}", blow.gear_safe)
        else:
            books.set(key, "gear_safe", int(blow.gear_safe))
            books.set(key, "critical", max(1, books.cycle), f"{injury.name}, and needs the Doc")


def _stake_claim(books: Books, fighter: Fighter, blow: Blow) -> None:
    if blow.claimant and not fighter.state.text("claimant"):
        books.set(fighter.key, "claimant", blow.claimant)
        books.set(fighter.key, "bounty", blow.bounty)
        books.tie(fighter.gang, blow.claimant, 1)


def _bionics_save(books: Books, fighter: Fighter, injury: Injury) -> bool:
    rules, gang = rules_of(books), fighter.gang
    for item in fighter.gear:
        bionic = rules.item[item.slug]
        if injury.slug not in bionic.damaged_by:
            continue
        needed = bionic.perks.get("bionic_save")
        if needed is None:
            continue
        hit = books.roll(gang, f"bionic.{fighter.key}", "D6", f"{item.name} hit, on {needed}+")
        if hit is None or hit < needed:
            return False
        if books.roll(gang, f"wreck.{fighter.key}", "D6", f"{item.name} wrecked, on a 1") == 1:
            books.remove(item, f"wrecked by the {injury.name} of {fighter.name}")
            return False
        books.count(fighter.key, "knocks", 1, f"{injury.name}, stopped by the {item.name}")
        return True
    return False


def _maim(books: Books, fighter: Fighter, injury: Injury) -> None:
    lowered = [stat for stat in injury.lowers if fighter.can_lower(stat)]
    names = [rules_of(books).careers.characteristics[stat].name for stat in lowered]
    harm = f"{' and '.join(names)} 1 worse" if names else "can get no worse"
    books.count(fighter.key, tally("injury", injury.slug), 1, f"{injury.name} ({harm})")
    for stat in lowered:
        books.count(fighter.key, tally("lowered", stat), 1)
    if lowered and fighter.perk("leaves_if_maimed"):
        fates.part(books, fighters.fighter(books, fighter.key), "left", "left for a safer trade")


def recover(books: Books, fighter: Fighter, needed: int = 0, why: str = "out of Recovery") -> None:
    """Clear Recovery, on a D6 of `needed` if that is given. Spore sickness takes a further 4."""
    gang, key = fighter.gang, fighter.key
    hurdles = [needed] * bool(needed) + [4] * (fighter.state.text("recovery") == "sick")
    for target in hurdles:
        roll = books.roll(gang, f"recover.{key}", "D6", f"{fighter.name} recovers, on {target}+")
        if roll is None or roll < target:
            if roll:
                books.note(gang, f"{fighter.name} stays in Recovery.")
            return
    books.set(key, "recovery", None, why)


def slopper_roll(books: Books, gang: str) -> int:
    """What a recovering fighter needs before this battle, or 0 if there is no roll to make."""
    if books[gang][tally("fed", fighters.battles_fought(books, gang))]:
        return 0
    own = min(
        (f.perk("slopper") for f in fighters.available(books, gang) if f.perk("slopper")), default=0
    )
    feast = books.modifier(gang, "feast")[0]
    return own - feast if own else 6 * bool(feast)


def feed(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    needed = errand.need(slopper_roll(books, gang), "There is no Slopper's roll to make.")
    books.adjust(gang, tally("fed", fighters.battles_fought(books, gang)), 1, "")
    for fighter in fighters.roster(books, gang):
        if fighter.status(books.cycle) == "recovery":
            recover(books, fighter, needed, "fed back to health")


def escorts(books: Books, gang: str) -> list[Fighter]:
    """Rogue Docs first, since they cost nothing."""
    able = [
        (f, "escort" if f.perk("free_escort") else "action")
        for f in fighters.available(books, gang)
    ]
    ready = [f for f, name in able if allowances.left(books, f.key, name)]
    return sorted(ready, key=lambda each: not each.perk("free_escort"))


def escort(errand: Errand) -> None:
    books, gang, ask = errand.books, errand.gang, errand.ask
    patient = fighters.subject(errand)
    errand.need(patient["critical"], f"{patient.name} does not need the Doc.")
    among = escorts(books, gang)
    likely = among[0].key if among else NOBODY
    label = f"Who takes {patient.name} to the Doc?"
    guide = ask.one("escort", label, among, "Nobody: let them die", likely=likely)
    if guide is None:
        fates.kill(books, patient.key, "died untreated", bool(patient["gear_safe"]))
        return
    free = bool(guide.perk("free_escort"))
    allowances.use(books, guide.key, "escort" if free else "action")
    spurned = tally("chirurgeon", books.cycle)
    stranger = books.modifier(gang, "chirurgeon")[0] and not books[gang][spurned]
    if stranger and ask.flag("stranger", "Go to the Wandering Chirurgeon, for free?"):
        _experiment(errand, patient, spurned)
    elif free or _pay_the_doc(errand, patient, guide):
        _treat(errand, patient, free)


def _pay_the_doc(errand: Errand, patient: Fighter, guide: Fighter) -> bool:
    books, gang = errand.books, errand.gang
    dice, purse = gang_list(books, gang).doc_fee, books[gang]["credits"]
    hint = f"The fee is {dice.replace('x', '×')}. If it is more than this, the fighter dies."
    limit = min(purse, errand.ask.number("limit", "Pay at most", purse, hint=hint))
    haggle = guide.perk("doc_fee_reroll") and errand.ask.number(
        "haggle", "Reroll a fee above", limit
    )
    discount, cause = books.modifier(gang, "doc_discount")
    fee = max(0, errand.roll("fee", dice, "The Doc's fee") - discount)
    if guide.perk("doc_fee_reroll") and fee > haggle:
        fee = max(0, errand.roll("fee", dice, "The Doc's fee, rerolled") - discount)
    if fee > limit:
        fates.kill(books, patient.key, f"died, with the Doc's fee of {fee} unpaid", True)
        return False
    errand.pay(fee, "the Doc" + (f", with {cause}" if discount else ""))
    return True


def _treat(errand: Errand, patient: Fighter, makeshift: bool) -> None:
    table = rules_of(errand.books).careers.doc
    result = look_up(table, errand.roll("doc", "D6", f"The treatment of {patient.name}"))
    if makeshift and result.outcome == "recovery" and not result.injury:
        # A Rogue Doc can only stabilise.
        result = next((row for row in table if row.injury), result)
    _apply(errand, patient, result, "the Doc")


def _experiment(errand: Errand, patient: Fighter, spurned: str) -> None:
    books, roll = errand.books, errand.roll("chirurgeon", "D6", "The Wandering Chirurgeon")
    result = look_up(rules_of(books).careers.chirurgeon, roll)
    if result.outcome == "vanished":
        books.adjust(errand.gang, spurned, 1, "")
    _apply(errand, patient, result, "the Wandering Chirurgeon")


def _apply(errand: Errand, patient: Fighter, result: Treatment, healer: str) -> None:
    books, key = errand.books, patient.key
    if result.outcome == "death":
        fates.kill(books, key, f"died at the hands of {healer} ({result.name})", True)
        return
    if result.outcome == "vanished":
        fates.part(books, patient, "left", f"vanished with {healer}")
        return
    injury = None
    if result.injury:
        roll = errand.roll("scar", result.injury, f"{result.name}, with an injury")
        injury = look_up(rules_of(books).careers.injuries, roll)
    fates.end_crisis(books, patient)
    if result.outcome == "boosted":
        books.set(key, "recovery", None)
        books.set(
            key, "boosted", 1, "healed, with +1 Strength, Toughness and Wounds for one battle"
        )
    elif injury and injury.outcome == "recovery":
        suffer(books, fighters.fighter(books, key), injury, Blow(f"treated by {healer}"))
    else:
        books.count(key, "knocks", 1, f"treated by {healer} ({result.name})")
        lay_up(books, key, "into Recovery")


def settle_critical(books: Books, side: SideReport) -> None:
    """Treat those left critical by an earlier battle, before this one gives actions or credits."""
    gang = side.gang
    # A late report may be of a Cycle before the injury.
    patients = [f for f in fighters.roster(books, gang) if 0 < f["critical"] <= max(1, books.cycle)]
    for patient in patients:
        key, goes = f"doc.{patient.key}", False
        if escorts(books, gang):
            label = f"{patient.name} was left critical. Did they see the Doc before this battle?"
            hint = "The fee comes from the credits held before this battle. If not, they died."
            question = Question(key, label, "flag", 1, hint=hint, gang=gang)
            # A stored roll fixes the choice: nobody takes back a dear fee.
            is_rolled = any(books.tray.peek(gang, f"{key}.{roll}") for roll in ("fee", "doc"))
            goes = bool(books.ask(question, side.aftermath, 1 if is_rolled else None))
        answers = {} if goes else {"escort": NOBODY}
        order = Order(key, gang, "escort", patient.key, answers, books.cycle, tuple(books.events))
        visit = errands.carry_out(books, order, {"escort": Verb("", escort)}, fates.succeed)
        books.write(*visit.effects)
        books.unrolled += visit.unrolled
        books.problems += visit.problems
