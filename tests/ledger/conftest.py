import pytest
from sqlalchemy.ext.asyncio import create_async_engine

from domain.core.model.timings import Timings
from domain.core.service.transaction import Books
from domain.core.store.audit import breaches
from tests.ledger.desk import Desk


@pytest.fixture
async def unaudited_desk(database):
    engine = create_async_engine(database.url, pool_size=40)
    try:
        async with engine.begin() as connection:
            books = await Books.load(connection, Timings())
        yield Desk(engine, books)
    finally:
        await engine.dispose()


@pytest.fixture
async def desk(unaudited_desk):
    yield unaudited_desk
    async with unaudited_desk.engine.connect() as connection:
        assert await breaches(connection) == {}
