import csv
import io
from datetime import datetime

from openpyxl import load_workbook

from campaigns.queries.calendar import today
from campaigns.services import founding
from tests.support.club import browser

TRICKS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "Rats;=1+1", "＝1+1"]


def fetch(club, name):
    answer = browser(club.a.player).get(f"/campaigns/{club.pk}/downloads/{name}")
    assert answer["Content-Disposition"] == f'attachment; filename="test-war-{name}"'
    return answer.content


def table(club, sheet):
    header, *rows = load_workbook(io.BytesIO(fetch(club, f"{sheet}.xlsx"))).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def text_table(club, sheet):
    content = fetch(club, f"{sheet}.csv")
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def has(row, **cells):
    return {name: row[name] for name in cells} == cells


def test_standings_and_battles_keep_numbers_and_dates(club):
    club.play(club.b, club.a, bottled=True, writings={"story": "Zoë won,\n“easily”"})
    club.report(club.a, club.c, "draw")
    first, *_ = table(club, "standings")
    assert has(first, Rank=1, Gang="Bone Dogs", House="Goliath", Player="Bone Dogs player", Wins=1)
    won, lost, drawn, _ = table(club, "battles")
    day = datetime.combine(today(club.campaign), datetime.min.time())
    assert has(won, Battle=1, Date=day, Result="Won", Against="Ash Rats", Status="Approved")
    assert (lost["Bottled out"], lost["Rating before"], drawn["Status"]) == (
        "Yes",
        900,
        "Submitted",
    )
    assert has(text_table(club, "battles")[0], Date=f"{day:%Y-%m-%d}", Story="Zoë won, “easily”")


def test_rosters_list_fighters_and_the_stash(club):
    gang = club.muster("Deep Moles", "orlock", "leader")
    club.order(gang, "buy", item="autogun")
    leader, stash = table(club, "rosters")
    assert has(leader, Gang="Deep Moles", Cost=120, XP=0, WS="3+", W=3, Status="Active")
    assert has(stash, Name="Stash", Cost=15, Equipment="Autogun")


def test_no_cell_can_run_as_a_formula(club):
    for name in TRICKS:
        founding.found_gang(club.arbitrator, name, "orlock", mine=False)
    page = load_workbook(io.BytesIO(fetch(club, "standings.xlsx"))).active
    assert {cell.data_type for cell in page["B"]} == {"s"}
    assert {cell.value for cell in page["B"]} >= set(TRICKS)
    rows = text_table(club, "standings")
    defused = {"'=1+1", "'+SUM(A1)", "'-2+3", "'@cmd", "Rats;'=1+1", "'＝1+1"}
    assert {row["Gang"] for row in rows} == {"Ash Rats", "Bone Dogs", "Cold Eels", *defused}
    assert {row["Credits"] for row in rows} == {"0", "100"}
