"""djlint leaves inline content on one line, however long, so the limit is checked here."""

import re
from pathlib import Path

# One HTML tag, one of its attributes, or one template tag.
UNBREAKABLE = re.compile(r"<[^<>]*>?|[\w-]+=[^<>]*>?|\{%[^%]*%\}")


def test_template_lines_are_short():
    too_long = [
        f"{path}:{number}"
        for path in (Path(__file__).parents[2] / "templates").rglob("*.*")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if len(line) > 160 or (len(line) > 120 and not UNBREAKABLE.fullmatch(line.strip()))
    ]
    assert too_long == []
