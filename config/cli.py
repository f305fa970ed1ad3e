"""The `turfbook` command: `serve`, and Django's management commands with ours among them."""

import os
import sys

HELP = """\
Usage: turfbook COMMAND [--help]

  serve         Run the site and its jobs
  owner         Name an owner of the site, or list them
  sign-in-link  Print a one-time sign-in link for an account
  token         Print a new API token for an account
  tick          Do everything that is due, send the mail, and exit
  simulate      Have bots play a whole campaign
  verify        Replay every ledger against the figures
  backup        Write the whole site to one file
  restore       Replace the whole site with such a file

Django's management commands work too: see `turfbook help`.
"""

NO_DATABASE = {"check", "help", "makemigrations", "showmigrations"}
MIGRATE_THEMSELVES = {"backup", "migrate", "prepare", "restore"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    try:
        if command in ("-h", "--help"):
            print(HELP, end="")
        elif command == "serve":
            from config.serve import serve

            sys.exit(serve(sys.argv[2:]))
        else:
            _manage(command)
    except OSError as error:
        sys.exit(f"turfbook: {error}")


def _manage(command: str) -> None:
    # Imported late, since `serve` has to choose its settings first.
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    from rules.errors import Refusal

    try:
        django.setup()
        if settings.EMBEDDED and command not in NO_DATABASE | MIGRATE_THEMSELVES:
            from config.management.commands.prepare import migrate_if_needed

            migrate_if_needed()
        execute_from_command_line(["turfbook", *sys.argv[1:]])
    except (ImproperlyConfigured, Refusal) as error:
        sys.exit(f"turfbook: {error}")
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        sys.exit(f"turfbook: the database failed, or needs `turfbook migrate`: {cause}")


if __name__ == "__main__":
    main()
