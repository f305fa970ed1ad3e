import gc
import math
import os
from random import Random

import httpx
import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

import config.celery  # noqa: F401 - the app that shared tasks belong to
from campaigns import rate_limits
from campaigns.delivery import webhook
from campaigns.transfer import importing
from config.templating import expressions
from gangs import clock
from tests import migrated
from tests.support.club import Club
from tests.support.site import Mailbox, Site

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_finish():
    """The rules data and the tests live to the end, so looking through them is wasted time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings, pytestconfig):
    if connection.vendor == "sqlite":
        migrated.restore(pytestconfig.cache, connection.settings_dict["TEST"]["NAME"])
    return connection.vendor == "sqlite"


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, pytestconfig):
    if connection.vendor == "sqlite":
        migrated.keep(pytestconfig.cache, connection.settings_dict["NAME"])


@pytest.fixture(autouse=True)
def _seeded_dice(request, monkeypatch):
    """For all the test's threads. Set DICE to try other rolls."""
    dice = Random(request.node.name + os.environ.get("DICE", ""))
    monkeypatch.setattr(clock, "SystemRandom", lambda: dice)


@pytest.fixture(autouse=True)
def _no_api_calls_counted():
    rate_limits.API.forget()


@pytest.fixture(autouse=True)
def _imports_wait_for_a_slow_machine(monkeypatch):
    """Otherwise the machine's speed would decide whether a page leaves an import to the jobs."""
    monkeypatch.setattr(importing, "PATIENCE_SECONDS", math.inf)


@pytest.fixture(autouse=True)
def misspelt_attributes(monkeypatch):
    """A template prints nothing for an attribute that is not there, so a rename goes unseen."""
    found = set()
    monkeypatch.setattr(expressions.logger, "debug", lambda text, *values: found.add(text % values))
    yield found
    assert found == set()


@pytest.fixture
def club(db):
    """A running campaign with no events. Whatever the test does, the ledger must agree after."""
    club = Club()
    yield club
    assert club.faults() == []


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture
def site(tmp_path, mailbox):
    with Site(tmp_path, EMAIL_URL=mailbox.url) as site:
        yield site


@pytest.fixture(autouse=True)
def _discord_is_never_called(monkeypatch):
    transport = httpx.MockTransport(lambda request: httpx.Response(200, json={}))
    monkeypatch.setattr(webhook, "client", lambda: httpx.Client(transport=transport))
