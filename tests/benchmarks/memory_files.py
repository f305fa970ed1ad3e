"""Uploads that are as large as the limits allow."""

import base64
import json
from io import BytesIO
from random import Random

from openpyxl import Workbook
from PIL import Image


def picture(kind, size, mode="RGB", **options):
    image = Image.linear_gradient("L").resize(size).convert(mode)
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def write(path, data):
    with path.open("w") as file:
        file.writelines(json.JSONEncoder(separators=(",", ":")).iterencode(data))
    return path


def with_photos(path, content, megabytes):
    data, jpeg = json.loads(content), BytesIO()
    Image.frombytes("L", (1280, 600), Random(1).randbytes(1280 * 600)).save(jpeg, "JPEG")
    text, rows = base64.b64encode(jpeg.getvalue()).decode(), data["pictures"]
    photo = rows[0] | {"width": 1280, "height": 600, "data": text}
    for _ in range((megabytes * 10**6 - len(content)) // (len(text) + 200)):
        rows.append(photo | {"id": len(rows) + 1, "digest": f"{len(rows):032x}"})
    return write(path, data)


def with_rows(path, content, share=1):
    """Nearly the most holdings, batches and rows: each new holding has its entry in the ledger."""
    data = json.loads(content)
    batches, entries, holdings = data["batches"], data["entries"], data["holdings"]
    gang = data["gangs"][0]

    def add_batch():
        number = len(batches) + 1
        batches.append(batches[0] | {"id": number, "source": f"notice:{number}", "kind": "notice"})

    def add_entry(effect, holding=""):
        row = {"id": len(entries) + 1, "batch": len(batches), "gang": gang["id"]}
        figures = {"after": None, "shift": 0, "unrated": 0}
        entries.append(row | {"holding": holding, "effect": effect} | figures)

    for _ in range(int(42_000 * share)):
        add_batch()
        for _ in range(3):
            add_entry({"op": "note", "gang": gang["key"], "reason": "A long evening. " * 8})
    for number in range(int(29_000 * share)):
        if number % 500 == 0:
            add_batch()
        fields = {f"skill:{n}": 1 for n in range(20)}
        held = {"key": f"x{number}", "kind": "mark", "slug": "x", "name": "X", "fields": fields}
        holdings.append(held | {"id": len(holdings) + 1, "gang": gang["id"], "in_play": True})
        add_entry({"op": "add", "holding": held | {"gang": gang["key"]}, "reason": ""}, held["key"])
    rolls = data["rolls"]
    so_far = sum(len(rows) for rows in data.values() if isinstance(rows, list))
    for _ in range(int(249_900 * share) - so_far):
        rolls.append(rolls[0] | {"id": len(rolls) + 1, "key": f"g1/die-{len(rolls)}/1"})
    return write(path, data)


def gang_workbook():
    """The most fighters, and notes that do not compress, to come near the most bytes."""
    book, random = Workbook(), Random(1)
    book.active.append(["Name", "Type", "Cost"])
    for number in range(200):
        book.active.append([f"Fighter {number}", "Ganger", 50])
    notes = book.create_sheet("Notes")
    for _ in range(1_200):
        notes.append([base64.b64encode(random.randbytes(7_400)).decode()])
    book.save(file := BytesIO())
    return file.getvalue()
