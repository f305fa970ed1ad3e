from datetime import UTC, datetime
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from campaigns.tasks import tick
from config.storage import automatic_backups
from gangs import clock


class Command(BaseCommand):
    help = "Do everything that is due, send the outbox, and exit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--now", help="an ISO 8601 time to act as of; UTC unless it says")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            now = datetime.fromisoformat(options["now"]) if options["now"] else None
        except ValueError:
            raise CommandError("--now takes a time such as 2027-01-07T19:00:00Z.") from None
        backup_error = automatic_backups.take_daily()
        with clock.at(now.replace(tzinfo=now.tzinfo or UTC) if now else None):
            failed = tick()
        if failed:
            raise CommandError(f"The jobs of {', '.join(failed)} failed; see the dashboard.")
        if backup_error:
            raise CommandError(f"The daily backup failed: {backup_error}")
