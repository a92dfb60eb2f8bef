import asyncio

import pytest

from bot.scanning import reader
from tests.receipts.lunch import LUNCH


class KnownReader:
    """Gives each picture its entry in `results`, or else LUNCH."""

    def __init__(self):
        self.results = {}
        self.read = []
        self.started = asyncio.Event()
        self.may_finish = asyncio.Event()
        self.may_finish.set()

    async def __call__(self, data, today):
        self.read.append(data)
        self.started.set()
        await self.may_finish.wait()
        result = self.results.get(data, LUNCH)
        if isinstance(result, Exception):
            raise result
        return result


@pytest.fixture
def known(monkeypatch):
    known = KnownReader()
    monkeypatch.setattr(reader, "read_receipt", known)
    monkeypatch.setattr(reader, "is_installed", lambda: True)
    return known


@pytest.fixture
def finish_reading(quits, known):
    """Until it is called, the reader is stuck on its first picture."""
    known.may_finish.clear()
    quits.waits_for_scans = False

    async def finish():
        known.may_finish.set()
        quits.waits_for_scans = True
        await quits.settle()

    return finish
