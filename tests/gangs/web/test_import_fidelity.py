"""What a file states arrives, what it does not is left alone, and any loss is warned of."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gangs import readers
from gangs.readers.fields import fields
from rules.data import layers
from rules.errors import Invalid
from rules.games import catalogue
from rules.games.necromunda.roster import hiring
from rules.imports.statement import StatedPrice
from tests.support.club import api, browser
from tests.support.club_files import stated
from tests.support.imports import cards, import_gangs, newcomer, yaktribe

FORMAT = catalogue.FORMATS["turf-war"]
RULES = catalogue.rules_for(FORMAT)
TWO_GANGS = "Gang,House,Name,Type,Cost\nOwls,Escher,Vex,Leader,200\nMoles,Orlock,Pit,Leader,150"


def send(club, text, who=None, **more):
    given = {"file": SimpleUploadedFile("table.csv", text.encode()), **more}
    answer = api(who or club.host).post(
        f"/api/v1/campaigns/{club.pk}/gangs/import/", given, "multipart"
    )
    assert answer.status_code < 300, answer.text
    return club.campaign.gangs.get(pk=answer.json()["id"]), answer.json()["warnings"]


def offers(text):
    found = FORMAT.importer.prices(RULES, stated(text).prices)
    rules = catalogue.parse(layers.overlay(RULES.model_dump(mode="json"), found.layer))
    return {each.item: (each.cost, each.rarity) for each in rules.trading_post}, found.warnings


def test_types_of_a_later_edition_count_as_the_rank_they_are_taken_for(club):
    crew = ["Road Captain", "Road Sergeant", "Gunner", "Gunner", "Gunner"]
    rows = [f"Fighter {n},{kind},70" for n, kind in enumerate(crew)]
    gang, _ = send(club, "\n".join(["Owls (Orlock)", "Credits: 300", "Name,Type,Cost", *rows]))
    resolution = club.look(gang)
    assert hiring.balance(resolution, gang.key) == (3, 2)
    assert hiring.champions(resolution, gang.key)[0] == 1
    club.order(gang, "hire", "orlock-juve", by=club.host)
    assert len(cards(club, gang)) == 6


def test_what_a_table_lacks_is_left_alone(club):
    gang = import_gangs(club, club.host)[0].gang
    before = cards(club, gang)
    rows = [f"{name},{card.cost}" for name, card in before.items()]
    _, warnings = send(club, "\n".join(["Name,Cost", *rows]), gang=gang.pk, kind="roster")
    assert cards(club, gang) == before
    assert club.approved(gang).wealth == 470
    assert any("Old Pol is gone" in each for each in warnings)


def test_a_stated_nothing_arrives_and_a_missing_fighter_is_named(club):
    gang = import_gangs(club, club.host)[0].gang
    _, warnings = send(club, "Name,Cost,XP,Gear\nMarl,260,0,-\nTick,90,,Axe", gang=gang.pk)
    marl = cards(club, gang)["Marl"]
    assert (marl.xp, list(marl.gear), len(marl.skills)) == (0, [], 2)
    assert "Wick is not in the file, and leaves the roster." in warnings


def test_an_attachment_that_is_listed_twice_arrives_once(club):
    gear = '"Heavy stubber (suspensor), Suspensor"'
    gang, _ = send(club, f"Owls (Orlock)\nName,Type,Cost,Gear\nTam,Champion,300,{gear}")
    held = gang.holdings.filter(kind="item").values_list("name", flat=True)
    assert sorted(held) == ["Heavy stubber", "Suspensor"]


def test_a_player_picks_one_of_several_rosters(club):
    user = newcomer(club)
    page = browser(user).post(f"/campaigns/{club.pk}/import/", {"text": TWO_GANGS})
    assert "several gangs: Owls and Moles" in page.text
    assert 'name="name"' in page.text
    gang, warnings = send(club, TWO_GANGS, user, name="moles")
    assert (gang.house, list(cards(club, gang))) == ("orlock", ["Pit"])
    assert "Only Moles are read from this file." in warnings


def test_a_rarity_changes_only_when_it_is_stated():
    (old,) = [each.rarity for each in RULES.trading_post if each.item == "plasma-gun"]
    assert old
    assert offers("Item,Cost\nPlasma gun,110")[0]["plasma-gun"] == (110, old)
    assert offers("Item,Cost,Rarity\nPlasma gun,110,\nAxe,9,C")[0]["plasma-gun"] == (110, old)
    assert offers("Item,Cost,Rarity\nPlasma gun,110,Common")[0]["plasma-gun"] == (110, None)
    assert "no rarity, and so Common: Lamp" in offers("Item,Cost\nLamp,5")[1][0]


def test_markdown_is_read_as_its_page_shows_it():
    head = "| Item | Cost |\n|---|---|\n"
    text = f"## Guns\n{head}| **Lasgun** | ~~15~~ 20 |\n\n## Armour\n\n{head}| [Mesh](/a#b) | 25 |"
    assert stated(text).prices == [
        StatedPrice(4, "Lasgun", 20, section="Guns"),
        StatedPrice(10, "Mesh", 25, section="Armour"),
    ]


def test_a_column_is_read_by_a_house_rules_short_name_or_else_warned_of():
    save = {"slug": "save", "name": "Save", "short": "Sv"}
    stats = RULES.careers.stats
    careers = RULES.careers.model_copy(update={"stats": [*stats, stats[1].model_copy(update=save)]})
    terms = FORMAT.importer.terms(RULES.model_copy(update={"careers": careers}))
    text = "Name,Type,Cost,Sv\nMeg,Leader,120,5+"
    sheet = readers.read(text.encode())
    found = readers.interpret(sheet, "roster", readers.guess(sheet, fields("roster", terms)), terms)
    assert (found.gangs[0].fighters[0].profile, found.warnings) == ({"save": 5}, [])
    assert stated(text).warnings == ["The column “Sv” is not read."]


@pytest.mark.parametrize(
    "text",
    [
        "Territory,Gang\nThe Pit,Owls\nThe Well,Moles",
        "Name,Income,Held by\nThe Pit,D6x10,Owls",
    ],
)
def test_a_table_of_territories_is_not_taken_for_gangs(club, text):
    page = browser(club.host).post(f"/campaigns/{club.pk}/import/", {"text": text})
    assert "a table of territories" in page.text
    assert "Say what the table is" in page.text


def test_the_campaigns_territories_are_known_by_name():
    with pytest.raises(Invalid, match="a table of territories"):
        stated("Name,Notes\nOld Ruins,Damp\nSlag Furnace,Hot")


def test_gangs_with_a_territory_each_are_still_gangs():
    (gang,) = stated("Gang,Territory\nOwls,Old Ruins").gangs
    assert (gang.name, gang.territories[0].name) == ("Owls", "Old Ruins")


def test_yaktribes_placeholder_is_no_item():
    data = json.load(yaktribe())
    data["gang"]["gangers"][0]["equipment"] = [{"name": "No equipment found", "qty": "1"}]
    (fighter,) = stated(json.dumps(data)).gangs[0].fighters
    assert (fighter.gear, fighter.gives("gear")) == ([], True)
