"""What all the formats of one game share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rules.data.layers import Data
from rules.data.schema import Ruleset
from rules.editing.companions import Companion


@dataclass(frozen=True)
class Mention:
    """A newsletter line for the gang that gained the most of a counter."""

    counter: str
    title: str
    text: str
    """What the gang did, with {} for the amount."""


MENTIONS = (
    Mention("territories", "Most ground won", "added {} to their holdings"),
    Mention("takedowns", "Most feared", "put {} out of action"),
    Mention("wins", "Most victories", "won {}"),
)


@dataclass(frozen=True, eq=False)
class Game:
    slug: str
    """The slug of its ruleset."""
    schema: type[Ruleset]
    """The model that its rule data must fit."""
    summary: str
    """What Turfbook does for this game, for someone who is choosing one."""
    folder: str = "data"
    """Where the data is, from the model's package."""
    companions: Mapping[str, type[Companion]] = field(default_factory=dict)
    """Further questions in the house rules editor, by the section that asks them."""
    mentions: tuple[Mention, ...] = MENTIONS
    api_counters: tuple[str, ...] = ()
    """Counters that the API gives as fields of every gang, and not only among `counters`."""
    has_bottling: bool = False
    """A report says who gave up the fight."""
    has_fog: bool = False
    """A player sees only what is filed under their own gang, or under no gang."""
    migrate: Callable[[Data, Data], Data] = lambda stored, built_in: stored
    """Gives rule data that an earlier release stored the fields that it lacks."""

    @property
    def package(self) -> str:
        return self.schema.__module__.rpartition(".")[0]
