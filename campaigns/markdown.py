"""Markdown, both ways: what people write becomes safe HTML, and plain text stays plain in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from rules.errors import Invalid

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MARKUP = re.compile(r"[\\`*_\[\]<>#|~&@]|:(?=//)|^[-+=]")
NUMBERED = re.compile(r"^(\d+)([.)])")

TAGS = {
    *("p", "br", "hr", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "code"),
    *("a", "em", "strong", "s", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"),
}
GROWTH = 12
"""A link that is defined once and used often would otherwise make megabytes of a short text."""


def escaped(text: str) -> str:
    """On one line, and with nothing that Markdown would act on."""
    return NUMBERED.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"breaks": True, "linkify": True})
    assert parser.linkify
    parser.linkify.set({"fuzzy_link": False})  # "The end.It was dark" names no site.
    return parser


def _pictures_as_links(inline: list[Token]) -> Iterator[Token]:
    """A picture from another site would tell it who reads the page."""
    from markdown_it.token import Token

    depth = 0
    for token in inline:
        depth += token.nesting if token.tag == "a" else 0
        if token.type != "image":
            yield token
            continue
        address = str(token.attrs["src"])
        name = "".join(each.content for each in token.children or ())
        words = Token("text", "", 0, content=name or ("picture" if depth else address))
        link = Token("link_open", "a", 1, {"href": address}), words, Token("link_close", "a", -1)
        yield from [words] if depth else link


def as_html(text: str, field: str = "text") -> str:
    """Typed HTML stays text. The largest heading becomes an `h2`, under the page's own title."""
    if not text:
        return ""
    import nh3  # Only saving needs it.

    tokens = _parser().parse(text)
    for token in tokens:
        token.children = token.children and list(_pictures_as_links(token.children))
    headings = [token for token in tokens if token.type.startswith("heading_")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(6, 2 + levels.index(token.tag))}"
    links = [each for token in tokens for each in token.children or () if each.type == "link_open"]
    most = GROWTH * len(text) + 1000
    if sum(len(str(link.attrs)) for link in links) > most or len(tokens) > most:
        raise Invalid(gettext("That has too many links or table cells to show."), field)
    for link in links:
        if str(link.attrs["href"]).startswith("www."):
            link.attrs["href"] = f"https://{link.attrs['href']}"
    return nh3.clean(
        _parser().renderer.render(tokens, _parser().options, {}),
        tags=TAGS,
        attributes={"a": {"href", "title"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow noopener noreferrer",
    )
