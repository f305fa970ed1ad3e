"""What a browser without scripts makes of a page: its links, forms, refusals and previews."""

from dataclasses import dataclass, field
from functools import cached_property
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

VOID = {"input", "br", "hr", "img", "meta", "link", "col", "source", "wbr"}


class Node:
    def __init__(self, tag, attrs, parent):
        self.tag, self.attrs, self.parent, self.children = tag, attrs, parent, []
        self.classes = (attrs.get("class") or "").split()
        self.hidden = "hidden" in attrs or bool(parent and parent.hidden)
        self.disabled = "disabled" in attrs or bool(parent and parent.disabled)

    def get(self, name, default=""):
        return (self.attrs[name] or "") if name in self.attrs else default

    def walk(self):
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.walk()

    def find(self, *tags, style=None):
        found = (node for node in self.walk() if node.tag in tags)
        return [node for node in found if style is None or style in node.classes]

    def within(self, *tags):
        return self.parent and (
            self.parent if self.parent.tag in tags else self.parent.within(*tags)
        )

    @property
    def raw(self):
        return "".join(each if isinstance(each, str) else each.raw for each in self.children)

    @property
    def text(self):
        return " ".join(self.raw.split())


class Tree(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.root = self.open = Node("", {}, None)
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        node = Node(tag, dict(attrs), self.open)
        self.open.children.append(node)
        if tag not in VOID:
            self.open = node

    def handle_endtag(self, tag):
        if closed := (self.open if self.open.tag == tag else self.open.within(tag)):
            self.open = closed.parent

    def handle_data(self, data):
        self.open.children.append(data)


@dataclass
class Field:
    """The controls that share a name. `fixed` is sent whatever the reader does."""

    name: str
    kind: str = "hidden"
    node: Node | None = None
    options: list[str] = field(default_factory=list)
    default: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)

    def take(self, node):
        kind = node.get("type", "text") if node.tag == "input" else node.tag
        options = []
        if kind == "select":
            listed = [each for each in node.find("option") if not each.disabled]
            options = [each.get("value", each.text) for each in listed]
            sent = [each.get("value", each.text) for each in listed if "selected" in each.attrs]
            sent = sent or options[:1]
        elif kind in ("radio", "checkbox"):
            options = [node.get("value", "on")]
            sent = options if "checked" in node.attrs else []
        elif kind == "file":
            sent = []
        else:
            sent = [node.raw.removeprefix("\n") if kind == "textarea" else node.get("value")]
        if kind == "hidden" or node.hidden or "readonly" in node.attrs:
            self.fixed += sent
        else:
            self.kind, self.node = kind, node
            self.options += options
            self.default += sent


class Form:
    def __init__(self, page, node, controls):
        self.page, self.node, self.buttons, fields = page, node, [], {}
        self.is_post = node.get("method").lower() == "post"
        for control in controls:
            if control.tag == "button":
                if control.get("type", "submit") == "submit" and not control.hidden:
                    self.buttons.append(Button(self, control))
            elif name := control.get("name"):
                fields.setdefault(name, Field(name)).take(control)
        self.fields = list(fields.values())
        self.blanks = [each for each in self.fields if each.node]

    @property
    def refresh(self):
        """The button that brings the preview up to date, where the form has one."""
        return next((each for each in self.buttons if each.node.within("noscript")), None)


@dataclass
class Button:
    form: Form
    node: Node

    @cached_property
    def action(self):
        return self.form.page.address(self.node.get("formaction") or self.form.node.get("action"))

    def __str__(self):
        named = (
            f" {self.node.get('name')}={self.node.get('value')}" if self.node.get("name") else ""
        )
        return f"{self.action}{named} “{self.node.text[:50]}”"

    def sends(self, typed):
        data = {f.name: [*f.fixed, *typed.get(f.name, f.default)] for f in self.form.fields}
        if name := self.node.get("name"):
            data.setdefault(name, []).append(self.node.get("value"))
        return data


def changes_in(node):
    """The lines of every outcome under a node, each with its gang. Asides are left out."""
    return {
        (" ".join(each.text for each in part.find("a", "span", style="gang")[:1]), line.text)
        for outcome in node.find("div", style="outcome")
        for part in outcome.children
        if isinstance(part, Node)
        for line in part.find("li")
        if "aside" not in line.classes
    }


class Page:
    def __init__(self, url, status, html, is_as_opened=True):
        self.is_as_opened = is_as_opened
        self.url, self.status, self.root = url, status, Tree(html).root
        self.nodes = list(self.root.walk())

    def address(self, href):
        return urldefrag(urljoin(self.url, href)).url

    def shown(self, tag):
        return [node for node in self.nodes if node.tag == tag and not node.hidden]

    @cached_property
    def links(self):
        """Only those that stay on the site."""
        hrefs = (node.get("href") for node in self.shown("a"))
        found = (self.address(href) for href in hrefs if href and not href.startswith("#"))
        return [url for url in dict.fromkeys(found) if url[:1] == "/" and url[:2] != "//"]

    @cached_property
    def buttons(self):
        forms = {node: [] for node in self.nodes if node.tag == "form"}
        named = {node.get("id"): node for node in forms}
        for node in self.nodes:
            if node.tag in ("input", "select", "textarea", "button") and not node.disabled:
                owner = named[node.get("form")] if node.get("form") else node.within("form")
                if owner:
                    forms[owner].append(node)
        return [button for each in forms.items() for button in Form(self, *each).buttons]

    @property
    def refusals(self):
        return [node.text for node in self.shown("p") if node.get("role") == "alert"]

    @property
    def notices(self):
        return [node.text for node in self.shown("p") if "notice" in node.classes]

    @property
    def objections(self):
        """What the preview says is wrong with the form as it stands."""
        previews = [node for node in self.shown("div") if node.get("id") == "preview"]
        return [flag.text for node in previews for flag in node.find("p", style="flag")]

    @property
    def is_a_dead_end(self):
        return bool(self.objections) and all(b.node.get("value") != "send" for b in self.buttons)

    @property
    def is_a_question(self):
        return any(node.get("name") == "agreed" for node in self.shown("input"))
