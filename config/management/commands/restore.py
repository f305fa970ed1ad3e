from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from config.storage import backups
from config.storage.data_folder import site_place


class Command(BaseCommand):
    help = "Replace the whole site with a backup, first keeping a backup of what it replaces."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        kept = backups.restore(options["file"])
        self.stdout.write(f"Restored {options['file']} into {site_place()}.")
        if kept:
            self.stdout.write(f"The site as it was is kept in {kept}.")
