"""The figures that a summary gang works out on its own roster and simply states."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from rules.data.schema import Ruleset
from rules.engine.effects import Adjust, Effect
from rules.engine.order_handling import OrderContext
from rules.engine.questions import Answer, Question
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import LINKED, STASHED

TAKEDOWNS = Question("takedowns", "Enemies taken out of action", "number", most=200)
AS_REPORTED = "as reported"
CASH = ("spent", "gained", "note")
FIGURES = (*CASH, "rating", STASHED)
Caution = Callable[[Resolution, str], str]
"""What to tell a gang that spends just now."""


def _questions(rules: Ruleset) -> list[Question]:
    money = rules.money
    asked = [
        Question("spent", f"{money.capitalize()} spent", "number", hint="Hiring, gear, care."),
        Question("note", "What on?", "text"),
        Question("gained", f"Other {money} gained", "number", hint="Such as sales and ransoms."),
        Question("rating", "Gang rating now", "number", least=1, hint="Leave empty if unchanged."),
    ]
    if STASHED in rules.counter:
        label = "Worth of the gear in the stash now"
        asked.append(Question(STASHED, label, "number", hint="It counts as Wealth."))
    return asked


def _ask(
    resolution: Resolution, gang: str, question: Question, answers: Mapping[str, object]
) -> Answer:
    return resolution.ask(replace(question, gang=gang, can_wait=True), answers)


def count_takedowns(
    resolution: Resolution,
    gang: str,
    answers: Mapping[str, object],
    label: str = TAKEDOWNS.label,
    counted: int = 0,
) -> None:
    """Those already `counted` are part of the answer."""
    reported = int(_ask(resolution, gang, replace(TAKEDOWNS, label=label), answers) or 0)
    resolution.adjust(gang, "takedowns", max(0, reported - counted), AS_REPORTED)


def stated_takedowns(effects: Iterable[Effect], names: Mapping[str, str]) -> list[str]:
    """A sentence for each gang that gave its own tally, which no list of casualties shows."""
    counted = [e for e in effects if isinstance(e, Adjust) and e.counter == TAKEDOWNS.key]
    stating = {each.gang for each in counted if each.reason == AS_REPORTED}
    totals = {g: sum(e.amount for e in counted if e.gang == g) for g in names if g in stating}
    return [
        f"By their own count, {names[gang]} took out {n} {'enemy' if n == 1 else 'enemies'}."
        for gang, n in totals.items()
    ]


def ask_and_record(
    resolution: Resolution,
    gang: str,
    answers: Mapping[str, object],
    only: Collection[str] | None = None,
    caution: Caution | None = None,
) -> str:
    """Return what it was for, to end a reason with."""
    if resolution[gang][LINKED]:
        return ""
    questions = [each for each in _questions(resolution.rules) if only is None or each.key in only]
    money = resolution.rules.money
    stated = {question.key: _ask(resolution, gang, question, answers) for question in questions}
    name, note = resolution[gang].name, f": {stated['note']}" if stated.get("note") else ""
    if gained := int(stated.get("gained") or 0):
        resolution.adjust(gang, "credits", gained, f"entered by hand{note}")
        resolution.flags.append(f"Entered by hand. {name} gain {gained:,} {money}{note}")
    spent, purse = int(stated.get("spent") or 0), resolution[gang]["credits"]
    if spent and caution and (warning := caution(resolution, gang)):
        resolution.note(gang, warning)
    if spent <= max(0, purse):
        resolution.adjust(gang, "credits", -spent, f"spent{note}")
    elif not resolution.needed:
        message = f"{name} cannot spend {spent:,} {money}: they have {purse:,}."
        resolution.problems.append(Problem(message, "spent", gang))
    else:
        resolution.warnings.append(
            f"{name} have {purse:,} {money} so far. "
            f"They can spend {spent:,} only if the dice make up the rest."
        )
    if rating := int(stated.get("rating") or 0):
        resolution.set_counter(gang, "rating", rating, "as stated by the player")
    if (stashed := stated.get(STASHED)) is not None:
        resolution.set_counter(gang, STASHED, int(stashed), "as stated by the player")
    return note


def _spend_house_counters(context: OrderContext, note: str) -> None:
    resolution, gang, answers = context.resolution, context.gang, context.order.answers
    for counter in resolution.rules.house_counters:
        key, held = f"spent-{counter.slug}", resolution[gang][counter.slug]
        spare = None if counter.floor is None else max(0, held - counter.floor)
        if (spare == 0 or (counter.hidden and not held)) and not answers.get(key):
            continue
        question = Question(key, f"{counter.name} spent", "number", hint=f"The gang has {held:,}.")
        spent = int(_ask(resolution, gang, question, answers) or 0)
        if spare is not None and spent > spare:
            name = resolution[gang].name
            message = f"{name} cannot spend {spent:,} {counter.name}: they can spare {spare:,}."
            resolution.problems.append(Problem(message, key, gang))
        else:
            resolution.adjust(gang, counter.slug, -spent, f"spent{note}")


def update(context: OrderContext, caution: Caution | None = None) -> None:
    only = CASH if context.resolution[context.gang].has_roster else None
    note = ask_and_record(context.resolution, context.gang, context.order.answers, only, caution)
    _spend_house_counters(context, note)
