from typing import Any

from django.core.management import BaseCommand, CommandError

from battles.services.verifying import verify
from campaigns.models import Campaign
from campaigns.permissions import job_viewer
from campaigns.queries.damage import skipping_damage


def _faults(campaign: Campaign) -> list[str]:
    with skipping_damage(campaign):
        return list(verify(job_viewer(campaign)))
    return ["It is damaged, and its ledger cannot be replayed."]


class Command(BaseCommand):
    help = "Replay every ledger. The status is 0 only if every row agrees."

    def handle(self, *args: Any, **options: Any) -> None:
        campaigns, faults = list(Campaign.objects.filter(arrival=None).order_by("pk")), 0
        for campaign in campaigns:
            for fault in _faults(campaign):
                faults += 1
                self.stderr.write(f"Campaign {campaign.pk} ({campaign}). {fault}")
        if faults:
            raise CommandError(f"Disagreements with the ledger: {faults}.")
        self.stdout.write(f"Every ledger agrees. Campaigns checked: {len(campaigns)}.")
