from typing import Any

from django.core.management import BaseCommand, CommandParser

from campaigns.services.users import issue_token, verified_account


class Command(BaseCommand):
    help = "Print a new API token, first creating the account if there is none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(issue_token(verified_account(options["email"]), "Command line"))
