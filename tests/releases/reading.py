"""What a stored campaign must still show. Loaded into the site that is being checked."""

import json

from campaigns.models import Campaign, Member
from campaigns.permissions import viewer_of
from campaigns.transfer.tables import TABLES
from campaigns.transfer.trial import trials


def facts(campaign):
    gangs = campaign.gangs.order_by("pk")
    return {
        "format": campaign.format,
        "cycle": campaign.cycle,
        "gangs": [[g.name, g.rating, g.state["credits"], g.state["wins"]] for g in gangs],
        "battles": list(campaign.battles.order_by("pk").values_list("stage", flat=True)),
        "holdings": campaign.holdings.filter(in_play=True).count(),
        "rolls": campaign.rolls.count(),
        "pictures": campaign.pictures.count(),
        "newsletters": campaign.issues.count(),
        "budget": campaign.rules.budget,
        "counters": [{name: value for name, value in g.counters.items() if value} for g in gangs],
        "texts": [campaign.introduction, campaign.notice, *(gang.motto for gang in gangs)],
        **{f"{table.name} stored": table.of(campaign).count() for table in TABLES},
    }


def print_the_site():
    """Each campaign's ledger is replayed and its pages are opened first."""
    campaigns = Campaign.objects.order_by("pk")
    for campaign in campaigns:
        host = campaign.members.filter(role=Member.Role.ARBITRATOR).earliest("pk").user
        for trial in trials(viewer_of(campaign, host)):
            trial()
    print(json.dumps([*map(facts, campaigns)], indent=1))
