import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg

from bot.database import schema


def sql(database, statement):
    with psycopg.connect(database.conninfo, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def schema_version(database):
    with database.transaction("read") as connection:
        return schema.version_of(connection)


def at_once(count, action):
    barrier = threading.Barrier(count)

    def run(_):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
