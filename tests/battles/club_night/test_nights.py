from datetime import UTC, date, datetime, time

import pytest

from battles.club_night import nights
from campaigns.models import Campaign
from gangs import clock


def test_a_campaign_without_a_regular_night_asks_the_database_nothing():
    assert nights.next_night(Campaign(pk=1)) is None


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("now", "day"),
    [
        (datetime(2027, 1, 4, 12, tzinfo=UTC), date(2027, 1, 7)),
        # It is 01:30 on Friday in Auckland, and then 06:30.
        (datetime(2027, 1, 7, 12, 30, tzinfo=UTC), date(2027, 1, 7)),
        (datetime(2027, 1, 7, 17, 30, tzinfo=UTC), date(2027, 1, 14)),
    ],
)
def test_a_night_lasts_into_the_small_hours_of_its_own_time_zone(now, day):
    campaign = Campaign(pk=1, timezone="Pacific/Auckland", night_weekday=3, night_time=time(19))
    with clock.at(now):
        assert nights.next_night(campaign).day == day
