"""A pre-battle sequence, as pages show it."""

from dataclasses import dataclass, field

DEALT = "dealt."
"""Begins the purpose of a roll that stands for a card. Nobody types these in, or is shown them."""


@dataclass(frozen=True)
class CrewChoice:
    """A crew that its player picks face down."""

    question: str
    step: int
    """Its place among the plan's steps."""
    face_down: tuple[str, list[str]]
    """That step, as a rival is shown it."""
    is_secret: bool
    """No rival may see or enter it, even before its player has chosen."""


@dataclass
class BattlePlan:
    """A pre-battle sequence, as far as it has got."""

    steps: list[tuple[str, list[str]]] = field(default_factory=list)
    hands: dict[str, list[str]] = field(default_factory=dict)
    """Cards drawn, for each gang's own eyes."""
    scenario: str = ""
    attackers: list[str] = field(default_factory=list)
    aftermath: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each side's answers, ready for the report."""
    crew_choices: dict[str, CrewChoice] = field(default_factory=dict)
    is_complete: bool = False
