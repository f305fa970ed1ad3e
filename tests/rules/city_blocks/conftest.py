import pytest

from tests.support.city import Town


@pytest.fixture
def town():
    return Town()
