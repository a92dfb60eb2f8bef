"""Run every measure, or those named, and print the figures as a Markdown table."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.measures import MEASURES
from benchmarks.peer import serving_peer
from bot.database.connect import open_embedded


def new_database(server, name):
    with psycopg.connect(server.conninfo, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return server.named(name)


def clear_up(server, name):
    """Or the server would vacuum and write out one measure's rows during the next."""
    with psycopg.connect(server.named("peer").conninfo, autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")


async def main(folder, server, measures):
    print("| Work | Measured | Target | |\n| --- | --- | --- | --- |")
    async with serving_peer(folder, new_database(server, "peer")) as peer:
        for measure in measures:
            async for *cells, is_met in measure(new_database(server, measure.__name__), peer):
                print(f"| {' | '.join(cells)} | {'met' if is_met else '**missed**'} |", flush=True)
            clear_up(server, measure.__name__)


if __name__ == "__main__":
    known = {measure.__name__: measure for measure in MEASURES}
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"The measures are: {', '.join(known)}")
    with TemporaryDirectory() as folder, open_embedded(Path(folder) / "data") as server:
        asyncio.run(main(Path(folder), server, [known[name] for name in sys.argv[1:] or known]))
