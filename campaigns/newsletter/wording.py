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

    def _choose(self, story: Story, part: str) -> tuple[str, str]:
        def staleness(name: str) -> tuple[bool, int, int]:
            shuffle = zlib.crc32(f"{name} {story.key} {story.words.get('day')}".encode())
            return name in self.leads, -self.ages.get(name, MEMORY + 1), shuffle

        among = {f"{story.kind}.{part}.{n}": t for n, t in enumerate(templates()[story.kind][part])}
        name = min(among, key=staleness)
        self.ages[name] = 0
        return name, among[name]

    def write(self, story: Story) -> Piece:
        words = {name: _word(value) for name, value in story.words.items()}
        # Only a number may be capitalised: a name stays as its owner wrote it.
        words["Count"] = words.get("count", "").capitalize()
        chosen = dict(self._choose(story, part) for part in PARTS)
        title, *text = (template.format_map(words) for template in chosen.values())
        kicker = templates()[story.kind]["kicker"]
        return Piece(
            story.key,
            NEWS,
            title,
            " ".join(text),
            f"{kicker} · {story.approved.occasion}" if story.approved else kicker,
            gangs=[*map(badge, story.gangs)],
            facts=list(story.facts),
            wording=list(chosen),
        )
