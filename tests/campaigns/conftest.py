from datetime import timedelta

import pytest
import time_machine

from campaigns import tasks
from tests.support.nudges import MONDAY


@pytest.fixture
def wait(db):
    """Lets time pass, with a sweep before and after."""
    with time_machine.travel(MONDAY, tick=False) as traveller:

        def wait(**length):
            assert tasks.tick() == []
            traveller.shift(timedelta(**length))
            assert tasks.tick() == []

        yield wait
