"""Arrests, trials, bribes and appeals."""

from rules.engine.asking import Asker
from rules.engine.gaps import consult
from rules.engine.named_fighters import serving
from rules.engine.order_handling import OrderContext
from rules.engine.questions import joined, keys_in
from rules.engine.resolution import Resolution
from rules.engine.rolls import known
from rules.engine.state import FIGHTER, MARK, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.roster import people

DEFEND, FAVOUR = "defend", "favour"
VERDICTS = {"rolled": "As the dice fall", "free": "Released", "jail": "Jailed"}


def owe_favour(resolution: Resolution, gang: str, bonus: int, reason: str) -> None:
    resolution.add(gang, MARK, FAVOUR, f"A favour in court: +{bonus}", reason, bonus=bonus)


def arrest(resolution: Resolution, figure: HoldingState, charge: str) -> None:
    name = entries.lower(rules_of(resolution).charge[charge].name)
    resolution.set(figure.key, "charge", charge, f"arrested for {name}, to be tried next turn")


def is_due(figure: HoldingState) -> bool:
    return bool(figure.text("charge")) and not figure.count("away")


def defence_of(resolution: Resolution, figure: HoldingState) -> HoldingState | None:
    defences = plans.of(resolution, figure.gang or "", DEFEND)
    return next((plan for plan in defences if plan.text("accused") == figure.key), None)


def defend(context: OrderContext) -> None:
    resolution, gang, ask, figure = (
        context.resolution,
        context.gang,
        context.ask,
        context.subject(FIGHTER),
    )
    context.need(is_due(figure), f"{figure.name} is not in court this turn.")
    context.need(not figure.count("appealing"), "Nothing can sway an appeal.")
    plans.withdraw(resolution, [plan for plan in [defence_of(resolution, figure)] if plan])
    price = rules_of(resolution).crime.bribe
    steps = ask.number("steps", f"Points added by a bribe, at ${price} each", most=20)
    promised = {
        key for p in plans.of(resolution, gang, DEFEND) for key in keys_in(p.text("favours"))
    }
    owed = [mark for mark in entries.marks(resolution, gang, FAVOUR) if mark.key not in promised]
    favours = joined(each.key for each in ask.some("favours", "Call in", owed))
    appeal = ask.flag("appeal", "Appeal, if a rival's bribe decides it?", True)
    text, cost, meek = f"Defend {figure.name}", steps * price, int(not appeal)
    plans.give(context, text, cost, accused=figure.key, steps=steps, favours=favours, meek=meek)


def _trial_modifier(resolution: Resolution, gang: str, figure: HoldingState) -> int:
    """A lawyer who worked on the mall's tax is no use in a trial about it."""
    lawyers = [figure, *people.free(resolution, gang)]
    if figure.text("charge") == "tax":
        lawyers = [each for each in lawyers if not each.count("fiddled")]
    bonus = people.best_level(resolution, lawyers, "lawyer")
    if plan := defence_of(resolution, figure):
        bonus += plan.count("steps")
        for favour in entries.marks(resolution, gang, FAVOUR):
            if favour.key in keys_in(plan.text("favours")):
                bonus += favour.count("bonus")
                entries.drop(resolution, favour, "called in")
    return bonus - figure.count("rep") - figure.count("appealed")


def _hold_trial(ask: Asker, gang: str, figure: HoldingState, against: int) -> None:
    resolution, key, is_appeal = ask.resolution, figure.key, figure.count("appealing")
    charge, who = (
        rules_of(resolution).charge[figure.text("charge")],
        f"{figure.name} of {resolution[gang].name}",
    )
    verdict = ask.choice(f"verdict.{key}", f"The verdict on {who}:", VERDICTS, minor=True)
    die = entries.roll(resolution, gang, f"trial.{key}", "D6", f"The trial of {who}")
    honest = die + (-1 if is_appeal else _trial_modifier(resolution, gang, figure))
    would_pass = die > 1 and honest >= charge.needs
    is_freed = would_pass and honest - against >= charge.needs
    plan = defence_of(resolution, figure)
    if not is_appeal:
        resolution.count(key, "rep", 1, "Reputation +1 for standing trial")
    if verdict == "rolled" and would_pass and not is_freed and not (plan and plan.count("meek")):
        turns = entries.roll(
            resolution, gang, f"appeal.{key}", "D6", f"The wait for the appeal of {who}"
        )
        resolution.set(key, "appealing", 1, "convicted by a bribed judge")
        people.keep_away(resolution, figure, turns - 1, "in custody for an appeal")
        return
    resolution.set(key, "charge", None)
    resolution.set(key, "appealing", None)
    if verdict == "free" or (verdict == "rolled" and is_freed):
        resolution.note(gang, f"{figure.name} is cleared of {entries.lower(charge.name)}.")
        resolution.set(key, "appealed", is_appeal or figure.count("appealed"))
    else:
        _sentence(ask, figure, who)


def _sentence(ask: Asker, figure: HoldingState, who: str) -> None:
    resolution, key = ask.resolution, f"sentence.{figure.key}"
    gap = rules_of(resolution).gap["sentence"]
    found = known(consult(ask, gap, key, f"The sentence of {who}", can_lose=False, minor=True))
    if found.amount > 0:
        people.keep_away(resolution, figure, found.amount - 1, "in jail")
    else:
        resolution.set(figure.key, "jailed", 1, "jailed, until the arbitrator says otherwise")
        resolution.flags.append(f"{who} is in jail until you release them.")
    if figure.slug == people.LEADER:
        resolution.set(figure.key, "slug", people.GANGER, "no longer leads the gang")
        resolution.set(figure.key, "mob", None)


def hold_trials(ask: Asker, gang: str) -> None:
    resolution = ask.resolution
    bribes = [
        p for other in entries.players(resolution) for p in plans.of(resolution, other, "bribe")
    ]
    against = sum(plan.count("steps") for plan in bribes if plan.text("whom") == gang)
    for figure in filter(is_due, serving(resolution.world, gang)):
        is_appeal = figure.count("appealing")
        with entries.step():
            _hold_trial(ask, gang, figure, 0 if is_appeal else against)
        against = against if is_appeal else 0


def release(context: OrderContext) -> None:
    resolution, figure = context.resolution, context.subject(FIGHTER)
    context.need(not (figure.text("fate") or people.is_free(figure)), f"{figure.name} is not held.")
    context.give_reason()
    for field in (*people.HELD, "appealing"):
        resolution.set(figure.key, field, None, "released by the arbitrator")
