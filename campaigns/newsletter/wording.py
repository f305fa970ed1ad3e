"""Puts a story into words, from the templates in `wording.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from math import inf
from pathlib import Path

from django.contrib.humanize.templatetags.humanize import apnumber

from campaigns.newsletter.pieces import NEWS, Json, Piece, badge, named
from campaigns.newsletter.stories import Story

MEMORY = 5
"""No headline leads again within this many issues. Each kind has more than that."""
PARTS = ("headlines", "reports", "asides")
RESULT = "result"
"""The templates that say who beat whom, for a story whose own do not."""
REMARK = "remark"
"""The templates that say what else a battle did."""


@cache
def templates() -> Json:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


def _word(value: object) -> str:
    if isinstance(value, int):
        return str(apnumber(value)) if value < 10 else f"{value:,}"
    return named(value)


def _words(story: Story) -> dict[str, str]:
    words = {name: _word(value) for name, value in story.words.items()}
    # Only a number may be capitalised: a name stays as its owner wrote it.
    return words | {"Count": words.get("count", "").capitalize()}


class StoryWriter:
    """Writes one issue's stories, with the least recently used templates."""

    def __init__(self, recent: Sequence[Json], seed: str) -> None:
        """`recent` is the content of the last few issues, newest first.

        `seed` orders the unused templates, so that campaigns do not all begin with the same ones.
        """
        self.seed = seed
        self.leads = {
            name for each in recent for lead in each["pieces"][:1] for name in lead["wording"][:1]
        }
        self.ages = {
            name: age
            for age, content in reversed(list(enumerate(recent, 1)))
            for piece in content["pieces"]
            for name in piece["wording"]
        }

    def _choose(self, story: Story, table: str, part: str) -> tuple[str, str]:
        def staleness(name: str) -> tuple[bool, float, bytes]:
            shuffle = sha256(f"{name} {story.key} {story.words.get('day')} {self.seed}".encode())
            return name in self.leads, -self.ages.get(name, inf), shuffle.digest()

        found = templates()[table]
        if part in found.get(story.variant, ()):
            table, found = f"{table}.{story.variant}", found[story.variant]
        among = {f"{table}.{part}.{n}": template for n, template in enumerate(found[part])}
        name = min(among, key=staleness)
        return name, among[name]

    def write(self, story: Story, jokes: bool = True) -> Piece:
        words = _words(story)
        headline, report, aside = (self._choose(story, story.kind, part) for part in PARTS)
        chosen = [headline, report]
        kind = templates()[story.kind]
        if (approved := story.approved) and not kind.get(story.variant, kind).get("tells_result"):
            words["result"] = str(approved)
            if duel := approved.duel:
                words |= {"winner": named(duel[0]), "loser": named(duel[1])}
            chosen.append(self._choose(story, RESULT, "duels" if duel else "others"))
        title, *text = (template.format_map(words) for _, template in chosen)
        for remark in story.remarks:
            name, template = self._choose(remark, REMARK, remark.kind)
            chosen.append((name, template))
            text.append(template.format_map(_words(remark)))
            self.ages[name] = 0
        # A joke is better left out than told twice, or told of the wrong thing.
        if jokes and aside[0] not in self.ages and not story.remarks:
            chosen.append(aside)
            text.append(aside[1])
        self.ages |= {name: 0 for name, _ in chosen}
        kicker = kind["kicker"]
        return Piece(
            story.key,
            NEWS,
            title,
            " ".join(text),
            f"{kicker} · {story.approved.occasion}" if story.approved else kicker,
            gangs=[*map(badge, story.gangs)],
            facts=list(story.facts),
            wording=[name for name, _ in chosen],
        )
