"""Turns "Who took out Vex? Dorian" into "Dorian took out Vex."

It reads the lines that each version of a report has stored, so it words old battles too, and needs
no rules. A question that `sentences.toml` does not know, such as a house rule's, stays as asked.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from rules.engine.changes import in_words

NOTHING = {"No", "Nobody", "None", "0", "Nobody, or a mishap"}
HOW_MANY = re.compile(r"(.+): how many\? (\d{1,9})")
LONGEST_LINE = 1000
"""A longer one is left as it is, since matching slows with length and a file may hold anything."""

_SLOT = re.compile(r"\{(\w+)\}")
_AGREEMENT = re.compile(r"\[([^|\]]*)\|([^|\]]*)\]")


@dataclass(frozen=True)
class Wording:
    section: str
    place: int
    question: str
    by_answer: Mapping[str, str]

    @cached_property
    def clue(self) -> str:
        return max(_SLOT.split(self.question)[::2], key=len)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        parts = enumerate(_SLOT.split(self.question))
        question = "".join(f"(?P<{part}>.+?)" if n % 2 else re.escape(part) for n, part in parts)
        return re.compile(f"{question} (?P<answer>.+)")


@cache
def _wordings() -> list[Wording]:
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        Wording(section, place, question, {"*": said} if isinstance(said, str) else said)
        for section, entries in sections.items()
        for place, (question, said) in enumerate(entries.items())
    ]


@dataclass
class _Answer:
    line: str
    wording: Wording | None = None
    slots: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    """How many times each of those whom it names did it."""

    @classmethod
    def read(cls, line: str) -> "_Answer":
        for wording in _wordings() if len(line) <= LONGEST_LINE else ():
            if wording.clue in line and (found := wording.pattern.fullmatch(line)):
                return cls(line, wording, found.groupdict())
        return cls(line)

    def awaits_count(self, name: str) -> bool:
        said = self.wording.by_answer.get("*", "") if self.wording else ""
        if "{each}" not in said and "{counted}" not in said:
            return False
        return name not in self.counts and f", {name}, " in f", {self.slots['answer']}, "

    def _tally(self) -> list[tuple[str, int]]:
        """A name that was counted is kept whole, even if it has a comma in it."""
        rest = f", {self.slots['answer']}, "
        for name in self.counts:
            rest = rest.replace(f", {name}, ", ", ", 1)
        return [*self.counts.items(), *((name, 1) for name in rest.split(", ") if name)]

    def sentences(self, in_full: bool) -> Iterator[str]:
        if self.wording is None:
            yield self.line
            return
        answer, known = self.slots["answer"], self.wording.by_answer
        said = known.get(answer, known.get("*"))
        if said is None or (answer in NOTHING and answer not in known and "{no}" not in said):
            yield from [self.line] if in_full or answer not in NOTHING else ()
        elif "{each}" in said:
            yield from (_fill(said, self.slots | {"each": name}, n) for name, n in self._tally())
        elif "{counted}" in said:
            groups = [f"{name} ({n})" if n > 1 else name for name, n in self._tally()]
            total = sum(n for _name, n in self._tally())
            yield _fill(said, self.slots | {"counted": in_words(groups or [answer])}, total)
        elif re.fullmatch(r"-?[0-9]{1,9}", answer):
            yield _fill(said, self.slots, int(answer))
        else:
            names = {"names": " and ".join(answer.rsplit(", ", 1))}
            yield _fill(said, self.slots | names, answer.count(", ") + 1)


def _fill(sentence: str, slots: Mapping[str, str], count: int) -> str:
    words = {"names": slots["answer"], **slots, "n": f"{abs(count):,}"}
    words |= {"no": words["n"] if count else "no", "won": "lost" if count < 0 else "won"}
    agreed = _AGREEMENT.sub(r"\1" if abs(count) == 1 else r"\2", sentence)
    return _SLOT.sub(lambda slot: words[slot[1]], agreed)


@dataclass(frozen=True)
class Account:
    course: list[str]
    """What was at stake, and how it went."""
    casualties: list[str]
    """Who fell, and to whom."""
    claims: list[str]
    """The bounties and missions that it says were won."""


def retell(lines: Iterable[str], in_full: bool = False) -> Account:
    """Each line is a question and its answer. That nothing happened is said only `in_full`."""
    answers: list[_Answer] = []

    def is_counted(line: str) -> bool:
        count = HOW_MANY.fullmatch(line)
        lists = (each for each in reversed(answers) if count and each.awaits_count(count[1]))
        if not (count and (owner := next(lists, None))):
            return False
        owner.counts[count[1]] = int(count[2])
        return True

    for line in lines:
        if not is_counted(line):
            answers.append(_Answer.read(line))
    # The first release stored its lines alphabetically, so a count may come before its list.
    answers = [each for each in answers if not is_counted(each.line)]

    def told(section: str, as_asked: bool = False) -> list[str]:
        own = [a for a in answers if (a.wording.section if a.wording else "course") == section]
        own.sort(key=lambda each: 0 if as_asked or not each.wording else each.wording.place)
        return [sentence for each in own for sentence in each.sentences(in_full) if sentence]

    return Account(
        told("stake") + told("course", as_asked=True), told("casualties"), told("claims")
    )
