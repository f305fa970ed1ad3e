"""Bots play every format to its end, through the real services."""

import pytest

from battles.simulator.season import Season
from campaigns.queries.honours import Results
from gangs.replay import discrepancies
from rules.games.catalogue import FORMATS
from tests.support.club import browser

PAGES = ("", "battles/", "challenges/", "honours/", "log/", "dashboard/", "settings/", "members/")


@pytest.mark.django_db
@pytest.mark.parametrize(("seed", "format"), list(enumerate(FORMATS)))
def test_it_finishes_and_its_books_agree(seed, format):
    # Two gangs keep rosters, and the others only their figures.
    campaign = Season(seed, lambda line: None, most_rosters=2).play(format, 3 + seed % 2, 3, None)
    assert campaign.status == "finished"
    assert campaign.battles.filter(stage="approved").exists()
    assert not campaign.cycle_set.filter(wound_up=False).exists()
    assert Results(campaign, list(campaign.gangs.all())).awards
    assert list(discrepancies(campaign.pk)) == []

    client, game_format = browser(campaign.members.earliest("pk").user), campaign.game_format
    pages = [
        *PAGES,
        "newsletter/next/",
        *["map/"] * bool(game_format.map),
        "screen/",
    ]
    urls = [campaign.get_absolute_url() + page for page in pages]
    urls += [campaign.gangs.first().get_absolute_url(), f"/campaigns/new/?format={format}"]
    assert [url for url in urls if client.get(url).status_code != 200] == []
