"""The city as a viewer knows it."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.formats.turns import Board, Site, Square, Unit
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import BANK, FIXER, GUN_SHOP, PARK, STATION, STREET, rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.stages import meetings

PICTURES = {
    FIXER: "handshake",
    GUN_SHOP: "crosshair",
    BANK: "landmark",
    PARK: "trees",
    STATION: "siren",
}


def _site(resolution: Resolution, business: HoldingState) -> Site:
    kind, left = premises.kind(resolution, business), business.count("building")
    room = premises.strongroom(resolution, business.gang or "")
    details = [f"Opens in turn {resolution.cycle + left}" if left else "Open"]
    details += [kind.income] if kind.income != "0" else []
    details += [
        text
        for name, text in (("repairs", "needs repairs"), ("garage", "with a garage"))
        if business.count(name)
    ]
    details += ["holds the cash"] if room and room.key == business.key else []
    return Site(business.name, business.gang, ", ".join(details), kind.plots, not left)


@dataclass
class KnownCity:
    """What is known of each block, by its key."""

    resolution: Resolution
    units: dict[str, list[Unit]] = field(default_factory=lambda: defaultdict(list))
    sites: dict[str, list[Site]] = field(default_factory=lambda: defaultdict(list))
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    holders: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    sighted: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    homes: set[str] = field(default_factory=set)
    known_malls: set[str] = field(default_factory=set)

    def _site(self, block: str, slug: str, site: Site) -> None:
        self.sites[block].append(site)
        if rules_of(self.resolution).business[slug].role == "mall":
            self.known_malls.add(block)

    def add_own(self, gang: str) -> None:
        resolution = self.resolution
        for party in plans.parties(resolution, gang):
            doing = party.plan.name.partition(":")[0] if party.plan else "No orders: on patrol"
            names = [each.name for each in party.figures]
            self.units[party.block].append(Unit(gang, names, doing, bool(party.plan)))
        for each in premises.owned(resolution, gang):
            self._site(each.text("block"), each.slug, _site(resolution, each))
        for block in premises.controlled(resolution, gang):
            self.holders[block].append(gang)
        self.homes.add(grid.home(resolution, gang))
        self.notes[grid.home(resolution, gang)].append(f"Home of {resolution[gang].name}.")
        for clash in resolution.world.held(gang, meetings.CLASH):
            if not clash.text("result"):
                self.notes[clash.text("block")].append("A battle is due.")

    def add_hearsay(self, gang: str) -> None:
        for mark in entries.marks(self.resolution, gang, knowledge.FOUND):
            kind = rules_of(self.resolution).business[mark.text("business")]
            site = Site(
                kind.name, mark.text("whom"), f"Found in turn {mark.count('turn')}", kind.plots
            )
            self._site(mark.text("block"), kind.slug, site)
        for slug in (knowledge.SEEN, knowledge.RUMOUR):
            for mark in entries.marks(self.resolution, gang, slug):
                self.notes[mark.text("block")].append(f"Turn {mark.count('turn')}: {mark.name}.")
        for mark in entries.marks(self.resolution, gang, knowledge.SEEN):
            if mark.count("turn") >= self.resolution.cycle - 1:
                self.sighted[mark.text("block")][mark.text("whom")] = mark.count("heads")

    def _square(self, block: HoldingState) -> Square:
        resolution, key = self.resolution, block.key
        known, robbed = (
            resolution.rules.territory[block.slug],
            entries.marks(resolution, None, meetings.ROBBED, key),
        )
        is_strange = (
            entries.marks(resolution, None, knowledge.MALL, key) and key not in self.known_malls
        )
        mall = Site("Shopping mall", None, "Its owner is unknown", block.count("plots"))
        notes = self.notes[key] + ([f"Robberies so far: {len(robbed)}."] if robbed else [])
        return Square(
            key=key,
            name=grid.label(key),
            row=block.count("row"),
            column=block.count("column"),
            plots=block.count("plots"),
            landmark=block.text("title") or ("" if block.slug == STREET else known.name),
            text=known.text,
            holders=self.holders[key],
            units=self.units[key],
            sites=self.sites[key] + ([mall] if is_strange else []),
            notes=list(dict.fromkeys(notes)),
            picture=PICTURES.get(block.slug, ""),
            is_home=key in self.homes,
            sighted=self.sighted[key],
        )

    def board(self) -> Board:
        squares = [self._square(block) for block in grid.blocks(self.resolution)]
        return Board(*((squares[-1].row, squares[-1].column) if squares else (0, 0)), squares)
