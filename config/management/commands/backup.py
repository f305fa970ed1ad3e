from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.db import DatabaseError

from campaigns.services import job_runs
from config.storage import backups


class Command(BaseCommand):
    help = "Write the whole site to one file. It may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        rows = backups.back_up(options["file"])
        # The backup stands even if the site cannot note it: its disk is full, or it is older.
        with suppress(DatabaseError):
            job_runs.record_backup()
        self.stdout.write(f"Backed up {rows:,} rows to {options['file']}.")
