"""Why an action was refused. Every message is written for the person who tried it."""

from collections.abc import Callable


class Refusal(Exception):
    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class Invalid(Refusal):
    """The input is wrong."""


class Forbidden(Refusal):
    """This person may not do that."""


class Conflict(Refusal):
    """The campaign's present state does not allow it."""


def why_not(require: Callable[..., object], *args: object) -> str:
    """The refusal that a check would raise, for a page that must decide what to offer."""
    try:
        require(*args)
    except Refusal as refusal:
        return refusal.message
    return ""
