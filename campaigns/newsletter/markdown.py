"""An issue as Markdown, for a forum or a chat. Boards are lists, as few of those have tables."""

from collections.abc import Iterator, Mapping

from campaigns.markdown import escaped
from campaigns.newsletter.pieces import Json, laid_out
from gangs.text import rounded


def _prose(text: str, mark: str = "") -> str:
    return "  \n".join(mark + escaped(line) for line in text.splitlines())


def _row(row: Json, columns: list[str]) -> str:
    move = f" ({'up' if row['move'] > 0 else 'down'} {abs(row['move'])})" if row["move"] else ""
    figures = ", ".join(f"{c} {rounded(n)}" for c, n in zip(columns, row["figures"], strict=True))
    return f"- **{row['rank']}\\. {escaped(row['name'])}**{move}: {escaped(figures)}"


def _blocks(piece: Json, level: int) -> Iterator[str]:
    yield f"{'#' * level} {escaped(piece['title'])}"
    yield piece["kicker"] and f"*{escaped(piece['kicker'])}*"
    if piece["photo"]:
        yield f"[See the photo]({piece['url']})"
    yield _prose(piece["text"])
    yield _prose(piece["quote"], "> ")
    yield "\n".join(f"- **{escaped(n['title'])}**: {escaped(n['text'])}" for n in piece["lines"])
    yield "\n".join(_row(row, piece["columns"]) for row in piece["rows"])


def as_markdown(content: Json, photos: Mapping[str, str] | None = None) -> str:
    """A photo is linked if `photos` has an address for its digest, and otherwise left out."""
    paper = laid_out(content, photos or {})
    dateline = f"Issue {paper['number']} · {paper['date']} · {paper['stage']}"
    blocks = [f"**{escaped(paper['campaign'])}** · {escaped(dateline)}"]
    blocks += _blocks(paper["lead"], 1) if paper["lead"] else ()
    for section in paper["sections"]:
        blocks.append(section["name"] and f"## {section['name']}")
        for piece in section["pieces"]:
            blocks += _blocks(piece, 3 if section["name"] else 2)
    return "\n\n".join(block for block in blocks if block) + "\n"
