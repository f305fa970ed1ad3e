"""Recording who wrote a text, so that it can go with their account.

A text that the newsletter prints has the same key as its piece.
"""

from campaigns.models import Byline
from campaigns.permissions import Seat


def writing_key(kind: str, battle_key: str, gang_key: str) -> str:
    return f"{kind}:{battle_key}:{gang_key}"


def caption_key(digest: str) -> str:
    return f"photo:{digest}"


def challenge_key(token: str) -> str:
    return f"challenge:{token}"


def editorial_key(number: int) -> str:
    return f"editorial:{number}"


def sign(seat: Seat, key: str) -> None:
    if seat.user:
        Byline.objects.update_or_create({"user": seat.user}, campaign=seat.campaign, key=key)
