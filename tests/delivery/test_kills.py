"""kill -9 in the midst of work. FULL_SIZE=1 makes it 1,000 expenses and 20 kills of the bot."""

import asyncio
import os
import random
import signal
from collections import Counter
from itertools import product

import pytest
from psycopg import pq

from bot.database.connect import open_embedded
from domain.core.store.audit import INVARIANTS
from tests.database.helpers import sql
from tests.support.operations import deployed, logged, until

FULL_SIZE = bool(os.environ.get("FULL_SIZE"))
KILLS = 20 if FULL_SIZE else 1
EXPENSES_A_KILL = 50 if FULL_SIZE else 24
RECORDED = "SELECT count(*) FROM expenses"
NAMES = ("Ana", "Ben", "Cleo")


class Spending:
    """Expenses that divide evenly, and the nets that they must leave."""

    def __init__(self, chats, chance):
        self.chats = chats
        self.chance = chance
        self.titles = {chat: [] for chat in chats}
        self.nets = {chat: Counter() for chat in chats}
        self._unused = enumerate(map("".join, product("bcdfghjklm", repeat=4)), start=100)

    async def spend(self, count):
        for _ in range(count):
            share_minor, letters = next(self._unused)
            chat = self.chance.choice(self.chats)
            payer = self.chance.choice(chat.people)
            await payer.says(f"/add {3 * share_minor / 100:.2f} thing{letters}", wait=False)
            self.titles[chat].append(f"thing{letters}")
            self.nets[chat][payer.name] += 3 * share_minor
            self.nets[chat].subtract(dict.fromkeys(NAMES, share_minor))

    def without_a_card(self):
        said = {chat: " ".join(card.text for card in chat.bot_messages) for chat in self.chats}
        return [title for chat in said for title in self.titles[chat] if title not in said[chat]]


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def embedded(data_dir):
    with open_embedded(data_dir, fsync="off") as database:
        yield database


def is_up(database):
    return pq.PGconn.ping(database.conninfo.encode()) == pq.Ping.OK


def kill_postgres(data_dir):
    pid = int((data_dir / "postgres/postmaster.pid").read_text().split()[0])
    os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("process_count", [1, 2] if FULL_SIZE else [2])
async def test_kills_lose_no_expense_and_double_none(embedded, data_dir, process_count):
    chance = random.Random(process_count)
    async with deployed(embedded, data_dir=data_dir) as quits:
        chats = [await quits.group(*NAMES) for _ in range(4 if FULL_SIZE else 2)]
        spending = Spending(chats, chance)
        processes = [await quits.start() for _ in range(process_count)]
        for process in processes:
            await logged(process, "serving")
        await quits.settle()

        async def spend_until_busy(count):
            [(before,)] = sql(embedded, RECORDED)
            await spending.spend(count)
            await until(lambda: sql(embedded, RECORDED) > [(before,)])
            await asyncio.sleep(chance.uniform(0, 0.1))

        for kill in range(KILLS):
            if kill % 4 == 0:
                await spend_until_busy(EXPENSES_A_KILL // 2)
                kill_postgres(data_dir)
                await logged(processes[0], "the database is not answering")
                await until(lambda: is_up(embedded))
            await spend_until_busy(EXPENSES_A_KILL // (2 if kill % 4 == 0 else 1))
            victim = processes.pop(0)
            assert victim.returncode is None
            victim.kill()
            processes.append(await quits.start())
            await logged(processes[-1], "serving")
        await quits.settle()

        assert spending.without_a_card() == []
        assert sql(embedded, RECORDED) == [(KILLS * EXPENSES_A_KILL,)]
        for chat in chats:
            assert Counter(await chat.nets("EUR")) == spending.nets[chat]
        assert [name for name, query in INVARIANTS.items() if sql(embedded, query)] == []
        assert len(list((data_dir / "backups").glob("daily-*.zip"))) == 1
