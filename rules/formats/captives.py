"""Who holds whom."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Captive:
    key: str
    """Of the fighter, or of the mark that stands for one whose roster is elsewhere."""
    name: str
    gang: str
    captor: str
    """Empty if nobody has said."""
    ransom: str
    """What is asked or offered, in words, if anything is."""
    outlook: str
    """What can happen next."""
    orders: tuple[tuple[str, str, str], ...] = ()
    """The gang, verb and subject of each order that bears on them, besides those on their key."""
