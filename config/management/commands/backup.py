from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from config import backups
from config.management.commands.prepare import migrate_if_needed


class Command(BaseCommand):
    help = "Write the whole site to one file. It may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        # A site that exists is not migrated first: this may be the backup before an upgrade.
        if settings.EMBEDDED and not backups.applied():
            migrate_if_needed()
        rows = backups.back_up(options["file"])
        self.stdout.write(f"Backed up {rows:,} rows to {options['file']}.")
