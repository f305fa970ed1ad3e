"""Reading the files that clubs hold. Plain Python: nothing here knows a model or a ruleset."""

from gangs.readers.fields import Kind, template
from gangs.readers.guessing import guess, guess_kind
from gangs.readers.interpreting import interpret
from gangs.readers.recognising import read
from gangs.readers.sheets import Row, Sheet

__all__ = [
    "Kind",
    "Row",
    "Sheet",
    "guess",
    "guess_kind",
    "interpret",
    "read",
    "template",
]
