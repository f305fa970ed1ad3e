"""Prepared templates must say exactly what Django's own renderer says."""

import re
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.template import Context, Engine, engines
from django.template.autoreload import reset_loaders
from django.urls import NoReverseMatch, reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy

from gangs.routes import path_to
from tests.support.club import Club, browser


class Thing:
    name = "<Ash & 'Rats'>"

    def method(self):
        return [1, 2]

    def delete(self):
        raise AssertionError

    delete.alters_data = True

    @property
    def gone(self):
        raise ObjectDoesNotExist

    @property
    def broken(self):
        raise AttributeError("broken")


VALUES = {
    "thing": Thing(),
    "nothing": None,
    "big": 12345,
    "half": 0.5,
    "when": datetime(2026, 1, 2, 3, 4, tzinfo=UTC),
    "safe": mark_safe("<b>"),
    "lazy": gettext_lazy("<i>"),
    "pairs": [("a", "<"), ("b", ">")],
    "table": {"items": "own", "key": "<v>", 3: "three"},
    "plain": SimpleNamespace(key="o1-a"),
}
SOURCES = [
    "{{ thing.name }} {{ thing.method }} {{ thing.method.1 }} {{ thing.method.7 }}",
    "{{ thing.delete }}|{{ thing.gone }}|{{ thing.absent }}|{{ absent.x }}|{{ nothing.x }}",
    "{{ nothing }} {{ big }} {{ half }} {{ when }} {{ safe }} {{ lazy }} {{ True }} {{ '<' }}",
    "{{ table.items }} {{ table.key }} {{ table.3 }} {{ table.keys }} {{ table.absent }}",
    "{{ absent|default:'<' }} {{ nothing|default:_('<') }} {{ nothing|default:thing.name }}",
    "{{ safe|lower }} {{ thing.name|lower }} {{ pairs.0|join:'<' }} {{ when|date:'j M H' }}",
    "{{ big|intcomma }} {{ 999|intcomma }} {{ -1000|intcomma }} {{ _('<a>') }} {{ 1.5 }}",
    "{% autoescape off %}{{ thing.name }}{% include 'part.html' %}{% endautoescape %}",
    "{% if absent is None and not nothing %}a{% endif %}{% if thing.gone == '' %}b{% endif %}",
    "{% if big < nothing %}a{% elif 1 in nothing %}b{% elif 3 not in pairs or x %}c{% endif %}",
    "{% if big|add:absent %}a{% elif not thing.broken %}b{% else %}c{% endif %}",
    "{% if big >= 1 and big <= 1 or big != 2 and big > 2 and big is not None %}a{% endif %}",
    "{% for a, b in pairs reversed %}{{ a }}{{ b }}{{ forloop }}{% endfor %}{{ a }}",
    "{% for a in pairs %}{% for b in a %}{{ forloop.parentloop.counter }}{% endfor %}{% endfor %}",
    "{% for a in absent %}a{% empty %}b{% endfor %}{% for a in 'xy' %}{% cycle 1 2 %}{% endfor %}",
    "{% with big=thing.name %}{{ big }}{% url 'home' as to %}{% endwith %}{{ big }}{{ to }}",
    "{% include 'part.html' with big=1 %}{% include 'part.html' only %}{{ big }}",
    "{% url 'fighter' big plain.key %} {% url 'gang' '7' %} {% url 'gang' 'x' as to %}{{ to }}",
    "{% load static %}{% static 'a&b.css' %} {% translate '<100%>' %} {% translate thing.name %}",
    "{% blocktranslate with n=thing.name %}<b>{{ n }}</b> 5% {{ x }}{% endblocktranslate %}",
    "{% blocktranslate count n=2 %}one{% plural %}{{ n }} of them{% endblocktranslate %}",
    "{% icon 'flag' %}{% form_token thing.name %}",
    "{% extends 'part.html' %}{% block b %}{% if big %}{{ block.super }}!{% endif %}{% endblock %}",
    "{% partial p %}{% partialdef p %}{{ thing.name }}{% endpartialdef %}",
]


def rendered(source, loader):
    files = {
        "page.html": source,
        "part.html": "{% block b %}{{ thing.name }}{{ big }}{% endblock %}",
    }
    site = engines["django"].engine
    loaders = [(loader, [("django.template.loaders.locmem.Loader", files)])]
    engine = Engine(loaders=loaders, builtins=site.builtins, libraries=site.libraries)
    return engine.get_template("page.html").render(Context(VALUES))


@pytest.mark.parametrize("source", SOURCES)
def test_each_tag_renders_as_in_django(source, misspelt_attributes):
    expected = rendered(source, "django.template.loaders.cached.Loader")
    assert rendered(source, "config.templating.loader.Loader") == expected
    assert len(misspelt_attributes) == source.count("thing.absent")
    misspelt_attributes.clear()


def test_a_fault_in_a_property_is_not_hidden():
    with pytest.raises(AttributeError, match="broken"):
        rendered("{{ thing.broken }}", "config.templating.loader.Loader")


@pytest.mark.django_db
def test_the_main_pages_render_as_in_django(monkeypatch):
    club = Club(name="<War>")
    gang = club.muster("<Moles>", "orlock", "leader")
    battle, home = club.report(gang, club.a), f"/campaigns/{club.pk}/"
    client = browser(club.host)

    def pages():
        addresses = home, gang.get_absolute_url(), battle.get_absolute_url(), f"{home}report/"
        texts = (client.get(address).text for address in addresses)
        return [re.sub(r'value="\w{32,}"', "", text).split() for text in texts]

    prepared = pages()
    monkeypatch.setattr(engines["django"].engine, "debug", True)
    reset_loaders()
    try:
        assert pages() == prepared
    finally:
        reset_loaders()


def test_paths_are_those_that_django_gives():
    for name, *args in [("home",), ("gang", 0), ("fighter", 987654321, "x987654320")]:
        assert path_to(name, *args) == reverse(name, args=args)
    for name, *args in [("gang", -1), ("gang", "x"), ("gang", None), ("fighter", 1, "a/b")]:
        with pytest.raises(NoReverseMatch):
            path_to(name, *args)
