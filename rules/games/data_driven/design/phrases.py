"""The formulas that a campaign's own records make possible, each with its words."""

from rules.data.tables import on_offer
from rules.games.data_driven.clauses import Allegiance, Counter, Phase, Question
from rules.games.data_driven.names import spelt


def offers(
    kind: str,
    counters: tuple[Counter, ...],
    questions: tuple[Question, ...],
    phases: tuple[Phase, ...],
    allegiances: tuple[Allegiance, ...],
) -> dict[str, str]:
    """A name that starts with a digit cannot be read by a formula, so it is not offered."""
    figures = {spelt(c.slug): c.name for c in on_offer(counters) if c.slug[0].isalpha()}
    asked = {spelt(q.slug): q for q in on_offer(questions) if q.slug[0].isalpha()}
    found: dict[str, str] = {}
    if kind == "scores":
        found = figures
    elif kind == "multiples":
        found = {key: f"Once for each point of {name}" for key, name in figures.items()}
        for key, question in asked.items():
            if question.kind == "number":
                found[key] = f"Once for each counted in “{question.name}”"
            else:
                found[key] = f"Once for a yes to “{question.name}”"
    elif kind == "circumstances":
        for key, question in asked.items():
            yes, no = ("yes", "no") if question.kind == "flag" else ("1 or more", "0")
            found[key] = f"When “{question.name}” is {yes}"
            found[f"not {key}"] = f"When “{question.name}” is {no}"
        for phase in (phase for phase in phases if phase.cycles):
            found[f"phase == '{phase.slug}'"] = f"When the phase is {phase.name}"
            found[f"phase != '{phase.slug}'"] = f"When the phase is not {phase.name}"
        for side in on_offer(allegiances):
            found[f"allegiance == '{side.slug}'"] = f"When the gang is {side.name}"
            found[f"ascendant == '{side.slug}'"] = f"When {side.name} is ascendant"
    return found
