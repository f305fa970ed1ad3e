"""Play stops short of the campaign file's limits on values and characters."""

import json
from io import BytesIO

import pytest

from campaigns.accounts.erasure import delete_account
from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.transfer import bulk, outline, parsing
from campaigns.transfer.tables import CAMPAIGN, HISTORY
from rules.errors import Conflict, Invalid
from tests.support.transfer import export, full_campaign

pytestmark = pytest.mark.django_db

LIMITS = ("MOST_VALUES", "MOST_STATE_VALUES", "LARGEST_WITHOUT_PICTURES", "LARGEST_STATE")


@writes
def store(viewer, battle, **fields):
    viewer.campaign.battles.filter(pk=battle.pk).update(**fields)


def values_in(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(values_in, inner))


def test_no_list_is_measured_as_smaller_than_its_file_has_it():
    campaign = full_campaign().campaign
    file = json.loads(export(campaign))
    for picture in file["pictures"]:
        picture["data"] = ""
    measured = dict(bulk.measure(campaign))
    assert measured.keys() == file.keys() - {"turfbook"}
    for name, (values, characters) in measured.items():
        rows = [file[name]] if name == CAMPAIGN.name else file[name]
        assert values >= sum(map(values_in, rows)), name
        assert characters >= sum(len(json.dumps(row, separators=",:")) + 2 for row in rows), name


@pytest.mark.parametrize("limit", LIMITS)
def test_play_stops_while_the_export_is_within_each_limit(club, monkeypatch, limit):
    battle = club.report(club.a, club.b)
    left_out = HISTORY if "STATE" in limit else ()
    sizes = [size for name, size in bulk.measure(club.campaign) if name not in left_out]
    is_values = "VALUES" in limit
    step = 5_000 if is_values else 300_000
    monkeypatch.setattr(outline, limit, sum(size[not is_values] for size in sizes) * 10 // 9 + step)
    Campaign.objects.update(file_allowance=0)

    def fill():
        for size in (step // 2, step * 2, step * 4):
            store(club.arbitrator, battle, answers={"a": [0] * size if is_values else "x" * size})

    with pytest.raises(Conflict, match="as much as its file can"):
        fill()

    outline.check_outline(BytesIO(export(club.campaign)))


def test_what_no_row_may_hold_is_refused(club):
    battle, deep = club.report(club.a, club.b), 0
    for _ in range(parsing.DEEPEST):
        deep = [deep]
    for value in (deep, 10**12 + 1, 1e16, [0] * 250_000, "x" * 8_000_000):
        with pytest.raises(Invalid, match=r"cannot be kept|too much"):
            store(club.arbitrator, battle, answers={"a": value})
    with pytest.raises(Invalid, match="20,000 characters"):
        writes(lambda viewer: battle.steps.update(reason="x" * 20_001))(club.arbitrator)
    writes(lambda viewer: Campaign.objects.update(introduction_html="x" * 20_001))(club.arbitrator)
    store(club.arbitrator, battle, answers={"a": 10**12, "b": "1234567890123456"})


def test_a_campaign_is_measured_only_when_its_allowance_is_used_up(club, monkeypatch):
    before = club.campaign.file_allowance
    monkeypatch.setattr(bulk, "measure", None)
    club.adjust(club.a, credits=5)
    assert 0 < club.campaign.file_allowance < before


def test_a_player_can_leave_a_campaign_that_is_full(club, monkeypatch):
    monkeypatch.setattr(outline, "MOST_VALUES", 1)
    Campaign.objects.update(file_allowance=0)
    delete_account(club.a.player)
    assert club.campaign.gangs.get(pk=club.a.pk).player is None
