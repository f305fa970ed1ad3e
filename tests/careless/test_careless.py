"""Careless players, who know only the pages. `make careless` runs them at length.

CARELESS is a seed or a range, such as 7-9. Seed 0 is the short run. Others play STEPS steps.
"""

import os
import signal
import traceback
from datetime import UTC, datetime

import pytest
import time_machine
from django.db import connection

from rules.errors import Refusal
from rules.games.catalogue import FORMATS
from tests.careless.game import Game

FIRST, _, LAST = os.environ.get("CARELESS", "0").partition("-")
STEPS = int(os.environ.get("STEPS", "200"))
SEEDS = range(int(FIRST), int(LAST or FIRST) + 1)

PLAYED_THROUGH = {each.game.slug: slug for slug, each in reversed(FORMATS.items())}.values()
"""The short run has time to play only each game's first format to its end."""


def play(game, format, seed):
    if seed:
        game.play(8 if seed % 2 else 0)
        game.open()
        game.play(STEPS)
        game.finish()
        game.play(STEPS // 4)
    elif format in PLAYED_THROUGH:
        game.open()
        game.play(2)
        game.finish()
        game.play(1)
    else:
        game.start()
        game.play(2)


@pytest.fixture
def raised(monkeypatch):
    """A page does not say whether it blames the input or the campaign. The refusal's class does."""
    found, make = [], Refusal.__init__

    def note(self, *args, **kwargs):
        make(self, *args, **kwargs)
        found.append(self)

    monkeypatch.setattr(Refusal, "__init__", note)
    return found


@pytest.fixture(autouse=True)
def _endless_loops_are_faults():
    def interrupt(number, frame):
        raise TimeoutError("This step does not end.")

    usual = signal.signal(signal.SIGVTALRM, interrupt)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, usual)


@pytest.mark.django_db
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", SEEDS)
def test_careless_players_break_nothing(format, seed, raised, settings):
    settings.SESSION_COOKIE_AGE = 10**9
    with time_machine.travel(datetime(2027, 3, 2, 19, tzinfo=UTC), tick=False) as traveller:
        game = Game(format, seed, traveller, raised)
        try:
            with connection.execute_wrapper(game.note_writes):
                play(game, format, seed)
        except Exception as error:
            game.fault(repr(error), traceback.format_exc())
            raise
        finally:
            print(format, seed, dict(game.counts), flush=True)
    assert not game.faults, "\n".join(game.faults.values())
    if not seed and format in PLAYED_THROUGH:
        assert game.reached == {"report", "approval", "order", "void", "end"}
