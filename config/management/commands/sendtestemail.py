from typing import Any

from django.core.management import CommandError
from django.core.management.commands import sendtestemail

from campaigns.delivery import mail_errors


class Command(sendtestemail.Command):
    """Django's command, with a failure put into words."""

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            super().handle(*args, **options)
        except (OSError, UnicodeError) as error:
            raise CommandError(mail_errors.explain(error)) from None
