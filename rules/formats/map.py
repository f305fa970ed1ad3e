"""What a format's map shows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Map:
    links_decide: bool = False
    """A place can only be attacked along the map's links."""
    held_by_gangs: bool = True
    """Otherwise teams hold the places."""
    size: str = ""
    """The counter that measures ground. A territory's field of the same name is its own size."""
    shows_gangs: bool = False
    """Each gang's home ground has a spot, as large as its `size` counter."""
    home_name: str = "Home turf"
    """What that ground is called."""
