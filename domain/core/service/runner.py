"""The one way into a group's books."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.money import Currencies
from domain.core.model.timings import Timings
from domain.core.service.transaction import GroupTransaction, Reaction
from domain.core.store import currencies, groups, locks
from domain.core.store.scope import Scope


@dataclass(frozen=True, slots=True)
class Runner:
    """What the work of all groups has in common."""

    currencies: Currencies
    timings: Timings
    reactions: Sequence[Reaction]

    @classmethod
    async def load(
        cls, connection: AsyncConnection, timings: Timings, reactions: Sequence[Reaction]
    ) -> Self:
        return cls(await currencies.catalogue(connection), timings, reactions)

    async def open(
        self, connection: AsyncConnection, group_id: int, *, exclusive: bool = False
    ) -> GroupTransaction:
        await locks.group(connection, group_id, exclusive=exclusive)
        group, now = await groups.load(Scope(connection, self.currencies, group_id))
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
