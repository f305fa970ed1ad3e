"""A web process shares a pool of PostgreSQL connections among its threads.

The web server retires idle threads, and a connection that belonged to one would stay open. Jobs
and commands keep plain connections: their threads last or close their own, and Celery forks.
"""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from psycopg import OperationalError

WAIT_SECONDS = 5
"""With a connection for each thread, a request waits this long only if the database is away."""


def use_pool(size: int) -> None:
    """Call it after the last fork, which a pool's threads and sockets would not survive."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        return
    database.settings_dict["CONN_MAX_AGE"] = 0
    database.settings_dict["OPTIONS"]["pool"] = {
        "min_size": 1,
        "max_size": size,
        "timeout": WAIT_SECONDS,
        # Its pauses between tries double, so it would be minutes late after a long outage.
        "reconnect_timeout": WAIT_SECONDS,
    }
    pool = database.pool

    def check(connection: Any) -> None:
        """A restart kills them all, and the pool would pause longer after each that it found."""
        try:
            pool.check_connection(connection)
        except OperationalError:
            pool.check()
            raise

    # Django passes its own `check` to the pool, and takes no other.
    pool._check = check
