import re
from html import unescape

import pytest

from campaigns.markdown import as_html, escaped
from rules.errors import Invalid


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Ash** *rats*\nrun", "<p><strong>Ash</strong> <em>rats</em><br>\nrun</p>"),
        ("# One\n### Two", "<h2>One</h2>\n<h3>Two</h3>"),
        ("## One", "<h2>One</h2>"),
        ("<script>x()</script>", "<p>&lt;script&gt;x()&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("[a](/log/)", '<p><a href="/log/" rel="nofollow noopener noreferrer">a</a></p>'),
    ],
)
def test_markdown_becomes_html(text, html):
    assert as_html(text).strip() == html


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://example.org/a?b=1&c.", ["https://example.org/a?b=1&amp;c"]),
        (
            "(https://www.example.org), [a](www.example.com)",
            ["https://www.example.org", "https://www.example.com"],
        ),
        ("https://example.org/Hive_(city)!", ["https://example.org/Hive_(city)"]),
        ("[https://example.com](/log/) `https://example.org` awww.no", ["/log/"]),
    ],
)
def test_a_pasted_address_is_a_link(text, links):
    assert re.findall(r'href="([^"]*)"', as_html(text)) == links


def test_nothing_is_loaded_or_styled():
    html = as_html("![a](https://example.org/a.png) [b](data:image/png;base64,)\n\n|a|\n|-:|\n|1|")
    assert "<td>1</td>" in html
    assert [word for word in ("<img", "style", "data:") if word in html] == []


def test_escaped_text_reads_as_it_was_typed():
    text = "1. **a** [b](c) <i> `d` ~~e~~ &amp; # f"
    assert unescape(as_html(escaped(text))) == f"<p>{text}</p>\n"


def test_a_short_text_cannot_become_a_huge_page():
    with pytest.raises(Invalid, match="too many links"):
        as_html(f"[a]: /{'x' * 5000}\n\n" + "[a] " * 2000)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Look! ![Our *map*](https://a.example/m.png)", "Look! [https://a.example/m.png Our map]"),
        ("![](https://a.example/m.png)", "[https://a.example/m.png https://a.example/m.png]"),
        ("[![Map](https://a.example/m.png)](https://b.example)", "[https://b.example Map]"),
    ],
)
def test_a_picture_becomes_a_plain_link(text, shown):
    html = re.sub(r'<a href="([^"]*)"[^>]*>(.*?)</a>', r"[\1 \2]", as_html(text))
    assert html.strip() == f"<p>{shown}</p>"
