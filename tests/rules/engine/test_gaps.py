import pytest
from pydantic import ValidationError

from rules.data.schema import Ruleset
from rules.engine import gaps
from rules.engine.asking import Asker
from tests.support.benches.resolving import RULES, run, world

EMPTY = {
    "slug": "wounds",
    "name": "Wounds",
    "dice": "D6",
    "asks": ["name", "amount", "change"],
    "outcomes": {"well": "Nothing", "dead": "Dead"},
}
ROWS = [
    {"roll": "1-3", "name": "Winded"},
    {"roll": "4-5", "name": "Mugged", "loss": "D6x5", "changes": {"m": -1}},
    {"roll": "6", "name": "Shot", "outcome": "dead"},
]


def consult(rows=(), answers=None, faces=(), shift=0):
    gap = gaps.Gap(**EMPTY, rows=rows)

    def step(resolution):
        ask = Asker(resolution, answers or {}, "a")
        return gaps.consult(ask, gap, "w", "Wound", shift, {"m": "Move"})

    return run(step, world(), faces)


def test_an_empty_table_is_asked_for_and_a_gain_is_flagged():
    given = {"outcome": "dead", "name": "Shot", "amount": 20, "changed": "m", "by": -1}
    resolution, found = consult(answers={f"w.{key}": value for key, value in given.items()})
    assert found == gaps.TableResult("Shot", "dead", 20, {"m": -1}, is_stated=True)
    assert resolution.flags == ["Entered by hand. Wound: Amount +20"]


def test_a_filled_table_is_rolled_and_asks_nothing():
    resolution, found = consult(ROWS, faces=[4, 3])
    assert found == gaps.TableResult("Mugged", "", -15, {"m": -1})
    assert not resolution.asked


@pytest.mark.parametrize(
    ("face", "shift", "name"), [(6, 1, "Shot"), (1, -1, "Winded"), (5, 1, "Shot")]
)
def test_a_shifted_roll_stays_on_the_table(face, shift, name):
    assert consult(ROWS, faces=[face], shift=shift)[1].name == name


def test_a_table_is_empty_or_whole_and_gives_only_known_outcomes():
    with pytest.raises(ValidationError, match="no row for a roll of 6"):
        gaps.Gap(**EMPTY, rows=ROWS[:2])
    with pytest.raises(ValidationError, match="one of: Nothing; Dead"):
        gaps.Gap(**EMPTY, rows=[{"roll": "1-6", "name": "Odd", "outcome": "lost"}])


def test_only_empty_tables_are_missing():
    class WithGaps(gaps.RulesetWithGaps):
        known_modifiers = RULES.known_modifiers

    data = {name: getattr(RULES, name) for name in Ruleset.model_fields}
    rules = WithGaps(**data, gaps=[EMPTY, EMPTY | {"slug": "full", "rows": ROWS}])
    assert [gap.slug for gap in gaps.missing(rules)] == ["wounds"]
    assert gaps.missing(RULES) == []
