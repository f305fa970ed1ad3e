"""The `turfbook` command: `serve`, and Django's management commands with ours among them."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from config.server.loading import loading
from config.storage.data_folder import DATABASE_FILE, data_path, site_place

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

NEED_NO_SITE = {
    *("--version", "check", "collectstatic", "compilemessages", "diffsettings", "findstatic"),
    *("help", "makemessages", "makemigrations", "sendtestemail", "showmigrations", "spectacular"),
    *("sqlmigrate", "squashmigrations", "startapp", "version"),
}
MAY_CREATE_A_SITE = {
    *("createsuperuser", "loaddata", "migrate", "prepare", "restore", "runserver", "simulate"),
    "token",
}
"""Any other command that finds no site was given the wrong settings, as cron's often are."""
NOT_MIGRATED_FIRST = {"backup", "migrate", "prepare", "restore"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    # As an exception, so that partial files and child processes are cleared up.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        if command in ("-h", "--help"):
            print(HELP, end="")
        elif command == "serve":
            from config.server.serve import serve

            with _failing_in_one_line():
                sys.exit(serve(sys.argv[2:], partial(_manage, "prepare")))
        else:
            _manage(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


@contextmanager
def _failing_in_one_line() -> Iterator[None]:
    # Imported late, since `--help` needs none of it.
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    from config.outages import explain
    from rules.errors import Refusal

    try:
        yield
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}." if error.filename else error
        sys.exit(f"turfbook: {reason}")
    except (ImproperlyConfigured, Refusal) as error:
        sys.exit(f"turfbook: {error}")
    except DatabaseError as error:
        sys.exit(f"turfbook: {explain(error)}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _manage(command: str, *arguments: str) -> None:
    with loading():
        import django
        from django.core.management import execute_from_command_line, get_commands

    uses_site = command not in NEED_NO_SITE and not {"-h", "--help"} & set(arguments)
    must_exist = uses_site and command not in MAY_CREATE_A_SITE
    with _failing_in_one_line(), ExitStack() as clearing_up:
        # Before the settings are loaded, which would make the folder.
        if must_exist and not (
            os.environ.get("DATABASE_URL") or (data_path() / DATABASE_FILE).exists()
        ):
            sys.exit(_no_site(command))
        with loading():
            django.setup()
        if uses_site and command in get_commands():
            _open_site(command, must_exist, clearing_up)
        if get_commands().get(command) == "config":
            # Django's checks of the source would load every page, which takes longer than the rest.
            arguments = ("--skip-checks", *arguments)
        execute_from_command_line(["turfbook", command, *arguments])


def _open_site(command: str, must_exist: bool, clearing_up: ExitStack) -> None:
    from django.conf import settings

    from config.storage import opening, schema

    if command == "restore":
        clearing_up.enter_context(opening.leaving_no_empty_database())
    opening.keep_private()
    if command == "backup":
        opening.connect_even_if_disk_is_full()
    if must_exist and not schema.applied():
        sys.exit(_no_site(command))
    if settings.EMBEDDED and command not in NOT_MIGRATED_FIRST:
        schema.migrate_if_needed()


def _no_site(command: str) -> str:
    return (
        f"turfbook: there is no site in {site_place()}, so `{command}` did nothing. "
        "Set TURFBOOK_DATA_DIR and DATABASE_URL as the site has them, "
        "or start a new site with `turfbook serve`."
    )


if __name__ == "__main__":
    main()
