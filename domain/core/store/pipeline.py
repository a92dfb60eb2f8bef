"""Running SQLAlchemy's compiled statements straight on psycopg, several to a round trip.

A statement whose result nobody needs can be deferred. It then travels with the next one, or with
the commit. The server still runs them one by one and in order, each with its own snapshot, so a
read after a deferred lock sees what the lock waited for. If one fails, the rest are skipped.

SQLAlchemy keeps the pool, classifies every error, and runs the statements that are built anew for
each call, since only it can tell that two of those are alike.
"""

import asyncio
import select
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import count
from typing import Any, NamedTuple, NoReturn
from weakref import WeakKeyDictionary

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGconn, PGresult
from sqlalchemy import URL, Engine, Executable, TextClause, create_engine, event, text
from sqlalchemy.dialects.postgresql.psycopg import dialect
from sqlalchemy.engine.result import IteratorResult, SimpleResultMetaData
from sqlalchemy.exc import PendingRollbackError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

CANCEL_SECONDS = 5

_DIALECT = dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
# The locks rely on this level, whatever the server's default is.
_BEGIN = text("BEGIN ISOLATION LEVEL READ COMMITTED")
_COMMIT = text("COMMIT")
_ROLLBACK = text("ROLLBACK")
# A prepared statement is gone, or a migration has changed its columns.
_OUTDATED = ("26000", "0A000")
_NO_COLUMNS = SimpleResultMetaData([])

_statement_numbers = count()


class _Compiled:
    def __init__(self, statement: Any, keys: Sequence[str] | None = None) -> None:
        compiled = statement.compile(dialect=_DIALECT, column_keys=keys)
        self.sql: str = compiled.string
        # With a list after IN, the SQL depends on the values.
        self.is_fixed = not (compiled.post_compile_params or compiled.literal_execute_params)
        binds = {name: compiled.binds[name] for name in compiled.positiontup or ()}
        self._own_values = {name: each.value for name, each in binds.items() if not each.required}
        self._processors = [
            (name, each.type.dialect_impl(_DIALECT).bind_processor(_DIALECT))
            for name, each in binds.items()
        ]

    def arguments(self, values: Mapping[str, Any] | None) -> list[Any]:
        given = {**self._own_values, **(values or {})}
        return [each(given[name]) if each else given[name] for name, each in self._processors]


_compiled_text = lru_cache(1000)(lambda sql: _Compiled(text(sql)))
_compiled_constants: WeakKeyDictionary[Any, dict[tuple[str, ...], _Compiled]] = WeakKeyDictionary()


def _is_script(statement: Any) -> bool:
    return isinstance(statement, TextClause) and ";" in statement.text


def _compile(statement: Any, values: Any) -> _Compiled | None:
    """None for what SQLAlchemy is to run. A statement that comes a second time is a constant."""
    if isinstance(values, list):
        return None
    if isinstance(statement, TextClause):
        # Only a single statement can be prepared.
        return None if _is_script(statement) else _compiled_text(statement.text)
    if (by_keys := _compiled_constants.get(statement)) is None:
        _compiled_constants[statement] = {}
        return None
    if (keys := tuple(values or ())) not in by_keys:
        # A copy, since the compiled form would keep its own key alive.
        by_keys[keys] = _Compiled(statement.execution_options(), keys)
    return by_keys[keys] if by_keys[keys].is_fixed else None


class _Call(NamedTuple):
    sql: str
    types: tuple[int, ...]
    arguments: Sequence[Any]
    formats: Sequence[int] | None


class _Rows(IteratorResult[*tuple[Any, ...]]):
    rowcount: int
    returns_rows: bool


@dataclass
class _Prepared:
    name: bytes = field(default_factory=lambda: b"quits_%d" % next(_statement_numbers))
    columns: SimpleResultMetaData | None = None


class _Socket:
    """It stays watched between round trips, since that costs as much to set up as a query."""

    def __init__(self, pgconn: PGconn) -> None:
        self._pgconn = pgconn
        self._ready: asyncio.Future[None] | None = None
        self._unwatch: Callable[[], object] | None = None
        self._readable = select.poll()
        self._readable.register(pgconn.socket, select.POLLIN)

    async def exchange(self) -> list[PGresult]:
        """Send what is queued, and read up to the end of the pipeline."""
        pgconn, loop, results = self._pgconn, asyncio.get_running_loop(), list[PGresult]()
        socket = pgconn.socket
        # A server whose answers are not read stops reading too, so both ways are watched.
        while pgconn.flush():
            loop.add_writer(socket, self._wake)
            try:
                await self._until_ready(loop)
            finally:
                loop.remove_writer(socket)
            pgconn.consume_input()
        while True:
            while pgconn.is_busy():
                await self._until_ready(loop)
                pgconn.consume_input()
            if result := pgconn.get_result():
                if result.status == ExecStatus.PIPELINE_SYNC:
                    return results
                results.append(result)
            elif pgconn.status == ConnStatus.BAD:
                raise psycopg.OperationalError("the connection is lost")

    def unwatch(self) -> None:
        """Before anything else waits on the socket, or closes it."""
        if unwatch := self._unwatch:
            self._unwatch = None
            unwatch()

    def _until_ready(self, loop: asyncio.AbstractEventLoop) -> asyncio.Future[None]:
        # uvloop reports a socket's error once, and then stops watching. Such a one stays readable.
        if self._readable.poll(0):
            self.unwatch()
        if self._unwatch is None:
            loop.add_reader(self._pgconn.socket, self._wake)
            self._unwatch = partial(loop.remove_reader, self._pgconn.socket)
        self._ready = loop.create_future()
        return self._ready

    def _wake(self) -> None:
        if self._ready and not self._ready.done():
            self._ready.set_result(None)
        else:
            # The server has spoken unasked, as when it shuts down. The next trip reads that.
            self.unwatch()


class _Session:
    """One connection to the server. Unlike psycopg, it keeps what it prepared over a rollback."""

    def __init__(self, driver: psycopg.AsyncConnection[Any]) -> None:
        self.driver = driver
        self.prepared: dict[tuple[str, tuple[int, ...]], _Prepared] = {}
        self.socket = _Socket(driver.pgconn)
        self._adapter = Transformer(driver)

    @property
    def is_idle(self) -> bool:
        return self.driver.pgconn.transaction_status == TransactionStatus.IDLE

    def bind(self, compiled: _Compiled, values: Mapping[str, Any] | None) -> _Call:
        adapter, arguments = self._adapter, compiled.arguments(values)
        dumped = adapter.dump_sequence(arguments, [PyFormat.AUTO] * len(arguments))
        return _Call(compiled.sql, adapter.types or (), dumped, adapter.formats)

    async def round_trip(self, calls: Sequence[_Call]) -> _Rows:
        """The last call's rows, or the first error."""
        pgconn = self.driver.pgconn
        pgconn.enter_pipeline_mode()
        # For each result to come, the statement that it has prepared, if any.
        preparing: list[tuple[str, tuple[int, ...]] | None] = []
        for sql, types, arguments, formats in calls:
            if (prepared := self.prepared.get((sql, types))) is None:
                prepared = self.prepared[sql, types] = _Prepared()
                pgconn.send_prepare(prepared.name, sql.encode(), types)
                preparing.append((sql, types))
            pgconn.send_query_prepared(prepared.name, arguments, formats)
            preparing.append(None)
        pgconn.pipeline_sync()
        results = await self.socket.exchange()
        pgconn.exit_pipeline_mode()

        for key, result in zip(preparing, results, strict=False):
            if key and result.status != ExecStatus.COMMAND_OK:
                del self.prepared[key]
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                error = psycopg.errors.error_from_result(result)
                if error.sqlstate in _OUTDATED:
                    self.prepared.clear()
                raise error
        return self._rows(self.prepared[calls[-1][:2]], results[-1])

    def _rows(self, prepared: _Prepared, result: PGresult) -> _Rows:
        if returns_rows := result.status == ExecStatus.TUPLES_OK:
            if prepared.columns is None:
                names = [(result.fname(index) or b"").decode() for index in range(result.nfields)]
                prepared.columns = SimpleResultMetaData(names)
            self._adapter.set_pgresult(result)
            loaded = self._adapter.load_rows(0, result.ntuples, tuple)
            self._adapter.set_pgresult(None)
            rows = _Rows(prepared.columns, iter(loaded))
        else:
            rows = _Rows(_NO_COLUMNS, iter(()))
        rows.rowcount, rows.returns_rows = result.command_tuples or 0, returns_rows
        return rows


class PipelinedConnection(AsyncConnection):
    """The driver is in autocommit, so that BEGIN and COMMIT need no round trip of their own."""

    def __init__(self, engine: "PipelinedEngine") -> None:
        super().__init__(engine)
        self._autocommit = engine.autocommit
        self._has_begun = False
        self._queued: list[_Call] = []
        self._socket: _Socket | None = None

    async def defer(self, statement: Executable, values: Mapping[str, Any] | None) -> None:
        if not self._autocommit and (compiled := _compile(statement, values)):
            await self._queue(compiled, values)
        else:
            await self.execute(statement, values)

    async def execute(self, statement: Any, parameters: Any = None, **options: Any) -> Any:
        if compiled := _compile(statement, parameters):
            await self._queue(compiled, parameters)
            return await self._send()
        await self._hand_over(is_script=_is_script(statement))
        return await super().execute(statement, parameters, **options)

    async def exec_driver_sql(self, *arguments: Any, **options: Any) -> Any:
        await self._hand_over(is_script=True)
        return await super().exec_driver_sql(*arguments, **options)

    async def run_sync(self, *arguments: Any, **options: Any) -> Any:
        await self._hand_over(is_script=True)
        return await super().run_sync(*arguments, **options)

    async def commit(self) -> None:
        if self._has_begun:
            await self.execute(_COMMIT)
            self._has_begun = False

    async def rollback(self) -> None:
        self._queued.clear()
        if self._has_begun and not self.invalidated:
            if not self._session.is_idle:
                await self.execute(_ROLLBACK)
            self._has_begun = False

    async def close(self) -> None:
        try:
            await self.rollback()
        finally:
            self._unwatch()
            await super().close()

    async def invalidate(self, exception: BaseException | None = None) -> None:
        self._unwatch()
        await super().invalidate(exception)

    @asynccontextmanager
    async def begin(self) -> AsyncIterator[None]:  # type: ignore[override]
        try:
            yield
            await self.commit()
        finally:
            await self.rollback()

    @asynccontextmanager
    async def begin_nested(self) -> AsyncIterator[None]:  # type: ignore[override]
        """Neither end is deferred, so that each error is raised on its own side of them."""
        await self.execute(text("SAVEPOINT nested"))
        try:
            yield
            await self.execute(text("RELEASE nested"))
        except Exception:
            if not self.invalidated:
                self._queued.clear()
                await self.defer(text("ROLLBACK TO nested"), None)
                await self.execute(text("RELEASE nested"))
            raise

    @property
    def _session(self) -> _Session:
        assert self.sync_connection is not None
        if self.sync_connection.invalidated:
            raise PendingRollbackError("The connection was lost, and its transaction with it")
        pooled: Any = self.sync_connection.connection
        sessions: dict[type, _Session] = pooled.info
        if _Session not in sessions:
            sessions[_Session] = _Session(pooled.driver_connection)
        return sessions[_Session]

    def _begin_if_needed(self, session: _Session) -> None:
        if not (self._has_begun or self._autocommit):
            self._queued.append(session.bind(_compiled_text(_BEGIN.text), None))
            self._has_begun = True
        elif self._has_begun and not self._queued and session.is_idle:
            # As after a refused commit. The next statement would commit by itself.
            raise PendingRollbackError("The transaction has ended, and must be rolled back")

    async def _queue(self, compiled: _Compiled, values: Mapping[str, Any] | None) -> None:
        session = self._session
        self._begin_if_needed(session)
        try:
            self._queued.append(session.bind(compiled, values))
        except psycopg.Error as error:
            self._unwatch()
            await self._fail(compiled.sql, error)

    async def _hand_over(self, *, is_script: bool) -> None:
        """Before SQLAlchemy runs a statement."""
        session = self._session
        self._begin_if_needed(session)
        if self._queued:
            await self._send()
        self._unwatch()
        if self.sync_connection and not self.in_transaction():
            # This sends nothing. Without it, SQLAlchemy rolls back when it cannot bind a value.
            self.sync_connection.begin()
        if is_script:
            # After a DROP or an ALTER, psycopg deallocates every prepared statement.
            session.prepared.clear()

    async def _send(self) -> _Rows:
        session, calls, self._queued = self._session, self._queued, []
        self._socket = session.socket
        try:
            async with session.driver.lock:
                return await session.round_trip(calls)
        except psycopg.Error as error:
            self._unwatch()
            if session.driver.pgconn.pipeline_status:
                # Answers are still due, so the connection is of no more use.
                await session.driver.close()
            await self._fail(";\n".join(call.sql for call in calls), error)
        except BaseException:
            # Or the server would go on waiting for a lock, and keep those that it has.
            try:
                with suppress(psycopg.Error):
                    await session.driver.cancel_safe(timeout=CANCEL_SECONDS)
            finally:
                await self.invalidate()
            raise

    def _unwatch(self) -> None:
        """It forgets the socket too, since whoever takes it from the pool next may wait on it."""
        if socket := self._socket:
            self._socket = None
            socket.unwatch()

    async def _fail(self, sql: str, error: psycopg.Error) -> NoReturn:
        """Raise it in SQLAlchemy, which wraps it, tells listeners and drops dead connections."""
        await super().exec_driver_sql(sql, execution_options={"failed_with": error})
        raise error


def _raise_failure(cursor: object, sql: str, parameters: object, context: Any) -> None:
    if error := context.execution_options.get("failed_with"):
        raise error


class PipelinedEngine(AsyncEngine):
    def __init__(self, sync_engine: Engine, *, autocommit: bool = False) -> None:
        super().__init__(sync_engine)
        self.autocommit = autocommit

    def connect(self) -> PipelinedConnection:
        return PipelinedConnection(self)

    def execution_options(self, *, isolation_level: str) -> "PipelinedEngine":  # type: ignore[override]
        autocommit = {"AUTOCOMMIT": True, "READ COMMITTED": False}[isolation_level]
        return PipelinedEngine(self.sync_engine, autocommit=autocommit)


def create_pipelined_engine(url: URL, **options: Any) -> PipelinedEngine:
    url = url.set(drivername="postgresql+psycopg_async")
    sync_engine = create_engine(url, isolation_level="AUTOCOMMIT", **options)
    event.listen(sync_engine, "do_execute", _raise_failure)
    return PipelinedEngine(sync_engine)


async def defer(
    connection: AsyncConnection, statement: Executable, values: Mapping[str, Any] | None = None
) -> None:
    """Run it before the connection's next statement or its commit, which also raise its error."""
    assert isinstance(connection, PipelinedConnection)
    await connection.defer(statement, values)
