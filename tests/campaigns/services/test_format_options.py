import pytest

from campaigns.models import Campaign
from campaigns.services import setup
from rules.errors import Invalid
from rules.games.catalogue import FORMATS, GAMES, built_in
from rules.games.necromunda.options import NecromundaOptions
from tests.support.club import api, person

OPTIONS = [built_in(game).options for game in GAMES]
CHANGED = {name: [*choices][-1] for o in OPTIONS for name, (_, choices) in o.offered().items()}
CHANGED |= {name: 50 for options in OPTIONS for name in options.limits()}


@pytest.mark.parametrize("slug", FORMATS)
def test_a_format_refuses_the_options_of_others(db, slug):
    host = person()
    for name in CHANGED.keys() - set(FORMATS[slug].options):
        with pytest.raises(Invalid, match="has no such option") as refusal:
            setup.create_campaign(host, slug, {"name": "War", name: CHANGED[name]})
        assert refusal.value.field == name
    assert not Campaign.objects.exists()


def test_a_turf_war_cannot_be_changed_to_end_as_city_blocks_does(club):
    client, url = api(club.host), f"/api/v1/campaigns/{club.pk}/"
    refused = client.patch(url, {"victory": "money"})
    assert (refused.status_code, list(refused.json())) == (400, ["victory"])
    assert client.patch(url, {"victory": "points", "across_zones": "full"}).status_code == 200
    assert club.campaign.rules.options == NecromundaOptions(across_zones="full")
