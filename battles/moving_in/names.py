"""Finding the gang that a cell means."""

import re
from collections import defaultdict
from collections.abc import Iterable

from gangs.readers import values
from rules.imports.name_matching import bare, loosely


def _plain(name: str) -> str:
    return loosely(re.sub(r"(?i)^the\s+", "", name))


class GangNames:
    """A club's tables call a gang by its name, its player's, or its type if no other has that."""

    def __init__(self, gangs: Iterable[tuple[str, str, str]]) -> None:
        """Each is a name, a player and a type."""
        self._ways: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
        for name, player, house in gangs:
            self._ways[0][name.casefold()].append(name)
            for way, called in zip(self._ways[1:], (name, player, house), strict=True):
                if called:
                    way[_plain(called)].append(name)

    def find(self, text: str) -> str | None:
        keys = [(self._ways[0], text.casefold())]
        keys += [(way, _plain(each)) for each in (text, bare(text)) for way in self._ways[1:]]
        found = next((way[key] for way, key in keys if key in way), [])
        if len(found) > 1:
            raise values.Unreadable(text, f"could be any of {values.listed(found)}")
        return found[0] if found else None

    def one(self, text: str) -> str:
        if found := self.find(values.name(text)):
            return found
        raise values.Unreadable(text, "is none of the gangs, or of their players")

    def several(self, text: str) -> list[str]:
        """A name may itself have a comma or an “and”, so the whole is tried first."""
        if found := self.find(text):
            return [found]
        for between in (r"\s+vs?\.?\s+|[;\n]", r"[,/]", r"\s+and\s+|[&+]"):
            if len(parts := list(filter(None, map(str.strip, re.split(between, text))))) > 1:
                return [gang for part in parts for gang in self.several(part)]
        return [self.one(text)]
