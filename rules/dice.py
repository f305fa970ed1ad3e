"""Dice notation: D6, 2D6x10, D3+1, 2D6-7, D66, or a plain number."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from rules.errors import Invalid

MOST_DICE = 100
MOST_SIDES = 1000

Faces = tuple[int, ...]

_NOTATION = re.compile(r"(\d{0,3})d(\d{1,4})(?:[x×*](\d{1,6}))?([+-]\d{1,6})?", re.ASCII)


@dataclass(frozen=True)
class Dice:
    count: int
    sides: int
    times: int = 1
    plus: int = 0
    as_digits: bool = False
    """A D66 reads its two dice as tens and units."""

    def __str__(self) -> str:
        if not self.count:
            return str(self.plus)
        dice = "D66" if self.as_digits else f"{self.count if self.count > 1 else ''}D{self.sides}"
        times = f"×{self.times}" if self.times != 1 else ""
        return dice + times + (f"{self.plus:+}" if self.plus else "")

    def repeated(self, repeats: int) -> "Dice":
        """The sum of that many separate rolls."""
        return replace(self, count=self.count * repeats, plus=self.plus * repeats)

    def total(self, faces: Faces) -> int:
        shown = faces[0] * 10 + faces[1] if self.as_digits else sum(faces)
        return shown * self.times + self.plus

    def results(self) -> list[int]:
        """Every total these dice can give."""
        if self.as_digits:
            return [self.total((tens, units)) for tens in range(1, 7) for units in range(1, 7)]
        return [self.total((n,)) for n in range(self.count, self.count * self.sides + 1)]

    def throw(self, random: Random) -> Faces:
        return tuple(random.randint(1, self.sides) for _ in range(self.count))

    def read(self, typed: str) -> Faces:
        """Read faces as a player types them: "3 5", "3,5" or "35"."""
        parts = [part for part in re.split(r"[\s,;.+/]+", typed) if part]
        if self.sides < 10:
            parts = list("".join(parts))
        if len(parts) == self.count and all(re.fullmatch("[0-9]{1,4}", part) for part in parts):
            faces = tuple(map(int, parts))
            if all(1 <= face <= self.sides for face in faces):
                return faces
        wanted = "one number" if self.count == 1 else f"{self.count} numbers, each"
        raise Invalid(f"Type what the dice showed: {wanted} from 1 to {self.sides}.")


@lru_cache(maxsize=1024)
def parse(notation: str) -> Dice:
    text = "".join(notation.lower().split()).replace("−", "-")
    if re.fullmatch("-?[0-9]{1,6}", text):
        return Dice(0, 1, plus=int(text))
    match = _NOTATION.fullmatch(text)
    if not match:
        raise Invalid(f"“{notation[:40]}” is not a dice roll. Write it like D6, 2D6x10 or D3+1.")
    count, sides = int(match[1] or 1), int(match[2])
    times, plus = int(match[3] or 1), int(match[4] or 0)
    if not (1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise Invalid(f"“{text}”: a roll has 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides.")
    if sides != 66:
        return Dice(count, sides, times, plus)
    if count > 1:
        raise Invalid(f"“{text}”: a D66 is rolled one at a time.")
    return Dice(2, 6, times, plus, as_digits=True)
