from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from campaigns.accounts.owners import owners
from campaigns.services.job_runs import record_start
from config.management.commands.owner import NO_OWNER
from config.storage.schema import migrate_if_needed


class Command(BaseCommand):
    help = "Internal: what `serve` does before it listens."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_if_needed()
        if settings.DEMO:
            from battles.simulator.demo import stage_demo

            stage_demo(self.stdout.write)
        elif not owners().exists():
            self.stdout.write(NO_OWNER)
        record_start()
