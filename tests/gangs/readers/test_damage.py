"""Files past a limit, and damaged ones. Only a refusal or clean text may come of them."""

import dataclasses
import json
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gangs import readers
from gangs.readers import limits
from gangs.readers.fields import fields
from rules.errors import Invalid
from tests.support.club_files import (
    CLASSIC,
    TERMS,
    ganger,
    munda,
    munda_gang,
    refused,
    rewritten,
    stated,
    unzipped,
    workbook,
    yaktribe,
    zipped,
)
from tests.support.paths import ROOT

KINDS = ["roster", "gangs", "prices"]
BOOK = workbook([["Name", "Cost", "XP"], ["Meg", 35, "=1+1"], ["Tick", 40, 2]])
PARTS = unzipped(BOOK)
MUNDA = munda(
    [munda_gang("a", territories=[{"id": "t", "name": "Slag"}], resources=[{"quantity": 1}])],
    available_territories=[{"id": "t", "name": "Slag", "gang_id": "a"}],
    battle_logs=[{"participants": [{"gang_id": "a"}], "winners": [{"id": "a"}]}],
)
FILES = {
    "yaktribe": yaktribe(),
    "classic": CLASSIC.encode(),
    "munda": MUNDA,
    "csv": b'Dogs (Orlock)\nName,Cost,WS,Gear\nMeg,"1,000",3+,2x Axe\nTick,35,,\nTotal,9,,',
    "markdown": b"| Item | Cost | Rarity |\n|--|--|--|\n| Axe | 25% | R9 |\n| Maul | 5 | C |",
    "aligned": b"Gang   Rating  W D L\nDogs   1000    1 0 2\nCats           0 0 1",
    "xlsx": BOOK,
}
AWKWARD = [
    *(b"\0", b'"', b"\n", b"\r", b",", b"\t", b"|", b"  ", b":", b"<", b"[", b"\xff", b"\x1b"),
    *(b"\\ud800", b"&#0;", b"&#xD800;", b"_xD800_", b"1e999999", b"9" * 30, b"-", "²٣".encode()),
]
edits = st.lists(
    st.tuples(
        st.integers(0, 9999), st.integers(0, 6), st.sampled_from(AWKWARD) | st.binary(max_size=4)
    ),
    min_size=1,
    max_size=4,
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "0"]), inner)
    ),
    max_leaves=3,
)


def damaged(data, edits):
    for place, length, new in edits:
        at = place % (len(data) + 1)
        data = data[:at] + new + data[at + length :]
    return data


def texts(value):
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        return "".join(map(texts, value))
    return value if isinstance(value, str) else ""


def survives(data):
    outcomes = []
    with suppress(Invalid):
        outcomes.append(readers.read(data, "a\0.csv"))
    for kind in [None, *KINDS] if outcomes and isinstance(outcomes[0], readers.Sheet) else [None]:
        try:
            outcomes.append(stated(data, kind))
        except Invalid as refusal:
            outcomes.append([refusal.message, refusal.field])
    categories = {unicodedata.category(c) for c in texts(outcomes).replace("\n", "")}
    return categories.isdisjoint({"Cc", "Cs"})


@pytest.mark.parametrize("kind", FILES)
@given(edits=edits)
def test_damaged_bytes(kind, edits):
    assert survives(damaged(FILES[kind], edits))


@settings(max_examples=40)
@given(st.sampled_from([name for name in sorted(PARTS) if "docProps" not in name]), edits)
def test_damage_inside_a_workbook(name, edits):
    assert survives(zipped(PARTS | {name: damaged(PARTS[name], edits)}))


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@pytest.mark.parametrize("kind", ["yaktribe", "munda"])
@given(place=st.integers(0, 999), value=anything)
def test_any_value_anywhere_in_an_export(kind, place, value):
    found = list(slots(tree := json.loads(FILES[kind])))
    node, key = found[place % len(found)]
    node[key] = value
    assert survives(json.dumps(tree).encode())


cells = st.sampled_from(["", "Axe", "Maul", "Total", "35", "1,000", "2.5", "R9", "Rare", "-", "?"])


@given(st.lists(st.lists(cells, min_size=1, max_size=4), max_size=8))
def test_every_row_is_in_the_result_or_a_warning(rows):
    lines = ["Item,Cost,Rarity", "Lasgun,15,C", *map(",".join, rows)]
    sheet = readers.read("\n".join(lines).encode())
    mapping = readers.guess(sheet, fields("prices", TERMS))
    statement = readers.interpret(sheet, "prices", mapping, TERMS)
    warnings = "\n".join(statement.warnings)
    listed = [int(n) for n in re.findall(r"Line (\d+).* (?:left out|heading of a)", warnings)]
    filled = [n for n, line in enumerate(lines, 1) if line.strip(",")]
    assert sorted([1, *listed, *(price.line for price in statement.prices)]) == filled


def price_list(rows):
    return "Item,Cost\n" + "".join(f"Axe {n},5\n" for n in range(rows))


PAST = {
    "10,000,000 bytes": lambda: BOOK + bytes(10_000_000),
    "1,000,000 bytes of text": lambda: b"a" * 1_000_001,
    "20,000,000 bytes when unpacked": lambda: zipped(PARTS | {"x.xml": bytes(20_000_000)}),
    "1,000 files": lambda: zipped(PARTS | {str(n): "" for n in range(1000)}),
    "50 worksheets": lambda: workbook([], lambda p: [p.parent.create_sheet() for _ in range(50)]),
    "60,000 XML elements": lambda: "<gang>" + "<a/>" * 60_000,
    "60,000 XML elements, which is the limit. If": lambda: rewritten(
        BOOK, b"<sheetData>", b"<sheetData>" + b"<row/>" * 60_000
    ),
    "5,000 elements of formatting": lambda: zipped(PARTS | {"xl/styles.xml": "<xf/>" * 5001}),
    "500 gangs": lambda: "Gang,Rating\n" + "Dogs,5\n" * 501,
    "50,000 values": lambda: yaktribe(stash=[0] * 50_000),
    "30 levels": lambda: "[" * 31 + "]" * 31,
    "30 levels of": lambda: "[" * 40_000,
    "30 levels of nesting": lambda: "<gang>" + "<a>" * 30 + "</a>" * 30 + "</gang>",
    "20,000 lines": lambda: price_list(1) + "\n" * 20_000,
    "20,000 lines,": lambda: rewritten(BOOK, b'<row r="3"', b'<row r="99999999999"'),
    "2,000 rows": lambda: price_list(2001),
    "100 columns": lambda: price_list(1) + "a," * 101,
    "100 columns,": lambda: rewritten(BOOK, b'r="C3"', b'r="XFD3"'),
    "10,000 characters": lambda: price_list(1) + "a" * 10_001,
    "10,000 characters,": lambda: workbook([["Item", "Cost"], ["a" * 10_001, 5]]),
    "10,000 characters, which": lambda: yaktribe(gang_notes="a" * 10_001),
    "200 fighters": lambda: yaktribe(*map(ganger, range(201))),
    "500 entries": lambda: yaktribe(stash=[{"name": "Axe", "qty": "501"}]),
}


@pytest.mark.parametrize("limit", PAST)
def test_a_file_past_a_limit_is_refused(limit):
    assert f"more than {limit}" in refused(PAST[limit]())


def test_a_table_at_the_limit_is_read():
    assert len(stated(price_list(2000)).prices) == 2000


def test_each_limit_is_documented():
    page = (ROOT / "docs" / "players" / "files.md").read_text(encoding="utf-8")
    figures = [
        getattr(value, "most", value)
        for key, value in vars(limits).items()
        if key.isupper() and not isinstance(value, str)
    ]
    assert [figure for figure in figures if f"| {figure:,} |" not in page] == []
