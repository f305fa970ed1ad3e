import csv
import json
import re
from datetime import date
from html import unescape
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from battles.moving_in import entering, places, results
from battles.moving_in.names import GangNames
from battles.moving_in.tables import Table, standing_of
from battles.services import correcting, voiding
from campaigns.permissions import Viewer
from campaigns.queries.map_history import map_state
from campaigns.queries.trends import head_to_head
from campaigns.services import founding, maps
from campaigns.transfer.importing import import_campaign
from gangs import readers
from gangs.readers.cells import entries
from gangs.readers.guessing import guess
from rules.errors import Conflict, Invalid
from tests.support.club import Club, api, browser, person
from tests.support.transfer import encoded, export
from tests.support.under_way import GANGS, RESULTS, TERRITORIES, map_picture

pytestmark = pytest.mark.django_db

TABLES = {"gangs": GANGS, "territories": TERRITORIES, "results": RESULTS}
NAMES = GangNames(
    [("Dogs", "Ada", "Orlock"), ("Slag & Sons", "Ben", "Goliath"), ("The Quiet", "Cy", "Orlock")]
)


def new_club(format="campaign-2026", houses=()):
    return Club(format=format, houses=houses, start=False)


def stated(club, cycle, pool=(), **tables):
    read = [Table(club.campaign, k, readers.read(t.encode()), ()) for k, t in tables.items()]
    return standing_of(club.campaign, cycle, read, pool)


def moved_in(cycle=5, format="campaign-2026", has_opened=False):
    club = new_club(format)
    standing = stated(club, cycle, **TABLES)
    standing.has_opened = has_opened
    entering.move_in(club.arbitrator, standing)
    return club


def figures(club, name, *counters):
    state = club.campaign.gangs.get(name=name).state
    return [state[counter] for counter in counters]


def rows(text, known, warnings):
    sheet = readers.read(text.encode())
    return entries(sheet, known, guess(sheet, known), warnings)


def battles(text):
    warnings, cycles = [], ["Cycle 1", "Cycle 2", "Downtime"]
    table = rows(text, results.FIELDS, warnings)
    return results.read(table, NAMES, cycles, date(2026, 12, 20), warnings), warnings


def test_skipped_cycles_and_past_results_pay_nothing_and_the_next_close_pays_once():
    club = moved_in()
    assert club.campaign.cycle == 5
    assert figures(club, "Sump Dogs", "rating", "credits", "reputation") == [1240, 60, 5]
    # Three wins are stated and two of them are listed.
    assert figures(club, "Sump Dogs", "wins", "losses") == [3, 0]
    assert figures(club, "The Quiet", "draws") == [1]
    assert figures(club, "Glass Widows", "reputation") == [4]
    dogs, widows = (club.campaign.gangs.get(name=n).pk for n in ("Sump Dogs", "Glass Widows"))
    assert head_to_head(club.campaign)[dogs, widows] == {"win": 1}
    assert [b.cycle.number for b in club.campaign.battles.order_by("order")] == [1, 1, 2, 2, 3]
    unclaimed = [str(p) for p in map_state(club.campaign).places.values() if not p.holder]
    assert sorted(unclaimed) == ["Deep Cut (Mine Workings)", "Lucky's (Gambling Den)"]
    club.adjust(club.campaign.gangs.get(pk=dogs), reputation=-2)
    club.next_cycle()
    assert figures(club, "Sump Dogs", "credits") == [60 + 70]
    assert club.faults() == []


@pytest.mark.parametrize(("cycle", "credits"), [(1, 200), (5, 0)])
def test_only_a_gang_that_has_yet_to_play_is_given_its_founding_change(cycle, credits):
    club = new_club()
    gangs = "Gang,House,Rating,Credits,Wealth\nDogs,Orlock,800,,\nCats,Escher,900,,920\n"
    entering.move_in(club.arbitrator, stated(club, cycle, gangs=gangs))
    assert figures(club, "Dogs", "credits") == [credits]
    assert figures(club, "Cats", "credits") == [20]


@pytest.mark.parametrize(("has_opened", "is_paid"), [(False, True), (True, False)])
def test_a_downtime_that_has_opened_at_the_club_is_not_paid_again(has_opened, is_paid):
    club = moved_in(4, has_opened=has_opened)
    paid = [
        line.effect.amount
        for batch in club.campaign.batches.filter(kind="opening")
        for line in batch.lines
        if hasattr(line.effect, "amount")
    ]
    assert paid.count(250) == (8 if is_paid else 0)


@pytest.mark.parametrize("format", ["dominion-2023", "custom", "turf-war", "dominion"])
def test_other_formats_move_in(format):
    club = moved_in(3, format, has_opened=True)
    assert figures(club, "Sump Dogs", "rating", "credits", "wins") == [1240, 60, 3]
    assert club.campaign.holdings.filter(kind="territory", gang=None, in_play=True).count() == 2
    host = browser(club.host)
    for page in ("", "map/", "map/?cycle=1", "battles/", "charts/", "newsletter/next/", "log/"):
        assert host.get(f"/campaigns/{club.pk}/{page}").status_code == 200
    assert "pays nothing" in host.get(club.campaign.battles.first().get_absolute_url()).text
    club.next_cycle()
    assert club.faults() == []


def test_a_past_result_can_be_voided_and_never_corrected_into_one_that_pays():
    club = moved_in()
    battle = club.campaign.battles.get(order=1)
    again = club.report_input(*battle.gangs, "draw", scenario=battle.scenario)
    with pytest.raises(Conflict, match="pays nothing"):
        correcting.correct_battle(club.arbitrator, battle, again, "It was a draw")
    voiding.void_battle(club.arbitrator, battle, "Never played")
    assert figures(club, "Sump Dogs", "wins", "credits") == [2, 60]


def test_gangs_that_players_founded_here_take_their_rows_and_a_chosen_pool():
    club = new_club(houses=("orlock", "goliath"))
    held = f"Territory,Owner\nGeneratorium,{club.a}\nTunnels,{club.b}\n"
    told = f"Gang,Rating,Rep\n{club.a.name.upper()},1300,4\n"
    standing = stated(club, 2, ["Old Ruins", "Old Ruins"], gangs=told, territories=held)
    entering.move_in(club.arbitrator, standing)
    assert figures(club, club.a.name, "rating", "reputation") == [1300, 4]
    assert figures(club, club.b.name, "rating", "credits") == [900, 100]
    in_play = club.campaign.holdings.filter(kind="territory", in_play=True)
    assert sorted(in_play.values_list("slug", flat=True)) == [
        *("generatorium", "old-ruins", "old-ruins", "settlement", "settlement", "tunnels")
    ]


def test_a_gang_shows_its_players_name_until_it_is_claimed():
    club = moved_in()
    choir = club.campaign.gangs.get(name="Rust Choir")
    assert club.campaign.rules.house[choir.house].name == "Sump Pirates"
    assert "Zoë" in browser(club.host).get(choir.get_absolute_url()).text
    founding.claim_gang(Viewer(club.campaign, person("Zed")), choir.claim_code)
    assert "Zoë" not in browser(club.host).get(choir.get_absolute_url()).text


def sent_again(page, **changes):
    hidden = re.findall(r'type="hidden" name="([\w-]+)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in hidden} | {"cycle": 5, "save": ""} | changes


def test_the_page_saves_only_what_it_has_shown_and_only_once():
    club = new_club()
    host, address = browser(club.host), f"/campaigns/{club.pk}/move-in/"
    page = host.post(address, {"cycle": 5} | {f"{k}-text": t for k, t in TABLES.items()})
    assert "it does not say who won" in page.text
    assert "Toll Bridge" in page.text
    assert "will deal" not in page.text
    changed = host.post(address, sent_again(page, **{"pool-old-ruins": 1}))
    assert "Check the preview of your changes" in changed.text
    assert not club.campaign.gangs.exists()
    assert "sump-pirates" not in club.campaign.rules.house
    for _ in range(2):
        assert host.post(address, sent_again(page)).status_code == 302
    assert (club.campaign.gangs.count(), club.campaign.battles.count()) == (8, 5)


def test_one_workbook_gives_all_three_tables():
    book, file = Workbook(), BytesIO()
    for title, text, between in zip(
        ("Gangs", "Map", "Games"), TABLES.values(), ",\t;", strict=True
    ):
        sheet = book.create_sheet(title)
        for row in csv.reader(text.splitlines(), delimiter=between):
            sheet.append(row)
    book.save(file)
    club = new_club()
    files = {f"{kind}-file": SimpleUploadedFile("club.xlsx", file.getvalue()) for kind in TABLES}
    page = browser(club.host).post(f"/campaigns/{club.pk}/move-in/", {"cycle": 5} | files).text
    assert all(each in page for each in ("Gangs (8)", "Unclaimed (2)", "so far (5)"))


def test_a_roster_tools_export_moves_in_and_is_told_what_will_be_dealt():
    club = new_club()
    gang = {"id": "1", "name": "Sump Dogs", "type": "Orlock", "rating": 1100, "credits": 5}
    told = json.dumps({"members": [{"user_info": {"username": "Ada"}, "gangs": [gang]}]})
    host, address = browser(club.host), f"/campaigns/{club.pk}/move-in/"
    page = host.post(address, {"cycle": 5, "gangs-text": told})
    # One for the gang, and three for the pool.
    assert "will deal besides these: 4." in page.text
    assert host.post(address, sent_again(page)).status_code == 302
    assert club.campaign.gangs.get().played_by == "Ada"


@pytest.mark.parametrize("format", ["helmawrs-war", "tournament", "city-blocks"])
def test_some_formats_are_played_from_their_start(format):
    club = new_club(format)
    page = browser(club.host).get(f"/campaigns/{club.pk}/move-in/", follow=True).text
    assert "is played from its start" in page
    assert "move-in" not in page


def test_a_bad_table_is_named_and_the_good_ones_are_kept():
    club = new_club()
    host, address = browser(club.host), f"/campaigns/{club.pk}/move-in/"
    typo = TERRITORIES.replace("Cold Logic", "Cold Logik")
    page = host.post(address, {"cycle": 5, "gangs-text": GANGS, "territories-text": typo})
    assert "Line 9 (The Stacks): the holder “Cold Logik” is none of the gangs" in page.text
    page = host.post(address, sent_again(page, **{"territories-text": TERRITORIES}))
    assert "The Stacks (Tech Bazaar)" in page.text
    assert "Gangs (8)" in page.text


def test_the_map_its_pins_and_the_past_travel_in_a_campaign_file():
    club = moved_in()
    host, address = browser(club.host), f"/campaigns/{club.pk}/map/own/"
    upload = SimpleUploadedFile("map.png", map_picture((3000, 200)))
    host.post(address, {"picture": "set", "file": upload})
    key = club.campaign.landmarks.get(name="Deep Cut").key
    pin = {f"{key}-name": "Deep Cut", f"{key}-note": "<b>Wet</b>", f"{key}-across": "12.5"}
    assert "Give both figures" in host.post(address, pin).text
    assert host.post(address, pin | {f"{key}-down": "80"}).status_code == 302
    founding.found_gang(club.arbitrator, "Latecomers", "orlock", mine=False)

    file = export(club.campaign)
    copy = import_campaign(person(), file)
    landmark = copy.landmarks.get(key=key)
    assert (landmark.pin, landmark.note) == ((125, 800), "<b>Wet</b>")
    assert copy.gangs.get(name="Sump Dogs").played_by == "Ada"
    assert copy.battles.filter(is_past=True).count() == 5
    there = browser(copy.members.get().user)
    page = there.get(f"/campaigns/{copy.pk}/map/?place={key}").text
    assert "&lt;b&gt;Wet" in page
    assert "Not yet placed" in page
    assert there.get(re.search('<image href="([^"]+)"', page)[1]).content[:2] == b"\xff\xd8"
    damaged = json.loads(file)
    damaged["map_picture"][0]["width"] = 0
    with pytest.raises(Invalid, match="not a JPEG of that size"):
        import_campaign(person(), encoded(damaged))

    host.post(address, {"picture": "remove"})
    assert "<image" not in host.get(f"/campaigns/{club.pk}/map/").text


@pytest.mark.parametrize(
    "table",
    [
        "Winner,Loser\nDogs,Slag & Sons",
        "Gang 1,Gang 2,Winner\nSlag and Sons,dogs,DOGS",
        "Player 1,Player 2,Result\nBen,Ada,Ada won",
        "Attacker,Defender,Outcome\nGoliath,Dogs (Ada),Defender wins",
        "Gang,Opponent,Result\nSlag & Sons,Dogs,L\nDogs,Slag & Sons,W",
        "Player 1,Gang 1,Player 2,Gang 2,Result\nAda,Dogs,Ben,Slag & Sons,Win",
        "Home,Away,Score\nDogs,Slag & Sons,3-1",
        "| Match | Winner |\n|---|---|\n| Dogs vs Slag & Sons | **Dogs** |",
        "Winner,Loser,Draw?\nDogs,Slag & Sons,no",
    ],
)
def test_results_as_clubs_write_them(table):
    assert [each.sides for each in battles(table)[0]] == [{"Dogs": "win", "Slag & Sons": "loss"}]


@pytest.mark.parametrize(
    "table",
    [
        "Gang 1,Gang 2,Winner\nDogs,Quiet,Draw",
        "Winner,Loser,Draw?\nDogs,Quiet,yes",
        "Winner,Loser,Result\nDogs,Quiet,Tie",
        'Scenario,Winners,Losers,Drew\nAmbush,,,"Dogs, The Quiet"',
    ],
)
def test_draws(table):
    assert [each.sides for each in battles(table)[0]] == [{"Dogs": "draw", "The Quiet": "draw"}]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("1,Dogs,Quiet,", "does not say who won"),
        ("1,Dogs,Rats,Dogs", "“Rats” is none of the gangs"),
        ("1,Orlock,Ben,Ben", "could be any of Dogs and The Quiet"),
        ("1,Dogs,Quiet,Ben", "not among the gangs that fought"),
        ("1,Dogs,Dogs,Dogs", "it names 1"),
        ("9,Dogs,Quiet,Dogs", "has not reached Cycle 9"),
    ],
)
def test_a_result_that_cannot_be_read_is_listed_with_its_reason(row, why):
    found, warnings = battles(f"Cycle,Gang A,Gang B,Winner\n{row}")
    assert not found
    assert why in warnings[0]


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("03/10/2026", "17/10/2026", [(10, 3), (10, 17)]),
        ("10/3/26", "10/17/26", [(10, 3), (10, 17)]),
        ("2026-10-03 19:30:00", "Sat 17th Oct", [(10, 3), (10, 17)]),
        ("03/10/2026", "10/11/2026", [None, None]),
    ],
)
def test_dates(first, second, days):
    found, warnings = battles(f"Date,Winner,Loser\n{first},Dogs,Quiet\n{second},Quiet,Dogs")
    assert [each.day and (each.day.month, each.day.day) for each in found] == days
    assert bool(warnings) == (None in days)


@pytest.mark.parametrize(
    "table",
    [
        "Territory,Controlled by\nSump Bridge (Tunnels),Dogs",
        "Territory,Owner\nTunnels - Sump Bridge,Ada",
        "Gang,Name,Territory\nDogs,Sump Bridge,Tunnels",
        "Territory,Type,Holder\nSump Bridge,tunnel,Dogs",
    ],
)
def test_territories_as_clubs_write_them(table):
    found = places.read(rows(table, places.FIELDS, []), NAMES, ["Tunnels"])
    assert found == [places.StatedPlace("Tunnels", "Dogs", "Sump Bridge")]


def test_a_program_moves_a_club_in_and_pins_its_map():
    club = new_club()
    client, url = api(club.host), f"/api/v1/campaigns/{club.pk}/"

    def move(**more):
        return client.post(f"{url}move-in/", TABLES | {"cycle": 5} | more, "json")

    for fault in ({"cycle": 99}, {"results": "{"}, {"columns": {"territories": ["colour"]}}):
        assert move(**fault).status_code == 400, fault
    shown = move(preview=True).json()
    assert (shown["saved"], len(shown["gangs"]), club.campaign.gangs.count()) == (False, 8, 0)
    assert move().json() == shown | {"saved": True}
    assert (club.campaign.cycle, move().status_code) == (5, 409)
    file = SimpleUploadedFile("map.png", map_picture())
    drawn = client.put(f"{url}map/picture/", {"file": file}, "multipart").json()
    first, second = (place["key"] for place in drawn["places"][:2])

    def mark(*places):
        return client.post(f"{url}map/mark/", {"places": places}, "json")

    mark({"place": first, "note": "Wet", "pin": [250, 1000]})
    assert (
        mark({"place": first, "pin": None}, {"place": second, "pin": [1, 1001]}).status_code == 400
    )
    [place, *_] = mark({"place": first, "name": "Eel Row"}).json()["places"]
    assert (place["given_name"], place["note"], place["pin"]) == ("Eel Row", "Wet", [250, 1000])
    assert "picture.jpg" in drawn["picture"]
    client.delete(f"{url}map/picture/")
    assert client.get(f"{url}map/").json()["picture"] is None


def test_the_club_s_name_for_a_place_is_on_its_battle_and_in_the_log():
    club = Club(format="campaign-2026")
    place = club.places()[0]
    battle = club.report(club.a, club.b, scenario="turf-war", stake=place.key)
    maps.rename(club.arbitrator, place.key, "Eel Row")
    host, name = browser(club.host), f"Eel Row ({place.name})"
    assert f"Gains</span> {name}" in host.get(battle.get_absolute_url()).text
    assert f"They fought for {name}" in host.get(battle.get_absolute_url()).text
    club.approve(battle)
    club.next_cycle()
    assert f"Gains</span> {name}" in host.get(battle.get_absolute_url()).text
    log = host.get(f"/campaigns/{club.pk}/log/").text
    assert (f"Gains</span> {name}" in log, f"{name} +" in log) == (True, True)
