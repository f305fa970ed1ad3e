"""Why an action was refused. Every message is written for the person who tried it."""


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
