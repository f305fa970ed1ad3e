"""What the rules ask a player, and how an answer is read."""

import re
from dataclasses import dataclass
from typing import Literal

from rules.errors import Invalid

Answer = int | str | None
"""A flag is 0 or 1. None means not answered."""

LONGEST_TEXT = 200

_FLAGS = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    kind: Literal["flag", "number", "choice", "text"]
    likely: Answer = None
    least: int = 0
    most: int = 1_000_000
    options: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    gang: str | None = None
    """Set when the question is one gang's own business and no part of the shared result."""
    can_wait: bool = False
    """It may be left open and answered after approval."""

    def read(self, given: object) -> Answer:
        text = "" if given is None else str(given).strip()
        if not text:
            return self.likely
        if self.kind == "text":
            if len(text) > LONGEST_TEXT:
                raise Invalid(f"Keep it to {LONGEST_TEXT} characters.")
            return " ".join(text.replace("\0", "").split())
        if self.kind == "choice":
            if text not in dict(self.options):
                raise Invalid(f"Choose one of: {', '.join(name for _, name in self.options)}.")
            return text
        if self.kind == "flag":
            if text.lower() not in _FLAGS:
                raise Invalid("Answer yes or no.")
            return _FLAGS[text.lower()]
        if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and self.least <= int(text) <= self.most:
            return int(text)
        raise Invalid(f"Enter a whole number from {self.least} to {self.most:,}.")


@dataclass(frozen=True)
class Asked:
    question: Question
    answer: Answer
    error: str = ""
    fixed: bool = False
    """Its dice have been rolled, so the answer can no longer change."""

    @property
    def words(self) -> str:
        if self.question.kind == "flag":
            return "Yes" if self.answer else "No"
        return dict(self.question.options).get(str(self.answer), str(self.answer or 0))
