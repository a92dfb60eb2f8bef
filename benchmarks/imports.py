"""How the time of an import grows with its rows: `python -m benchmarks.imports [ROWS ...]`.

Each run reads a Splitwise file of six people and writes it into a new group of a real database,
commit included. It exits with 1 if ten times the rows take more than twelve times as long.
"""

import asyncio
import random
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.app import open_runner
from bot.database.connect import open_embedded
from bot.database.opening import migrate
from bot.features.files.uploads import contents_in
from bot.settings import default_settings
from domain.core.model.actors import Actor
from domain.files.service import importing, previews
from domain.people.service import settings

PEOPLE = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay")
ROUNDS = 3
MOST_GROWTH = 1.2


def splitwise_file(rows):
    pick = random.Random(rows)
    lines = [",".join(["Date,Description,Category,Cost,Currency", *PEOPLE])]
    for row in range(rows):
        is_payment = row % 10 == 9
        payer, *others = pick.sample(range(len(PEOPLE)), 2 if is_payment else pick.randint(2, 6))
        share = pick.randint(1, 90)
        nets = dict.fromkeys(others, -share) | {payer: share * len(others)}
        cost = share if is_payment else share * len(nets)
        day = date(2020, 1, 1) + timedelta(row * 2000 // rows)
        cells = [day, f"Row {row}", "Payment" if is_payment else "Groceries", cost, "EUR"]
        lines.append(",".join(map(str, cells + [nets.get(p, 0) for p in range(len(PEOPLE))])))
    return "\n".join(lines).encode()


async def unwatched(done, total):
    pass


async def seconds_to_import(engine, runner, data):
    started = time.perf_counter()
    async with engine.begin() as connection:
        work = await runner.open(connection, await settings.start(connection), exclusive=True)
        contents = contents_in(data, runner.currencies, None, {})
        actor = Actor.system("benchmark")
        preview = await previews.make(work, actor, contents, None, {})
        await importing.carry_out(
            work, actor, preview.id, version=1, contents=contents, progress=unwatched
        )
    return time.perf_counter() - started


async def best_times(database, sizes):
    """The sizes take turns, so that a busy moment of the machine weighs on none alone."""
    files = {rows: splitwise_file(rows) for rows in sizes}
    async with open_runner(default_settings(), database) as (engine, runner):
        await seconds_to_import(engine, runner, splitwise_file(10))
        rounds = [
            {rows: await seconds_to_import(engine, runner, files[rows]) for rows in sizes}
            for _ in range(ROUNDS)
        ]
    return {rows: min(times[rows] for times in rounds) for rows in sizes}


def main():
    sizes = sorted(map(int, sys.argv[1:])) or [1_000, 10_000]
    with TemporaryDirectory() as folder, open_embedded(Path(folder)) as database:
        migrate(database)
        seconds = asyncio.run(best_times(database, sizes))
    fewest = sizes[0]
    for rows in sizes:
        times = seconds[rows] / seconds[fewest]
        sys.stdout.write(f"{rows:>7,} rows: {seconds[rows]:6.2f} s, {times:4.1f} times the first\n")
    sys.exit(any(seconds[r] / r > MOST_GROWTH * seconds[fewest] / fewest for r in sizes))


if __name__ == "__main__":
    main()
