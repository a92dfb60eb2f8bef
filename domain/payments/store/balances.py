"""Accounts with the holds on them, and each currency's stored plan."""

import asyncio
import json
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import BigInteger, Table, Text, delete, text
from sqlalchemy.dialects.postgresql import JSONB

from domain.core.model.ledger import Account
from domain.core.model.members import Roster
from domain.core.model.money import Currency
from domain.core.store import locks
from domain.core.store.scope import Scope
from domain.core.store.tables import key, metadata, required
from domain.payments.model.guard import Position, Positions
from domain.payments.model.plan import PlanLine

plans = Table(
    "plans",
    metadata,
    key("group_id", BigInteger),
    key("currency", Text),
    required("lines", JSONB),
    required("last_entry_id", BigInteger),
)

_POSITIONS = text("""
    WITH holds AS MATERIALIZED (
        SELECT payer_id, recipient_id, currency, amount_minor FROM transfers
        WHERE group_id = :group_id AND state = 'funds_reserved' AND expires_at > :now
          AND collection_id IS NULL
    )
    SELECT member_id, currency, net_minor, overpay_minor, set_aside_minor,
        (SELECT coalesce(sum(amount_minor), 0)::bigint FROM holds
         WHERE payer_id = member_id AND currency = accounts.currency) AS outgoing_minor,
        (SELECT coalesce(sum(amount_minor), 0)::bigint FROM holds
         WHERE recipient_id = member_id AND currency = accounts.currency) AS incoming_minor
    FROM accounts WHERE group_id = :group_id ORDER BY currency, member_id
""")

_NOTHING_OPEN = text("""
    SELECT NOT EXISTS (
        SELECT FROM accounts JOIN members ON members.id = member_id
        WHERE accounts.group_id = :group_id AND net_minor <> 0
        GROUP BY coalesce(wallet_id, member_id), currency HAVING sum(net_minor) <> 0
    )
""")

_PLANS_SINCE = text("""
    SELECT currency, lines FROM plans WHERE group_id = :group_id AND last_entry_id >= :entry_id
""")

_SAVE_PLAN = text("""
    INSERT INTO plans VALUES (:group_id, :code, CAST(:lines AS jsonb), :entry_id)
    ON CONFLICT (group_id, currency)
    DO UPDATE SET lines = excluded.lines, last_entry_id = excluded.last_entry_id
""")


async def positions(scope: Scope, now: datetime, roster: Roster) -> dict[Currency, Positions]:
    found = {}
    for code, rows in groupby(await scope.run(_POSITIONS, now=now), itemgetter(1)):
        currency = scope.currencies[code]
        listed = (
            Position(Account(member_id, currency, net, overpay, set_aside_minor=aside), *holds)
            for member_id, _, net, overpay, aside, *holds in rows
        )
        found[currency] = Positions(currency, listed, roster)
        # A large group has thousands of accounts, and other chats must not wait for all of them.
        await asyncio.sleep(0)
    return found


async def is_all_quits(scope: Scope) -> bool:
    """It takes a lock, so that of two concurrent last payments the second sees the first."""
    await locks.all_quits(scope)
    return bool((await scope.run(_NOTHING_OPEN)).scalar_one())


async def plans_since(scope: Scope, entry_id: int) -> dict[Currency, list[PlanLine]]:
    rows = await scope.run(_PLANS_SINCE, entry_id=entry_id)
    return {scope.currencies[code]: [PlanLine(*line) for line in lines] for code, lines in rows}


async def drop_plans(scope: Scope) -> None:
    await scope.run(delete(plans).where(plans.c.group_id == scope.group_id))


async def save_plan(
    scope: Scope, currency: Currency, lines: Sequence[PlanLine], entry_id: int
) -> None:
    listed = json.dumps([(line.payer, line.recipient, line.minor) for line in lines])
    await scope.run(_SAVE_PLAN, code=currency.code, lines=listed, entry_id=entry_id)
