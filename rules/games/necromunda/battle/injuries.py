"""Lasting Injuries, Recovery and the Doc."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.data.tables import look_up
from rules.dice import parse
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext, OrderType, carry_out
from rules.engine.questions import NOBODY, Question
from rules.engine.reports import Order, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.battle import allowances
from rules.games.necromunda.careers import Injury, Treatment
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of


@dataclass(frozen=True)
class InjuryCause:
    """Why a fighter rolls for a Lasting Injury, and what follows if they die."""

    cause: str
    gear_safe: bool = True
    claimant: str = ""
    """A gang that collects `bounty` per cent of their value if they die."""
    bounty: int = 0


def earn_xp(resolution: Resolution, fighter: Fighter, amount: int | None, reason: str) -> None:
    if amount and not (fighter.perk("no_experience") or fighter.gang in resolution.unrewarded):
        resolution.count(fighter.key, "xp", amount, reason)


def send_to_recovery(resolution: Resolution, key: str, reason: str, how: str = "hurt") -> None:
    resolution.set(key, "recovery", how, reason)


def roll_injury(
    resolution: Resolution,
    key: str,
    source: InjuryCause,
    reroll: Callable[[Fighter, Injury], Injury | None] = lambda fighter, injury: injury,
    automatic: Injury | None = None,
) -> Injury | None:
    """An `automatic` injury takes the place of the roll."""
    fighter = fighters.fighter(resolution, key)
    if fighter.fate or fighter.perk("no_injuries"):
        return None
    if resolution.modifier(fighter.gang, "lethal")[0]:
        _stake_claim(resolution, fighter, source)
        fates.kill(resolution, key, f"killed: {source.cause}", source.gear_safe)
        return None
    if automatic:
        suffer(resolution, fighter, automatic, source)
        return automatic
    roll = resolution.roll(
        fighter.gang, f"injury.{key}", "D66", f"Lasting Injury of {fighter.name}"
    )
    if roll is None:
        return None
    if injury := reroll(fighter, look_up(rules_of(resolution).careers.injuries, roll)):
        suffer(resolution, fighter, injury, source)
    return injury


def suffer(resolution: Resolution, fighter: Fighter, injury: Injury, source: InjuryCause) -> None:
    key, gang = fighter.key, fighter.gang
    if injury.outcome == "none":
        resolution.count(key, "knocks", 1, f"{injury.name}, with no lasting harm")
    elif injury.outcome == "recovery":
        if injury.lowers and not _bionics_save(resolution, fighter, injury):
            _maim(resolution, fighters.fighter(resolution, key), injury)
        elif not injury.lowers:
            resolution.count(key, "knocks", 1, injury.name)
        if injury.teaches:
            lesson = resolution.roll(gang, f"lesson.{key}", "D3", f"Experience for {fighter.name}")
            earn_xp(resolution, fighter, lesson, injury.name)
        if not fighters.fighter(resolution, key).fate:
            send_to_recovery(resolution, key, "into Recovery")
    else:
        _stake_claim(resolution, fighter, source)
        if injury.outcome == "death":
            fates.kill(resolution, key, f"{injury.name}: {source.cause}", source.gear_safe)
        else:
            resolution.set(key, "gear_safe", int(source.gear_safe))
            resolution.set(
                key, "critical", max(1, resolution.cycle), f"{injury.name}, and needs the Doc"
            )


def _stake_claim(resolution: Resolution, fighter: Fighter, source: InjuryCause) -> None:
    if source.claimant and not fighter.state.text("claimant"):
        resolution.set(fighter.key, "claimant", source.claimant)
        resolution.set(fighter.key, "bounty", source.bounty)
        resolution.tie(fighter.gang, source.claimant, 1)


def _bionics_save(resolution: Resolution, fighter: Fighter, injury: Injury) -> bool:
    rules, gang = rules_of(resolution), fighter.gang
    for item in fighter.gear:
        bionic = rules.item[item.slug]
        needed = bionic.perks.get("bionic_save")
        if needed is None or injury.slug not in bionic.damaged_by:
            continue
        hit = resolution.roll(gang, f"bionic.{fighter.key}", "D6", f"{item.name} hit, on {needed}+")
        if hit is None or hit < needed:
            return False
        if resolution.roll(gang, f"wreck.{fighter.key}", "D6", f"{item.name} wrecked, on a 1") == 1:
            resolution.remove(item, f"wrecked by the {injury.name} of {fighter.name}")
            return False
        resolution.count(fighter.key, "knocks", 1, f"{injury.name}, stopped by the {item.name}")
        return True
    return False


def _maim(resolution: Resolution, fighter: Fighter, injury: Injury) -> None:
    lowered = [stat for stat in injury.lowers if fighter.can_lower(stat)]
    names = [rules_of(resolution).careers.characteristics[stat].name for stat in lowered]
    harm = f"{' and '.join(names)} 1 worse" if names else "can get no worse"
    resolution.count(fighter.key, tally("injury", injury.slug), 1, f"{injury.name} ({harm})")
    for stat in lowered:
        resolution.count(fighter.key, tally("lowered", stat), 1)
    if lowered and fighter.perk("leaves_if_maimed"):
        fates.remove_fighter(
            resolution, fighters.fighter(resolution, fighter.key), "left", "left for a safer trade"
        )


def recover(
    resolution: Resolution, fighter: Fighter, needed: int = 0, why: str = "out of Recovery"
) -> None:
    """Clear Recovery, on a D6 of `needed` if that is given. Spore sickness takes a further 4."""
    gang, key = fighter.gang, fighter.key
    sickness = 4 if fighter.state.text("recovery") == "sick" else 0
    for target in filter(None, (needed, sickness)):
        roll = resolution.roll(
            gang, f"recover.{key}", "D6", f"{fighter.name} recovers, on {target}+"
        )
        if roll is None or roll < target:
            if roll:
                resolution.note(gang, f"{fighter.name} stays in Recovery.")
            return
    resolution.set(key, "recovery", None, why)


def slopper_roll(resolution: Resolution, gang: str) -> int:
    """What a recovering fighter needs before this battle, or 0 if there is no roll to make."""
    if resolution[gang][tally("fed", resolution[gang].battles)]:
        return 0
    own = min(
        (f.perk("slopper") for f in fighters.available(resolution, gang) if f.perk("slopper")),
        default=0,
    )
    feast = resolution.modifier(gang, "feast")[0]
    if own:
        return own - feast
    return 6 if feast else 0


def feed(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    needed = context.need(slopper_roll(resolution, gang), "There is no Slopper's roll to make.")
    resolution.adjust(gang, tally("fed", resolution[gang].battles), 1, "")
    for fighter in fighters.roster(resolution, gang):
        if fighter.status(resolution.cycle) == "recovery":
            recover(resolution, fighter, needed, "fed back to health")


def escorts(resolution: Resolution, gang: str) -> list[Fighter]:
    """Rogue Docs first, since they cost nothing."""
    able = [
        (f, "escort" if f.perk("free_escort") else "action")
        for f in fighters.available(resolution, gang)
    ]
    ready = [f for f, name in able if allowances.left(resolution, f.key, name)]
    return sorted(ready, key=lambda each: not each.perk("free_escort"))


def patients(resolution: Resolution, gang: str) -> list[Fighter]:
    return [each for each in fighters.roster(resolution, gang) if each["critical"]]


def _escort_actions(resolution: Resolution, gang: str) -> int:
    return sum(
        allowances.left(resolution, each.key, "escort" if each.perk("free_escort") else "action")
        for each in escorts(resolution, gang)
    )


def spare_actions(resolution: Resolution, gang: str) -> int | None:
    """How many post-battle actions the Doc's patients can do without. None if there are none."""
    waiting = len(patients(resolution, gang))
    return max(0, _escort_actions(resolution, gang) - waiting) if waiting else None


def need_the_doc(resolution: Resolution, gang: str) -> str:
    names = " and ".join(each.name for each in patients(resolution, gang))
    return f"{names} will die without the Doc."


def neglect(before: Resolution, after: Resolution, gang: str) -> str:
    """A warning, if an order spends the actions or the credits that a patient needs."""
    waiting = len(patients(after, gang))
    if not (waiting and waiting == len(patients(before, gang)) and escorts(before, gang)):
        return ""
    if _escort_actions(after, gang) < min(waiting, _escort_actions(before, gang)):
        return f"{need_the_doc(after, gang)} This uses an action that is needed to take them."
    paid_for = waiting - sum(allowances.left(after, f.key, "escort") for f in escorts(after, gang))
    most, left = (
        paid_for * max(parse(gang_list(after, gang).doc_fee).results()),
        after[gang]["credits"],
    )
    if left < min(most, before[gang]["credits"]):
        return f"{need_the_doc(after, gang)} It may cost {most}, and this leaves {left} credits."
    return ""


def escort(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    patient = fighters.subject(context)
    context.need(patient["critical"], f"{patient.name} does not need the Doc.")
    among = escorts(resolution, gang)
    default = among[0].key if among else NOBODY
    label = f"Who takes {patient.name} to the Doc?"
    hint = "" if among else "No Leader or Champion has a post-battle action left."
    guide = ask.one("escort", label, among, "Nobody: let them die", default=default, hint=hint)
    if guide is None:
        fates.kill(resolution, patient.key, "died untreated", bool(patient["gear_safe"]))
        return
    free = bool(guide.perk("free_escort"))
    allowances.use(resolution, guide.key, "escort" if free else "action")
    spurned = tally("chirurgeon", resolution.cycle)
    stranger = resolution.modifier(gang, "chirurgeon")[0] and not resolution[gang][spurned]
    if stranger and ask.flag("stranger", "Go to the Wandering Chirurgeon, for free?"):
        _experiment(context, patient, spurned)
    elif free or _pay_the_doc(context, patient, guide):
        _treat(context, patient, free)


def _pay_the_doc(context: OrderContext, patient: Fighter, guide: Fighter) -> bool:
    resolution, gang = context.resolution, context.gang
    dice, purse = gang_list(resolution, gang).doc_fee, max(0, resolution[gang]["credits"])
    hint = f"The fee is {dice.replace('x', '×')}. If it is more than this, the fighter dies."
    # The limit is what the gang could pay on the day. If a correction later takes those credits,
    # the order stops working, and nobody dies of it.
    is_rolled = resolution.dice_source.peek(gang, f"{resolution.dice_prefix}fee")
    most = Question.most if is_rolled else purse
    limit = context.ask.number("limit", "Pay at most", purse, most=most, forgiving=True, hint=hint)
    haggle = guide.perk("doc_fee_reroll") and context.ask.number(
        "haggle", "Reroll a fee above", limit
    )
    discount, cause = resolution.modifier(gang, "doc_discount")
    fee = max(0, context.roll("fee", dice, "The Doc's fee") - discount)
    if guide.perk("doc_fee_reroll") and fee > haggle:
        fee = max(0, context.roll("fee", dice, "The Doc's fee, rerolled") - discount)
    if fee > limit:
        fates.kill(resolution, patient.key, f"died, with the Doc's fee of {fee} unpaid", True)
        return False
    context.pay(fee, "the Doc" + (f", with {cause}" if discount else ""))
    return True


def _treat(context: OrderContext, patient: Fighter, makeshift: bool) -> None:
    table = rules_of(context.resolution).careers.doc
    result = look_up(table, context.roll("doc", "D6", f"The treatment of {patient.name}"))
    if makeshift and result.outcome == "recovery" and not result.injury:
        # A Rogue Doc can only stabilise.
        result = next((row for row in table if row.injury), result)
    _apply(context, patient, result, "the Doc")


def _experiment(context: OrderContext, patient: Fighter, spurned: str) -> None:
    resolution = context.resolution
    roll = context.roll("chirurgeon", "D6", "The Wandering Chirurgeon")
    result = look_up(rules_of(resolution).careers.chirurgeon, roll)
    if result.outcome == "vanished":
        resolution.adjust(context.gang, spurned, 1, "")
    _apply(context, patient, result, "the Wandering Chirurgeon")


def _apply(context: OrderContext, patient: Fighter, result: Treatment, healer: str) -> None:
    resolution, key = context.resolution, patient.key
    if result.outcome == "death":
        fates.kill(resolution, key, f"died at the hands of {healer} ({result.name})", True)
        return
    if result.outcome == "vanished":
        fates.remove_fighter(resolution, patient, "left", f"vanished with {healer}")
        return
    injury = None
    if result.injury:
        roll = context.roll("scar", result.injury, f"{result.name}, with an injury")
        injury = look_up(rules_of(resolution).careers.injuries, roll)
    fates.clear_critical(resolution, patient)
    if result.outcome == "boosted":
        resolution.set(key, "recovery", None)
        resolution.set(
            key, "boosted", 1, "healed, with +1 Strength, Toughness and Wounds for one battle"
        )
    elif injury and injury.outcome == "recovery":
        suffer(
            resolution,
            fighters.fighter(resolution, key),
            injury,
            InjuryCause(f"treated by {healer}"),
        )
    else:
        resolution.count(key, "knocks", 1, f"treated by {healer} ({result.name})")
        send_to_recovery(resolution, key, "into Recovery")


def settle_critical(resolution: Resolution, side: SideReport) -> None:
    """Treat those left critical by an earlier battle, before this one gives actions or credits."""
    gang = side.gang
    # A late report may be of a Cycle before the injury.
    due = [f for f in patients(resolution, gang) if f["critical"] <= max(1, resolution.cycle)]
    for patient in due:
        key, goes = f"doc.{patient.key}", False
        if escorts(resolution, gang):
            label = f"{patient.name} was left critical. Did they see the Doc before this battle?"
            hint = "The fee comes from the credits held before this battle. If not, they died."
            # Once a roll is stored the choice is fixed, so a high fee cannot be dodged.
            is_rolled = any(
                resolution.dice_source.peek(gang, f"{key}.{roll}") for roll in ("fee", "doc")
            )
            goes = Asker(resolution, side.aftermath, gang).flag(
                key, label, True, fixed=1 if is_rolled else None, hint=hint
            )
        answers = {} if goes else {"escort": NOBODY}
        order = Order(
            key, gang, "escort", patient.key, answers, resolution.cycle, tuple(resolution.events)
        )
        visit = carry_out(
            resolution, order, {"escort": OrderType("", escort)}, fates.promote_sole_heir
        )
        resolution.write(*visit.effects)
        resolution.unrolled += visit.unrolled
        resolution.made |= visit.made
        resolution.problems += visit.problems
