"""The database's tables as they stand, and changing them whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations import RunSQL
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from filelock import BaseFileLock, FileLock

from config.storage.id_counters import Tables

Migrations = set[tuple[str, str]]

NO_STATE = ProjectState()


def known() -> Migrations:
    return set(MigrationExecutor(connection).loader.graph.nodes)


def applied() -> Migrations:
    loader = MigrationExecutor(connection).loader
    return set(loader.applied_migrations) & set(loader.graph.nodes)


def pending() -> Migrations:
    loader = MigrationExecutor(connection).loader
    return set(loader.graph.nodes) - set(loader.applied_migrations)


def tables_after(migrations: Migrations) -> Tables:
    """The models as those migrations leave them, which may be older than the code's."""
    state = MigrationExecutor(connection).loader.project_state(sorted(migrations))
    return {each._meta.db_table: each for each in state.apps.get_models(include_auto_created=True)}


ACCOUNTS_AND_CAMPAIGNS = ("auth_user", "campaigns_campaign")


def holds_data() -> bool:
    """Whether there is anything to lose, however far the migrations have got."""
    with connection.cursor() as cursor:
        for name in set(ACCOUNTS_AND_CAMPAIGNS) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {name} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "migrate.lock", is_singleton=True)


@contextmanager
def changing() -> Iterator[None]:
    """One process and one transaction, for any number of migrations.

    Django commits a migration and then records it. Killed between the two, it would try to make
    the same tables at every start.
    """
    # SQLite alters tables only with foreign keys off, and they cannot go off in a transaction.
    with lock(), connection.constraint_checks_disabled(), transaction.atomic():
        yield


def check_constraints(action: str, *progress: object) -> None:
    """After each migration, since PostgreSQL alters no table that has checks outstanding."""
    if action.endswith("apply_success") and connection.vendor == "postgresql":
        connection.check_constraints()


def create_tables() -> None:
    """Give an empty database today's tables, which is far quicker than replaying their history.

    No rows need converting, so Python in migrations is skipped. Their SQL is run unless elidable.
    """
    executor = MigrationExecutor(connection)
    plan = [step[0] for step in executor.migration_plan(executor.loader.graph.leaf_nodes())]
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
    with connection.schema_editor() as editor:
        for migration in plan:
            for operation in migration.operations:
                if isinstance(operation, RunSQL) and not operation.elidable:
                    operation.database_forwards(migration.app_label, editor, NO_STATE, NO_STATE)
    for migration in plan:
        executor.recorder.record_applied(migration.app_label, migration.name)


def migrate_to(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection, check_constraints)
    latest = executor.loader.graph.leaf_nodes()
    due = executor.migration_plan(latest)
    executor.migrate(
        latest, [step for step in due if (step[0].app_label, step[0].name) in migrations]
    )


def migrate_if_needed() -> None:
    if pending():
        call_command("migrate", verbosity=0, interactive=False)


def hold_writers(tables: Tables) -> None:
    """Make writers wait, as SQLite's transaction already does. Readers see the old site."""
    if connection.vendor == "postgresql":
        # Writers lock their campaign first, so they drain before anything they need is taken.
        names = sorted(tables, key=lambda name: name != "campaigns_campaign")
        with connection.cursor() as cursor:
            quoted = ", ".join(map(connection.ops.quote_name, names))
            cursor.execute(f"LOCK TABLE {quoted} IN EXCLUSIVE MODE")
