from typing import Any

from django.core.management import BaseCommand, CommandParser

from campaigns.accounts import addresses, owners, sign_in_links
from rules.errors import Invalid

NO_OWNER = "This site has no owner. To name one, run: turfbook owner you@example.org"


class Command(BaseCommand):
    help = "Name an owner of the site, creating the account if needed. Alone, list the owners."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", nargs="?")
        parser.add_argument("--remove", action="store_true", help="take the role away instead")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["remove"]:
            self._remove(options["email"])
        elif options["email"] is not None:
            self._add(options["email"])
        else:
            self.stdout.write("\n".join(user.email for user in owners.owners()) or NO_OWNER)

    def _add(self, email: str) -> None:
        user, was_reset = owners.add_owner(email)
        self.stdout.write(f"{user.email} is an owner of this site.")
        if was_reset:
            self.stdout.write(
                "The address had never been confirmed, so the account's password, Discord "
                "sign-in, API tokens and calendar address were removed."
            )
        self.stdout.write("This link signs in once, and lets you choose a password:")
        self.stdout.write(sign_in_links.make_link(None, user))

    def _remove(self, email: str | None) -> None:
        if email is None:
            raise Invalid("Give the address of the owner to remove.")
        user = addresses.account_with(email)
        if not owners.remove_owner(None, user):
            raise Invalid(f"{user.email} is not an owner.")
        self.stdout.write(f"{user.email} is no longer an owner.")
