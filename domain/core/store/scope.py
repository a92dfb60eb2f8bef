"""A transaction that is confined to one group."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import CursorResult, Executable, Row, TextClause
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.money import Currencies, Money
from domain.core.store.pipeline import defer

AnyRow = Row[*tuple[Any, ...]]


@dataclass
class Scope:
    connection: AsyncConnection
    currencies: Currencies
    group_id: int

    async def run(self, statement: Executable, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        """SQL text always gets the group as `:group_id`."""
        return await self.connection.execute(statement, self._with_group(statement, values))

    async def defer(self, statement: Executable, **values: Any) -> None:
        """Like `run`, but it travels with the next statement or the commit."""
        await defer(self.connection, statement, self._with_group(statement, values))

    def _with_group(self, statement: Executable, values: dict[str, Any]) -> dict[str, Any]:
        return values | {"group_id": self.group_id} if isinstance(statement, TextClause) else values

    def money(self, minor: int, code: str) -> Money:
        return Money(int(minor), self.currencies[code])


def changed_columns(read: Mapping[str, Any], changed: Mapping[str, Any]) -> dict[str, Any]:
    """Writing a whole row from an older read would undo what others have changed in it since."""
    return {column: value for column, value in changed.items() if value != read[column]}
