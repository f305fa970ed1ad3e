"""Puts a story into words, from the templates in `wording.toml`."""

import tomllib
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from django.contrib.humanize.templatetags.humanize import apnumber

from campaigns.newsletter.pieces import NEWS, Json, Piece, badge, named
from campaigns.newsletter.stories import Story

MEMORY = 5
"""No headline leads again within this many issues. Each kind has more than that."""
PARTS = ("headlines", "reports", "asides")
RESULT = "result"
"""The templates that say who beat whom, for a story whose own do not."""


@cache
def templates() -> Json:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


def _word(value: object) -> str:
    if isinstance(value, int):
        return str(apnumber(value)) if value < 10 else f"{value:,}"
    return named(value)


class StoryWriter:
    """Writes one issue's stories, with the least recently used templates."""

    def __init__(self, recent: Sequence[Json]) -> None:
        """`recent` is the content of the last few issues, newest first."""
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
        def staleness(name: str) -> tuple[bool, int, int]:
            shuffle = zlib.crc32(f"{name} {story.key} {story.words.get('day')}".encode())
            return name in self.leads, -self.ages.get(name, MEMORY + 1), shuffle

        found = templates()[table]
        if part in found.get(story.variant, ()):
            table, found = f"{table}.{story.variant}", found[story.variant]
        among = {f"{table}.{part}.{n}": template for n, template in enumerate(found[part])}
        name = min(among, key=staleness)
        return name, among[name]

    def write(self, story: Story) -> Piece:
        words = {name: _word(value) for name, value in story.words.items()}
        # Only a number may be capitalised: a name stays as its owner wrote it.
        words["Count"] = words.get("count", "").capitalize()
        headline, report, aside = (self._choose(story, story.kind, part) for part in PARTS)
        chosen = [headline, report]
        kind = templates()[story.kind]
        if (approved := story.approved) and not kind.get(story.variant, kind).get("tells_result"):
            words["result"] = str(approved)
            if duel := approved.duel:
                words |= {"winner": named(duel[0]), "loser": named(duel[1])}
            chosen.append(self._choose(story, RESULT, "duels" if duel else "others"))
        # A joke is better left out than told twice.
        if aside[0] not in self.ages:
            chosen.append(aside)
        self.ages |= {name: 0 for name, _ in chosen}
        title, *text = (template.format_map(words) for _, template in chosen)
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
