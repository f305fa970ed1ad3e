import pytest

from tests.support.benches.city import CityBench


@pytest.fixture
def town():
    return CityBench()
