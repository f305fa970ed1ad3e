from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.core.management.commands import migrate
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection

from config.storage import automatic_backups, id_counters, schema


class Command(migrate.Command):
    help = "Back the site up, then bring its tables up to date, all in one transaction."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--no-backup", action="store_false", dest="backup", help="take no backup first"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with schema.changing():
            is_whole = not (options["app_label"] or options["fake"])
            if is_whole and not connection.introspection.table_names():
                self._create(**options)
            elif not schema.holds_data():
                # The first release, if killed as it first started, left tables unrecorded.
                super().handle(*args, **options | {"fake_initial": True})
            elif options["app_label"] or schema.pending():
                self._migrate_data(*args, **options)
            else:
                super().handle(*args, **options)

    def _create(self, verbosity: int, **options: Any) -> None:
        schema.create_tables()
        emit_post_migrate_signal(verbosity, False, connection.alias)
        if verbosity:
            self.stdout.write("Created the tables.")

    def _migrate_data(self, *args: Any, **options: Any) -> None:
        if options["backup"] and settings.AUTOMATIC_BACKUPS:
            path = automatic_backups.take_before_migration()
            # Not on standard output, where `token` and `simulate` print their answers.
            self.stderr.write(f"Backed up to {path} before migrating.", str)
        # SQLite forgets a table's counter when a migration rebuilds the table.
        last_ids = id_counters.read(schema.tables_after(schema.applied()))
        super().handle(*args, **options)
        id_counters.advance(schema.tables_after(schema.applied()), last_ids)

    def migration_progress_callback(
        self, action: str, migration: Any = None, fake: bool = False
    ) -> None:
        schema.check_constraints(action)
        super().migration_progress_callback(action, migration, fake)
