"""The list at the door: who has answered, and who is likely to be there."""

from dataclasses import dataclass

from battles.club_night import nights
from battles.models import Night
from gangs.models import Gang


@dataclass(frozen=True)
class Guest:
    gang: Gang
    coming: bool | None
    """None until it answers."""
    is_regular: bool
    """It has no account to answer with, and came last time."""

    @property
    def is_ticked(self) -> bool:
        return bool(self.coming) or self.is_regular


def guests(night: Night, is_paired: bool) -> list[Guest]:
    """Once the night has tables, the arbitrator has said who is here, and nothing is guessed."""
    said = nights.answers(night)
    last = None if is_paired else nights.last_paired(night.campaign)
    before = nights.answers(last) if last else {}
    return [
        Guest(
            gang,
            said.get(gang.pk),
            gang.player_id is None and gang.pk not in said and before.get(gang.pk, False),
        )
        for gang in nights.able_gangs(night.campaign)
    ]
