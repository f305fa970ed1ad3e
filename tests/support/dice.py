from contextlib import contextmanager
from random import Random

from gangs import clock


class LoadedDice(Random):
    """Shows the given faces in order, and then `rest` (or as near as the die can) for ever."""

    def __new__(cls, *faces, rest=None):
        return super().__new__(cls)

    def __init__(self, *faces, rest=None):
        super().__init__(0)
        self.faces, self.rest = list(faces), rest

    def randint(self, low, high):
        if not self.faces:
            assert self.rest, "more dice were rolled than the test expected"
            return min(self.rest, high)
        assert low <= self.faces[0] <= high, f"a D{high} cannot show {self.faces[0]}"
        return self.faces.pop(0)


@contextmanager
def rolling(*faces, rest=None):
    dice = LoadedDice(*faces, rest=rest)
    with clock.rolling_with(dice):
        yield
    assert not dice.faces, "fewer dice were rolled than the test expected"
