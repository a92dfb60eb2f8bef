import pytest


@pytest.fixture
def later(quits):
    """Move the clock on, and let the sender do what has come due."""

    async def later(**time):
        await quits.skip(sweep=False, **time)
        quits.bot.runtime.outbox_bell.ring()
        await quits.settle()

    return later


@pytest.fixture
def everything_stored(quits):
    async def everything_stored():
        tables = await quits.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return str([await quits.sql(f"SELECT t::text FROM {name} AS t") for (name,) in tables])

    return everything_stored
