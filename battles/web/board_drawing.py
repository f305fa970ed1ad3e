"""The board as its template draws it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import hypot

from django.utils.translation import gettext as _

from battles.queries.boards import BoardView
from gangs.models import Gang
from rules.formats.turns import Site, Square

CELL = 100
"""A square's side in the drawing that lies over the grid."""
CLEARANCE, HEAD = 26, 13


@dataclass(frozen=True)
class Token:
    """All that one gang has on a square."""

    gang: Gang
    heads: int
    is_idle: bool = False
    is_hearsay: bool = False


def _tokens(square: Square, gangs: dict[str, Gang]) -> list[Token]:
    tokens = []
    for key in dict.fromkeys(unit.gang for unit in square.units):
        units = [unit for unit in square.units if unit.gang == key]
        heads = sum(len(unit.names) for unit in units)
        tokens.append(Token(gangs[key], heads, not all(unit.has_orders for unit in units)))
    return tokens + [Token(gangs[key], n, is_hearsay=True) for key, n in square.sighted.items()]


def _words(square: Square, tokens: Iterable[Token]) -> str:
    """What the picture says, for those who cannot see it."""
    sentences = [square.name, square.landmark]
    for token in (each for each in tokens if not each.is_hearsay):
        line = (
            _("%(n)d of %(gang)s, not all with orders") if token.is_idle else _("%(n)d of %(gang)s")
        )
        sentences.append(line % {"n": token.heads, "gang": token.gang})
    sentences += [site.name for site in square.sites] + [note.rstrip(".") for note in square.notes]
    return ". ".join(filter(None, sentences))


class Cell:
    def __init__(self, square: Square, gangs: dict[str, Gang], has_battle: bool) -> None:
        self.square, self.has_battle = square, has_battle
        self.holder = gangs[square.holders[0]] if square.holders else None
        self.tokens = _tokens(square, gangs)
        self.words = _words(square, self.tokens)
        self.plots: list[tuple[Site | None, Gang | None]] = [
            (site, gangs.get(site.gang or "")) for site in square.sites for _n in range(site.plots)
        ]
        if not square.picture:
            self.plots += [(None, None)] * (square.plots - len(self.plots))


def _arrow(start: Square, end: Square) -> str:
    """It stops short of both middles, so that it hides no token."""
    (x, y), (to_x, to_y) = (((s.column - 0.5) * CELL, (s.row - 0.5) * CELL) for s in (start, end))
    length = hypot(to_x - x, to_y - y)
    dx, dy = (to_x - x) / length, (to_y - y) / length

    def point(along: float, across: float = 0) -> str:
        return f"{x + dx * along - dy * across:.0f} {y + dy * along + dx * across:.0f}"

    tip = length - CLEARANCE
    barbs = f"M{point(tip - HEAD, HEAD * 0.7)}L{point(tip)}L{point(tip - HEAD, -HEAD * 0.7)}"
    return f"M{point(CLEARANCE)}L{point(tip)}{barbs}"


class Drawing:
    def __init__(self, board_view: BoardView, gangs: dict[str, Gang]) -> None:
        board, squares = board_view.board, board_view.squares
        stakes = {battle.stake for battle in board_view.battles}
        self.box = f"0 0 {board.columns * CELL} {board.rows * CELL}"
        self.rows = [
            [Cell(square, gangs, square.key in stakes) for square in row]
            for _row, row in groupby(board.squares, lambda square: square.row)
        ]
        has_moved = any(stage.sets_battles for stage, _batch in board_view.progress.done)
        self.arrows = [
            (gang, _arrow(squares[plan.origin], squares[plan.square]))
            for gang, plans in board_view.plans.items()
            if not has_moved
            for plan in plans
            if plan.origin != plan.square and squares.keys() >= {plan.origin, plan.square}
        ]
