"""One database for all the tests of a process, emptied between them.

A new database costs more than most tests do: it is copied, and each new connection to it
prepares and plans every statement again. So the database and its connections are kept, unless a
test has changed more than rows.
"""

from contextlib import suppress

import psycopg
from sqlalchemy import event

from domain.core.store.pipeline import create_pipelined_engine

# A pool that has run out is tied to that test's event loop. None has run out below this size.
MOST_KEPT_CONNECTIONS = 9

# Whatever changes the schema, the planner's statistics or the database's settings changes this.
_CATALOG = " UNION ALL ".join(
    f"SELECT count(*), sum(xmin::text::bigint) FROM {rows}"
    for rows in (
        "pg_namespace",
        "pg_class WHERE oid >= 16384",
        "pg_attribute WHERE attrelid >= 16384",
        "pg_constraint WHERE oid >= 16384",
        "pg_trigger",
        "pg_proc WHERE oid >= 16384",
        "pg_statistic WHERE starelid >= 16384",
        "pg_database WHERE datname = current_database()",
        "pg_db_role_setting WHERE setdatabase ="
        " (SELECT oid FROM pg_database WHERE datname = current_database())",
    )
)
_USED_TABLES = """
    SELECT oid::regclass::text FROM pg_class
    WHERE oid >= 16384 AND relkind = 'r' AND pg_relation_size(oid) > 0
"""
_RESTART_SEQUENCES = "SELECT setval(seqrelid, seqstart, false) FROM pg_sequence"
_OTHER_SESSIONS = """
    SELECT pid, state = 'idle' AND pid NOT IN (SELECT pid FROM pg_locks WHERE pid IS NOT NULL)
    FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'
"""


def create_database(postgres, name, template):
    with psycopg.connect(postgres.conninfo, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")


def drop_database(postgres, name):
    with psycopg.connect(postgres.conninfo, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Scratch:
    def __init__(self, postgres, template):
        self._postgres = postgres
        self._template = template.parameters["dbname"]
        self._name = f"{self._template}_copy"
        self.database = postgres.named(self._name)
        self._engines = {}
        self._lent = set()
        self._connections = []
        self._create()

    def engine(self, url, **options):
        """Like `create_pipelined_engine`. A restarted or a second bot gets a new one."""
        key = tuple(options.items())
        if url != self.database.url or key in self._lent:
            return create_pipelined_engine(url, **options)
        if key not in self._engines:
            engine = self._engines[key] = create_pipelined_engine(url, **options)
            engine.dispose = _stay_connected
            event.listen(engine.sync_engine, "connect", self._note_connection)
        self._lent.add(key)
        return self._engines[key]

    def reset(self):
        self._lent.clear()
        # The test may have ended this session too. And only a superuser can turn triggers off.
        with suppress(psycopg.OperationalError, psycopg.errors.InsufficientPrivilege):
            self._end_unfit_sessions()
            if self._read(_CATALOG) == self._catalog:
                self._empty()
                return
        self.drop()
        self._create()

    def drop(self):
        self._disconnect()
        self._session.close()
        drop_database(self._postgres, self._name)

    def _create(self):
        create_database(self._postgres, self._name, self._template)
        self._session = psycopg.connect(self.database.conninfo, autocommit=True)
        self._catalog = self._read(_CATALOG)
        self._first_rows = [
            f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, {rows})"
            for (table,) in self._read(_USED_TABLES)
            for (rows,) in self._read(f"SELECT quote_literal(json_agg(t)) FROM {table} AS t")
            if rows
        ]

    def _empty(self):
        tables = [table for (table,) in self._read(_USED_TABLES)]
        # TRUNCATE would cost more, and make the connections plan their statements again.
        deletes = [f"DELETE FROM {table}" for table in tables]
        self._session.execute(";".join(["SET session_replication_role = replica", *deletes]))
        # So that the next test's rows lie in the order in which it writes them.
        self._session.execute(f"VACUUM (PROCESS_TOAST false) {', '.join(tables)}")
        self._session.execute(";".join([*self._first_rows, _RESTART_SEQUENCES]))

    def _end_unfit_sessions(self):
        """Leave only the pools' connections, and those only if all are alive and at rest."""
        is_at_rest = dict(self._read(_OTHER_SESSIONS))
        self._connections = [each for each in self._connections if not each.closed]
        pools = [engine.pool for engine in self._engines.values()]
        if not (
            all(is_at_rest.get(each.pgconn.backend_pid) for each in self._connections)
            and all(pool.checkedin() <= MOST_KEPT_CONNECTIONS for pool in pools)
            and not any(pool.checkedout() for pool in pools)
        ):
            self._disconnect()
        kept = {each.pgconn.backend_pid for each in self._connections}
        while strays := is_at_rest.keys() - kept:
            self._session.execute(
                "SELECT pg_terminate_backend(unnest(%s::int[])), pg_sleep(0.001)", [list(strays)]
            )
            is_at_rest = dict(self._read(_OTHER_SESSIONS))

    def _disconnect(self):
        # The engines stay, with the statements that they have compiled.
        for engine in self._engines.values():
            engine.sync_engine.dispose(close=False)
        while self._connections:
            self._connections.pop().pgconn.finish()

    def _note_connection(self, connection, _):
        self._connections.append(connection.driver_connection)

    def _read(self, query):
        return self._session.execute(query).fetchall()


async def _stay_connected():
    pass
