"""The base of each game's fighter class."""

from dataclasses import dataclass, field

from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState


@dataclass(frozen=True)
class FighterBase:
    """Reads the resolution afresh each time, so it never goes stale."""

    resolution: Resolution = field(compare=False, repr=False)
    key: str

    def __getitem__(self, name: str) -> int:
        return self.state.count(name)

    @property
    def state(self) -> HoldingState:
        return self.resolution.world.holdings[self.key]

    @property
    def name(self) -> str:
        return self.state.name

    @property
    def gang(self) -> str:
        return self.state.gang or ""

    @property
    def fate(self) -> str:
        return self.state.text("fate")

    @property
    def gear(self) -> list[HoldingState]:
        return self.resolution.world.gear(self.gang, self.key)
