import pytest

from tests.campaigns.links.roster_site import RosterSite
from tests.support.club import Club
from tests.support.dice import rolling


@pytest.fixture
def tool(monkeypatch):
    with RosterSite(monkeypatch) as site:
        yield site


@pytest.fixture
def club(db):
    """Every die shows 1. A win pays 20 credits and 1 Reputation, and a loss 10 credits."""
    with rolling(rest=1):
        club = Club(format="campaign-2026")
        yield club
    assert club.faults() == []
