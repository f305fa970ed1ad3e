"""What the rules ask a player, and how an answer is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rules.errors import Invalid

Answer = int | str | None
"""A flag is 0 or 1, several keys are joined by commas, and None means not answered."""

NOBODY = "none"

LONGEST_TEXT = 200
MOST_NAMED = 16

_FLAGS = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    kind: Literal["flag", "number", "choice", "several", "text"]
    default: Answer = None
    least: int = 0
    most: int = 1_000_000
    options: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    gang: str | None = None
    """Set when the question is one gang's own business and no part of the shared result."""
    can_wait: bool = False
    """It may be left open and answered after approval."""
    minor: bool = False
    """Its default is good enough that nobody need be stopped to ask."""
    forgiving: bool = False
    """It is no error to name options that have since gone, or a number above the most."""
    is_tally: bool = False
    """What one gang did or lost, such as its captives. It can add that after the result."""

    def read(self, raw: object) -> Answer:
        if self.kind == "several" and isinstance(raw, list | tuple):
            raw = joined(map(str, raw))
        text = "" if raw is None else str(raw).strip()
        if not text:
            return self.default
        if self.kind == "text":
            if len(text) > LONGEST_TEXT:
                raise Invalid(f"Keep it to {LONGEST_TEXT} characters.")
            return " ".join(text.replace("\0", "").split())
        if self.kind in ("choice", "several"):
            return self._pick(text)
        if self.kind == "flag":
            if text.lower() not in _FLAGS:
                raise Invalid("Answer yes or no.")
            return _FLAGS[text.lower()]
        if re.fullmatch(r"[+-]?[0-9]{1,9}", text):
            number = min(int(text), self.most) if self.forgiving else int(text)
            if self.least <= number <= self.most:
                return number
        raise Invalid(f"Enter a whole number from {self.least} to {self.most:,}.")

    def _pick(self, text: str) -> str:
        options = dict(self.options)
        picked = [text] if self.kind == "choice" else keys_in(text)
        if not (self.forgiving or options.keys() >= set(picked)):
            names = list(options.values())
            if not 0 < len(names) <= MOST_NAMED:
                raise Invalid("That is not one of the choices.")
            raise Invalid(f"That is not possible. Choose among: {', '.join(names)}.")
        if len(set(picked)) > self.most:
            raise Invalid(f"Choose {self.most} at most.")
        return joined(key for key in options if key in picked)


def joined(keys: Iterable[str]) -> str:
    return ",".join(keys) or NOBODY


def keys_in(answer: object) -> list[str]:
    return [key for key in str(answer or "").split(",") if key and key != NOBODY]


@dataclass(frozen=True)
class Asked:
    question: Question
    answer: Answer
    error: str = ""
    fixed: bool = False
    """Its dice have been rolled, so the answer can no longer change."""

    @property
    def is_given(self) -> bool:
        """Zero counts as an answer only where it is not the default."""
        return bool(self.answer) or (self.answer == 0 and self.question.default != 0)

    @property
    def words(self) -> str:
        if self.question.kind == "flag":
            return "Yes" if self.answer else "No"
        options = dict(self.question.options)
        if self.question.kind == "several":
            return ", ".join(options[key] for key in keys_in(self.answer)) or "Nobody"
        return options.get(str(self.answer), str(self.answer or 0))
