"""Reading accounts, and setting overpay limits. Only postings move a net."""

from collections.abc import Collection, Iterable

from sqlalchemy import select, update

from domain.core.model.ledger import Account
from domain.core.model.money import Money
from domain.core.store.scope import AnyRow, Scope
from domain.core.store.tables import accounts


async def load(scope: Scope) -> list[Account]:
    """All of the group's accounts, by currency and member. It takes no lock."""
    rows = await scope.run(
        select(accounts)
        .where(accounts.c.group_id == scope.group_id)
        .order_by(accounts.c.currency, accounts.c.member_id)
    )
    return from_rows(scope, rows)


def from_rows(scope: Scope, rows: Iterable[AnyRow]) -> list[Account]:
    return [
        Account(
            row.member_id,
            scope.currencies[row.currency],
            row.net_minor,
            row.overpay_minor,
            row.rounded_down_nanos,
            row.set_aside_minor,
        )
        for row in rows
    ]


async def save_overpay_limit(scope: Scope, member_ids: Collection[int], limit: Money) -> None:
    await scope.run(
        update(accounts)
        .where(accounts.c.member_id.in_(member_ids), accounts.c.currency == limit.currency.code)
        .values(overpay_minor=limit.minor)
    )
