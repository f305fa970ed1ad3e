import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from battles.simulator.season import MOST_GANGS, Season
from campaigns.models import Campaign
from campaigns.services.users import verified_account


class Command(BaseCommand):
    help = "Have bots play a whole campaign through the real services."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", required=True)
        parser.add_argument("--gangs", type=int, default=10)
        parser.add_argument("--cycles", type=int, help="the format's usual number, unless given")
        parser.add_argument("--seed", type=int, default=1)
        parser.add_argument("--arbitrator", metavar="EMAIL", help="who may then look at it")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 2 <= options["gangs"] <= MOST_GANGS:
            raise CommandError(f"--gangs takes 2 to {MOST_GANGS}.")
        season = Season(options["seed"], lambda line: self.stderr.write(line, str))
        arbitrator = verified_account(options["arbitrator"]) if options["arbitrator"] else None
        campaign = season.play(options["format"], options["gangs"], options["cycles"], arbitrator)
        outcome = {
            "campaign": campaign.pk,
            "battles": campaign.battles.filter(stage="approved").count(),
            "finished": campaign.status == Campaign.Status.FINISHED,
        }
        self.stdout.write(json.dumps(outcome))
