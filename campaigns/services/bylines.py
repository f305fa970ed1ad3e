"""Recording who wrote a text, so that it can go with their account.

A text that the newsletter prints has the same key as its piece.
"""

from campaigns.models import Byline
from campaigns.permissions import Viewer

PHOTO, PORTRAIT = "photo", "portrait"
CHALLENGE, SECRET, EDITORIAL = "challenge", "secret", "editorial"


def key(kind: str, *names: object) -> str:
    """`kind` is one of those above, or one of a gang's or a side's `WRITINGS`."""
    return ":".join(map(str, (kind, *names)))


def sign(viewer: Viewer, key: str) -> None:
    if viewer.user:
        Byline.objects.update_or_create({"user": viewer.user}, campaign=viewer.campaign, key=key)
