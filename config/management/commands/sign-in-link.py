from typing import Any

from django.core.management import BaseCommand, CommandParser

from campaigns.accounts.addresses import account_with
from campaigns.accounts.sign_in_links import make_link


class Command(BaseCommand):
    help = "Print a link that signs in to an existing account, once, within 24 hours."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(make_link(None, account_with(options["email"])))
