"""Questions asked beside a record, whose answers change other records."""

from abc import abstractmethod
from typing import Any, Self

from rules.data import layers
from rules.data.tables import Data


class Companion(Data):
    @classmethod
    @abstractmethod
    def of(cls, rules: Any, slug: str, is_new: bool) -> Self | None:
        """The current answers for that record, or for the one being copied. None asks nothing."""

    @abstractmethod
    def layer(self, rules: Any, record: layers.Data) -> layers.Data:
        """What else must change, once the record is as given."""
