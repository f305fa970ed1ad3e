import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.data import formulas
from rules.data.tables import Row, check_table
from rules.dice import parse
from rules.errors import Invalid


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [
        ("D6", (4,), 4),
        ("d3 x 5", (3,), 15),
        ("2D6x10", (2, 5), 70),
        ("2D6-7", (1, 1), -5),
        ("D3+1", (2,), 3),
        ("D66", (1, 6), 16),
        ("3D6×20", (1, 2, 3), 120),
        ("12", (), 12),
    ],
)
def test_totals(notation, faces, total):
    assert parse(notation).total(faces) == total


@pytest.mark.parametrize("notation", ["", "D", "0D6", "D1", "2D66", "101D6", "D6x", "six", "D٦"])
def test_nonsense_is_refused(notation):
    with pytest.raises(Invalid):
        parse(notation)


@given(st.text("0123456789dDx+- ×²", max_size=12))
def test_whatever_parses_prints_as_itself(text):
    try:
        dice = parse(text)
    except Invalid:
        return
    assert parse(str(dice)) == dice


@pytest.mark.parametrize("typed", ["35", "3 5", "3,5", " 3 + 5 ", "3.5"])
def test_table_dice_are_read_however_they_are_typed(typed):
    assert parse("2D6x10").read(typed) == (3, 5)


@pytest.mark.parametrize("typed", ["8", "80", "3 7", "1 2 3", "a b", "³5"])
def test_a_total_is_not_taken_for_faces(typed):
    with pytest.raises(Invalid, match="2 numbers, each from 1 to 6"):
        parse("2D6x10").read(typed)


@pytest.mark.parametrize(
    ("rolls", "fault"), [(["1-2", "4-6"], "no row for a roll of 3"), (["1-3", "3+"], "both cover")]
)
def test_a_table_with_a_gap_or_an_overlap_is_refused(rolls, fault):
    with pytest.raises(ValueError, match=fault):
        check_table("Test", "D6", [Row(roll=roll, name=roll) for roll in rolls])


def test_formulas_do_sums_and_logic():
    facts = {"won": 1, "caskets": 3, "foe.bottled": 0}.__getitem__
    assert formulas.evaluate("4 - caskets if won and not foe.bottled else 0", facts) == 1


@pytest.mark.parametrize("formula", ["open('x')", "2 ** 9", "a.b.c", "[1]", "1 +", "'a' * 3"])
def test_formulas_are_not_code(formula):
    with pytest.raises(Invalid):
        formulas.names(formula)
