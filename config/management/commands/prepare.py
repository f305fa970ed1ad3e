from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from campaigns.accounts.owners import owners
from config.management.commands.owner import NO_OWNER


def migrate_if_needed() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


class Command(BaseCommand):
    help = "Internal: what `serve` does before it listens."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_if_needed()
        if settings.DEMO:
            from battles.simulator.demo import stage_demo

            stage_demo(self.stdout.write)
        elif not owners().exists():
            self.stdout.write(NO_OWNER)
