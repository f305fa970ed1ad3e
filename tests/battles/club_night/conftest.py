from datetime import UTC, datetime

import pytest

from gangs import clock


@pytest.fixture(autouse=True)
def _thursday_noon():
    with clock.at(datetime(2027, 1, 7, 12, tzinfo=UTC)):
        yield
