"""What a gang has learnt of the others, and the little that everybody knows."""

from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, premises

FOUND, SEEN, RUMOUR, MALL, GANG = "found", "seen", "rumour", "mall", "gang"


def knows(resolution: Resolution, gang: str, business: HoldingState) -> bool:
    return any(mark.text("site") == business.key for mark in entries.marks(resolution, gang, FOUND))


def find(resolution: Resolution, gang: str, business: HoldingState) -> None:
    owner, block = business.gang or "", business.text("block")
    name = f"{business.name} of {resolution[owner].name}"[: entries.LONGEST_NAME]
    fields = {"block": block, "whom": owner, "site": business.key, "business": business.slug}
    resolution.add(
        gang, MARK, FOUND, name, f"found in {grid.label(block)}", turn=resolution.cycle, **fields
    )


def forget_closed_businesses(resolution: Resolution, gang: str, block: str) -> None:
    there = {each.key for each in premises.in_block(resolution, block)}
    for mark in entries.marks(resolution, gang, FOUND, block):
        if mark.text("site") not in there:
            entries.drop(resolution, mark, "no longer there")


def record_sighting(resolution: Resolution, gang: str, block: str, others: dict[str, int]) -> None:
    """Who else is in a block, which replaces what was seen there before."""
    for mark in entries.marks(resolution, gang, SEEN, block):
        entries.drop(resolution, mark)
    for other, count in others.items():
        name, fields = (
            f"{count} of {resolution[other].name}",
            {"block": block, "whom": other, "heads": count},
        )
        resolution.add(
            gang, MARK, SEEN, name, f"seen in {grid.label(block)}", turn=resolution.cycle, **fields
        )


def reveal_block(resolution: Resolution, gang: str, purpose: str) -> None:
    held = {other: premises.controlled(resolution, other) for other in entries.players(resolution)}
    if not (others := [other for other in held if other != gang and held[other]]):
        return
    whom = entries.pick(resolution, gang, f"whose.{purpose}", others, "Whose block is revealed")
    block = entries.pick(
        resolution, gang, f"which.{purpose}", held[whom], "Which block is revealed"
    )
    name = f"{resolution[whom].name} control {grid.label(block)}"
    resolution.add(
        gang, MARK, RUMOUR, name, "learnt", block=block, whom=whom, turn=resolution.cycle
    )


def publish_malls(resolution: Resolution) -> None:
    gangs = entries.players(resolution)
    open_ = {m.text("block") for g in gangs for m in premises.opened(resolution, g, role="mall")}
    known = {mark.text("block"): mark for mark in entries.marks(resolution, None, MALL)}
    for block in sorted(open_ - known.keys()):
        resolution.add(None, MARK, MALL, "Shopping mall", "", block=block)
        resolution.note(None, f"A shopping mall has opened in {grid.label(block)}.")
    for block in sorted(known.keys() - open_):
        entries.drop(resolution, known[block])
        resolution.note(None, f"The shopping mall in {grid.label(block)} has closed.")


def publish_gangs(resolution: Resolution) -> None:
    """List the gangs in public marks, since an order sees no other gang's state."""
    playing = {(gang, resolution[gang].name) for gang in entries.players(resolution)}
    listed = {
        (mark.text("whom"), mark.name): mark for mark in entries.marks(resolution, None, GANG)
    }
    for entry in sorted(listed.keys() - playing):
        entries.drop(resolution, listed[entry])
    for gang, name in sorted(playing - listed.keys()):
        resolution.add(None, MARK, GANG, name, "", whom=gang)
