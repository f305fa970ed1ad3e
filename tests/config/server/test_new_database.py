"""A new database is made from the models, and must be the one that the migrations would make."""

import json

import pytest

from tests.support.site import Site

pytestmark = pytest.mark.processes

DESCRIBE = """
import json
from django.db import connection
look, found = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names():
        columns = [
            (c.name, c.type_code, c.null_ok, c.default)
            for c in look.get_table_description(cursor, table)
        ]
        rules = [sorted(c.items()) for c in look.get_constraints(cursor, table).values()]
        cursor.execute(f"SELECT COUNT(*) FROM {table}")
        found[table] = [sorted(map(str, columns)), sorted(map(str, rules)), cursor.fetchone()]
print(json.dumps(found))
"""


def described(folder, *commands):
    folder.mkdir()
    with Site(folder, DATABASE_URL="", REDIS_URL="") as site:
        for command in commands:
            site.run(*command)
        return json.loads(site.run("shell", "--no-imports", "--command", DESCRIBE).stdout)


def test_a_new_database_has_the_tables_indexes_and_rows_that_the_migrations_give(tmp_path):
    new = described(tmp_path / "new", ["migrate"])
    replayed = described(tmp_path / "replayed", ["migrate", "contenttypes"], ["migrate"])

    assert new == replayed
