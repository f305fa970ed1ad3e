"""Recording who wrote a text, so that it can go with their account.

A text that the newsletter prints has the same key as its piece.
"""

from campaigns.models import Byline
from campaigns.permissions import Viewer


def writing_key(kind: str, battle_key: str, gang_key: str) -> str:
    return f"{kind}:{battle_key}:{gang_key}"


def caption_key(digest: str) -> str:
    return f"photo:{digest}"


def portrait_key(digest: str) -> str:
    return f"portrait:{digest}"


def gang_key(field: str, key: str) -> str:
    return f"{field}:{key}"


def challenge_key(token: str) -> str:
    return f"challenge:{token}"


def secret_key(key: str) -> str:
    return f"secret:{key}"


def editorial_key(number: int) -> str:
    return f"editorial:{number}"


def sign(viewer: Viewer, key: str) -> None:
    if viewer.user:
        Byline.objects.update_or_create({"user": viewer.user}, campaign=viewer.campaign, key=key)
