"""The facts that formulas can read at each moment, and the check that they read no others."""

from collections.abc import Collection, Set

from rules.data import formulas
from rules.errors import Invalid

TEXTS = frozenset({"phase", "allegiance", "gang_type", "ascendant", "stake", "region"})
ALWAYS = frozenset(
    {"phase", "allegiance", "gang_type", "ascendant", "cycle", "battles", "longest_chain"}
    | {"battles_this_cycle", "ruined_territories"}
)
"""Besides these, there is each counter, and `holds.SLUG` for each territory."""
MEETING = frozenset({"attacker", "defender", "stake", "region", "first_meeting"})
RESULT = MEETING | {"won", "lost", "drew", "territory_won", "territory_lost"}
DECLINING = frozenset({"issued", "received"})
OPENING = frozenset({"new_phase"})
BOON = frozenset({"ruined"})
ANSWER = "answer"
RESERVED = ALWAYS | RESULT | DECLINING | OPENING | BOON | {ANSWER}


def spelt(slug: str) -> str:
    """A slug as a formula writes it."""
    return slug.replace("-", "_")


def check(
    owner: str, formula: str, known: Set[str], territories: Collection[str], number: bool = False
) -> None:
    """Where the facts include `attacker`, the gang has a foe, whose facts are `foe.NAME`."""
    try:
        for name in sorted(formulas.names(formula)):
            who, _, fact = name.rpartition(".")
            if who == "holds":
                is_known = fact in territories
            else:
                is_known = fact in known and (not who or (who == "foe" and "attacker" in known))
            if not is_known:
                advice = " Choose another, or change when it comes." if fact in RESERVED else ""
                raise Invalid(
                    f"“{formula}” reads “{name}”, which is not known at that moment.{advice}"
                )
        if formulas.gives_text(formula, TEXTS) and number:
            raise Invalid(f"“{formula}” is not a number.")
    except Invalid as refusal:
        raise ValueError(f"{owner}: {refusal.message}") from None
