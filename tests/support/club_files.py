"""Files of the kinds that clubs hold, and reading them as the preview first does."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from gangs import readers
from gangs.readers.fields import fields
from rules.errors import Invalid
from rules.imports.statement import Vocabulary

TERMS = Vocabulary(
    {"m": "Movement", "ws": "Weapon Skill", "bs": "Ballistic Skill", "w": "Wounds"},
    territories=["Old Ruins", "Slag Furnace"],
)

CLASSIC = """<?xml version="1.0" encoding="UTF-8"?>
<gang>
  <gang_name>Rust &amp; Ruin</gang_name><gang_type>Cawdor</gang_type>
  <gang_rating>300</gang_rating><credits>7</credits>
  <territories>
    <territory>
      <territory_name>Slag</territory_name><territory_income>D6x10</territory_income>
    </territory>
  </territories>
  <gang_stash><stash_item>Screamers</stash_item></gang_stash>
  <gangers>
    <ganger>
      <name>Brother Émile</name><type>Leader</type><m>4</m><ws>4</ws><xp>64</xp><cost>160</cost>
      <equipment>
        <equipment_item>
          <equipment_name>Stub gun</equipment_name><equipment_qty>2</equipment_qty>
        </equipment_item>
      </equipment>
      <skills><skill>Dodge</skill></skills>
      <injuries>
      </injuries>
      <notes>Loud.
Very loud.</notes>
    </ganger>
  </gangers>
</gang>
"""


def ganger(number=1, **changes):
    return {
        "ganger_id": str(number),
        "name": f"Dog {number}",
        "type": "Ganger",
        "m": 5,
        "ws": 4,
        "cost": "100",
        "xp": "0",
        "equipment": [{"name": "Autogun", "qty": "1"}],
        "skills": [],
        "injuries": [],
        "status": "Alive",
        "notes": "",
    } | changes


def yaktribe(*gangers, **changes):
    gang = {
        "gang_id": "77",
        "gang_name": "Sump Dogs",
        "gang_type": "Orlock (HoI)",
        "gang_rating": "100",
        "credits": "15",
        "reputation": "2",
        "gangers": list(gangers or [ganger()]),
    }
    return json.dumps({"gang": gang | changes}).encode()


def munda_gang(key, **changes):
    figures = {"rating": 1000, "wealth": 1020, "credits": 20, "reputation": 1}
    return {"id": key, "name": f"Gang {key}", "type": "House Escher"} | figures | changes


def munda(*players, **changes):
    """Each player is a list of gangs."""
    members = [
        {"user_info": {"username": f"player{number}"}, "gangs": gangs}
        for number, gangs in enumerate(players, 1)
    ]
    return json.dumps({"campaign": {}, "members": members} | changes, ensure_ascii=False).encode()


def workbook(rows, change=lambda page: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved := BytesIO())
    return saved.getvalue()


def zipped(parts):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(data, old, new):
    """A workbook with its first worksheet's XML changed, as openpyxl would not write it."""
    parts, name = unzipped(data), "xl/worksheets/sheet1.xml"
    assert old in parts[name]
    return zipped(parts | {name: parts[name].replace(old, new)})


def stated(data, kind=None, encoding=""):
    found = readers.read(data.encode() if isinstance(data, str) else data, encoding=encoding)
    if not isinstance(found, readers.Sheet):
        return found
    kind = kind or readers.guess_kind(found, TERMS)
    mapping = readers.guess(found, fields(kind, TERMS))
    return readers.interpret(found, kind, mapping, TERMS)


def refused(data, kind=None):
    with pytest.raises(Invalid) as refusal:
        stated(data, kind)
    assert refusal.value.field == "file"
    return refusal.value.message
