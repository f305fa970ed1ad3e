import re

import pytest

from rules.games.catalogue import FORMATS
from tests.support.club import browser, person

pytestmark = pytest.mark.django_db


def choices(query=""):
    page = browser(person()).get(f"/campaigns/new/{query}")
    return re.findall(r'class="card choice" href="([^"]*)"', page.text)


def test_it_asks_for_the_game_and_then_shows_only_its_formats():
    assert choices() == [
        "?format=campaign-2026",
        "?format=dominion-2023",
        "?format=custom",
        "?game=necromunda-2017",
        "?format=classic",
        "?game=cities-of-death",
        "?format=city-blocks",
    ]
    assert len(choices("?game=necromunda-2017")) == 12
    assert len(choices("?game=cities-of-death")) == 5


def test_every_format_can_be_reached():
    reached = [each for first in choices() for each in choices(first) or [first]]
    assert reached == [f"?format={slug}" for slug in FORMATS]


def test_an_unknown_game_asks_again():
    assert choices("?game=chess") == choices()
