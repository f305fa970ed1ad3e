"""How a format rolls its campaign events, and what they do as they begin."""

from rules.books import Books
from rules.reports import InForce


class Events:
    """Used as it is, it rolls none."""

    rolled_by_default = False

    def draw(self, books: Books, count: int) -> list[str]:
        """Roll events that are not yet in force."""
        return []

    def begin(self, books: Books, slug: str) -> InForce:
        """Apply what an event does at once, and roll its details."""
        return InForce(slug)
