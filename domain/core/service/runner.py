"""The one way into a group's books, for chat updates, sweeps and the command line alike.

The runner takes the group's lock, decides what commits after a refusal, and has the events
announced. The caller opens the database transaction, since its own rows belong in it too.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Self, TypeVar

from sqlalchemy import text
from sqlalchemy.exc import NoResultFound
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.groups import Timings
from domain.core.model.money import Currencies
from domain.core.model.refusals import Refusal
from domain.core.service.transaction import ExclusiveLockNeeded, GroupTransaction, Reaction
from domain.core.store import groups, ledger, locks
from domain.core.store.pipeline import defer
from domain.core.store.scope import Scope

Value = TypeVar("Value")


class GroupUnavailable(Exception):
    """The group has been erased, or its lock is taken and the caller will not wait."""


@dataclass(frozen=True, slots=True)
class Runner:
    currencies: Currencies
    timings: Timings
    reactions: Sequence[Reaction]

    @classmethod
    async def load(
        cls, connection: AsyncConnection, timings: Timings, reactions: Sequence[Reaction]
    ) -> Self:
        return cls(await ledger.load_currencies(connection), timings, reactions)

    async def run(
        self,
        connection: AsyncConnection,
        group_id: int,
        work: Callable[[GroupTransaction], Awaitable[Value]],
        announce: Callable[[GroupTransaction], Awaitable[None]],
        *,
        exclusive: bool = False,
        wait: bool = True,
    ) -> Value:
        """Run `work` under the group's lock, and then `announce` if its writes are to commit.

        Work that turns out to need the exclusive lock is rolled back and run again. That frees
        the shared lock first, since two transactions that both raised theirs would deadlock.
        So whatever `work` does outside this transaction must be safe to repeat.
        """
        unlock = await savepoint(connection, "unlocked")
        try:
            tx = await self.open(connection, group_id, exclusive=exclusive, wait=wait)
            try:
                value = await work(tx)
            except Refusal as refusal:
                if commits(refusal):
                    await tx.react()
                    await announce(tx)
                raise
            await tx.react()
            await announce(tx)
        except ExclusiveLockNeeded:
            if exclusive:
                raise
            await unlock()
            return await self.run(connection, group_id, work, announce, exclusive=True, wait=wait)
        return value

    async def open(
        self,
        connection: AsyncConnection,
        group_id: int,
        *,
        exclusive: bool = False,
        wait: bool = True,
    ) -> GroupTransaction:
        """Lock and load a group, to read it or to use it as a second group within a `run`."""
        if not await locks.group(connection, group_id, exclusive=exclusive, wait=wait):
            raise GroupUnavailable
        try:
            group, now = await groups.load(Scope(connection, self.currencies, group_id))
        except NoResultFound:
            raise GroupUnavailable from None
        return GroupTransaction(
            connection,
            self.currencies,
            group_id,
            group,
            self.timings,
            now,
            exclusive,
            self.reactions,
        )


async def savepoint(
    connection: AsyncConnection, name: str, tx: GroupTransaction | None = None
) -> Callable[[], Awaitable[None]]:
    """Returns the rollback to it, which also puts back the group and the events of `tx`.

    It is never released, which saves a statement. So nested ones need different names.
    """
    await defer(connection, text(f"SAVEPOINT {name}"))
    restore = tx.checkpoint() if tx else None

    async def roll_back() -> None:
        await connection.execute(text(f"ROLLBACK TO {name}"))
        if restore:
            restore()

    return roll_back


@asynccontextmanager
async def committing(connection: AsyncConnection) -> AsyncIterator[None]:
    """The transaction of a caller that has no rows of its own to keep after a refusal."""
    try:
        yield
    except Refusal as refusal:
        if commits(refusal):
            await connection.commit()
        raise
    await connection.commit()


def commits(stop: Exception) -> bool:
    """A refusal that is stored under an idempotency key is that key's outcome."""
    return isinstance(stop, Refusal) and stop.stored
