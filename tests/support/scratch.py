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
# Of the tables, with their deleted rows. Some twenty conversations fill it.
VACUUM_AT_BYTES = 1_000_000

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
    SELECT oid::regclass::text, pg_relation_size(oid) FROM pg_class
    WHERE oid >= 16384 AND relkind = 'r' AND pg_relation_size(oid) > 0
"""
_SET_SEQUENCES = """
    SELECT 'SELECT ' || string_agg(
        format('setval(%L, %s, %L)', sequencename, coalesce(last_value, start_value),
            last_value IS NOT NULL), ',')
    FROM pg_sequences
"""
_NO_TRIGGERS = "SET session_replication_role = replica"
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
        # The test may have ended this session too.
        with suppress(psycopg.OperationalError):
            if self.can_copy_in and self._read(_CATALOG) == self._catalog:
                self._end_unfit_sessions()
                self._empty()
                return
        self.drop()
        self._create()

    @property
    def can_copy_in(self):
        """It takes a superuser to turn the triggers off."""
        return self._session.info.parameter_status("is_superuser") == "on"

    def filled_tables(self):
        used = dict(self._read(_USED_TABLES))
        query = " UNION ALL ".join(f"SELECT '{t}' WHERE EXISTS (SELECT FROM {t})" for t in used)
        return {table for (table,) in self._read(query)}

    def copy_out(self, tables):
        """Their rows, and where every sequence stands."""
        rows = {}
        for table in tables:
            with self._session.cursor().copy(f"COPY {table} TO STDOUT") as copy:
                rows[table] = b"".join(copy)
        [(set_sequences,)] = self._read(_SET_SEQUENCES)
        return rows, set_sequences

    def copy_in(self, copied):
        rows, set_sequences = copied
        with self._session.transaction():
            self._session.execute(f"{_NO_TRIGGERS}; {set_sequences}")
            for table, text in rows.items():
                with self._session.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                    copy.write(text)

    def drop(self):
        self._disconnect()
        self._session.close()
        drop_database(self._postgres, self._name)

    def _create(self):
        create_database(self._postgres, self._name, self._template)
        self._session = psycopg.connect(self.database.conninfo, autocommit=True)
        if self.can_copy_in:
            self._catalog = self._read(_CATALOG)
            self._first_rows = self.copy_out(self.filled_tables())

    def _empty(self):
        tables = dict(self._read(_USED_TABLES))
        # TRUNCATE would cost more, and make the connections plan their statements again.
        self._session.execute(";".join([_NO_TRIGGERS, *(f"DELETE FROM {t}" for t in tables)]))
        # So does VACUUM, which is therefore rare.
        if sum(tables.values()) > VACUUM_AT_BYTES:
            self._session.execute(f"VACUUM (PROCESS_TOAST false) {', '.join(tables)}")
        self.copy_in(self._first_rows)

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
