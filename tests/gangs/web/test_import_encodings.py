"""Files that were not saved as UTF-8."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gangs import readers
from rules.decoding import ENCODINGS, WrongEncoding, codec
from tests.gangs.web.test_import_pages import hidden
from tests.support.club import api, browser
from tests.support.club_files import stated, workbook
from tests.support.imports import cards

ROSTER = "Psi (Orlock)\nName;Type;Cost\nŘezník;Leader;200\n"
PACK = """[pack]
version = 1
ruleset = "necromunda-2017"
[[counters]]
slug = "meat"
name = "Řezník"
"""


def saved(text, encoding="cp1250"):
    return SimpleUploadedFile("club.txt", text.encode(encoding))


@pytest.mark.parametrize("encoding", ["cp1250", "Windows-1250", "latin2", "utf-16", "UTF-16LE"])
def test_a_file_is_read_only_in_the_encoding_that_is_named(encoding):
    content = ROSTER.encode(encoding)
    with pytest.raises(WrongEncoding, match="UTF-8"):
        readers.read(content)
    assert stated(content, encoding=encoding).gangs[0].fighters[0].name == "Řezník"


@pytest.mark.parametrize(
    "content",
    [
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\x3e",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"\0\0\0\x18ftypheic",
        workbook([["Name", "Cost"]])[:900],
    ],
    ids=["xls", "png", "heic", "half a workbook"],
)
@pytest.mark.parametrize("encoding", ["", "latin-1"])
def test_what_is_not_text_is_refused_with_advice(content, encoding):
    with pytest.raises(WrongEncoding, match=r"pictures.*\.xls.*damaged.*paste it"):
        readers.read(content, encoding=encoding)


def test_every_encoding_on_offer_is_accepted():
    assert [codec(name) for name in ENCODINGS] == list(ENCODINGS)


def test_the_page_asks_and_a_wrong_answer_can_be_changed_with_no_new_upload(club):
    client, url = browser(club.host), f"/campaigns/{club.pk}/import/"
    page = client.post(url, {"file": saved(ROSTER)})
    assert "Řezník · Central European (Windows-1250)" in page.text
    page = client.post(url, hidden(page) | {"encoding": "cp1252"})
    assert "<strong>Øezník</strong>" in page.text
    page = client.post(url, {"carried": hidden(page)["carried"], "encoding": "cp1250"})
    chosen = {"kind": "roster", "columns": ["name", "type", "cost"], "save": ""}
    client.post(url, hidden(page) | chosen)
    assert list(cards(club, club.campaign.gangs.get(name="Psi"))) == ["Řezník"]
    assert "Choose it again" in client.post(url, {"carried": "x"}).text


@pytest.mark.parametrize("route", ["gangs/import", "imports"])
def test_the_api_takes_an_encoding(club, route):
    def send(**more):
        url = f"/api/v1/campaigns/{club.pk}/{route}/"
        return api(club.host).post(url, {"file": saved(ROSTER), **more}, format="multipart")

    for more, cause in [({}, "UTF-8"), ({"encoding": "punycode"}, "must be one of")]:
        answer = send(**more)
        assert (answer.status_code, cause in answer.text) == (400, True)
        assert '"encoding"' in answer.text
    assert send(encoding="cp1250").status_code == 201
    assert list(cards(club, club.campaign.gangs.get(name="Psi"))) == ["Řezník"]


def test_a_rules_pack_is_asked_about_too(club):
    client, url = browser(club.host), f"/campaigns/{club.pk}/rules/upload/"
    page = client.post(url, {"file": saved(PACK)})
    assert ("Choose the encoding" in page.text, club.campaign.proposed_rules) == (True, {})
    client.post(url, hidden(page) | {"encoding": "cp1250"})
    assert club.campaign.proposed_rules["counters"][0]["name"] == "Řezník"
