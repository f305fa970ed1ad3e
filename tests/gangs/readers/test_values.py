import pytest

from gangs.readers import values


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (1000, ["1,000", "1.000", "1 000", "1'000", "1,000.00", "1.000,00", "1E+03", "１０００"]),
        (35, ["35 credits", "35cr", "35.0", "35,00", "¢35", "'35", "+35", "035", "35 Pts."]),
        (4, ["4+", "4 +", '4"', "4”", "4''", "4 in"]),
        (1_000_000, ["1.000.000"]),
    ],
)
def test_numbers_as_people_spell_them(number, spellings):
    assert [values.number(text) for text in spellings] == [number] * len(spellings)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("12.5", "not a whole number"),
        ("1,23", "not a whole number"),
        ("0.500", "not a whole number"),
        ("1,000,5", "not a number"),
        ("35 40", "not a number"),
        ("10-20", "not a number"),
        ("10+D6", "not a number"),
        ("2026-03-04", "a date"),
        ("4/3/26", "a date"),
        ("-5", "below zero"),
        ("1000001", "more than 1,000,000"),
        ("9" * 5000, "more than 1,000,000"),
        ("#REF!", "formula's error"),
        ("=A1+A2", "no saved result"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_a_whole_number_says_why(text, reason):
    with pytest.raises(values.Unreadable, match=reason):
        values.number(text)


def test_a_debt_is_below_zero():
    assert values.balance("−1,200") == -1200


def test_rarities():
    spellings = ["Rare (9)", "rare 9", "R9", "R(9)", "9", "9+", "9.0", "I9", "Illegal (9)"]
    assert {values.rarity(text) for text in spellings} == {9}
    assert {values.rarity(text) for text in ["Common", "c", "0"]} == {0}


def test_lists():
    found = values.things("2x Knife; Shotgun (solid, scatter), Frag x2\nAxe, none")
    assert found == ["Knife", "Knife", "Shotgun (solid, scatter)", "Frag", "Frag", "Axe"]


def test_nothing_unseen_stays_in_text():
    assert (
        values.clean("\ufeff \x1b[32mZoe\u0308\0\ud800\x1b[0m\xa0 V\u200b\r\nx\x7f") == "Zoë V\nx"
    )
