"""Sending a page's form as a browser with no scripts would."""

from collections import defaultdict
from html.parser import HTMLParser

TICKS = ("checkbox", "radio")


class Fields(HTMLParser):
    """What the form of that class would send, untouched."""

    def __init__(self, html, style):
        super().__init__()
        self.sent, self.style = defaultdict(list), style
        self.inside, self.select, self.area = False, "", ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        name = given.get("name")
        if tag == "form":
            self.inside = self.style in given.get("class", "")
        elif not self.inside:
            return
        elif tag == "input" and (given.get("type") not in TICKS or "checked" in given):
            self.sent[name].append(given.get("value", "on"))
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in given or self.select not in self.sent):
            self.sent[self.select] = [given["value"]]
        elif tag == "textarea":
            self.area, self.sent[name] = name, [""]

    def handle_data(self, data):
        if self.area:
            self.sent[self.area][0] += data

    def handle_endtag(self, tag):
        self.area = ""


def agree(client, page):
    """Say yes to a page that asks before a grave act."""
    assert "Yes, go ahead" in page.text
    return client.post(page.request["PATH_INFO"], Fields(page.text, "buttons").sent, follow=True)


class Editor:
    """One page of the house rules editor."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self.page = client.get(url)
        assert self.page.status_code == 200, url

    @property
    def fields(self):
        return dict(Fields(self.page.text, "editor").sent)

    def send(self, typed=None, **button):
        self.page = self.client.post(self.url, self.fields | (typed or {}) | button)
        return self

    def save(self, typed=None):
        self.send(typed)
        assert self.page.status_code == 302, self.page.context["form"].errors

    def refused(self, typed):
        self.send(typed)
        assert self.page.status_code == 200
        return " ".join(self.page.context["form"].errors)
