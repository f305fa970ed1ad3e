"""Finding a rule's record by a name as someone else spelt it."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Generic, TypeVar
from zlib import crc32

T = TypeVar("T")

SPELLINGS = {"armor": "armour", "armored": "armoured", "ammo": "round", "knives": "knife"}
FILLER = {"house", "gang", "of", "the"}
LONGEST_SLUG = 40


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    kept = (c for c in plain if not unicodedata.combining(c) and c not in "'’")
    return re.findall(r"[^\W_]+", "".join(kept))


def stems(name: str) -> list[str]:
    return [SPELLINGS.get(word, word).removesuffix("s") or word for word in _words(name)]


def loosely(name: str) -> str:
    """The same for names that differ in case, accents, punctuation, spacing or number."""
    return "".join(stems(name)) or name.strip()


def bare(name: str) -> str:
    """Without what follows in brackets or after a dash, as in "Orlock (HoI)"."""
    return re.split(r"[(\[]|\s[-–]\s|\swith\s|\sw/", name)[0].strip() or name


def plain_house(name: str) -> str:
    return " ".join(word for word in stems(bare(name)) if word not in FILLER)


def new_slug(name: str, taken: Collection[str]) -> str:
    words = (word.encode("ascii", "ignore").decode() for word in _words(name))
    slug = "-".join(filter(None, words))[:LONGEST_SLUG].strip("-")
    while not slug or slug in taken:
        slug = f"{slug[:LONGEST_SLUG].strip('-') or 'custom'}-{crc32((slug + name).encode()):x}"
    return slug


class Index(Generic[T]):
    """Where two records share a name, the first keeps it."""

    def __init__(self, named: Iterable[tuple[str, T]] = ()) -> None:
        self._spelt: dict[str, T] = {}
        self._shuffled: dict[tuple[str, ...], T] = {}
        for name, record in named:
            self.add(name, record)

    def add(self, name: str, record: T) -> None:
        self._spelt.setdefault(loosely(name), record)
        if words := tuple(sorted(stems(name))):
            self._shuffled.setdefault(words, record)

    def exactly(self, name: str) -> T | None:
        """The words may come in another order, as in "Grenades, frag"."""
        return self._spelt.get(loosely(name)) or self._shuffled.get(tuple(sorted(stems(name))))

    def find(self, name: str) -> T | None:
        return self.exactly(name) or self.exactly(bare(name))
