"""The words that pages use for a format and for its things."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Labels:
    family: str = ""
    """Its heading in the list of formats."""
    summary: str = ""
    victory: str = ""
    """How it is won, in one line."""
    cycle: str = "Cycle"
    territory: str = "territory"
    territories: str = "Territories"
    before_battle: str = ""
    """What players should do before they prepare a battle."""
    on_retiring: str = "Its player can found another."
    """What follows when a gang retires."""
    on_forfeit: str = ""
    """What a forfeit may cost later, beyond what is entered at once."""
    kept_when_linked: str = "the results and Reputation"
    """What Turfbook still keeps for a gang whose roster tool has its fighters and purse."""
    sequel: str = ""
    """What the club's next campaign is called. It is empty if the format has no sequel."""
