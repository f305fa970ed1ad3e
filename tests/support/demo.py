"""A visit to a served demo, without a browser."""

import re
from contextlib import suppress
from urllib.parse import urljoin

import httpx

from tests.support.processes import PATIENCE
from tests.support.site import eventually


def browse_the_demo(serve, url):
    """As its arbitrator: one page of each kind that the campaign links to, and all they load."""

    def front_page():
        serve.require_alive()
        with suppress(httpx.TransportError):
            return http.get("/")

    with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
        front = eventually(front_page, "the demo", PATIENCE)
        [door] = re.findall(r'action="([^"]*arbitrator[^"]*)"', front.text)
        entry = http.post(door, data={"csrfmiddlewaretoken": http.cookies["csrftoken"]})
        waiting, seen = ["/campaigns/1/", entry.headers["Location"]], {}
        while waiting:
            path = waiting.pop()
            if (kind := re.sub(r"\d+", "", path)) in seen:
                continue
            seen[kind] = answer = http.get(path, follow_redirects=True)
            assert answer.status_code == 200, f"{path} answers {answer.status_code}:\n{serve.log}"
            links = "href|src" if kind == "/campaigns//" else "<link [^>]*href|<script [^>]*src"
            waiting += re.findall(rf'(?:{links})="(/[^"#?]*)', answer.text)
            if path.endswith(".css"):
                loaded = re.findall(r'url\("?([^"#):]+)"?\)', answer.text)
                waiting += [urljoin(path, each) for each in loaded]
    assert "The Sump Wars" in seen["/campaigns//"].text
    assert any("/fonts/" in kind for kind in seen), "No font was asked for."
    return len(seen)
