import pytest

from campaigns.services import adjustments
from gangs.models import Entry, Gang, Holding
from rules.errors import Conflict, Invalid
from tests.support.club import Club


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda: Gang.objects.update(wealth=5), "wealth is 5, but the ledger gives 1000"),
        (lambda: Gang.objects.update(counters={"credits": 7}), "credits is 7"),
        (lambda: Holding.objects.update(gang=None), "Workshop"),
        (lambda: Entry.objects.filter(after=100).update(after=1), "other totals"),
    ],
)
def test_verify_finds_a_row_that_the_ledger_did_not_write(db, tamper, fault):
    club = Club()
    adjustments.grant_territory(club.arbitrator, club.a, "workshop", "A gift")
    assert club.faults() == []
    tamper()
    assert fault in club.faults()[0]


def test_an_adjustment_needs_a_reason_and_respects_the_floor(club):
    with pytest.raises(Invalid, match="Give a reason"):
        adjustments.adjust(club.arbitrator, club.a, "credits", 5, "  ")
    with pytest.raises(Conflict, match="least allowed is 1"):
        adjustments.adjust(club.arbitrator, club.a, "reputation", -1, "Cowardice")
