"""Tables in text and workbooks, however they were saved."""

import csv
import datetime
from io import StringIO

import pytest

from gangs import readers
from gangs.readers.fields import fields
from rules.errors import Invalid
from rules.imports.statement import StatedFighter, StatedPrice, StatedTerritory
from tests.support.club_files import TERMS, refused, rewritten, stated, workbook

ROWS = [
    ["Name", "Type", "M", "WS", "Gear", "Cost"],
    ["Zoë Vex", "Leader", 5, 3, "Boltgun, Mesh", 1185],
    ["Tick", "Juve", 6, 5, None, 35],
]
FIGHTERS = [
    StatedFighter(
        "Zoë Vex", "Leader", 1185, "", {"m": 5, "ws": 3}, 0, 0, 0, ["Boltgun", "Mesh"], [], []
    ),
    StatedFighter("Tick", "Juve", 35, "", {"m": 6, "ws": 5}, 0, 0, 0, [], [], []),
]


def separated(rows, separator=",", **options):
    csv.writer(text := StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def fighters(data):
    return stated(data, "roster").gangs[0].fighters


def format_everything(page):
    for row in page["A1:Z300"]:
        for cell in row:
            cell.number_format = "0.000"
    page["XFD1048576"].number_format = "0.0"


SAME = {
    **{f"separator {mark!r}": separated(ROWS, mark) for mark in ",;\t|:"},
    "byte-order mark": separated(ROWS).encode("utf-8-sig"),
    "quoted": separated(ROWS, quoting=csv.QUOTE_ALL),
    "old Mac": separated(ROWS, lineterminator="\r"),
    "declared": "sep=;\r\n" + separated(ROWS, ";"),
    "margins": separated([[], [None] * 8, *([None, *row, None] for row in ROWS), [], []]),
    "title": separated([["Exported from our sheet"], [], *ROWS], ";"),
    "spellings": """FIGHTER_NAME; role ;Movement;Weapon Skill;Weapon 1;Weapon 2;Cost (credits)
Zoë  Vex ;Leader;5";3+;Boltgun;Mesh;1.185
Tick;Juve;6,0;5+;-;;35 credits""",
    "markdown": """| Name | Type | M | WS | Gear | Cost |
|:--|---|---|---|---|--:|
| **Zoë Vex** | Leader | 5" | 3+ | Boltgun<br>Mesh | 1,185 |
| Tick | Juve | 6" | 5+ | | 35 |""",
    "aligned": """
Name     Type    M WS  Gear            Cost
-------  ------  - --  -------------  -----
Zoë Vex  Leader  5 3+  Boltgun, Mesh  1 185
Tick     Juve    6 5+                    35""",
    "typed tabs": "Name\t\tType\tM\tWS\tGear\t\tCost\n"
    "Zoë Vex\tLeader\t5\t3\tBoltgun, Mesh\t1185\nTick\t\tJuve\t6\t5\t-\t\t\t35",
    "a row for each weapon": separated([ROWS[0], [*ROWS[1][:4], "Boltgun", 1185]])
    + separated([[None] * 4 + ["Mesh"], ROWS[2]]),
    "two-row header": workbook(
        [["Name", "Type", "Profile", None, "Gear", "Cost"], [None, None, "M", "WS"], *ROWS[1:]]
    ),
    "xlsx": workbook(ROWS),
    "xlsx with margins": workbook([[], *([None, *row] for row in ROWS)]),
    "xlsx formatted throughout": workbook(ROWS, format_everything),
    "xlsx of the wrong stated size": rewritten(workbook(ROWS), b'ref="A1:F3"', b'ref="A1:B2"'),
    "xlsx with a formula": rewritten(
        workbook(ROWS), b"<v>35</v>", b"<f>70/2</f><v>35.000000000000007</v>"
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_what_a_clean_file_does(form):
    statement = stated(SAME[form])
    (gang,) = statement.gangs
    assert (gang.name, gang.house, gang.figures) == ("", "", {})
    assert gang.fighters == FIGHTERS
    assert statement.warnings == []


def test_a_sheet_keeps_line_numbers():
    sheet = readers.read(b'Dogs\n\nName,,Cost,\n"Two\nlines",,5,x\n\nTick,,35\n')
    assert sheet.header == ["Name", "Cost", "Column D"]
    assert [(row.line, row.cells) for row in sheet.rows] == [
        (4, ["Two\nlines", "5", "x"]),
        (7, ["Tick", "35", ""]),
    ]


@pytest.mark.parametrize(
    ("text", "header"),
    [("Meg;35\nTick;40", ["Column A", "Column B"]), ("Nom;Coût\nMeg;35\nTick;40", ["Nom", "Coût"])],
)
def test_unknown_columns_are_chosen_by_hand(text, header):
    sheet = readers.read(text.encode())
    assert sheet.header == header
    assert "Choose the column that holds Name" in refused(text, "roster")
    (gang,) = readers.interpret(sheet, "roster", ["name", "cost"], TERMS).gangs
    assert [(f.name, f.cost) for f in gang.fighters] == [("Meg", 35), ("Tick", 40)]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (["name", "cost"], "has 3 columns, but 2 were chosen"),
        (["name", "cost", "cost"], "Only one column can be Cost, not “Cost” and “XP”"),
        (["name", "cost", "rarity"], "“rarity” is not a column"),
        (["cost", "name", ""], "No row could be read.*Name “Meg” is not a number"),
    ],
)
def test_a_wrong_choice_of_columns_is_refused(mapping, message):
    with pytest.raises(Invalid, match=message):
        readers.interpret(readers.read(b"Name,Cost,XP\nMeg,35,1"), "roster", mapping, TERMS)


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Name,Type,Cost", "roster"),
        ("Nom,Genre,Prix", "roster"),
        ("Gang,Name,Cost,XP", "roster"),
        ("Name,Category,Cost,WS,BS", "roster"),
        ("Name,Rating", "gangs"),
        ("Name,House,Credits,W,D,L", "gangs"),
        ("Item,Cost", "prices"),
        ("Name,Category,Cost,Notes", "prices"),
        ("Name,Type,Cost,Rarity,Notes", "prices"),
    ],
)
def test_the_kind_is_guessed(header, kind):
    sheet = readers.read(f"{header}\nMeg{',5' * header.count(',')}".encode())
    assert readers.guess_kind(sheet, TERMS) == kind


@pytest.mark.parametrize("kind", ["roster", "gangs", "prices"])
def test_a_template_reads_back(kind):
    rows = readers.template(kind, TERMS)
    sheet = readers.read(separated(rows).encode())
    known = fields(kind, TERMS)
    assert readers.guess_kind(sheet, TERMS) == kind
    assert [known[field].label for field in readers.guess(sheet, known)] == rows[0]
    statement = stated(workbook(rows))
    found = statement.prices or statement.gangs[0].fighters or statement.gangs
    assert [thing.name for thing in found] == [rows[1][0], rows[2][0]]
    assert statement.warnings == []


@pytest.mark.parametrize(
    "title",
    [
        "Sump Dogs (Orlock) roster\nCredits: 15",
        "Gang:,Sump Dogs,,House:,Orlock\nCredits,15",
        "Gang,House,Credits\nSump Dogs,Orlock,15",
    ],
)
def test_a_title_can_name_the_gang(title):
    statement = stated(f"{title}\n\n{separated(ROWS)}")
    (gang,) = statement.gangs
    assert (gang.name, gang.house, gang.figures) == ("Sump Dogs", "Orlock", {"credits": 15})
    assert (gang.fighters, statement.warnings) == (FIGHTERS, [])


def test_a_gang_column_divides_a_roster():
    text = "Gang,Fighter,Cost\nDogs,Meg,35\n,Tick,35\n"
    assert stated(text).gangs[0].name == "Dogs"
    found = {g.name: [f.name for f in g.fighters] for g in stated(text + "Cats,Sal,35").gangs}
    assert found == {"Dogs": ["Meg", "Tick"], "Cats": ["Sal"]}
    houses = "House,Fighter,Cost\nOrlock,Meg,35\nEscher,Sal,35"
    assert "“Orlock” on line 2 and “Escher” on line 3" in refused(houses, "roster")


def test_a_total_is_no_fighter_and_is_kept_if_it_differs():
    right, wrong = (stated(f"{separated(ROWS)}Total,,,,,{total}") for total in (1220, 1250))
    assert right.gangs == stated(separated(ROWS)).gangs
    assert right.warnings == ["Line 4 is a total, and is left out."]
    assert wrong.gangs[0].figures == {"rating": 1250}
    assert "rating of 1,250, but the fighters add up to 1,220" in wrong.warnings[0]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("Sal,1,185,4,", "Line 3 is left out: “1,185” could be one number or two"),
        ("Sal, the Rat,85,4,x", "Line 3 is left out: “Sal” has 5 cells under 4 headings"),
        ("Sal,about 85", "Line 3 (Sal) is left out: Cost “about 85” is not a number"),
        ("Sal,,4", "Line 3 (Sal) is left out: it has no cost"),
        (",85,4", "Line 3 (85) is left out: it has no name"),
        ("#REF!,85", "is a formula's error"),
        ("Name,Cost,XP,Notes", "Line 3 repeats the header"),
        ('"Sal,85,4,\nBo,85,4",85', "look for a stray quotation mark"),
    ],
)
def test_a_row_that_is_left_out_is_listed(line, warning):
    statement = stated(f"Name,Cost,XP,Notes\nMeg,35,0,\n{line}\nTick,40,1,")
    assert [fighter.name for fighter in statement.gangs[0].fighters] == ["Meg", "Tick"]
    (given,) = statement.warnings
    assert warning in given


def test_a_bad_value_does_not_cost_its_row():
    statement = stated("Name,Cost,XP,Cost\nMeg,35,lots,40")
    assert statement.gangs[0].fighters[0].cost == 35
    assert statement.warnings == [
        "Two columns are headed “Cost”. Only the first is read.",
        "Line 2 (Meg): XP “lots” is not a number, so that value is left out.",
    ]


def test_words_under_no_heading_are_not_guessed_at():
    statement = stated("Name    XP    Cost\nMeg     1     35\nTick        7")
    assert "Line 3 is left out: the cells of “Tick” do not line up" in statement.warnings[0]


def test_quotation_marks():
    found = fighters('Name,Cost\n"Mad" Meg,35\n"Vex, Zoë" ,40\n\'=Sum,45')
    assert [fighter.name for fighter in found] == ['"Mad" Meg', "Vex, Zoë", "=Sum"]
    assert "Line 2 opens a quotation mark" in refused('Name,Cost\n"Mad Meg,35\nTick,40')


@pytest.mark.parametrize(
    ("costs", "expected"),
    [("1.000 985", [1000, 985]), ("1.000 2.000", [1000, 2000]), ("35.000 0.000", [35, 0])],
)
def test_a_column_shows_what_its_points_mean(costs, expected):
    text = "Name;Cost\nMeg;{}\nTick;{}".format(*costs.split())
    assert [fighter.cost for fighter in fighters(text)] == expected


def test_three_decimals_or_thousands_is_not_guessed():
    message = refused("Name;Cost\nMeg;35.000\nTick;120.000")
    assert "Line 2: Cost “35.000” could be 35 or 35000" in message


def test_a_list_of_gangs():
    statement = stated(
        "#,Gang,Name,House,Rating,Credits,W,Meat,Territories\n"
        '1,Total Carnage,Ada,Goliath,"1,150",-5,2,3,Slag; Vents\n'
        "2,total carnage,Ben,Escher,900,0,0,0,\n"
        ",Ask Ada for the key\n"
    )
    (gang,) = statement.gangs
    assert (gang.name, gang.player, gang.house) == ("Total Carnage", "Ada", "Goliath")
    assert gang.figures == {"rating": 1150, "credits": -5, "wins": 2, "meat": 3}
    assert (gang.territories, gang.fighters) == ([*map(StatedTerritory, ["Slag", "Vents"])], None)
    assert statement.warnings == [
        "Line 3 (total carnage) is left out: line 2 has the same gang.",
        "Line 4 (Ask Ada for the key) is left out: it has nothing but a name.",
    ]


def test_each_row_of_a_price_list_is_accounted_for():
    statement = stated(
        "Category,Name,Rarity,Rarity Rating,Cost\n"
        "Grenades,Frag,Common,C,30\n"
        "Traps,Frag,Illegal,I8,20\n"
        "Traps,frag,Rare,R8,25\n"
        "Finery,Gilding,Rare,R10,25% of weapon\n"
        "Finery,Furs,Rare,Rare,50\n"
        "Finery,Rings,Rare,R11,D6x10\n"
    )
    assert statement.prices == [
        StatedPrice(2, "Frag", 30, 0, 0, "Grenades"),
        StatedPrice(3, "Frag", 20, 0, 8, "Traps"),
        StatedPrice(5, "Gilding", 0, 25, 10, "Finery"),
    ]
    assert statement.warnings == [
        "The column “Rarity” is not read.",
        "Illegal items are read as Rare, with the same number: line 3.",
        "Line 4 (frag) is left out: line 3 has the same item.",
        "Line 6 (Furs) is left out: Rarity Rating “Rare” does not say how rare: "
        "write it as Rare (9).",
        "Line 7 (Rings) is left out: Cost “D6x10” is not a number.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Item,Cost\nPistols,\nStub gun,5\nLaspistol,10\nArmour,\nMesh,15",
        "Section,Item,Cost\nPistols,Stub gun,5\n,Laspistol,10\nArmour,Mesh,15",
    ],
)
def test_a_section_runs_down_to_the_next(text):
    assert [price.section for price in stated(text).prices] == ["Pistols", "Pistols", "Armour"]


def test_a_workbooks_numbers_are_not_mistaken():
    def as_percentage(page):
        page["B2"].number_format = "0%"

    rows = [["Gilding", 0.25], ["Dust", 1.234], ["Axe", datetime.date(2026, 3, 4)], ["Maul", "=B2"]]
    statement = stated(workbook([["Item", "Cost"], *rows], as_percentage))
    assert statement.prices == [StatedPrice(2, "Gilding", percent=25)]
    reasons = ["not a whole number", "is a date", "“=B2” is a formula with no saved result"]
    for reason, warning in zip(reasons, statement.warnings, strict=True):
        assert reason in warning


def test_the_worksheet_with_the_table_is_read():
    def add_pages(page):
        page.parent.create_sheet("Read me", 0).append(["Fill in the next tab"])
        hidden = page.parent.create_sheet("Old", 0)
        hidden.sheet_state = "hidden"
        hidden.append([*ROWS[0], "XP"])
        hidden.append(["Ghost", "Juve", 1, 1, "", 1, 1])

    statement = stated(workbook(ROWS, add_pages))
    assert statement.gangs[0].fighters == FIGHTERS
    assert "Only the worksheet “Sheet” is read, and not “Read me”." in statement.warnings[0]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    rows = [["Item", "Rarity", "Cost"], ["Axe", "R8", 10], ["Maul", None, 15], ["Club", None, 5]]
    prices = stated(workbook(rows, lambda page: page.merge_cells("B2:B3"))).prices
    assert [price.rarity for price in prices] == [8, 8, None]


def test_a_fighter_merged_down_their_weapons_is_one_fighter():
    rows = [["Name", "Cost", "Weapon"], ["Meg", 35, "Axe"], [None, None, "Maul"]]
    data = workbook(rows, lambda page: [page.merge_cells(cells) for cells in ("A2:A3", "B2:B3")])
    assert [fighter.gear for fighter in fighters(data)] == [["Axe", "Maul"]]
