"""Businesses as things that stand in a block: where they fit, and how they go."""

from collections.abc import Iterable

from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid
from rules.games.city_blocks.content import STREET, Business, rules_of
from rules.games.city_blocks.roster import people

BAN, RUIN = "ban", "ruin"


def kind(resolution: Resolution, business: HoldingState) -> Business:
    return rules_of(resolution).business[business.slug]


def owned(resolution: Resolution, gang: str, block: str = "", role: str = "") -> list[HoldingState]:
    return [
        each
        for each in resolution.world.held(gang, grid.BUSINESS)
        if block in ("", each.text("block")) and role in ("", kind(resolution, each).role)
    ]


def opened(
    resolution: Resolution, gang: str, block: str = "", role: str = ""
) -> list[HoldingState]:
    return [each for each in owned(resolution, gang, block, role) if not each.count("building")]


def in_block(resolution: Resolution, block: str) -> list[HoldingState]:
    """Every gang's businesses there. This is secret, so only a stage may call it."""
    return [each for gang in entries.players(resolution) for each in owned(resolution, gang, block)]


def is_building(resolution: Resolution, business: HoldingState) -> bool:
    """It has a door of its own, so it can be found, looted and burnt."""
    return bool(kind(resolution, business).plots)


def expansions(resolution: Resolution, business: HoldingState) -> list[HoldingState]:
    return [e for e in owned(resolution, business.gang or "") if e.text("parent") == business.key]


def title(business: HoldingState) -> str:
    return f"{entries.lower(business.name)} in {grid.label(business.text('block'))}"


def free_plots(resolution: Resolution, block: str, there: Iterable[Business]) -> int:
    plots = resolution.world.holdings[block].count("plots")
    return max(0, plots - sum(plots if each.role == "mall" else each.plots for each in there))


def no_room(resolution: Resolution, block: str, new: Business, there: list[Business]) -> str:
    """Why the new business does not fit beside those already there."""
    where, free = grid.label(block), free_plots(resolution, block, there)
    if grid.kind_of(resolution, block) != STREET:
        return "Nothing can be built at a landmark."
    if new.role == "mall" and free < resolution.world.holdings[block].count("plots"):
        return f"A mall needs all of {where}."
    if new.plots > free:
        return f"{where} has too few free plots."
    others = [each for each in there if each.expands]
    if new.expands and (len(others) >= new.most or any(each != new for each in others)):
        return f"{where} has its one expansion already."
    return ""


def headquarters(resolution: Resolution, gang: str) -> str:
    """The block of the gang's headquarters, which works only while the leader is there."""
    boss = people.leader(resolution, gang)
    is_there = boss and people.is_free(boss) and opened(resolution, gang, boss.text("block"), "hq")
    return boss.text("block") if boss and is_there else ""


def strongroom(resolution: Resolution, gang: str) -> HoldingState | None:
    """Where the cash is kept: the headquarters, the chosen business, or else the oldest."""
    rooms = [each for each in opened(resolution, gang) if is_building(resolution, each)]
    return min(
        rooms,
        key=lambda r: (kind(resolution, r).role != "hq", -r.count("strongroom"), r.count("begun")),
        default=None,
    )


def close(resolution: Resolution, business: HoldingState, reason: str, leaves: str = "") -> None:
    """Close it and its expansions, leaving any ban or ruin (which is quicker to rebuild)."""
    for each in (*expansions(resolution, business), business):
        entries.drop(resolution, each, f"{reason} ({grid.label(business.text('block'))})")
    if leaves:
        name = f"{'Ban on the' if leaves == BAN else 'Ruin of the'} {title(business)}"
        where = {"block": business.text("block"), "business": business.slug}
        resolution.add(business.gang, MARK, leaves, name[: entries.LONGEST_NAME], "", **where)


def remains(
    resolution: Resolution, gang: str, what: str, block: str, slug: str
) -> list[HoldingState]:
    return [m for m in entries.marks(resolution, gang, what, block) if m.text("business") == slug]


def controlled(resolution: Resolution, gang: str) -> list[str]:
    """Its home and wherever it has a business open, while it keeps enough people there."""
    claimed = {
        grid.home(resolution, gang),
        *(each.text("block") for each in opened(resolution, gang)),
    }
    enough = rules_of(resolution).trade.staff
    return sorted(b for b in claimed if b and len(people.free(resolution, gang, b)) >= enough)
