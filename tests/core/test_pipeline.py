import asyncio
from contextlib import AsyncExitStack

import pytest
from sqlalchemy import bindparam, insert, select, text
from sqlalchemy.exc import (
    DataError,
    DBAPIError,
    IntegrityError,
    PendingRollbackError,
    StatementError,
)

from bot.delivery.database_errors import is_transient
from domain.core.store.pipeline import defer
from domain.core.store.tables import currencies

ADD = text("INSERT INTO currencies VALUES (:code, 2)")
ADDED = text("SELECT code FROM currencies WHERE code LIKE 'QQ%' ORDER BY code")
LOCK = text("SELECT pg_advisory_xact_lock(1)")
WAITING = text("SELECT count(*) FROM pg_locks WHERE NOT granted AND pid = :pid")
PID = text("SELECT pg_backend_pid()")


@pytest.fixture
def engine(desk):
    return desk.engine


async def added(engine):
    async with engine.connect() as connection:
        return list(await connection.scalars(ADDED))


async def until_waiting(connection, pid):
    async with asyncio.timeout(10):
        while not await connection.scalar(WAITING, {"pid": pid}):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_deferred_statement_that_fails_stops_the_commit(engine):
    async with engine.connect() as connection:
        for code in ("QQA", "EUR", "QQB"):
            await defer(connection, ADD, {"code": code})
        with pytest.raises(IntegrityError):
            await connection.commit()
    assert await added(engine) == []

    async with engine.begin() as connection:
        await defer(connection, ADD, {"code": "QQC"})
    assert await added(engine) == ["QQC"]


async def test_statements_that_sqlalchemy_runs_share_the_order_and_the_transaction(engine):
    async with engine.connect() as connection:
        await connection.execute(insert(currencies).values(code="QQA", decimals=2))
        await defer(connection, ADD, {"code": "QQB"})
        both = select(currencies.c.code).where(currencies.c.code.in_(["QQA", "QQB"]))
        for _ in range(3):
            assert sorted(await connection.scalars(both)) == ["QQA", "QQB"]
    assert await added(engine) == []


async def test_a_savepoint_takes_back_only_what_was_deferred_inside_it(engine):
    async with engine.begin() as connection:
        await defer(connection, ADD, {"code": "QQA"})
        with pytest.raises(IntegrityError):  # noqa: PT012
            async with connection.begin_nested():
                async with connection.begin_nested():
                    await defer(connection, ADD, {"code": "QQB"})
                await defer(connection, ADD, {"code": "EUR"})
    assert await added(engine) == ["QQA"]


async def test_a_read_behind_a_deferred_lock_sees_what_the_lock_waited_for(engine):
    async with engine.begin() as holder, engine.begin() as waiter:
        await holder.execute(LOCK)
        pid = await waiter.scalar(PID)
        await defer(waiter, LOCK)
        reading = asyncio.create_task(waiter.scalars(ADDED))
        await until_waiting(holder, pid)
        await holder.execute(ADD, {"code": "QQA"})
        await holder.commit()
        assert list(await reading) == ["QQA"]


async def test_a_commit_that_is_cancelled_behind_a_lock_does_not_happen_later(engine):
    async with engine.begin() as holder, engine.connect() as waiter:
        await holder.execute(LOCK)
        pid = await waiter.scalar(PID)
        await defer(waiter, LOCK)
        await defer(waiter, ADD, {"code": "QQA"})
        committing = asyncio.create_task(waiter.commit())
        await until_waiting(holder, pid)
        committing.cancel()
        with pytest.raises(asyncio.CancelledError):
            await committing
    async with engine.begin() as connection:
        await connection.execute(LOCK)
    assert await added(engine) == []


async def test_a_lost_connection_is_transient_and_the_next_one_works(engine):
    async with engine.connect() as other, engine.connect() as connection:
        pid = await connection.scalar(PID)
        await other.execute(text("SELECT pg_terminate_backend(:pid, 5000)"), {"pid": pid})
        with pytest.raises(DBAPIError) as lost:
            await connection.execute(ADDED)
        assert is_transient(lost.value)
        assert connection.invalidated
    assert await added(engine) == []


async def test_a_connection_that_was_given_back_leaves_the_next_users_socket_alone(engine):
    async with engine.connect() as holder:
        await holder.execute(LOCK)
        async with engine.connect() as earlier:
            pid = await earlier.scalar(PID)
        async with AsyncExitStack() as stack:
            later = earlier
            while later is earlier or await later.scalar(PID) != pid:
                later = await stack.enter_async_context(engine.connect())
            waiting = asyncio.create_task(later.execute(LOCK))
            await holder.execute(PID)
            await earlier.close()
            await holder.rollback()
            await asyncio.wait_for(waiting, 5)


async def test_a_value_that_cannot_be_sent_is_the_callers_fault(engine):
    with pytest.raises(DataError) as refused:
        async with engine.begin() as connection:
            await defer(connection, ADD, {"code": "\0"})
    assert not is_transient(refused.value)


async def test_a_pipeline_may_outgrow_the_sockets_buffers_both_ways(engine):
    echo, large = text("SELECT CAST(:value AS text)"), {"value": "x" * 2_000_000}
    async with engine.begin() as connection:
        for _ in range(5):
            await defer(connection, echo, large)
        assert await connection.scalar(echo, large) == large["value"]


async def test_nothing_is_written_outside_a_transaction_after_a_refused_commit(engine):
    async with engine.connect() as connection:
        await connection.execute(text("CREATE TEMP TABLE once (n int UNIQUE INITIALLY DEFERRED)"))
        await defer(connection, text("INSERT INTO once VALUES (1), (1)"))
        with pytest.raises(IntegrityError):
            await connection.commit()
        with pytest.raises(PendingRollbackError):
            await connection.execute(ADD, {"code": "QQA"})
        await connection.rollback()
        await connection.execute(ADD, {"code": "QQB"})
        await connection.commit()
    assert await added(engine) == ["QQB"]


async def test_a_statement_that_sqlalchemy_cannot_bind_keeps_the_transaction(engine):
    unbound = select(currencies).where(currencies.c.code == bindparam("code"))
    async with engine.begin() as connection:
        await defer(connection, ADD, {"code": "QQA"})
        with pytest.raises(StatementError, match="A value is required"):
            async with connection.begin_nested():
                await connection.execute(unbound)
    assert await added(engine) == ["QQA"]


async def test_a_statement_for_many_rows_leaves_no_prepared_ones_behind(engine):
    prepared = text("SELECT count(*) FROM pg_prepared_statements WHERE name LIKE 'quits%'")
    async with engine.begin() as connection:
        before = await connection.scalar(prepared)
        await connection.execute(ADD, [{"code": "QQA"}, {"code": "QQB"}])
        assert await connection.scalar(prepared) == before
