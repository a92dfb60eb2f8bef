"""The order of locks. Under READ COMMITTED, a write takes those it needs from this list:

1. its inbox row (`bot.delivery.inbound.inbox`)
2. the group: shared, or exclusive for a change to the whole group
3. the draft, bill or schedule that it completes, then its idempotency key (`keys`)
4. the rows of the expenses that it changes, then the counter that numbers new ones
5. the pair
6. the account rows of everyone it touches, all at once
7. the group's plan, and then the check that everyone is quits

Extending holds after an outage locks the table of groups, in place of every group.
Row locks are FOR NO KEY UPDATE, since foreign keys share-lock their parents.
A deferred lock is taken before the next statement runs, and so before anything is read under it.
"""

import json
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.ledger import Account, AccountKey
from domain.core.store.accounts import from_rows
from domain.core.store.pipeline import defer
from domain.core.store.scope import Scope

# By whether it waits, and whether it is exclusive.
_GROUP = {
    (True, True): text("SELECT pg_advisory_xact_lock(:group_id)"),
    (True, False): text("SELECT pg_advisory_xact_lock_shared(:group_id)"),
    (False, True): text("SELECT pg_try_advisory_xact_lock(:group_id)"),
    (False, False): text("SELECT pg_try_advisory_xact_lock_shared(:group_id)"),
}

_EXPENSE_COUNTER = text("""
    INSERT INTO expense_counters AS counter VALUES (:group_id, :count)
    ON CONFLICT (group_id) DO UPDATE SET last_number = counter.last_number + excluded.last_number
    RETURNING last_number
""")

_EXPENSES = text("""
    SELECT FROM expenses WHERE group_id = :group_id AND number = ANY(:numbers)
    ORDER BY number FOR NO KEY UPDATE
""")

# Negative, so that its key is never a group's.
_NAMED = text("""
    SELECT pg_advisory_xact_lock(
        hashtextextended(CAST(:group_id AS text) || CAST(:name AS text), 0) | (1::bigint << 63)
    )
""")

_WANTED = "json_to_recordset(CAST(:wanted AS json)) AS wanted (member_id bigint, currency text)"

# It locks the rows that exist, in the order that creates the others. It must not write them:
# the second write of a row in one transaction has all its foreign keys checked again.
_LOCK_ACCOUNTS = text(f"""
    INSERT INTO accounts AS account (member_id, currency, group_id)
    SELECT member_id, currency, :group_id FROM {_WANTED} ORDER BY member_id, currency
    ON CONFLICT (member_id, currency) DO UPDATE SET overpay_minor = account.overpay_minor
    WHERE false
""")
_LOCKED_ACCOUNTS = text(f"""
    SELECT member_id, currency, net_minor, overpay_minor, rounded_down_nanos, set_aside_minor,
        (SELECT quits_now())
    FROM accounts JOIN {_WANTED} USING (member_id, currency) WHERE group_id = :group_id
""")


async def group(connection: AsyncConnection, group_id: int, *, exclusive: bool, wait: bool) -> bool:
    """False if the lock is taken and the caller will not wait."""
    statement, values = _GROUP[wait, exclusive], {"group_id": group_id}
    if not wait:
        return bool(await connection.scalar(statement, values))
    await defer(connection, statement, values)
    return True


async def expense_numbers(scope: Scope, count: int) -> range:
    """Take the counter, and with it the next `count` numbers."""
    last = (await scope.run(_EXPENSE_COUNTER, count=count)).scalar_one()
    return range(last - count + 1, last + 1)


async def expenses(scope: Scope, numbers: Iterable[int]) -> None:
    await scope.defer(_EXPENSES, numbers=list(numbers))


async def pairs(scope: Scope, *member_pairs: tuple[int, int]) -> None:
    """A write that takes several, as reminders do, must take no account after them."""
    for low, high in sorted({(min(pair), max(pair)) for pair in member_pairs}):
        await scope.defer(_NAMED, name=f":{low}:{high}")


async def accounts(
    scope: Scope, keys: Collection[AccountKey]
) -> tuple[dict[AccountKey, Account], datetime]:
    """The accounts, created where missing, and the time once all are locked."""
    wanted = json.dumps([{"member_id": each, "currency": currency.code} for each, currency in keys])
    await scope.defer(_LOCK_ACCOUNTS, wanted=wanted)
    rows = (await scope.run(_LOCKED_ACCOUNTS, wanted=wanted)).all()
    locked = {(each.member_id, each.currency): each for each in from_rows(scope, rows)}
    return locked, rows[-1].quits_now


async def all_quits(scope: Scope) -> None:
    await scope.defer(_NAMED, name=" is quits")
